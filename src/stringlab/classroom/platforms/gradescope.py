"""Gradescope: submission_ID folders, and beside them a file that says whose each is."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..._support.errors import InputError
from ...reports.row import Learner
from ..pile import Entry, Pile
from .platform import Claim, Platform, named_like

_FOLDER = re.compile(r"submission_[0-9]{1,18}")
_METADATA = "submission_metadata.yml"
_SIZE_LIMIT = 200_000_000
_DEEPEST = 100
_UNNAMED = f"No {_METADATA} says whose this is: keep that file beside the folders."


def _claims(pile: Pile) -> list[Claim]:
    claims, people = [], {}
    for entry in pile.entries:
        if entry.name == _METADATA and entry.read and not any(map(_FOLDER.fullmatch, entry.parts)):
            for folder, details in _load(entry).items():
                parts = (*entry.parts[:-1], folder)
                people[parts] = list(_submitters(details))
                # Someone whose folder is missing still gets a row.
                claims += [Claim(Entry(parts, None), len(parts) - 1, p) for p in people[parts]]
    for found in named_like(_FOLDER, pile):
        parts = found.entry.parts[: found.depth + 1]
        if people or re.search(r"assignment_[0-9]+_export", "/".join([pile.name, *parts])):
            unnamed = [Learner(found.match[0], doubt=_UNNAMED)]
            claims += map(found.claim, people.get(parts) or unnamed)
    return claims


def _load(entry: Entry) -> dict[str, Any]:
    import yaml

    assert entry.read
    # The base loader builds no objects, and keeps an id such as 007 as text.
    data, loader = entry.read(_SIZE_LIMIT), getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(data, loader):  # The fast loader crashes on very deep nesting.
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                raise yaml.YAMLError("it is nested too deeply")
        content = yaml.load(data, loader)
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())[:150]
        raise InputError(f"{entry.path} is damaged ({cause}): export it again") from None
    return content if isinstance(content, dict) else {}


def _field(details: object, name: str, kind: type) -> Any:
    value = details.get(f":{name}", details.get(name)) if isinstance(details, dict) else None
    return value if isinstance(value, kind) and value not in ("~", "null") else kind()


def _submitters(details: object) -> Iterator[Learner]:
    attempt = _moment(_field(details, "created_at", str))
    for person in _field(details, "submitters", list):
        name, sid, email = (_field(person, key, str).strip() for key in ("name", "sid", "email"))
        if name or sid or email:
            id_ = email.lower() or sid
            yield Learner(name or id_, id_, aliases=(sid,) if sid else (), attempt=attempt)


def _moment(text: str) -> tuple[int, ...]:
    match = re.fullmatch(r"(.{10})[ T](.{8})(?:\.[0-9]*)? *(?:Z|([+-][0-9]{2}):?([0-9]{2}))?", text)
    try:
        day, time, hours, minutes = match.groups() if match else ("",) * 4
        moment = datetime.fromisoformat(f"{day}T{time}{hours or '+00'}:{minutes or '00'}")
    except ValueError:
        return ()
    return (int(moment.timestamp()),)


PLATFORM = Platform("gradescope", "Gradescope", _claims, own_file=_METADATA)
