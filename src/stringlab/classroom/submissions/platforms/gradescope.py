"""Gradescope: submission_ID folders, and beside them a file that says whose each is."""

import re
from datetime import datetime
from typing import Any

from ....core.errors import InputError
from ...learner import Learner
from ..entry import Download, Entry
from ..submission import FileMatch
from .platform import Platform, named_like

_FOLDER = re.compile(r"submission_[0-9]{1,18}")
_EXPORT = re.compile(r"assignment_[0-9]+_export")
_TIME = re.compile(r"(.{10})[ T](.{8})(?:\.[0-9]*)? *(?:Z|([+-][0-9]{2}):?([0-9]{2}))?")
_METADATA = "submission_metadata.yml"
_METADATA_SIZE_LIMIT = 200_000_000
_DEEPEST_NESTING = 100
_UNNAMED = f"No {_METADATA} says whose this is: keep that file beside the folders."


def _match_files(download: Download) -> list[FileMatch]:
    matches = []
    owners: dict[tuple[str, ...], list[Learner]] = {}
    for entry in filter(_is_metadata, download.entries):
        for folder_name, details in _load_metadata(entry).items():
            folder = (*entry.parts[:-1], folder_name)
            owners[folder] = _submitters(details)
            # Someone whose folder is missing still gets a row.
            for learner in owners[folder]:
                matches.append(FileMatch(Entry(folder, None), len(folder) - 1, learner))

    for named in named_like(_FOLDER, download):
        folder = named.entry.parts[: named.depth + 1]
        # Anyone may call a folder submission_1, so that alone is no sign of Gradescope.
        if owners or _EXPORT.search("/".join([download.name, *folder])):
            learners = owners.get(folder) or [Learner(named.match[0], doubt=_UNNAMED)]
            matches += [named.owned_by(learner) for learner in learners]
    return matches


def _is_metadata(entry: Entry) -> bool:
    """Tell whether this is Gradescope's own file, and not one that a learner handed in."""
    if entry.name != _METADATA or not entry.read:
        return False
    return not any(_FOLDER.fullmatch(part) for part in entry.parts)


def _load_metadata(entry: Entry) -> dict[str, Any]:
    """Return the details of each submission, by the name of its folder."""
    import yaml  # Not at the top: the bundles import this module, and have no PyYAML.

    assert entry.read
    data = entry.read(_METADATA_SIZE_LIMIT)
    # The base loader builds no objects, and keeps an id such as 007 as text.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(data, loader):  # The fast loader crashes on very deep nesting.
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > _DEEPEST_NESTING:
                raise yaml.YAMLError("it is nested too deeply")
        content = yaml.load(data, loader)
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())[:150]
        raise InputError(f"{entry.path} is damaged ({cause}): export it again") from None
    return content if isinstance(content, dict) else {}


def _submitters(details: object) -> list[Learner]:
    """Return the learner who made a submission, or each member of their group."""
    attempt = _sortable_time(_field(details, "created_at", str))
    learners = []
    for person in _field(details, "submitters", list):
        name = _field(person, "name", str).strip()
        student_id = _field(person, "sid", str).strip()
        email = _field(person, "email", str).strip()
        id_ = email.lower() or student_id
        aliases = (student_id,) if student_id else ()
        if name or id_:
            learners.append(Learner(name or id_, id_, aliases=aliases, attempt=attempt))
    return learners


def _field(mapping: object, name: str, expected_type: type) -> Any:
    """Return a field, or an empty value of its type if it is absent, null or of another type."""
    if not isinstance(mapping, dict):
        return expected_type()
    value = mapping.get(f":{name}", mapping.get(name))  # Ruby writes its keys with a colon.
    if isinstance(value, expected_type) and value not in ("~", "null"):
        return value
    return expected_type()


def _sortable_time(text: str) -> tuple[int, ...]:
    """Return a time as its seconds since 1970, or nothing if it cannot be read."""
    fields = _TIME.fullmatch(text)
    if not fields:
        return ()
    day, clock, offset_hours, offset_minutes = fields.groups()
    offset = f"{offset_hours or '+00'}:{offset_minutes or '00'}"
    try:
        moment = datetime.fromisoformat(f"{day}T{clock}{offset}")
    except ValueError:
        return ()
    return (int(moment.timestamp()),)


PLATFORM = Platform(
    name="gradescope", title="Gradescope", match_files=_match_files, own_file=_METADATA
)
