"""Write a Report as Gradescope's results.json."""

import json
from collections.abc import Iterator

from .._support.text import join_words
from ..grading import ProblemResult, Report
from . import wording
from .text import as_text, finding_lines, result_lines
from .wording import NotGraded

# The default format would render a learner's text as HTML.
_AS_TEXT = {"output_format": "text", "visibility": "visible"}


def gradescope_results(result: Report | NotGraded) -> str:
    """Write the whole of results.json."""
    if isinstance(result, NotGraded):
        score, output, tests = 0.0, result.words, []
    else:
        # This score overrides the sum of the tests, which would count every problem of a choice.
        score, output, tests = result.score, as_text(result), list(_tests(result))
    return json.dumps({"score": score, "output": output, "tests": tests, **_AS_TEXT}, indent=2)


def _tests(report: Report) -> Iterator[dict[str, object]]:
    """Yield a test for each attempted problem, and for each required one that is missing.

    Gradescope shows a test without points as failed, so what may be left out gets none.
    """
    for choice in report.choices.values():
        attempts = {name: r for name, r in choice.items() if r.status != "not_attempted"}
        for name, result in attempts.items():
            yield _test(name, result, report)
        first = next(iter(choice.values()))
        if not attempts and not first.bonus:
            yield _test(join_words(list(choice), "or"), first, report)


def _test(name: str, result: ProblemResult, report: Report) -> dict[str, object]:
    lines = result_lines(result)
    if report.syntax_error:
        lines = [wording.cannot_read(report), *finding_lines(report.rules)]
    return {
        "name": name,
        "score": result.points,
        "max_score": result.max_points,
        "status": "passed" if result.status == "passed" and not result.is_forfeit else "failed",
        "output": "\n".join(lines),
        **_AS_TEXT,
    }
