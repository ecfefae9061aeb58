"""Moodle: NAME_ID_assignsubmission_KIND, as a folder or before a file's name."""

import re

from ...learner import Learner
from ...table import Line, column_of
from ..entry import Download
from ..submission import FileMatch
from .platform import Columns, Platform, named_like

_NAME = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]{1,18})_assignsubmission_[a-z0-9]+(?P<tail>_(?P<file>.*))?"
)
_IDENTIFIER = re.compile(r"[^0-9@]{3,40}?([0-9]{1,18})")
"""As in "Participant 7001", in any language."""
_TIME_TITLE = re.compile(r"[(（]\D+[)）]$")
"""The end of "Last modified (grade)", in any language."""
_GRADE_TITLES = (
    "Grade Bewertung Calificación Valutazione Cijfer Beoordeling Nota Avaliação Ocena Betyg "
    "Karakter Arvosana Note"
).split()


def _match_files(download: Download) -> list[FileMatch]:
    matches = []
    for named in named_like(_NAME, download):
        name, id_, tail, file = named.match.groups()
        # Some versions of Moodle end the folder's name with an underscore, and want it back so.
        folder = f"{name}_{id_}_assignsubmission_file{'_' if tail else ''}"
        learner = Learner(name or id_, id_, return_as=f"{folder}/feedback.html")
        matches.append(named.owned_by(learner, file))
    return matches


def _recognise_gradebook(lines: list[Line]) -> Columns | None:
    """Recognise the grading worksheet of one assignment."""
    titles = lines[0].cells
    identifier = column_of(titles, "Identifier")
    key = identifier or 0
    is_english = identifier is not None and column_of(titles, "Grade") is not None
    if not (is_english or _is_translated_worksheet(lines, key)):
        return None
    if _IDENTIFIER.fullmatch(titles[key]):  # This is a learner's line, and no header.
        return None

    status_column = column_of(titles, "Status")
    maximum_column = column_of(titles, "Maximum grade")
    first_line = lines[1] if len(lines) > 1 else lines[0]

    def maximum(grade_column: int) -> str:
        return first_line.cell(maximum_column if is_english else grade_column + 1)

    return Columns(
        key,
        assignment_in=lambda title: title,
        id_in=_participant_id,
        name=key + 1,
        grade=column_of(titles, *_GRADE_TITLES),
        maximum=maximum,
        refuses_more=True,
        is_late=lambda line: bool(re.search(r"\blate\b", line.cell(status_column))),
    )


def _is_translated_worksheet(lines: list[Line], key: int) -> bool:
    """Tell a worksheet by its shape, since its titles may be in any language."""
    header, *body = lines
    if len(header.cells) <= 3 or not body:
        return False
    has_times = any(_TIME_TITLE.search(title) for title in header.cells)
    return has_times and all(_IDENTIFIER.fullmatch(line.cell(key)) for line in body)


def _participant_id(identifier: str) -> str:
    digits = re.search("[0-9]+$", identifier[-30:])  # A search of a very long cell would be slow.
    return digits[0] if digits else ""


PLATFORM = Platform(
    name="moodle",
    title="Moodle",
    match_files=_match_files,
    recognise_gradebook=_recognise_gradebook,
    has_private_ids=True,
    exports_its_ids=True,
)
