"""Write a Report as Gradescope's results.json."""

import json
from collections.abc import Iterator
from dataclasses import replace

from ..core.text import join_words
from ..grading import ProblemResult, Report
from ..grading.report import TestResult, hidden_label
from .failure_view import view_of_failure
from .terminal_report import (
    as_text,
    failure_lines,
    finding_lines,
    note_lines,
    result_lines,
    unreadable_lines,
)
from .wording import NotGraded

# The default format would render a learner's text as HTML.
_AS_TEXT = {"output_format": "text", "visibility": "visible"}


def gradescope_results(result: Report | NotGraded) -> str:
    """Write the whole of results.json."""
    if isinstance(result, NotGraded):
        return json.dumps({"score": 0.0, "output": result.words, "tests": [], **_AS_TEXT}, indent=2)
    # This score overrides the sum of the tests, which would count every problem of a choice.
    results = {"score": result.score, "output": as_text(result), "tests": list(_tests(result))}
    own_tests = [test for problem in result.problems.values() for test in problem.tests]
    if any(test.is_held_back for test in own_tests):
        # The whole report would give away what Gradescope holds back.
        notes = [*finding_lines(result.rules), *note_lines(result.notes)]
        results["output"] = "\n".join(notes)
    if leaderboard := [
        _leaderboard_entry(test) for test in own_tests if "leaderboard" in test.group.gradescope
    ]:
        results["leaderboard"] = leaderboard
    return json.dumps(results | _AS_TEXT, indent=2)


def _tests(report: Report) -> Iterator[dict[str, object]]:
    """Yield a test for each attempted problem, and for each required one that is missing.

    Gradescope shows a test without points as failed, so what may be left out gets none.
    """
    for choice in report.choices.values():
        for result in choice.values():
            listed = (test for test in result.tests if "leaderboard" not in test.group.gradescope)
            yield from (_own_test(test, result) for test in listed)
        choice = {name: _without_own_tests(result) for name, result in choice.items()}
        first = next(iter(choice.values()))
        if len(choice) == 1 and first.tests and not first.max_points:
            continue
        attempts = {name: r for name, r in choice.items() if r.status != "not_attempted"}
        for name, result in attempts.items():
            yield _problem_test(name, result, report)
        if not attempts and not first.bonus:
            yield _problem_test(join_words(list(choice), "or"), first, report)


def _problem_test(name: str, result: ProblemResult, report: Report) -> dict[str, object]:
    """Write a whole problem as one test."""
    lines = unreadable_lines(report) if report.syntax_error else result_lines(result)
    return {
        "name": name,
        "score": result.points,
        "max_score": result.max_points,
        "status": "passed" if result.status == "passed" and not result.is_forfeit else "failed",
        "output": "\n".join(lines),
        **_AS_TEXT,
    }


def _own_test(test: TestResult, result: ProblemResult) -> dict[str, object]:
    """Write one of the course's tests with the fields that gradescope-utils would give it."""
    group = test.group
    output = "" if test.has_passed else group.gradescope.get("hide_errors", "")
    if test.failure:
        output = "\n".join(failure_lines(view_of_failure(result.function, test.failure))[1:])
    return {
        "name": group.name,
        "score": round(test.points, 6),
        "max_score": group.points,
        "status": "passed" if test.has_passed else "failed",
        "output": output,
        **{
            field: group.gradescope[field]
            for field in ("number", "tags")
            if field in group.gradescope
        },
        **_AS_TEXT,
        "visibility": group.visibility or "visible",
    }


def _without_own_tests(result: ProblemResult) -> ProblemResult:
    """Take a result's `tests` out of its points and groups, as they are listed by themselves."""
    if not result.tests:
        return result
    apart = {hidden_label(test.group.name) for test in result.tests}
    groups = {name: has_passed for name, has_passed in result.groups.items() if name not in apart}
    if result.failure and result.failure.kind == "hidden" and all(groups.values()):
        result = replace(result, status="passed", failure=None)
    return replace(
        result,
        points=round(result.points - sum(test.points for test in result.tests), 6),
        max_points=round(result.max_points - sum(test.group.points for test in result.tests), 6),
        groups=groups,
    )


def _leaderboard_entry(test: TestResult) -> dict[str, object]:
    fields = test.group.gradescope
    return {
        "name": fields["leaderboard"],
        "value": test.leaderboard_value,
        "order": fields.get("order", "desc"),
    }
