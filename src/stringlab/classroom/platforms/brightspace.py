"""Brightspace: USERID-ITEMID - NAME - Sep 24, 2024 926 PM, as a folder or before ' - FILE'.

Some schools have the username before the name.
"""

import re
from dataclasses import replace

from ..download import Download, FileMatch
from ..records import Identity
from ..table import Line, column_of
from .platform import Columns, Platform, named_like

_MONTH = r"[^\W\d]{3,10}\.?"
_DATE = rf"(?:{_MONTH} [0-9]{{1,2}},?|[0-9]{{1,2}}\.? {_MONTH},?) [0-9]{{4}}"
_CLOCK = r"[0-9_:.h]{3,8}(?:\s?[AaPp]\.?[Mm]\.?)?"
_NAME = re.compile(
    r"(?P<folder>(?P<id>[0-9]{1,18})-[0-9]{1,18} ?- (?P<name>.+?) ?- "
    rf"(?P<time>{_DATE}\s{_CLOCK}))(?: \([0-9]+\))?(?: ?- (?P<file>.+))?"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_OWN_COLUMN = re.compile(r"(?i)(Numerator|Denominator|Scheme Symbol|End-of-Line Indicator)$")
"""The title of a column that Brightspace fills itself."""
_UNSURE = "The month of an attempt is not in English, so check which attempt was the last."


def _match_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_NAME, download)
    months_by_id: dict[str, set[str]] = {}
    for named in named_entries:
        months_by_id.setdefault(named.match["id"], set()).add(_month_in(named.match["time"]))

    has_usernames = _has_usernames({named.match["name"] for named in named_entries})

    matches = []
    for named in named_entries:
        folder, id_, name, time, file = named.match.groups()
        learner = Identity(name, id_, return_as=f"{folder}/feedback.html")
        if has_usernames and " " in name:
            username, full_name = name.split(maxsplit=1)
            learner = replace(learner, name=full_name, aliases=(username,))
        months = months_by_id[id_]
        if len(months) > 1 and not months.issubset(_MONTHS):
            # With no order, all the attempts are taken together, and none is picked by chance.
            learner = learner.with_doubt(_UNSURE)
        else:
            learner = replace(learner, attempt=_sortable_time(time))
        matches.append(named.owned_by(learner, file))
    return matches


def _has_usernames(names: set[str]) -> bool:
    """Tell whether a username stands before each name. A school has that for all or for none."""
    with_username = 0
    for name in names:
        first_word, _, rest = name.partition(" ")
        is_lower_case = first_word.islower() and not rest.islower()
        if rest and (is_lower_case or re.search("[0-9@_]", first_word)):
            with_username += 1
    return with_username > len(names) / 2


def _month_in(time: str) -> str:
    """Return the month as it is in _MONTHS, or the whole word if it is not English."""
    letters = re.search(r"[^\W\d_]+", time)
    word = letters[0].lower() if letters else ""
    return word[:3] if word[:3] in _MONTHS else word


def _hand_in_time(learner: Identity) -> str:
    fields = _NAME.fullmatch(learner.location.rpartition("/")[2])
    # Where the attempts could not be ordered, it is not known which of them was graded.
    if not fields or not learner.attempt:
        return ""
    year, month_number, day, hour, rest = _sortable_time(fields["time"])
    clock = f"{hour:02}:{rest // 100 if _has_seconds(fields['time']) else rest:02}"
    if (month := _month_in(fields["time"])) in _MONTHS:
        return f"{year}-{month_number + 1:02}-{day:02} {clock}"
    return f"{day} {month} {year} {clock}"


def _has_seconds(time: str) -> bool:
    return len("".join(re.findall("[0-9]+", time)[2:])) >= 5


def _sortable_time(time: str) -> tuple[int, ...]:
    """Return the year, the month, the day, the hour and the rest of the clock's digits."""
    day, year, *clock = re.findall("[0-9]+", time)
    month = _month_in(time)
    month_number = _MONTHS.index(month) if month in _MONTHS else 0
    digits = "".join(clock) or "0"
    hour, rest = divmod(int(digits), 10_000 if _has_seconds(time) else 100)
    if half_of_day := re.search(r"([ap])\.?m\.?$", time.lower()):
        hour %= 12
        if half_of_day[1] == "p":
            hour += 12
    return int(year), month_number, int(day), hour, rest


def _recognise_gradebook(lines: list[Line]) -> Columns | None:
    titles = lines[0].cells
    key = column_of(titles, "OrgDefinedId", "Username")
    if key is None or column_of(titles, "End-of-Line Indicator", "OrgDefinedId") is None:
        return None

    def maximum(column: int) -> str:
        points = re.search(r"MaxPoints: *([0-9.,]+)", titles[column])
        return points[1] if points else ""

    return Columns(
        key,
        assignment_in=_assignment_in,
        id_in=lambda cell: cell.removeprefix("#"),
        maximum=maximum,
        above_maximum="which Brightspace takes only if the grade item has Can Exceed on",
        is_read_only=lambda column: bool(_OWN_COLUMN.search(titles[column])),
    )


def _assignment_in(title: str) -> str:
    """Return 'HW 4' for 'HW 4 Points Grade <Numeric MaxPoints:30>'."""
    if "points grade" not in title.lower():
        return ""
    return re.split("(?i) points grade", title)[0]


PLATFORM = Platform(
    name="brightspace",
    title="Brightspace",
    match_files=_match_files,
    recognise_gradebook=_recognise_gradebook,
    own_file="index.html",
    has_private_ids=True,
    hand_in_time=_hand_in_time,
)
