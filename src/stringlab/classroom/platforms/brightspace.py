"""Brightspace: USERID-ITEMID - NAME - Sep 24, 2024 926 PM, as a folder or before ' - FILE'."""

import re

from ...reports.row import Learner
from ..pile import Pile
from ..table import Line, column_of
from .platform import Claim, Columns, Platform, named_like

_NAME = re.compile(
    r"(?P<folder>(?P<id>[0-9]{1,18})-[0-9]{1,18} ?- (?P<name>.+?) ?- "
    r"(?P<time>(?:[^\W\d]{3,10}\.? [0-9]{1,2},?|[0-9]{1,2}\.? [^\W\d]{3,10}\.?,?) [0-9]{4}"
    r"\s[0-9_:.h]{3,8}(?:\s?[AaPp]\.?[Mm]\.?)?))(?: \([0-9]+\))?(?: ?- (?P<file>.+))?"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_UNSURE = "The month of an attempt is not in English, so check which attempt was the last."


def _claims(pile: Pile) -> list[Claim]:
    everything = list(named_like(_NAME, pile))
    dates: dict[str, set[str]] = {}
    for found in everything:
        dates.setdefault(found.match["id"], set()).add(_month_in(found.match["time"]))
    claims = []
    for found in everything:
        folder, id_, name, time, file = found.match.groups()
        is_unsure = len(dates[id_]) > 1 and not dates[id_] <= set(_MONTHS)
        learner = Learner(
            name,
            id_,
            # With no order, all the attempts are taken together, and none is picked by chance.
            attempt=() if is_unsure else _moment(time),
            return_as=f"{folder}/feedback.html",
            doubt=_UNSURE if is_unsure else "",
        )
        claims.append(found.claim(learner, file))
    return claims


def _month_in(time: str) -> str:
    word: str = re.findall(r"[^\W\d_]+|$", time)[0].lower()
    return word[:3] if word[:3] in _MONTHS else word


def _moment(time: str) -> tuple[int, ...]:
    day, year, *clock = re.findall("[0-9]+", time)
    digits, month = "".join(clock).rjust(3, "0"), _month_in(time)
    hour, rest = divmod(int(digits), 100 if len(digits) < 5 else 10_000)
    if half := re.search(r"([ap])\.?m\.?$", time.lower()):
        hour = hour % 12 + (12 if half[1] == "p" else 0)
    return int(year), _MONTHS.index(month) if month in _MONTHS else 0, int(day), hour, rest


def _gradebook(lines: list[Line]) -> Columns | None:
    titles = lines[0].cells
    key = column_of(titles, "OrgDefinedId", "Username")
    is_ours = column_of(titles, "End-of-Line Indicator", "OrgDefinedId") is not None
    if key is None or not is_ours:
        return None

    def maximum(column: int) -> str:
        match = re.search(r"MaxPoints: *([0-9.,]+)", titles[column])
        return match[1] if match else ""

    return Columns(
        key,
        title=lambda title: (
            re.split("(?i) points grade", title)[0] * ("points grade" in title.lower())
        ),
        id_in=lambda cell: cell.removeprefix("#"),
        maximum=maximum,
    )


PLATFORM = Platform(
    "brightspace", "Brightspace", _claims, _gradebook, own_file="index.html", has_private_ids=True
)
