"""A Report as Gradescope's results.json."""

import json

from ..grading import ProblemResult, Report
from ..handout.points import POINTS
from . import wording
from .text import as_text, failure_lines

# The default format would render a learner's text as HTML.
_AS_TEXT = {"output_format": "text", "visibility": "visible"}


def gradescope_results(result: Report | str) -> str:
    """`result` is a report or why there is none."""
    if isinstance(result, str):
        score, output, tests = 0.0, wording.not_graded(result), []
    else:
        # This score overrides the sum of the tests, which would count both standard problems.
        score, output = result.score, as_text(result)
        tests = [_test(name, problem) for name, problem in result.problems.items()]
    return json.dumps({"score": score, "output": output, "tests": tests, **_AS_TEXT}, indent=2)


def _test(name: str, result: ProblemResult) -> dict[str, object]:
    return {
        "name": name,
        "score": result.points,
        "max_score": POINTS[name],
        "status": "passed" if result.points else "failed",
        "output": "\n".join(failure_lines(result)) if result.failure else wording.verdict(result),
        **_AS_TEXT,
    }
