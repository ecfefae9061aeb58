"""Write a Report as the output that Autolab reads."""

import json
import re
from collections.abc import Mapping

from ..core.text import printable
from ..grading import Report
from . import wording
from .terminal_report import as_text, finding_lines, result_lines, unreadable_lines
from .wording import NotGraded

_Stage = dict[str, dict[str, object]]
"""Autolab's feedback is stages, each of which holds checks by their names."""
_LONGEST_HINT = 20_000


def autolab_output(result: Report | NotGraded, names: Mapping[str, str]) -> str:
    """Write the report as text, and then the two lines of JSON for feedback and scores.

    `names` gives the name in Autolab of each problem, or of each choice between problems. Autolab
    adds its problems up, so those of which only the best counts have to share one.
    """
    if isinstance(result, NotGraded):
        text = result.words
        stages = {"Submission": {"Graded": _check(False, [text])}}
        scores = dict.fromkeys(names.values(), 0.0)
    else:
        text = as_text(result)
        stages = _stages(result)
        scores = {}
        for key, choice in result.choices.items():
            scores[names[key]] = max(problem.points for problem in choice.values())
    feedback = {"_presentation": "semantic", "stages": list(stages), **stages}
    return f"{text}\n\n{_json_line(feedback)}\n{_json_line({'scores': scores})}\n"


def _stages(report: Report) -> dict[str, _Stage]:
    """Put the whole report into stages, as Autolab folds the text away and shows only these."""
    # Autolab shows a check's hint only if the check fails. That costs no points.
    notes: _Stage = {}
    if sentences := [*report.notes, *wording.marked_by_hand(report)]:
        notes["Notes (for your information)"] = _check(
            False, [printable(note) for note in sentences]
        )
    if report.syntax_error:
        lines = unreadable_lines(report)
        return {"Submission": {"Python can read it": _check(False, lines), **notes}}
    problems: _Stage = {}
    for name, result in report.problems.items():
        if result.status != "not_attempted":
            has_passed = result.status == "passed" and not result.is_forfeit
            problems[name] = _check(has_passed, result_lines(result))
    if not problems:
        problems["Any problem"] = _check(False, ["No graded function was found."])
    rules = {"All rules": _check(not report.rules, finding_lines(report.rules)), **notes}
    if report.style:
        rules["Style (an estimate, not taken off this score)"] = _check(
            False, finding_lines(report.style)
        )
    return {"Problems": problems, "Course rules": rules}


def _check(has_passed: bool, lines: list[str]) -> dict[str, object]:
    return {"passed": has_passed, "hint": "\n".join(lines)[:_LONGEST_HINT]}


def _json_line(value: object) -> str:
    line = json.dumps(value).replace("<", "\\u003c")
    # Autolab puts quotes round any word before a colon, even inside a string.
    return re.sub(r"(?<=[a-zA-Z0-9]):+", lambda colons: "\\u003a" * len(colons[0]), line)
