"""Refuse an assignment whose cases or answers change from run to run."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple, TypeVar

from ..assignment import loading
from ..assignment.answers import Cases, dump_cases, load_cases
from ..assignment.comparing import comparison
from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import Source
from ..assignment.model import Model, in_authors_folder
from ..assignment.problem import Problem
from ..core.cases import TESTS, Case
from ..core.showing import shown
from ..core.text import shortened
from ..core.validation import AssignmentError
from ..core.values import copied
from ..running.other_python import CallFailedError, OtherPython, wait_for_any

LaterAnswers = dict[str, list[tuple[int, Any]]]
"""For each problem, the index of a case and what the model gave for it, call by call."""
_CLOCK_STEP_SECONDS = 401 * 86_400 + 3_723
"""Changes every field of a date and time, so that no use of the clock is missed by luck."""
_SECONDS = 5 * loading.MAKING_SECONDS
"""More than the first making had, as several run at once."""
_MOST_REPEATED_CALLS = 200
_HASH_SEEDS = 0, 1, 2, 3
"""Each gives sets of strings another order. The first is the one that learners' code runs with."""
_SET_IN_CASES = (
    "They depend on the order of a set, or on hash(). Write sorted(...) around each set that "
    "they loop over or draw from."
)
_SET_IN_ANSWERS = (
    "They depend on the order of a set, or on hash(). Sort the set in the model and say so in "
    "the statement, or use compare=any_order."
)
_CHANCE_IN_CASES = (
    "They depend on chance, the time or something outside the file. Draw them from rng alone."
)
_CHANCE_IN_ANSWERS = (
    "They depend on chance, the time or something outside the file. A model must use only its "
    "arguments."
)
_Result = TypeVar("_Result")


class _Difference(NamedTuple):
    """How two makings of the cases differ."""

    words: str
    is_in_answers: bool


def require_stable(source: Source, assignment: LoadedAssignment) -> None:
    """Raise AssignmentError if the assignment's cases or answers change from run to run."""
    if fault := why_unstable(source, assignment):
        raise AssignmentError(f"{source.name} cannot be graded fairly. {fault}")


def why_unstable(source: Source, assignment: LoadedAssignment) -> str | None:
    """Say what changes from run to run, why, and how to mend it; or return None if nothing does.

    `assignment` is what `source` loaded as.
    """
    if source.is_pack or source.is_built_in or assignment.ways <= TESTS:
        return None
    try:
        with ExitStack() as pythons:
            makings = [_afresh(pythons, seed, _made_cases, source, seed) for seed in _HASH_SEEDS]
            later = _afresh(pythons, 0, _later_answers, source, assignment.cases)
            first, *others = [making() for making in makings]
            # This process's own order of sets is a matter of luck, so its cases are compared last.
            for other in *others, dump_cases(assignment.cases):
                if difference := _difference(assignment, first, other):
                    return _with_cause(difference, source, assignment, first)
            return _why_order_matters(assignment, later())
    except CallFailedError as error:
        return (
            f"The file worked once, but not when it was run again ({error}). It must not depend "
            "on the order of a set, on chance or on the time."
        )


def _with_cause(
    difference: _Difference, source: Source, assignment: LoadedAssignment, first: bytes
) -> str:
    """Add the cause and the fix. What changes though sets keep their order is down to chance."""
    with ExitStack() as pythons:
        again = _afresh(pythons, _HASH_SEEDS[0], _made_cases, source, 1)()
    if by_chance := _difference(assignment, first, again):
        cause = _CHANCE_IN_ANSWERS if by_chance.is_in_answers else _CHANCE_IN_CASES
        return f"{by_chance.words} {cause}"
    return f"{difference.words} {_SET_IN_ANSWERS if difference.is_in_answers else _SET_IN_CASES}"


def _difference(assignment: LoadedAssignment, first: bytes, second: bytes) -> _Difference | None:
    """Find the first difference between two dumps of the cases. Their mere order is none."""
    if first == second:
        return None
    makings = load_cases(first), load_cases(second)
    for key, problem in assignment.problems_with_cases().items():
        one, other = (making.get(key) for making in makings)
        if one is None or other is None or _keys(one) != _keys(other):
            return _Difference(f"The cases of {problem.name} differ from run to run.", False)
        answer_by_key = dict(zip((case.key for case in other.calls), other.answers, strict=True))
        answers = [answer_by_key[case.key] for case in one.calls]
        if change := _changed_answer(problem, one, enumerate(answers)):
            words = f"The answers of {problem.name} differ from run to run: {change}."
            return _Difference(words, True)
    return None


def _keys(cases: Cases) -> list[set[bytes]]:
    """Return the keys of all the cases, of the examples, and of each group."""
    keys = [case.key for case in cases.calls]
    subsets = [set(keys)]
    for indexes in cases.examples, *cases.groups:
        subsets.append({keys[index] for index in indexes})
    return subsets


def _why_order_matters(assignment: LoadedAssignment, later: LaterAnswers) -> str | None:
    for key, problem in assignment.problems_with_cases().items():
        cases = assignment.cases[key]
        if change := _changed_answer(problem, cases, later.get(key, [])):
            return (
                f"The answers of {problem.name} depend on earlier calls: {change}. A model must "
                "not keep anything that changes an answer, as in a global or a mutable default."
            )
    return None


def _changed_answer(
    problem: Problem, cases: Cases, answers: Iterable[tuple[int, Any]]
) -> str | None:
    """Describe the first of these answers, each with its index, that would be marked wrong."""
    is_right = comparison(problem, cases)
    for index, answer in answers:
        case, expected = cases.calls[index], cases.answers[index]
        if not is_right(answer, expected, case):
            call = shortened(case.shown(problem.name), 100)
            return f"{call} gave {shown(expected, 60)}, and then {shown(answer, 60)}"
    return None


def _afresh(
    pythons: ExitStack, hash_seed: int, function: Callable[..., _Result], *args: object
) -> Callable[[], _Result]:
    """Start a call in a fresh Python with this order of sets. Return what waits for its result."""
    python = pythons.enter_context(OtherPython(hash_seed=hash_seed))
    call = python.submit(function, *args, seconds=_SECONDS)
    return lambda: wait_for_any([call]).pop().result()


def _made_cases(source: Source, clock_steps: int) -> bytes:
    """In a fresh Python, make the cases with `time.time` moved on by some steps."""
    loading.MAKING_SECONDS = _SECONDS
    true_time = time.time
    time.time = lambda: true_time() + clock_steps * _CLOCK_STEP_SECONDS
    return dump_cases(source.load().cases)


def _later_answers(source: Source, cases: Mapping[str, Cases]) -> LaterAnswers:
    """In a fresh Python, put the cases to the models from last to first, and then some again."""
    loading.MAKING_SECONDS = _SECONDS
    assignment = source.load(cases)
    answers: LaterAnswers = {}
    with in_authors_folder(assignment.folder):
        for key, problem in assignment.problems_with_cases().items():
            with assignment.model_of(problem) as model:
                calls = assignment.cases[key].calls if problem.check_order else []
                answers[key] = _answers_backwards(model, calls)
    return answers


def _answers_backwards(model: Model, calls: list[Case]) -> list[tuple[int, Any]]:
    answers = []
    indexes = range(len(calls))
    repeated = indexes[:: len(calls) // _MOST_REPEATED_CALLS + 1]
    for index in *reversed(indexes), *repeated:
        # An error does not show that an answer is wrong: a sound cache can overflow the stack
        # when it meets its largest case first.
        with suppress(Exception):
            if calls[index].way not in TESTS:
                answers.append((index, copied(model.answer(calls[index]))))
    return answers
