"""Find the nearest input on which the learner's code is right, and where the two runs part.

Unlike a guess at the faulty line, this is always true.
"""

from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..assignment.answers import simpler_inputs
from ..assignment.model import in_authors_folder
from ..core.cases import TESTS, Case, Way
from ..core.showing import shown
from ..core.text import first_difference, shortened
from ..grading.examiner import CaseResult, Examiner, Run
from ..running.outcome import CallError
from ..source.listing import Listing
from ..source.outline import Outline
from .search.mutants import COVERAGE_STEPS
from .search.proving import allowed_variations, with_answers
from .trace.narration import MOST_EVENTS, whole_steps
from .trace.replay import states_of, values_read
from .trace.step import ENTERING, TraceStep, unfolded

_MOST_SIMPLER = 60
_VARIATIONS = 200
_MOST_MEASURED = 300
_MOST_STEPS = 200_000
_MOST_TESTS = 20
_MOST_TRACED = 3
_LONGEST_COMPARED = 400
_LONGEST_SHOWN = 300


class Side(NamedTuple):
    """One of the two runs."""

    case: str
    got: str
    """What a call gave or raised. Other kinds of case show only an error."""
    expected: str
    call: str = ""
    """For a test or a script, the one of its calls that is compared."""
    does: str = ""
    """What it does at the line where the runs part."""
    values: Sequence[str] = ()
    """Those of the variables that this line reads."""


class Contrast(NamedTuple):
    """A failing case beside the nearest that passes."""

    wrong: Side
    right: Side
    step: TraceStep | None = None
    """Where the runs part or, if they never do, their last line. None if that is not known."""
    has_parted: bool = False
    visits: int = 0
    """How often they have then reached that line."""

    def located(self, listing: Listing) -> "Contrast":
        """Turn the step's line in a listing into that of its own file."""
        return self._replace(step=self.step and self.step.located(listing))


def contrast_of(
    examiner: Examiner,
    failing: CaseResult,
    steps: Sequence[TraceStep],
    run: Run,
    outline: Outline,
) -> Contrast | None:
    """Set a failure, whose trace is `steps`, beside a case that passes, if any does."""
    passing = [result for result in examiner.results_of(run) if not result.failed]
    if failing.case.way in TESTS:
        nearest = _nearest_tests(examiner, failing, passing)
    else:
        nearest = _nearest_inputs(examiner, failing, passing)
    for result in nearest[:_MOST_TRACED]:
        trace = examiner.runner.trace(examiner.target, result.case, MOST_EVENTS)
        if examiner.judge(result.case, result.expected, trace.outcome).failed:
            continue  # It passes only after other cases, or with more steps than a trace gets.
        sides = _side(examiner, failing), _side(examiner, result._replace(outcome=trace.outcome))
        runs = list(unfolded(steps)), whole_steps(trace, outline)
        if not failing.case.statements and failing.case.way not in TESTS:
            return _compared(*sides, *runs, outline)
        if contrast := _compared_by_calls(*sides, *runs, outline):
            return contrast
    return None


def _side(examiner: Examiner, result: CaseResult) -> Side:
    got = expected = ""
    if result.case.is_bare(examiner.problem.effects):
        got, expected = (shown(each, _LONGEST_SHOWN) for each in (result.outcome, result.expected))
    if isinstance(result.outcome, CallError):
        got = shortened(result.outcome.describe(), _LONGEST_SHOWN)
    return Side(_label(examiner, result.case), got, expected)


def _label(examiner: Examiner, case: Case) -> str:
    return shortened(case.label(examiner.function, examiner.assignment.file), _LONGEST_COMPARED)


def _nearest_inputs(
    examiner: Examiner, failing: CaseResult, passing: list[CaseResult]
) -> list[CaseResult]:
    """Order the passing cases, with any new ones that pass, by how little they differ."""
    wrong = _label(examiner, failing.case)
    labelled = [(_label(examiner, result.case), result) for result in passing]
    labelled.sort(key=lambda pair: abs(len(pair[0]) - len(wrong)))
    labelled = labelled[:_MOST_MEASURED]
    if not examiner.problem.packed and not failing.is_fatal:  # A hang is too costly to risk.
        labelled += [(_label(examiner, each.case), each) for each in _new_passes(examiner, failing)]
    # Of two that are as near, one of the same length has its loops go round as often.
    labelled.sort(key=lambda pair: (_distance(wrong, pair[0]), abs(len(pair[0]) - len(wrong))))
    return [result for label, result in labelled if label != wrong]


def _new_passes(examiner: Examiner, failing: CaseResult) -> list[CaseResult]:
    """Change the failing input a little, in ways that its author allows, and keep what passes."""
    near: list[Case] = []
    with in_authors_folder(examiner.assignment.folder), suppress(Exception):
        near += islice(simpler_inputs(examiner.problem, failing.case), _MOST_SIMPLER)
        near += allowed_variations(examiner, [failing.case], _VARIATIONS)
    answered = with_answers(examiner, {case.key: case for case in near}.values())
    if not answered:
        return []
    runner = examiner.runner
    cases = [case for case, _ in answered]
    outcomes, _ = runner.run(examiner.target, cases, _MOST_STEPS, _MOST_STEPS)
    results = [examiner.judge(*answered[index], outcome) for index, outcome in outcomes.items()]
    return [result for result in results if not result.failed]


