"""Trace a failing case, and say what the run itself shows to be the cause."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...assignment.loaded import LoadedAssignment
from ...core.cases import TESTS, Case, Way
from ...core.text import counted, shortened
from ...grading import Failure, Report
from ...grading.examiner import CaseResult, Examiner
from ...grading.hints.hangs import busiest_line, where_steps_go
from ...grading.hints.in_code import swallowed_error
from ...grading.hints.on_errors import hiding_variable
from ...grading.order import shared_failure
from ...grading.smallest import STEPS_OF_A_HANG
from ...running.outcome import CallError, Event
from ...running.runner import Runner
from ...source.outline import Outline
from ..suspects import Suspect
from . import shared_values
from .folding import folded
from .narration import MOST_EVENTS, whole_steps
from .step import TraceStep, unfolded

_MOST_EARLIER_TRACES = 3
_EVENTS_OF_AN_EARLIER_CASE = 1000
_LONGEST_TITLE = 300


class Traced(NamedTuple):
    """What a failing case did."""

    steps: list[TraceStep]
    printed: str
    causes: list[Suspect]
    """The lines that the run shows to be the cause. Most failures have none."""


class _TracedCase(NamedTuple):
    """A case, with the examiner of its problem."""

    examiner: Examiner
    case: Case


def trace_failure(
    examiner: Examiner, failing: CaseResult, failure: Failure, outline: Outline
) -> Traced:
    """Run a failing case again, after any that it needs in order to fail, and record them."""
    if failing.case.way is Way.SHELL:  # It runs in a process that we cannot follow.
        return Traced([], "", [])
    # Tests that are meant to build on each other are run again in one session, unrecorded.
    earlier = [_TracedCase(examiner, case) for case in failing.earlier if failing.passes_alone]
    return _trace(earlier, examiner, failing, failure, outline)


def trace_shared_failure(
    assignment: LoadedAssignment, report: Report, problem: str, outline: Outline, runner: Runner
) -> Traced:
    """Do the same for a problem of a report that fails only after another problem's cases."""
    alone = replace(report.problems[problem], status="passed")
    shared = shared_failure(assignment, report.problems | {problem: alone}, outline, runner)
    if not shared:  # It depends on chance, or on the clock.
        return Traced([], "", [])
    earlier = [_TracedCase(*turn) for turn in shared.earlier]
    return _trace(earlier, shared.examiner, shared.failing, shared.failure, outline)


def _trace(
    earlier: list[_TracedCase],
    examiner: Examiner,
    failing: CaseResult,
    failure: Failure,
    outline: Outline,
) -> Traced:
    runner = examiner.runner
    runner.reset()
    at_first = runner.lasting_values(examiner.target, failing.case)
    earlier_steps = _earlier_steps(earlier, outline)
    at_start = runner.lasting_values(examiner.target, failing.case) if earlier else at_first
    most_steps = STEPS_OF_A_HANG if failing.is_fatal else 0
    unrecorded = () if earlier else failing.earlier
    trace = runner.trace_next(examiner.target, failing.case, MOST_EVENTS, most_steps, unrecorded)
    steps = whole_steps(trace, outline)
    if earlier:
        steps = [*_title(_TracedCase(examiner, failing.case)), *steps]
    if failing.passes_alone:
        changed = shared_values.changes(at_first, at_start)
        causes = shared_values.left_by_earlier_calls(changed, steps, outline)
        if not causes and failure.way in TESTS:
            causes = shared_values.changed_arguments(list(unfolded(earlier_steps)), outline)
    else:
        causes = _causes(failing, failure, trace.events, outline)
        if not causes and not failing.is_fatal:
            changed = shared_values.changes(
                at_first, runner.lasting_values(examiner.target, failing.case)
            )
            causes = shared_values.shared_within_a_case(
                changed, steps, outline, _authors_code(examiner)
            )
    if not examiner.judge(failing.case, failing.expected, trace.outcome).failed:
        return Traced([], failing.printed, causes)  # A run that goes right would only mislead.
    all_steps = [*earlier_steps, *folded(steps, outline)]
    return Traced(all_steps, failing.printed or trace.printed, causes)


def _earlier_steps(earlier: list[_TracedCase], outline: Outline) -> list[TraceStep]:
    """Run the cases that lead up to a failure, and return the steps of the last few."""
    unrecorded, recorded = earlier[:-_MOST_EARLIER_TRACES], earlier[-_MOST_EARLIER_TRACES:]
    steps = []
    for examiner, case in unrecorded:
        examiner.runner.run(examiner.target, [case])
    if unrecorded:
        words = f"{counted(len(unrecorded), 'earlier case')}, not recorded"
        steps.append(TraceStep("fold", 0, 0, "", words, words=words))
    for turn in recorded:
        runner, target = turn.examiner.runner, turn.examiner.target
        trace = runner.trace_next(target, turn.case, _EVENTS_OF_AN_EARLIER_CASE)
        steps += [*_title(turn), *folded(whole_steps(trace, outline), outline, is_brief=True)]
    return steps


def _title(turn: _TracedCase) -> list[TraceStep]:
    """Make the step that tells one case from the next. A script's statements do that themselves."""
    if turn.case.statements:
        return []
    text = turn.case.shown(turn.examiner.function, turn.examiner.assignment.file)
    text = shortened(text, _LONGEST_TITLE)
    return [TraceStep("case", 0, 0, "", text, words=text)]


def _authors_code(examiner: Examiner) -> str:
    """Return the text of a problem's scripts and tests."""
    cases = examiner.cases
    return "\n".join([*cases.test_sources.values(), *(case.code for case in cases.calls)])


def _causes(
    failing: CaseResult, failure: Failure, events: Sequence[Event], outline: Outline
) -> list[Suspect]:
    """Name a line whose error is hidden, a variable that hides a name, or where the time goes."""
    outcome = failing.outcome
    line, why = None, ""
    if hiding := hiding_variable(failure.error or "", failure.line, outline):
        line, why = hiding
    elif isinstance(outcome, CallError) and outcome.hang_kind == "slow":
        line = busiest_line(outcome, outline)
        why = f"It is too slow. {where_steps_go(outcome, outline)}"
    elif (failing.is_fatal or not failure.error) and (
        hint := swallowed_error(outcome, events, outline)
    ):
        line, why = hint.line, hint.text
    return [Suspect(line, False, why, outline.quote(line))] if line else []
