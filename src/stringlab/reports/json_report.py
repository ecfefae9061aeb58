"""Write a Report as JSON.

These fields are a promise to programs: add to them, never change them. Each is spelt out, so that
renaming an attribute in the code cannot change it.
"""

import json
import math
from typing import Any

from ..core.showing import LONGEST_DECIMAL_BITS, shown
from ..grading import Failure, Finding, ProblemResult, Report


def as_json(report: Report, indent: int | None = 2) -> str:
    """Write a report as JSON text."""
    return json.dumps(as_data(report), indent=indent)


def as_data(report: Report) -> dict[str, Any]:
    """Return a report as the dicts and lists of its JSON."""
    return {
        "score": report.score,
        "file": report.file,
        "problems": {name: _problem(result) for name, result in report.problems.items()},
        "rules": [_finding(finding) for finding in report.rules],
        "style": [_finding(finding) for finding in report.style],
        "style_deduction": report.style_deduction,
        "notes": list(report.notes),
        "title": report.title,
        "max_score": report.max_score,
        "max_bonus": report.max_bonus,
        "python": report.python,
        "bonus": report.bonus,
        "hand_marked": dict(report.hand_marked),
    }


def _problem(result: ProblemResult) -> dict[str, Any]:
    return {
        "status": result.status,
        "function": result.function,
        "points": result.points,
        "cases": result.cases,
        "failure": _failure(result.function, result.failure) if result.failure else None,
        "passed": result.passed,
        "not_run": result.not_run,
        "max_points": result.max_points,
        "bonus": result.bonus,
        "one_of": result.one_of,
        "groups": dict(result.groups),
    }


def _failure(function: str, failure: Failure) -> dict[str, Any]:
    return {
        "args": nearest_json(failure.args),
        "expected": nearest_json(failure.expected),
        "hint": failure.hint,
        "got": failure.got,
        "got_type": failure.got_type,
        "error": failure.error,
        "line": failure.line,
        "code": failure.code,
        "printed": failure.printed,
        "mistake": failure.mistake,
        "call": failure.shown_case(function),
        "expected_repr": shown(failure.expected, exact=True),
        "earlier_calls": list(failure.earlier_calls),
        "kind": failure.kind,
        "comparisons": [
            {"what": each.what, "expected": each.expected, "got": each.got}
            for each in failure.comparisons
        ],
        "dialogue": failure.dialogue,
        "file": failure.file,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "line": finding.line,
        "rule": finding.rule,
        "message": finding.message,
        "costs": list(finding.costs),
        "points": finding.points,
        "code": finding.code,
        "file": finding.file,
    }


def nearest_json(value: Any) -> Any:
    """Turn plain data into the nearest thing that JSON has.

    Tuples and sets become arrays. A key or a number that JSON cannot hold becomes its repr.
    """
    if type(value) is dict:
        return {
            key if type(key) is str else shown(key, exact=True): nearest_json(item)
            for key, item in value.items()
        }
    if type(value) in (set, frozenset):
        value = sorted(value, key=shown)
    if type(value) in (list, tuple):
        return [nearest_json(item) for item in value]
    if type(value) is float and not math.isfinite(value):
        return shown(value)
    if type(value) is int and value.bit_length() > LONGEST_DECIMAL_BITS:
        return shown(value, exact=True)
    return value
