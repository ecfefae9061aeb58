"""Moodle: NAME_ID_assignsubmission_KIND, as a folder or before a file's name."""

import re

from ...reports.row import Learner
from ..pile import Pile
from ..table import Line, column_of
from .platform import Claim, Columns, Platform, named_like

_NAME = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]{1,18})_assignsubmission_[a-z0-9]+(?P<tail>_(?P<file>.*))?"
)
_IDENTIFIER = re.compile(r"[^0-9@]{3,40}?([0-9]{1,18})")
_GRADE_TITLES = (
    "Grade Bewertung Calificación Valutazione Cijfer Beoordeling Nota Avaliação Ocena Betyg "
    "Karakter Arvosana Note"
).split()


def _claims(pile: Pile) -> list[Claim]:
    claims = []
    for found in named_like(_NAME, pile):
        name, id_, tail, file = found.match.groups()
        folder = f"{name}_{id_}_assignsubmission_file{'_' if tail else ''}"
        learner = Learner(name or id_, id_, return_as=f"{folder}/feedback.html")
        claims.append(found.claim(learner, file))
    return claims


def _gradebook(lines: list[Line]) -> Columns | None:
    """The grading worksheet. Its titles are translated, so its shape has to tell."""
    titles, key = lines[0].cells, column_of(lines[0].cells, "Identifier") or 0
    has_identifiers = all(_IDENTIFIER.fullmatch(line.cell(key)) for line in lines[1:])
    has_times = sum(bool(re.search(r"[(（]\D+[)）]$", title)) for title in titles) > 0
    is_english = None not in (column_of(titles, "Identifier"), column_of(titles, "Grade"))
    is_translated = has_times and len(titles) > 3 and len(lines) > 1 and has_identifiers
    if not (is_english or is_translated) or _IDENTIFIER.fullmatch(titles[key]):
        return None
    maximum, status = column_of(titles, "Maximum grade"), column_of(titles, "Status")
    first = lines[min(1, len(lines) - 1)]
    return Columns(
        key,
        title=str,
        id_in=lambda cell: match[0] if (match := re.search("[0-9]+$", cell[-30:])) else "",
        grade=column_of(titles, *_GRADE_TITLES),
        maximum=lambda column: first.cell(maximum if is_english else column + 1),
        refuses_more=True,
        is_late=lambda line: bool(re.search(r"\blate\b", line.cell(status))),
    )


PLATFORM = Platform(
    "moodle", "Moodle", _claims, _gradebook, has_private_ids=True, exports_its_ids=True
)
