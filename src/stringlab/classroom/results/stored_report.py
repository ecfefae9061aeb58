"""Write and read a Report as results.json stores it. The JSON that `check` prints is another."""

import json
from typing import Any

from ...core.values import to_json, untagged
from ...grading import Failure, Finding, ProblemResult, Report
from ...grading.report import Comparison

Json = dict[str, Any]


def dump_report(report: Report) -> Json:
    """Return a report as data for JSON."""
    return {
        "file": report.file,
        "problems": {name: _dump_problem(result) for name, result in report.problems.items()},
        "rules": [_dump_finding(finding) for finding in report.rules],
        "style": [_dump_finding(finding) for finding in report.style],
        "style_deduction": report.style_deduction,
        "notes": report.notes,
        "title": report.title,
        "max_score": report.max_score,
        "max_bonus": report.max_bonus,
        "python": report.python,
        "hand_marked": report.hand_marked,
    }


def load_report(data: Json) -> Report:
    """Return the report that `dump_report` was given."""
    return Report(
        file=data["file"],
        problems={name: _load_problem(result) for name, result in data["problems"].items()},
        rules=tuple(_load_finding(finding) for finding in data["rules"]),
        style=tuple(_load_finding(finding) for finding in data["style"]),
        style_deduction=data["style_deduction"],
        notes=tuple(data["notes"]),
        title=data["title"],
        max_score=data["max_score"],
        max_bonus=data["max_bonus"],
        python=data["python"],
        hand_marked=data["hand_marked"],
    )


def _dump_problem(result: ProblemResult) -> Json:
    return {
        "status": result.status,
        "function": result.function,
        "points": result.points,
        "cases": result.cases,
        "failure": _dump_failure(result.failure) if result.failure else None,
        "passed": result.passed,
        "not_run": result.not_run,
        "max_points": result.max_points,
        "bonus": result.bonus,
        "one_of": result.one_of,
        "groups": result.groups,
    }


def _load_problem(data: Json) -> ProblemResult:
    return ProblemResult(
        status=data["status"],
        function=data["function"],
        points=data["points"],
        cases=data["cases"],
        failure=_load_failure(data["failure"]) if data["failure"] else None,
        passed=data["passed"],
        not_run=data["not_run"],
        max_points=data["max_points"],
        bonus=data["bonus"],
        one_of=data["one_of"],
        groups=data["groups"],
    )


def _dump_failure(failure: Failure) -> Json:
    data = {
        # These two are text in our tagged JSON. Plain JSON would lose tuples, sets and dicts' keys.
        "args": to_json(failure.args),
        "expected": to_json(failure.expected),
        "hint": failure.hint,
        "got": failure.got,
        "got_type": failure.got_type,
        "error": failure.error,
        "line": failure.line,
        "code": failure.code,
        "printed": failure.printed,
        "mistake": failure.mistake,
    }
    # These are left out where they are empty, as they are for most failures.
    others = {
        "earlier_calls": failure.earlier_calls,
        "case": failure.case,
        "comparisons": [[each.what, each.expected, each.got] for each in failure.comparisons],
        "dialogue": failure.dialogue,
        "file": failure.file,
        "kind": "" if failure.kind == "call" else failure.kind,
    }
    return data | {name: value for name, value in others.items() if value}


def _load_failure(data: Json) -> Failure:
    return Failure(
        args=json.loads(data["args"], object_hook=untagged),
        expected=json.loads(data["expected"], object_hook=untagged),
        hint=data["hint"],
        got=data["got"],
        got_type=data["got_type"],
        error=data["error"],
        line=data["line"],
        code=data["code"],
        printed=data["printed"],
        mistake=data["mistake"],
        earlier_calls=tuple(data.get("earlier_calls", ())),
        kind=data.get("kind", "call"),
        case=data.get("case", ""),
        comparisons=tuple(Comparison(*texts) for texts in data.get("comparisons", ())),
        dialogue=data.get("dialogue", ""),
        file=data.get("file", ""),
    )


def _dump_finding(finding: Finding) -> Json:
    return {
        "line": finding.line,
        "rule": finding.rule,
        "message": finding.message,
        "costs": finding.costs,
        "points": finding.points,
        "code": finding.code,
        **({"file": finding.file} if finding.file else {}),
    }


def _load_finding(data: Json) -> Finding:
    return Finding(
        line=data["line"],
        rule=data["rule"],
        message=data["message"],
        costs=tuple(data["costs"]),
        points=data["points"],
        code=data["code"],
        file=data.get("file", ""),
    )
