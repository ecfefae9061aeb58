"""Trace a failing case, and say what the run itself shows to be the cause."""

import ast
from typing import NamedTuple

from ..assignment import Assignment
from ..grading import Failure, Report
from ..grading.analysis.outline import Outline
from ..grading.examiner import CaseResult, Examiner
from ..grading.smallest import STEPS_OF_A_HANG
from ..running.runner import Runner
from .steps import MOST_EVENTS, Step, steps_of
from .suspects import Suspect

_MOST_CAUSES = 3
_CHANGEABLE = ast.List | ast.Dict | ast.Set | ast.Call


class Traced(NamedTuple):
    """What a failing case did."""

    steps: list[Step]
    printed: str
    causes: list[Suspect]
    """The lines that the run shows to be the cause. Most failures have none."""


def trace_failure(
    examiner: Examiner, failing: CaseResult, failure: Failure, outline: Outline
) -> Traced:
    """Run a failing case again, after any that it needs in order to fail, and record it."""
    steps = STEPS_OF_A_HANG if failing.is_fatal else 0
    trace = examiner.runner.trace(
        examiner.target, failing.case, MOST_EVENTS, steps, failing.earlier
    )
    causes = _lasting_values(outline, examiner.function) if failing.passes_alone else []
    return Traced(steps_of(trace, outline), failing.printed, causes)


def trace_shared_failure(
    assignment: Assignment, report: Report, problem: str, outline: Outline, runner: Runner
) -> Traced:
    """Do the same for a problem of a report that fails only after another problem's cases."""
    return Traced([], "", _lasting_values(outline, report.problems[problem].function))


def _lasting_values(outline: Outline, function: str) -> list[Suspect]:
    """Point at what a function can keep between calls, when it is wrong only after other calls."""
    lines = set()
    for part in outline.reached_from([function]):
        values = [default for args in part.all(ast.arguments) for default in args.defaults]
        if isinstance(part.node, ast.Assign):
            values.append(part.node.value)
        if part.name or any(other.changes_in_place(part) for other in outline.parts):
            lines |= {value.lineno for value in values if isinstance(value, _CHANGEABLE)}
        lines |= {node.lineno for node in part.all(ast.Global)}
    why = "A guess: the value on this line lasts from one call to the next."
    first_lines = sorted(lines)[:_MOST_CAUSES]
    return [Suspect(line, False, why, outline.quote(line)) for line in first_lines]
