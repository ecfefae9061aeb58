"""Autolab: VERSION_FILE with the learner's email before its last two parts, or in a folder EMAIL/.

So hw.py gives EMAIL_1_hw.py, my_hw.py gives 1_EMAIL_my_hw.py, and week_3_hw.py gives
1_week_EMAIL_3_hw.py.
"""

import re

from ....core.text import first_difference
from ...learner import Learner
from ..entry import Download
from ..submission import FileMatch
from .platform import NamedEntry, Platform, named_like

_EMAIL = "[^@]+@[^_]+"
_VERSION = "[0-9]{1,9}"
_EMAIL_FIRST = re.compile(f"(?P<email>{_EMAIL})_(?P<version>{_VERSION})_(?P<file>.+)")
_VERSION_FIRST = re.compile(f"(?P<version>{_VERSION})_(?P<email>{_EMAIL})_(?P<file>.+)")
"""Its `email` starts with the first parts of the file's name, if that has more than two."""
_EITHER = re.compile(f"(?:{_EMAIL}_{_VERSION}|{_VERSION}_{_EMAIL})_.+")
_EMAIL_FOLDER = re.compile(r"[^@\s]+@[^_\s]+")
_NUMBERED_FILE = re.compile(f"(?P<version>{_VERSION})_(?P<file>.+)")


def _match_files(download: Download) -> list[FileMatch]:
    return _match_named_files(download) or _match_folders(download)


def _match_named_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_EITHER, download)
    names = [named.match[0] for named in named_entries]
    start = _start_of_file_name(names, download.homework_file)
    is_version_first = bool(start) or _is_version_first(names)
    matches = []
    for named in named_entries:
        fields = _EMAIL_FIRST.fullmatch(named.match[0])
        if is_version_first or not fields:
            fields = _VERSION_FIRST.fullmatch(named.match[0])
        assert fields
        email = fields["email"].removeprefix(start).lower()
        # If every email does start alike, the roster has the longer form.
        aliases = (fields["email"].lower(),) if start else ()
        learner = Learner(email, email, aliases=aliases, attempt=(int(fields["version"]),))
        matches.append(named.owned_by(learner, start + fields["file"]))
    return matches


def _start_of_file_name(names: list[str], homework_file: str) -> str:
    """Return what stands between every version and its email, such as "week_", or else ""."""
    emails = set()
    endings = set()
    for name in names:
        fields = _VERSION_FIRST.fullmatch(name)
        if not fields or fields["file"].count("_") != 1:
            return ""
        emails.add(fields["email"])
        endings.add(fields["file"])
    if len(endings) != 1:
        return ""

    ending = endings.pop()
    if homework_file == ending:
        return ""
    start = homework_file.removesuffix(ending)
    if start.endswith("_") and all(email.startswith(start) for email in emails):
        return start
    if len(emails) == 1:  # An email may have underscores of its own.
        return ""
    shared = min(emails)[: first_difference(min(emails), max(emails))].partition("@")[0]
    return shared[: shared.rfind("_") + 1]


def _is_version_first(names: list[str]) -> bool:
    """Tell which form a download has. It uses only one, but 2_a@x.edu_3_b.py fits both."""
    for name in names:
        fields = _VERSION_FIRST.fullmatch(name)
        if not fields or "_" not in fields["file"]:
            return False
    return not all(_EMAIL_FIRST.fullmatch(name) for name in names)


def _match_folders(download: Download) -> list[FileMatch]:
    """Match each folder that is named by an email, and holds only versions of one file."""
    by_folder: dict[str, list[NamedEntry]] = {}
    for named in named_like(_EMAIL_FOLDER, download):
        if named.depth < len(named.entry.parts) - 1:
            by_folder.setdefault(named.entry.path_to(named.depth), []).append(named)

    matches = []
    for contents in by_folder.values():
        found = [_NUMBERED_FILE.fullmatch(named.entry.parts[named.depth + 1]) for named in contents]
        versions = [fields for fields in found if fields]
        if len(versions) < len(found) or len({fields["file"] for fields in versions}) > 1:
            continue
        for named, fields in zip(contents, versions, strict=True):
            email = named.match[0].lower().removesuffix(".zip")
            learner = Learner(email, email, attempt=(int(fields["version"]),))
            matches.append(named.owned_by(learner))
    return matches


PLATFORM = Platform(name="autolab", title="Autolab", match_files=_match_files)
