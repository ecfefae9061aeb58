"""Refuse an assignment whose cases or answers change from run to run."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from .._support.case import TEST_KINDS, case_key, shown_case
from .._support.plain import shown
from .._support.text import shortened
from .assignment import Assignment
from .cases import Cases
from .comparing import comparison
from .loading import Source
from .problem import Problem
from .remaking import LaterAnswers, RemakingError, answers_in_another_order, cases_made_afresh
from .validation import AssignmentError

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


class _Difference(NamedTuple):
    """How two makings of the cases differ."""

    words: str
    is_in_answers: bool


def require_stable(source: Source, assignment: Assignment) -> None:
    """Raise AssignmentError if the assignment's cases or answers change from run to run."""
    if fault := why_unstable(source, assignment):
        raise AssignmentError(f"{source.name} cannot be graded fairly. {fault}")


def why_unstable(source: Source, assignment: Assignment) -> str | None:
    """Say what changes from run to run, why, and how to mend it; or return None if nothing does.

    `assignment` is what `source` loaded as.
    """
    if source.is_pack or source.is_built_in or assignment.kinds <= set(TEST_KINDS):
        return None
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            makings = [pool.submit(cases_made_afresh, source, seed, seed) for seed in _HASH_SEEDS]
            later = pool.submit(answers_in_another_order, source, assignment.cases)
        first, *others = [making.result() for making in makings]
        # This process's own order of sets is a matter of luck, so its cases are compared last.
        for other in *others, assignment.cases:
            if difference := _difference(assignment, first, other):
                return _with_cause(difference, source, assignment, first)
        return _why_order_matters(assignment, later.result())
    except RemakingError as error:
        return (
            f"The file worked once, but not when it was run again ({error}). It must not depend "
            "on the order of a set, on chance or on the time."
        )


def _with_cause(
    difference: _Difference, source: Source, assignment: Assignment, first: dict[str, Cases]
) -> str:
    """Add the cause and the fix. What changes though sets keep their order is down to chance."""
    again = cases_made_afresh(source, _HASH_SEEDS[0], clock_steps=1)
    if by_chance := _difference(assignment, first, again):
        cause = _CHANCE_IN_ANSWERS if by_chance.is_in_answers else _CHANCE_IN_CASES
        return f"{by_chance.words} {cause}"
    return f"{difference.words} {_SET_IN_ANSWERS if difference.is_in_answers else _SET_IN_CASES}"


def _difference(
    assignment: Assignment, first: dict[str, Cases], second: dict[str, Cases]
) -> _Difference | None:
    """Find the first difference between two makings. The mere order of the cases is none."""
    for key, problem in assignment.problems_with_cases().items():
        one, other = first.get(key), second.get(key)
        if one is None or other is None or _keys(one) != _keys(other):
            return _Difference(f"The cases of {problem.name} differ from run to run.", False)
        answer_by_key = dict(zip(map(case_key, other.calls), other.answers, strict=True))
        answers = [answer_by_key[case_key(case)] for case in one.calls]
        if change := _changed_answer(problem, one, enumerate(answers)):
            words = f"The answers of {problem.name} differ from run to run: {change}."
            return _Difference(words, True)
    return None


def _keys(cases: Cases) -> list[set[bytes]]:
    """Return the keys of all the cases, of the examples, and of each group."""
    keys = [case_key(case) for case in cases.calls]
    subsets = [set(keys)]
    for indexes in cases.examples, *cases.groups:
        subsets.append({keys[index] for index in indexes})
    return subsets


def _why_order_matters(assignment: Assignment, later: LaterAnswers) -> str | None:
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
            call = shortened(shown_case(problem.name, case), 100)
            return f"{call} gave {shown(expected, 60)}, and then {shown(answer, 60)}"
    return None
