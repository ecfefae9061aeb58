"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, and a receipt that ends in TIME.txt."""

import re
from dataclasses import replace

from ...core.errors import InputError
from ...core.text import first_difference
from ...source.reading import decode_leniently
from ..download import Download, FileEntry, FileMatch
from ..records import Identity
from ..table import Line, column_of, folded_text
from .platform import Columns, NamedEntry, Platform, named_like

# The prefix is TITLE_USERNAME. Both may hold underscores, so the pattern cannot part them.
_NAME = re.compile(
    r"(?P<prefix>.+?_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:\n]{1,30}: *(?P<name>.*?) *\((?P<username>[^()\n]+)\) *$", re.MULTILINE)
"""A receipt's first line, as in "Name: Learner One (one)"."""
# A column of grades is titled as in "HW 4 [Total Pts: 30 Score] |881".
_GRADE_COLUMN = re.compile(r"\| *[0-9]+$|\[Total Pts")
_POINTS = re.compile(
    r"\[[^\[\]:]+:(?P<up_to>[^\[\]0-9]*)(?P<points>[0-9][0-9.,]*) *(?P<display>[^\[\]]*)\][ |0-9]*$"
)
"""In any language. Only a column that Blackboard calculates has "up to" before its points."""
_USERNAME_TITLES = "Username", "Nombre de usuario", "Benutzername", "Nom d'utilisateur"
_DISPLAYS_OF_POINTS = set(
    "score puntuacion ergebnis punktzahl note punteggio pontuacao poang".split()
)
# Blackboard's first columns, whatever their titles.
_SURNAME, _FIRST_NAME, _USERNAME = range(3)
_AFTER_THE_TITLE = re.compile(r" *(\[[^\[\]]*\])? *(\| *[0-9]+)?$")
_LONGEST_SEARCH = 400
"""The patterns could be slow on more characters than this."""
_UNSURE = "No receipt says where the title ends and the username begins: check the id."


def _match_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_NAME, download)
    by_prefix = {}
    for named in named_entries:
        if not named.match["file"] and (learner := _learner_in_receipt(named)):
            by_prefix[named.match["prefix"]] = learner
    known_titles = {prefix[: -len(learner.id)] for prefix, learner in by_prefix.items()}
    shared_title = _shared_title([named.match["prefix"] for named in named_entries])

    matches = []
    for named in named_entries:
        prefix, time, file = named.match.groups()
        learner = by_prefix.get(prefix) or _guess_learner(prefix, known_titles, shared_title)
        attempt = tuple(int(number) for number in time.split("-"))
        typed = None
        if not file:  # A receipt shows that there was an attempt, and is no part of it.
            typed = _typed_text(named.entry)
            named = named._replace(entry=named.entry._replace(read=None))
        match = named.owned_by(replace(learner, attempt=attempt), file)
        matches.append(match._replace(typed_text=typed))
    return matches


def _hand_in_time(learner: Identity) -> str:
    return "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*learner.attempt) if learner.attempt else ""


def _learner_in_receipt(receipt: NamedEntry) -> Identity | None:
    """Return the learner that a receipt names, if its file is named for them too."""
    line = _RECEIPT.match(_text_of(receipt.entry)[:_LONGEST_SEARCH])
    if line and receipt.match["prefix"].lower().endswith(f"_{line['username'].lower()}"):
        return Identity(line["name"] or line["username"], line["username"])
    return None


def _typed_text(receipt: FileEntry) -> FileEntry | None:
    """Return what an English receipt has in its submission field, as a file of its own."""
    _, _, rest = _text_of(receipt).partition("\nSubmission Field:")
    text = rest.partition("\nComments:")[0].strip()
    if not text or text.startswith("There is no student submission text"):
        return None
    return receipt._replace(read=lambda *limit: text.encode(), given_name="text.html")


def _text_of(receipt: FileEntry) -> str:
    try:
        return decode_leniently(receipt.read(), receipt.name)[0] if receipt.read else ""
    except (InputError, OSError):
        return ""


def _shared_title(prefixes: list[str]) -> str:
    """Return the start that all the prefixes share, as far as its last underscore."""
    if not prefixes:
        return ""
    first = min(prefixes)
    shared = first[: first_difference(first, max(prefixes))]
    if shared in prefixes:  # It holds a username too, as when there is only one learner.
        return ""
    return shared[: shared.rfind("_") + 1]


def _guess_learner(prefix: str, known_titles: set[str], shared_title: str) -> Identity:
    """Find the username in a prefix that has no receipt, from the titles in the others."""
    fitting = [title for title in known_titles if prefix.startswith(title) and title != prefix]
    title = max(fitting, key=len, default=shared_title)
    username = prefix[len(title) :] if title else prefix.partition("_")[2]
    is_sure = bool(fitting) or prefix.count("_") == 1 or title.count("_") == 1
    return Identity(username, username, doubt="" if is_sure else _UNSURE)


def _recognise_gradebook(lines: list[Line]) -> Columns | None:
    titles = [title[:_LONGEST_SEARCH] for title in lines[0].cells]
    grade_columns = [column for column, title in enumerate(titles) if _GRADE_COLUMN.search(title)]
    if not grade_columns:
        return None
    key = column_of(titles, *_USERNAME_TITLES)
    if key is None:
        if grade_columns[0] <= _USERNAME or not _POINTS.search(titles[grade_columns[0]]):
            return None
        key = _USERNAME

    def maximum(column: int) -> str:
        fields = _POINTS.search(titles[column])
        return fields["points"] if fields else ""

    def is_read_only(column: int) -> bool:
        fields = _POINTS.search(titles[column])
        is_calculated = bool(fields and fields["up_to"].strip())
        return is_calculated or column < grade_columns[0]

    def caution_on_column(column: int) -> str:
        fields = _POINTS.search(titles[column])
        display = fields["display"].strip() if fields else ""
        if not display or folded_text(display) in _DISPLAYS_OF_POINTS:
            return ""
        return (
            f"Blackboard shows that column as '{display}', and may not take our points as points. "
            "Unless that means a score, set its primary display to Score and export again."
        )

    has_names = key == _USERNAME
    return Columns(
        key,
        assignment_in=lambda title: _AFTER_THE_TITLE.sub("", title[:_LONGEST_SEARCH]),
        name=_FIRST_NAME if has_names else None,
        surname=_SURNAME if has_names else None,
        maximum=maximum,
        is_read_only=is_read_only,
        caution_on_column=caution_on_column,
    )


PLATFORM = Platform(
    name="blackboard",
    title="Blackboard",
    match_files=_match_files,
    recognise_gradebook=_recognise_gradebook,
    exports_its_ids=True,
    hand_in_time=_hand_in_time,
)
