"""All that a results folder is drawn from, and its stored form, results.json."""

import base64
import hashlib
import io
import json
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from .._support.errors import InputError
from .._support.plain import to_json, untagged
from ..assignment import Args, Assignment
from ..assignment.cases import case_key
from ..assignment.rules import COSTLY_RULES
from ..grading import Failure, Finding, ProblemResult, Report
from ..reports.row import Carried, Learner, Row, Scores
from ..reports.summary import Scheme

FORMAT, VERSION = "stringlab results", 2
"""A folder of version 1 has no such file: see version1.py."""


class NewerResultsError(InputError):
    pass


class RosterFile(NamedTuple):
    name: str
    data: bytes
    column: str | None = None


@dataclass(frozen=True)
class Results:
    scheme: Scheme
    rows: list[Row] = field(default_factory=list)
    """As they were graded, without the roster or the marks."""
    skipped: list[str] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)
    """The fingerprints of the model answers."""
    seed: int | None = None
    terms: str = ""
    """What the class was graded on, by `terms_of`."""
    roster: RosterFile | None = None
    marks: str = ""
    """The path of the marks file in use, from the results folder."""
    written: dict[str, str] = field(default_factory=dict)
    """A digest of each file that was drawn from this, to tell whether someone has edited it."""


def terms_of(assignment: Assignment) -> str:
    """A digest of the cases, points and rules, which is the same for a file and its pack."""
    rules = assignment.rules
    costs = [float(rules.cost_of(rule)) for rule in COSTLY_RULES]
    terms: list[Args] = [(rules.allow_lists, rules.allow_recursion, sorted(rules.bans), costs)]
    for problem in assignment.problems:
        cases = assignment.cases[problem.name]
        points = [problem.points, *(group.points for group in problem.groups)]
        terms.append((*map(float, points), cases.groups, problem.tolerance))
        terms += zip(cases.calls, cases.answers, strict=True)
    return hashlib.sha256(b"".join(map(case_key, terms))).hexdigest()


def dump(results: Results) -> bytes:
    roster = results.roster
    content = {
        "format": FORMAT,
        "version": VERSION,
        **vars(results),
        "scheme": results.scheme._asdict(),
        "roster": roster and roster._asdict() | {"data": base64.b64encode(roster.data).decode()},
    }
    del content["rows"]
    # A row at a time, so that a large class is in memory only once more.
    stored = io.BytesIO()
    stored.write(json.dumps(content).encode().removesuffix(b"}") + b', "rows": [')
    for index, row in enumerate(results.rows):
        stored.write(b",\n" if index else b"\n")
        stored.write(json.dumps(_row_data(row), separators=(",", ":")).encode())
    stored.write(b"]}\n")
    return stored.getvalue()


def load(data: bytes, name: str) -> Results:
    try:
        content = json.loads(data)
        if content.pop("format") == FORMAT and content.pop("version") > VERSION:
            raise NewerResultsError(f"{name} is from a newer stringlab: update this one to open it")
        if roster := content["roster"]:
            content["roster"] = RosterFile(**roster | {"data": base64.b64decode(roster["data"])})
        rows = list(map(_row, content["rows"]))
        return Results(**content | {"scheme": Scheme(**content["scheme"]), "rows": rows})
    except NewerResultsError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is damaged ({error!s:.100}): grade the class again") from None


def _row_data(row: Row) -> dict[str, Any]:
    carried = row.carried
    return {
        "learner": row.learner._asdict(),
        "file": row.file,
        "report": row.report and _report_data(row.report),
        "remark": row.remark,
        "source": row.source,
        "fingerprints": row.fingerprints,
        "carried": carried
        and carried._asdict() | {"scores": carried.scores and carried.scores._asdict()},
    }


def _row(data: dict[str, Any]) -> Row:
    learner, report = Learner(**_with_tuples(data["learner"])), data["report"]
    if carried := data["carried"]:
        carried = Carried(**carried | {"scores": carried["scores"] and Scores(**carried["scores"])})
    data |= {"learner": learner, "report": report and _report(report), "carried": carried}
    return Row(**data)


def _report_data(report: Report) -> dict[str, Any]:
    data = asdict(report)
    for problem in data["problems"].values():
        if failure := problem["failure"]:
            # JSON alone would lose what is a tuple, a set or a dict's key.
            failure |= {key: to_json(failure[key]) for key in ("args", "expected")}
    return data


def _report(data: dict[str, Any]) -> Report:
    for problem in data["problems"].values():
        if failure := problem["failure"]:
            call = {k: json.loads(failure[k], object_hook=untagged) for k in ("args", "expected")}
            problem["failure"] = Failure(**_with_tuples(failure) | call)
    for key in "rules", "style":
        data[key] = [Finding(**_with_tuples(finding)) for finding in data[key]]
    data["problems"] = {name: ProblemResult(**each) for name, each in data["problems"].items()}
    return Report(**_with_tuples(data))


def _with_tuples(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if type(value) is list else value for key, value in data.items()}
