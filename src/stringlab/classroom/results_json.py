"""Write and read results.json, the stored form of a class's results.

Users keep these files. So `_STORED_FIELDS` lists what is stored of each record, and a field that is
not listed there never reaches the disk. Any change to the keys needs a new VERSION, and an upgrade
from the one before in migrations.py.
"""

import base64
import io
import json
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NewType, get_origin, get_type_hints

from ..core.errors import InputError
from ..core.values import to_json, untagged
from ..grading import Failure, Finding, ProblemResult, Report
from . import migrations
from .late import Deadline
from .migrations import Carried, CarriedResult
from .records import (
    STORED,
    Attachment,
    Identity,
    Mark,
    Person,
    Results,
    RosterFile,
    RosterLine,
    Scheme,
    Scores,
    SubmissionResult,
    Walkthrough,
)

if TYPE_CHECKING:
    from cattrs import Converter

FORMAT = "stringlab results"
VERSION = 4

_STORED_FIELDS: dict[type, str] = {
    Results: """scheme skipped models=model_fingerprints seed terms judging confined=is_confined
        roster marks=marks_path written people deadline? last_save? rows=submissions""",
    Scheme: "title file problems max_score max_bonus max_style hand_marked statements?",
    RosterFile: "name data column",
    Person: """key roster=on_roster submission=submitter section former_names former_ids confirmed
        score final in_gradebook=is_in_gradebook mark=typed marked_work? handles? former_sections?
        page?""",
    RosterLine: "line name id other_ids=aliases section team",
    Identity: "name id platform aliases section late attempt place=location return_as doubt team",
    Mark: "style late_points late_percent override comment appeal by_hand extension?",
    SubmissionResult: """learner file report remark reason source fingerprints walkthroughs?
        attachments?""",
    Attachment: "name digest why_not_kept?",
    Deadline: "due zone rule",
    Walkthrough: "paragraphs contrast trace",
    Report: """file problems rules style style_deduction notes title max_score max_bonus python
        hand_marked""",
    ProblemResult: """status function points cases failure passed not_run max_points bonus one_of
        groups""",
    Failure: """args expected hint got got_type error line code printed mistake earlier_calls?
        case? comparisons? dialogue? file? kind?""",
    Finding: "line rule message costs points code file?",
    Scores: "total points statuses rule_findings style_estimate",
    Carried: "scores note page",
    CarriedResult: "learner file report remark reason source fingerprints carried",
}
"""Each record's keys in order, as `key` or `key=attribute`. A `key?` is left out at its default."""

_Tagged = NewType("_Tagged", object)
"""A value stored as text, in tagged JSON. Plain JSON would lose tuples, sets and dicts' keys."""
_STORED_AS: dict[tuple[type, str], object] = {
    (Failure, "args"): _Tagged,
    (Failure, "expected"): _Tagged,
}
_SIGNS_OF_DAMAGE = ValueError, TypeError, LookupError, AttributeError, RecursionError


class NewerResultsError(InputError):
    """The results were written by a later version of stringlab."""


def dump_results(results: Results, rows: bytes | None = None) -> bytes:
    """Return the content of results.json. `rows` is from `dump_rows`, if that is at hand."""
    # The format comes first, so that the file's first bytes show whose it is.
    head = {"format": FORMAT, "version": VERSION}
    head |= _converter().unstructure(replace(results, submissions=[]))
    # All but the rows is on the first line, which `salvage_results` can read without the rest.
    return json.dumps(head).encode().removesuffix(b"]}") + (rows or dump_rows(results))


def dump_rows(results: Results) -> bytes:
    """Return the end of results.json, which holds the submissions. No mark changes it."""
    content = io.BytesIO()  # One row at a time, so that a large class takes little more memory.
    for index, result in enumerate(results.submissions):
        row = _converter().unstructure(result, SubmissionResult)
        content.write(b",\n" if index else b"\n")
        content.write(json.dumps(row, separators=(",", ":")).encode())
    content.write(b"]}\n")
    return content.getvalue()


def load_results(content: bytes, name: str) -> Results:
    """Read the content of results.json. Raises InputError if it is damaged or too new."""
    try:
        data = json.loads(content)
        if data["format"] != FORMAT:
            raise ValueError(f"its format is not '{FORMAT}'")
        if data["version"] <= VERSION:
            return _converter().structure(migrations.upgraded(data), Results)
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{name} is damaged ({error!s:.100}): grade the class again") from None
    raise NewerResultsError(f"{name} is from a newer stringlab: update this one to open it")


def stored_results(folder: Path) -> Results | None:
    """Read a folder's results.json, or return None if it has none."""
    path = folder / STORED
    return load_results(path.read_bytes(), str(path)) if path.exists() else None