def _distance(one: str, other: str) -> int:
    """Count the characters that must be changed, added or dropped to make one text the other."""
    start = first_difference(one, other)
    changes = SequenceMatcher(None, one[start:], other[start:], autojunk=False).get_opcodes()
    return sum(max(i2 - i1, j2 - j1) for tag, i1, i2, j1, j2 in changes if tag != "equal")


def _nearest_tests(
    examiner: Examiner, failing: CaseResult, passing: list[CaseResult]
) -> list[CaseResult]:
    """Order the passing tests by how nearly they run the lines that the failing one does."""
    passing = [result for result in passing if result.case.way is Way.SUITE][:_MOST_TESTS]
    if not passing:
        return []
    cases = [result.case for result in (failing, *passing)]
    runs = examiner.runner.cover(examiner.target, cases, COVERAGE_STEPS, {}).lines
    differences = [len(set(lines) ^ set(runs[0])) for lines in runs[1:]]
    return [
        passing[index] for index in sorted(range(len(differences)), key=differences.__getitem__)
    ]


# Find where two runs part.


def _compared_by_calls(
    wrong: Side, right: Side, one: list[TraceStep], other: list[TraceStep], outline: Outline
) -> Contrast | None:
    """Compare two cases that make several calls, if they call anything alike.

    This follows the failing case's last call that takes a path which the passing one never takes.
    """
    calls, others = _outermost_calls(one), _outermost_calls(other)
    unparted = None
    for call in reversed(calls):
        if alike := [each for each in others if _is_same(each[0], call[0])]:
            nearest = max(reversed(alike), key=partial(_shared_length, call))
            sides = wrong._replace(call=call[0].words), right._replace(call=nearest[0].words)
            contrast = _compared(*sides, call, nearest, outline)
            if contrast.has_parted:
                return contrast
            # Of several calls that all look alike, we cannot tell which one is wrong.
            unparted = contrast if len(calls) == 1 else Contrast(wrong, right)
    return unparted


def _compared(
    wrong: Side, right: Side, one: list[TraceStep], other: list[TraceStep], outline: Outline
) -> Contrast:
    """Follow two runs from their start, to where they part or else to their end."""
    length = _shared_length(one, other)
    following = [steps[length] for steps in (one, other) if length < len(steps)]
    if len(following) == 1 or any(step.kind == "fold" for step in following):
        return Contrast(wrong, right)  # The rest of a run was not recorded.
    if following and following[0][:3] == following[1][:3]:  # One line, which raises in one run.
        index = length
    else:
        depth = min((step.depth - (step.kind in ENTERING) for step in following), default=0)
        lines = [i for i in range(length) if one[i].kind == "line" and one[i].depth <= depth]
        if not lines:
            return Contrast(wrong, right)
        index = lines[-1]
    visits = sum(step.kind == "line" and step.line == one[index].line for step in one[: index + 1])
    sides = _at(wrong, one, index, length, outline), _at(right, other, index, length, outline)
    return Contrast(*sides, one[index], bool(following), visits)


def _outermost_calls(steps: list[TraceStep]) -> list[list[TraceStep]]:
    calls: list[list[TraceStep]] = []
    for step in steps:
        goes_on = step.kind == "resume" and calls and calls[-1][0].function == step.function
        if step.kind in ENTERING and step.depth == 0 and not goes_on:
            calls.append([])
        if calls and step.kind != "case":
            calls[-1].append(step)
    return calls


def _is_same(one: TraceStep, other: TraceStep) -> bool:
    """Tell whether two steps are one place in the code, where both or neither meet an error."""
    if "fold" in (one.kind, other.kind):
        return False
    return one[:3] == other[:3] and bool(one.raised) == bool(other.raised)


def _shared_length(one: list[TraceStep], other: list[TraceStep]) -> int:
    """Count the steps that two runs have in common, until the first that parts them."""
    for index, (step, other_step) in enumerate(zip(one, other, strict=False)):
        # A line that waits for a helper raises only what that does, and later.
        is_waiting = index + 1 < len(one) and one[index + 1].depth > step.depth
        if is_waiting and step[:3] == other_step[:3] and step.kind == "line":
            continue
        if not _is_same(step, other_step):
            return index
    return min(len(one), len(other))


def _at(side: Side, steps: list[TraceStep], index: int, parting: int, outline: Outline) -> Side:
    """Say what a run does at the step where it parts from the other, and what it does next."""
    step = steps[index]
    phrases = [f"raises {step.raised}" if step.raised else step.words]
    following = steps[max(parting, index + 1) :][:1]
    if not step.raised and parting < len(steps):
        phrases += [_next(each, outline) for each in following]
    state = next(state for state in states_of(steps) if state.step is step)
    return side._replace(does="\n".join(filter(None, phrases)), values=values_read(state))


def _next(step: TraceStep, outline: Outline) -> str:
    if step.kind == "line":
        return f"goes on to line {outline.place(step.line)}"
    return f"calls {step.words}" if step.kind == "call" else f"then {step.words}"
