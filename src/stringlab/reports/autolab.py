"""A Report as the output that Autolab reads."""

import json
import re
from collections.abc import Mapping

from .._support.text import printable
from ..grading import ProblemResult, Report
from . import wording
from .text import as_text, failure_lines, finding_lines
from .wording import NotGraded

_Stages = dict[str, dict[str, dict[str, object]]]
_LONGEST_HINT = 20_000


def autolab_output(result: Report | NotGraded, names: Mapping[str, str]) -> str:
    """`names` gives the name in Autolab of each problem, or of each choice between problems.

    Autolab adds its problems up, so those of which only the best counts have to share one.
    """
    if isinstance(result, NotGraded):
        text, scores = result.words, dict.fromkeys(names.values(), 0.0)
        stages: _Stages = {"Submission": {"Graded": _case(False, [text])}}
    else:
        text, stages = as_text(result), _stages(result)
        choices = result.choices.items()
        scores = {names[key]: max(r.points for r in choice.values()) for key, choice in choices}
    feedback = {"_presentation": "semantic", "stages": list(stages), **stages}
    return f"{text}\n\n{_json_line(feedback)}\n{_json_line({'scores': scores})}\n"


def _stages(report: Report) -> _Stages:
    """Autolab folds the text away and shows only these, escaped, so they have to say it all."""
    notes = {"Notes": _case(report.ok, list(map(printable, report.notes)))} if report.notes else {}
    if report.syntax_error:
        lines = [wording.cannot_read(report), *finding_lines(report.rules)]
        return {"Submission": {"Python can read it": _case(False, lines), **notes}}
    attempts = {n: r for n, r in report.problems.items() if r.status != "not_attempted"}
    nothing = {"Any problem": _case(False, ["No graded function was found."])}
    style = {"Style (an estimate)": _case(True, finding_lines(report.style))}
    return {
        "Problems": {name: _problem(result) for name, result in attempts.items()} or nothing,
        "Course rules": {
            "All rules": _case(not report.rules, finding_lines(report.rules)),
            **notes,
            **(style if report.style else {}),
        },
    }


def _problem(result: ProblemResult) -> dict[str, object]:
    lines = failure_lines(result) if result.failure else [wording.verdict(result)]
    return _case(result.status == "passed" and not result.is_forfeit, lines)


def _case(has_passed: bool, lines: list[str]) -> dict[str, object]:
    return {"passed": has_passed, "hint": "\n".join(lines)[:_LONGEST_HINT]}


def _json_line(value: object) -> str:
    # Autolab puts quotes round any word before a colon, even inside a string.
    line = json.dumps(value).replace("<", "\\u003c")
    return re.sub(r"(?<=[a-zA-Z0-9]):+", lambda colons: "\\u003a" * len(colons[0]), line)
