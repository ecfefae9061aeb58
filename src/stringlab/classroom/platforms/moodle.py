"""Moodle: NAME_ID_assignsubmission_KIND, as a folder or before a file's name.

A team's folder has its group's name and number, and looks just like a participant's. The download
shows teams only by the default group, which has no number, or by names such as "Group A". The
worksheet settles it: see `as_team`.
"""

import re
from collections.abc import Container
from dataclasses import replace

from ..download import Download, FileMatch
from ..records import Identity
from ..table import Line, column_of, folded_text
from .platform import Columns, NamedEntry, Platform, named_like

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>[0-9]{1,18}))?_assignsubmission_[a-z0-9]+(?P<tail>_(?P<file>.*))?"
)
_GROUP_TITLES = (
    "Group Gruppe Groupe Grupo Gruppo Groep Grupa Grupp Grup Ryhmä Skupina Csoport Группа グループ"
).split()
_GROUP_NAME = re.compile(rf"(?i)({'|'.join(_GROUP_TITLES)}|team|[eé]quipe|equipo|pair)(?![^\W\d])")
_IDENTIFIER = re.compile(r"[^0-9@]{3,40}?([0-9]{1,18})")
"""As in "Participant 7001", in any language."""
_TIME_TITLE = re.compile(r"[(（]\D+[)）]$")
"""The end of "Last modified (grade)", in any language."""
_GRADE_TITLES = (
    "Grade Bewertung Calificación Valutazione Cijfer Beoordeling Nota Avaliação Ocena Betyg "
    "Karakter Arvosana Note"
).split()
_STATUS_TITLES = "Status Statut Estado Stato Tila".split()
_NAME_TITLES = (
    *("Full name", "Vollständiger Name", "Nom complet", "Nombre completo", "Nome completo"),
    "Volledige naam",
)
_DRAFT = re.compile(r"(?i)(draft|entwurf|brouillon|borrador|bozza|concept|rascunho)\b")
_NO = set("no nein non nee nao nie nej nei ei".split())
_LOCK_OFFSETS = 2, 3
"""How far "Grade can be changed" lies after the grade. A workflow's state may come first."""
_IMPORT_ADVICE = (
    "Upload it before feedback.zip. Moodle skips each row that has changed since the worksheet "
    "was exported, as by an earlier upload, unless you allow updating records that have been "
    "modified more recently"
)
_SCALE = "Moodle grades this assignment on a scale, and skips points. Set its grade type to Point."


def team_key(group_name: str) -> str:
    """Return what a group's name in the worksheet shares with the name of its folder."""
    # Moodle turns underscores into spaces, and drops what a file's name cannot hold.
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", group_name).replace("_", " ").split())


def as_team(learner: Identity, team_keys: Container[str]) -> Identity:
    """Return a folder's owner as a team, if it is named for one of the worksheet's groups.

    `team_keys` has the `team_key` of each cell in the column `Columns.team`. The folder's number is
    then the group's, which may be some participant's too, so it is dropped.
    """
    if learner.platform == PLATFORM.name and team_key(learner.name) in team_keys:
        return replace(learner, id="", team=learner.name)
    return learner


def _match_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_NAME, download)
    team_downloads = _team_downloads(named_entries)
    matches = []
    for named in named_entries:
        name, id_, tail, file = named.match.groups()
        # Some versions of Moodle end the folder's name with an underscore, and want it back so.
        prefix = f"{name}_{id_}" if id_ else name
        return_as = f"{prefix}_assignsubmission_file{'_' if tail else ''}/feedback.html"
        name = name or id_ or named.match[0]
        if named.entry.parts[: named.depth] in team_downloads:
            learner = Identity(name, team=name, return_as=return_as)
        else:
            learner = Identity(name, id_, return_as=return_as)
        matches.append(named.owned_by(learner, file))
    return matches


def _team_downloads(named_entries: list[NamedEntry]) -> set[tuple[str, ...]]:
    """Return the folders that plainly hold teams' work. One download never mixes the two kinds."""
    by_folder: dict[tuple[str, ...], list[re.Match[str]]] = {}
    for named in named_entries:
        by_folder.setdefault(named.entry.parts[: named.depth], []).append(named.match)

    folders = set()
    for folder, all_fields in by_folder.items():
        has_default_group = any(not fields["id"] for fields in all_fields)
        names = {fields["name"] for fields in all_fields}
        group_names = [name for name in names if _GROUP_NAME.match(name)]
        if has_default_group or len(group_names) > len(names) / 2:
            folders.add(folder)
    return folders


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

    status_column = column_of(titles, *_STATUS_TITLES)
    grade = column_of(titles, *_GRADE_TITLES)
    lock_columns = _lock_columns(titles, grade)
    maximum_column = column_of(titles, "Maximum grade")
    first_line = lines[1] if len(lines) > 1 else lines[0]

    def maximum(grade_column: int) -> str:
        return first_line.cell(maximum_column if is_english else grade_column + 1)

    def cautions_on_line(line: Line) -> list[str]:
        cautions = []
        if _DRAFT.match(line.cell(status_column)):
            cautions.append("got a grade for a draft that they never submitted")
        if any(folded_text(line.cell(column)) in _NO for column in lock_columns):
            cautions.append("will be skipped by Moodle, where their grade is locked")
        return cautions

    has_scale = column_of(titles, "Scale") is not None
    return Columns(
        key,
        assignment_in=lambda title: title,
        id_in=_participant_id,
        name=_name_column(lines, key),
        grade=grade,
        maximum=maximum,
        refuses_more=True,
        is_read_only=lambda column: grade is not None and column != grade,
        caution_on_column=lambda column: _SCALE if has_scale else "",
        cautions_on_line=cautions_on_line,
        import_advice=_IMPORT_ADVICE,
        is_late=lambda line: bool(re.search(r"\blate\b", line.cell(status_column))),
        hand_in_time=_hand_in_column(titles),
        team=column_of(titles, *_GROUP_TITLES),
    )


def _hand_in_column(titles: list[str]) -> int | None:
    """Return the column "Last modified (submission)". In any language, "(grade)" comes after it."""
    if (column := column_of(titles, "Last modified (submission)")) is not None:
        return column
    times = [column for column, title in enumerate(titles) if _TIME_TITLE.search(title)]
    return times[0] if len(times) == 2 else None


def _lock_columns(titles: list[str], grade: int | None) -> list[int]:
    """Return the columns that may say whether a grade can be changed."""
    column = column_of(titles, "Grade can be changed")
    if column is not None:
        return [column]
    return [] if grade is None else [grade + offset for offset in _LOCK_OFFSETS]


def _name_column(lines: list[Line], key: int) -> int | None:
    """Return the column of names. With blind marking there is none, and the status comes next."""
    header, *body = lines
    column = key + 1
    titled = column_of(header.cells, *_NAME_TITLES)
    if titled is not None:
        return titled
    if any("@" in line.cell(column) for line in body):
        return None
    if column_of([header.cell(column)], *_STATUS_TITLES, *_GROUP_TITLES) is not None:
        return None
    # In another language, names show by an email beside them, or by being all different.
    has_emails = any("@" in line.cell(column + 1) for line in body)
    are_distinct = len({line.cell(column) for line in body}) == len(body)
    return column if has_emails or are_distinct else None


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
    without_gradebook=(
        "Moodle's download does not say which work is a draft, or who is in which team. "
        "Give the assignment's grading worksheet as --roster to be told."
    ),
)