def read_results(folder: Path, scheme: Scheme) -> Results:
    """Return a folder's results of any version, with their people. Raises InputError."""
    results = stored_results(folder) or migrations.read_version_1(folder, scheme)
    results = migrations.with_readable_roster(results)
    if not results.people:
        results = migrations.with_people(results, folder)
    return replace(results, people=_with_their_work(migrations.with_pages(results.people), results))


def _with_their_work(people: list[Person], results: Results) -> list[Person]:
    """Give stored people their submissions, which are stored apart from them."""
    by_place = {(each.learner.name, each.learner.location): each for each in results.submissions}
    return [
        replace(person, result=by_place.get((own.name, own.location), person.result))
        if (own := person.submitter)
        else person
        for person in people
    ]


def salvage_results(folder: Path, scheme: Scheme) -> tuple[Results, str]:
    """Return what can be saved of damaged results, which is no submission, and what is lost."""
    path = folder / STORED
    try:
        first_line, _, _ = path.read_bytes().partition(b"\n")
        results = load_results(first_line + b"]}", str(path))
        notice = (
            f"{path} was damaged. Its roster and its path of the marks were saved, but not what "
            "was graded with --update: give that again."
        )
    except (InputError, FileNotFoundError):
        results = Results(scheme)
        notice = (
            f"{path} was damaged or gone. Lost with it are any --roster, --column, --marks and "
            "--update that you gave: give those again."
        )
    people = results.people or migrations.people_in_grades_csv(folder)
    # With no digests, the earlier files count as edited, and are kept.
    return replace(results, people=people, written={}), notice


@cache
def _converter() -> "Converter":
    """Make the converter between the records and their JSON."""
    from cattrs import Converter  # It is slow to load, and `stringlab --help` imports this module.

    converter = Converter(detailed_validation=False)
    # cattrs would turn 7 into "7", and "ab" into ["a", "b"]. Here either is damage.
    converter.register_structure_hook(str, lambda value, _: _typed(value, str))
    for number in bool, int, float:
        converter.register_structure_hook(number, lambda value, _: _typed(value, int, float))
    converter.register_structure_hook(bytes, lambda text, _: base64.b64decode(text, validate=True))
    converter.register_unstructure_hook(bytes, lambda data: base64.b64encode(data).decode())
    converter.register_structure_hook(
        _Tagged, lambda text, _: json.loads(text, object_hook=untagged)
    )
    converter.register_unstructure_hook(_Tagged, to_json)
    for record in _STORED_FIELDS:
        converter.register_structure_hook(record, partial(_load, record))
        converter.register_unstructure_hook(record, partial(_dump, record))
    # Each row has the key "carried", which is null unless the row came from version 1.
    converter.register_structure_hook(
        SubmissionResult,
        lambda row, _: _load(CarriedResult if row["carried"] else SubmissionResult, row),
    )
    converter.register_unstructure_hook(
        SubmissionResult,
        lambda result: (
            _dump(SubmissionResult, result)
            | {"carried": converter.unstructure(getattr(result, "carried", None))}
        ),
    )
    return converter


class _StoredField(NamedTuple):
    key: str
    attribute: str
    type: Any
    is_optional: bool


@cache
def _fields_of(record: type) -> list[_StoredField]:
    types = get_type_hints(record)
    fields = []
    for word in _STORED_FIELDS[record].split():
        key, _, attribute = word.removesuffix("?").partition("=")
        attribute = attribute or key
        stored_type = _STORED_AS.get((record, attribute), types[attribute])
        fields.append(_StoredField(key, attribute, stored_type, word.endswith("?")))
    return fields


def _default_of(record: type, attribute: str) -> object:
    if issubclass(record, tuple):
        return getattr(record, "_field_defaults")[attribute]  # noqa: B009
    return getattr(record, attribute, {})  # A dataclass has none for a default that is a dict.


def _dump(record: type, value: object) -> dict[str, Any]:
    data = {}
    for key, attribute, stored_type, is_optional in _fields_of(record):
        part = getattr(value, attribute)
        if not is_optional or part != _default_of(record, attribute):
            data[key] = _converter().unstructure(part, stored_type)
    return data


def _load(record: type, data: dict[str, Any], _: object = None) -> Any:
    parts = {}
    for key, attribute, stored_type, is_optional in _fields_of(record):
        if not is_optional or key in data:
            if get_origin(stored_type) in (list, tuple):
                _typed(data[key], list)
            parts[attribute] = _converter().structure(data[key], stored_type)
    return record(**parts)


def _typed(value: Any, *types: type) -> Any:
    """Return a stored value, or raise TypeError if damage has made it one of another type."""
    if not isinstance(value, types):
        raise TypeError(f"{value!r:.40} is no {types[0].__name__}")
    return value
