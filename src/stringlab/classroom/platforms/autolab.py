"""Autolab: EMAIL_VERSION_FILE, or VERSION_EMAIL_FILE if the file's name has an underscore."""

import re

from ...reports.row import Learner
from ..pile import Pile
from .platform import Claim, Platform, named_like

_EMAIL_FIRST = r"(?P<email>[^@]+@[^_]+)_(?P<version>[0-9]{1,9})_(?P<file>.+)"
_VERSION_FIRST = r"(?P<version2>[0-9]{1,9})_(?P<email2>[^@]+@[^_]+)_(?P<file2>.+)"
_NAME = re.compile(f"{_EMAIL_FIRST}|{_VERSION_FIRST}")
_SECOND_FORM = re.compile(_VERSION_FIRST)


def _claims(pile: Pile) -> list[Claim]:
    everything = list(named_like(_NAME, pile))
    # 2_a@x.edu_3_b.py fits both forms, and a download uses only one.
    is_version_first = all(
        (match := _SECOND_FORM.fullmatch(found.match[0])) and "_" in match["file2"]
        for found in everything
    ) and any(found.match["email2"] for found in everything)
    claims = []
    for found in everything:
        second = _SECOND_FORM.fullmatch(found.match[0])
        if second and (is_version_first or found.match["email2"]):
            version, email, file = second.groups()
        else:
            email, version, file = found.match.group("email", "version", "file")
        learner = Learner(email.lower(), email.lower(), attempt=(int(version),))
        claims.append(found.claim(learner, file))
    return claims


PLATFORM = Platform("autolab", "Autolab", _claims)
