"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, and a receipt that ends in TIME.txt."""

import re
from contextlib import suppress

from ..._support.errors import InputError
from ..._support.source import decode_leniently
from ..._support.text import shared_start
from ...reports.row import Learner
from ..pile import Pile
from ..table import Line, column_of
from .platform import Claim, Columns, Found, Platform, named_like

_NAME = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:\n]{1,30}: *(?P<name>.*?) *\((?P<username>[^()\n]+)\) *$", re.MULTILINE)
_POINTS = re.compile(r" *\[Total Pts: *(?:up to )?([0-9.,]*)[^\]]*\]")
_UNSURE = "No receipt says where the title ends and the username begins: check the id."


def _claims(pile: Pile) -> list[Claim]:
    everything = list(named_like(_NAME, pile))
    receipts = (_receipt(found) for found in everything if not found.match["file"])
    people = dict(filter(None, receipts))
    titles = {who[: -len(learner.id)] for who, learner in people.items()}
    names = sorted(found.match["who"] for found in everything) or [""]
    shared = names[0][: shared_start(names[0], names[-1])]
    shared = "" if any(found.match["who"] == shared for found in everything) else shared
    claims = []
    for found in everything:
        who, time, file = found.match.groups()
        learner = people.get(who) or _without_receipt(who, titles, shared)
        attempt = tuple(map(int, time.split("-")))
        if not file:  # A receipt shows that there was an attempt, and is no part of it.
            found = found._replace(entry=found.entry._replace(read=None))
        claims.append(found.claim(learner._replace(attempt=attempt), file))
    return claims


def _receipt(found: Found) -> tuple[str, Learner] | None:
    with suppress(InputError, OSError):
        text = decode_leniently(found.entry.read() if found.entry.read else b"", "")[0]
        match, who = _RECEIPT.match(text[:400]), found.match["who"]
        if match and who.lower().endswith(f"_{match['username'].lower()}"):
            return who, Learner(match["name"] or match["username"], match["username"])
    return None


def _without_receipt(who: str, titles: set[str], shared: str) -> Learner:
    """Both the title and the username may hold underscores."""
    known = [title for title in titles if who.startswith(title) and title != who]
    title = max(known, key=len, default=shared[: shared.rfind("_") + 1])
    username = who[len(title) :] if title else who.partition("_")[2]
    is_sure = known or who.count("_") == 1 or title.count("_") == 1
    return Learner(username, username, doubt="" if is_sure else _UNSURE)


def _gradebook(lines: list[Line]) -> Columns | None:
    titles = lines[0].cells
    key = column_of(titles, "Username")
    if key is None or not any(re.search(r"\| *[0-9]+$|\[Total Pts", title) for title in titles):
        return None
    return Columns(
        key,
        title=lambda title: re.sub(r" *(\[[^\[\]]*\])? *(\| *[0-9]+)?$", "", title[:400]),
        maximum=lambda column: match[1] if (match := _POINTS.search(titles[column])) else "",
    )


PLATFORM = Platform("blackboard", "Blackboard", _claims, _gradebook, exports_its_ids=True)
