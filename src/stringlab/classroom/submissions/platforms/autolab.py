"""Autolab: EMAIL_VERSION_FILE, or VERSION_EMAIL_FILE if the file's name has an underscore."""

import re

from ...learner import Learner
from ..entry import Download
from ..submission import FileMatch
from .platform import Platform, named_like

_EMAIL = "[^@]+@[^_]+"
_VERSION = "[0-9]{1,9}"
_EMAIL_FIRST = re.compile(f"(?P<email>{_EMAIL})_(?P<version>{_VERSION})_(?P<file>.+)")
_VERSION_FIRST = re.compile(f"(?P<version>{_VERSION})_(?P<email>{_EMAIL})_(?P<file>.+)")
_EITHER = re.compile(f"(?:{_EMAIL}_{_VERSION}|{_VERSION}_{_EMAIL})_.+")


def _match_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_EITHER, download)
    is_version_first = _is_version_first([named.match[0] for named in named_entries])
    matches = []
    for named in named_entries:
        fields = _EMAIL_FIRST.fullmatch(named.match[0])
        if is_version_first or not fields:
            fields = _VERSION_FIRST.fullmatch(named.match[0])
        assert fields
        email = fields["email"].lower()
        learner = Learner(email, email, attempt=(int(fields["version"]),))
        matches.append(named.owned_by(learner, fields["file"]))
    return matches


def _is_version_first(names: list[str]) -> bool:
    """Tell which form a download has. It uses only one, but 2_a@x.edu_3_b.py fits both."""
    for name in names:
        fields = _VERSION_FIRST.fullmatch(name)
        if not fields or "_" not in fields["file"]:
            return False
    return not all(_EMAIL_FIRST.fullmatch(name) for name in names)


PLATFORM = Platform(name="autolab", title="Autolab", match_files=_match_files)
