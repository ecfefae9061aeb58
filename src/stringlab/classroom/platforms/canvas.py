"""Canvas: NAME[_LATE]_USERID_ATTACHMENTID_FILE, or _text.html or _link.html after the USERID."""

import re
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from ...reports.row import Learner
from ..pile import Pile
from ..table import Line, column_of
from .platform import Claim, Columns, Platform, named_like

_NUMBER = "[1-9][0-9]{0,17}"
_ENDING = rf"(?:(?P<upload>{_NUMBER})_(?P<file>.+)|(?P<text>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_{_ENDING}")
_FROM_USER = re.compile(rf"(?P<late>_LATE|_late)?_(?P<user>{_NUMBER})_{_ENDING}")
_NAME = re.compile(rf"{_ANONYMOUS.pattern}|.*_{_NUMBER}_(?:{_NUMBER}_.+|(?:text|link)\.html)")
_ASSIGNMENT_ID = re.compile(r"[(（][0-9]+[)）]$")


class _Reading(NamedTuple):
    name: str
    user: str
    upload: str
    file: str
    late: bool


def _readings(part: str) -> Iterator[_Reading]:
    """There are several if the learner's name ends in a number, or the file's starts with one."""
    if match := _ANONYMOUS.fullmatch(part):
        yield _reading("anon", match)
        return
    for underscore in re.finditer("_", part):
        if match := _FROM_USER.fullmatch(part, underscore.start()):
            yield _reading(part[: underscore.start()], match)
            if match["late"]:
                return


def _reading(name: str, match: re.Match[str]) -> _Reading:
    file = match["file"] or f"{match['text']}.html"
    return _Reading(name, match["user"], match["upload"] or "", file, bool(match["late"]))


def _likeliest(readings: list[_Reading], lengths: tuple[float, float] | None) -> _Reading:
    """A course's ids are of about one length, and longer than a number in a name."""

    def oddness(reading: _Reading) -> tuple[bool, float]:
        user, upload = len(reading.user), len(reading.upload or reading.user)
        if not lengths:
            return not reading.late, -min(user, upload, 3)
        upload_gap = abs(upload - lengths[1]) if reading.upload else 0
        return not reading.late, abs(user - lengths[0]) + upload_gap

    return min(readings, key=oddness)


def _claims(pile: Pile) -> list[Claim]:
    options = [(found, list(_readings(found.match[0]))) for found in named_like(_NAME, pile)]
    clear = [readings[0] for _, readings in options if len(readings) == 1 and readings[0].upload]
    lengths = None
    if clear:
        users, uploads = [len(r.user) for r in clear], [len(r.upload) for r in clear]
        lengths = statistics.median(users), statistics.median(uploads)
    chosen = [(found, _likeliest(readings, lengths)) for found, readings in options if readings]
    names: dict[str, set[str]] = {}
    for _, reading in chosen:
        names.setdefault(reading.user, set()).add(reading.name)
    return [
        found._replace(entry=found.entry._replace(upload=int(reading.upload or 0))).claim(
            _learner(reading), reading.file
        )
        for found, reading in chosen
        # A number that two names share is no user id: it may be a year, or a course.
        if len(names[reading.user]) == 1
    ]


def _learner(reading: _Reading) -> Learner:
    name, user, upload, _, late = reading
    # The upload takes the first two numbers between underscores for the ids.
    safe_name = re.sub(r"_(?=[0-9])", "", re.sub(r"^(?=[0-9]+(_|$))", "n", name))
    return_as = f"{safe_name}_{user}_{upload}_feedback.html" if upload else ""
    if name == "anon":
        return Learner(f"anon_{user}", f"anon_{user}", late=late, return_as=return_as)
    return Learner(name or user, user, late=late, return_as=return_as)


def _gradebook(lines: list[Line]) -> Columns | None:
    titles = lines[0].cells
    key = column_of(titles, "ID")
    if key is None or column_of(titles, "Student", "LastName") is None:
        return None
    possible = next((n for n in lines if "points possible" in map(str.lower, n.cells)), None)
    has_sis = column_of(titles, "SIS User ID", "SIS Login ID") is not None
    if not (possible or has_sis or any(map(_ASSIGNMENT_ID.search, titles))):
        return None
    return Columns(
        key,
        title=lambda title: _ASSIGNMENT_ID.sub("", title).strip(),
        maximum=lambda column: possible.cell(column) if possible else "",
    )


PLATFORM = Platform(
    "canvas", "Canvas", _claims, _gradebook, has_private_ids=True, exports_its_ids=True
)
