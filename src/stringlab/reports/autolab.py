"""A Report as the output that Autolab reads."""

import json
import re
from collections.abc import Mapping

from ..grading import ProblemResult, Report
from ..handout.points import BONUS, POINTS, STANDARD
from . import wording
from .text import as_text

# Autolab adds its problems up, so the two standard ones, which count once, share one.
AUTOLAB_PROBLEMS = {"standard": STANDARD, **{name: (name,) for name in BONUS}}
AUTOLAB_POINTS = {key: POINTS[names[0]] for key, names in AUTOLAB_PROBLEMS.items()}


def autolab_output(result: Report | str, names: Mapping[str, str]) -> str:
    """`result` is a report or why there is none; `names` are those configured in Autolab."""
    if isinstance(result, str):
        text, points = wording.not_graded(result), dict.fromkeys(POINTS, 0.0)
        stages = {"Submission": {"Graded": {"passed": False, "hint": "See the full output."}}}
    else:
        text, points = as_text(result), {name: r.points for name, r in result.problems.items()}
        stages = _stages(result)
    scores = {names[key]: max(map(points.__getitem__, p)) for key, p in AUTOLAB_PROBLEMS.items()}
    feedback = {"_presentation": "semantic", "stages": list(stages), **stages}
    return f"{text}\n\n{_json_line(feedback)}\n{_json_line({'scores': scores})}\n"


def _stages(report: Report) -> dict[str, dict[str, dict[str, object]]]:
    """No text of the learner's goes in here, since Autolab puts it into a page."""
    attempts = {n: r for n, r in report.problems.items() if r.status != "not_attempted"}
    nothing = {"Any problem": {"passed": False, "hint": "No graded function was found."}}
    broken = ", ".join(sorted({finding.rule for finding in report.rules}))
    rules = {"passed": not broken, "hint": broken and f"{broken}. The full output has the lines."}
    return {
        "Problems": {name: _case(result) for name, result in attempts.items()} or nothing,
        "Course rules": {"All rules": rules},
    }


def _case(result: ProblemResult) -> dict[str, object]:
    hint = wording.verdict(result)
    if failure := result.failure:
        hint = f"{wording.call(result)} should give {failure.expected!r}. {failure.hint}"
    return {"passed": result.points > 0, "hint": hint}


def _json_line(value: object) -> str:
    # Autolab puts quotes round any word before a colon, even inside a string.
    return re.sub(
        r"(?<=[a-zA-Z0-9]):+", lambda colons: "\\u003a" * len(colons[0]), json.dumps(value)
    )
