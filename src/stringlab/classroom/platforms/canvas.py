"""Canvas: NAME[_LATE]_USERID_ATTACHMENTID_FILE, or _text.html or _link.html after the USERID."""

import re
import statistics
from typing import NamedTuple

from ..download import Download, FileMatch
from ..records import Identity
from ..table import Line, column_of
from .platform import Columns, Platform, named_like

_NUMBER = "[1-9][0-9]{0,17}"
_ENDING = rf"(?:(?P<upload>{_NUMBER})_(?P<file>.+)|(?P<text>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_{_ENDING}")
_AFTER_THE_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<user>{_NUMBER})_{_ENDING}")
_NOT_A_DATED_FOLDER = "(?!.*_submissions_[0-9]{4}[0-9_T]+(?:\\.zip)?$)"
"""The year and the month in Classroom 50's folder would pass for ids."""
_NAME = re.compile(
    rf"{_ANONYMOUS.pattern}|{_NOT_A_DATED_FOLDER}.*_{_NUMBER}_(?:{_NUMBER}_.+|(?:text|link)\.html)"
)
_ASSIGNMENT_ID = re.compile(r"[(（][0-9]+[)）]$")
_OWN_COLUMN = re.compile(
    r"(?i).*\b(current|final) (score|points|grade)|integration id|root account"
)
"""The title of a column that Canvas fills itself."""
_NEW_ASSIGNMENT = (
    "That column's title has no assignment's number, so Canvas will ask which assignment it is, "
    "and offer to make a new one."
)
_ENOUGH_DIGITS = 3
"""A number of this length is more likely an id than a part of a name."""


class _Reading(NamedTuple):
    """One way to cut a file's name into its fields."""

    name: str
    user: str
    upload: str
    file: str
    late: bool


class _IdLengths(NamedTuple):
    """How many digits the ids in a download usually have."""

    user: float
    upload: float


def _match_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_NAME, download)
    all_readings = [_readings(named.match[0]) for named in named_entries]
    lengths = _usual_lengths(all_readings)

    chosen = []
    names_by_user: dict[str, set[str]] = {}
    for named, readings in zip(named_entries, all_readings, strict=True):
        if readings:
            reading = min(readings, key=lambda reading: _oddness(reading, lengths))
            chosen.append((named, reading))
            names_by_user.setdefault(reading.user, set()).add(reading.name)

    matches = []
    for named, reading in chosen:
        # A number that two names share is no user id: it may be a year, or a course.
        if len(names_by_user[reading.user]) == 1:
            entry = named.entry._replace(upload=int(reading.upload or 0))
            matches.append(named._replace(entry=entry).owned_by(_learner(reading), reading.file))
    return matches


def _readings(file_name: str) -> list[_Reading]:
    """Return each way to read a file's name.

    There are several if the learner's name ends in a number, or their file's starts with one.
    """
    if fields := _ANONYMOUS.fullmatch(file_name):
        return [_reading("anon", fields)]
    readings = []
    for underscore in re.finditer("_", file_name):
        if fields := _AFTER_THE_NAME.fullmatch(file_name, underscore.start()):
            readings.append(_reading(file_name[: underscore.start()], fields))
            if fields["late"]:  # The name surely ends here.
                break
    return readings


def _reading(name: str, fields: re.Match[str]) -> _Reading:
    file = fields["file"] or f"{fields['text']}.html"
    return _Reading(name, fields["user"], fields["upload"] or "", file, bool(fields["late"]))


def _usual_lengths(all_readings: list[list[_Reading]]) -> _IdLengths | None:
    """Measure the ids in the names that have only one reading, if there are any."""
    clear = [readings[0] for readings in all_readings if len(readings) == 1 and readings[0].upload]
    if not clear:
        return None
    return _IdLengths(
        user=statistics.median(len(reading.user) for reading in clear),
        upload=statistics.median(len(reading.upload) for reading in clear),
    )


def _oddness(reading: _Reading, usual: _IdLengths | None) -> tuple[bool, float]:
    """Rank a reading, the likeliest lowest.

    One with LATE is best. After that, a course's ids are of about one length, and longer than a
    number in a name.
    """
    if usual is None:
        shortest_id = min(len(reading.user), len(reading.upload or reading.user))
        return not reading.late, -min(shortest_id, _ENOUGH_DIGITS)
    distance = abs(len(reading.user) - usual.user)
    if reading.upload:
        distance += abs(len(reading.upload) - usual.upload)
    return not reading.late, distance


def _learner(reading: _Reading) -> Identity:
    if reading.name == "anon":
        name = id_ = f"anon_{reading.user}"
    else:
        name = reading.name or reading.user
        id_ = reading.user
    return Identity(name, id_, late=reading.late, return_as=_feedback_name(reading))


def _feedback_name(reading: _Reading) -> str:
    """Return the name under which Canvas takes feedback, or "" if no file was uploaded."""
    if not reading.upload:
        return ""
    # Canvas takes the first two numbers between underscores for the ids, so the name may have none.
    name = re.sub(r"^(?=[0-9]+(_|$))", "n", reading.name)
    name = re.sub(r"_(?=[0-9])", "", name)
    return f"{name}_{reading.user}_{reading.upload}_feedback.html"


def _recognise_gradebook(lines: list[Line]) -> Columns | None:
    titles = lines[0].cells
    key = column_of(titles, "ID")
    if key is None or column_of(titles, "Student", "LastName") is None:
        return None
    # A plain list may have those two columns as well, so more evidence is needed.
    points_line = _points_possible(lines)
    has_sis_ids = column_of(titles, "SIS User ID", "SIS Login ID") is not None
    has_assignment_ids = any(_ASSIGNMENT_ID.search(title) for title in titles)
    if not (points_line or has_sis_ids or has_assignment_ids):
        return None

    def is_read_only(column: int) -> bool:
        # In place of its points, such a column has "(read only)", in the course's language.
        points = points_line.cell(column) if points_line else ""
        return points.startswith(("(", "（")) or bool(_OWN_COLUMN.fullmatch(titles[column]))

    def caution_on_column(column: int) -> str:
        return "" if _ASSIGNMENT_ID.search(titles[column]) else _NEW_ASSIGNMENT

    return Columns(
        key,
        assignment_in=lambda title: _ASSIGNMENT_ID.sub("", title).strip(),
        maximum=lambda column: points_line.cell(column) if points_line else "",
        is_read_only=is_read_only,
        caution_on_column=caution_on_column,
    )


def _points_possible(lines: list[Line]) -> Line | None:
    """Return the line that says what each assignment is out of."""
    for line in lines:
        if any(cell.lower() == "points possible" for cell in line.cells):
            return line
    return None


PLATFORM = Platform(
    name="canvas",
    title="Canvas",
    match_files=_match_files,
    recognise_gradebook=_recognise_gradebook,
    has_private_ids=True,
    exports_its_ids=True,
    renames_feedback=True,
    tells_who_is_late=True,
)
