"""Find what a model does, besides returning a value, that its problem does not grade."""

import re
from collections.abc import Iterator
from typing import Any

from .._support.case import Case, arguments_of, kind_of, shown_case
from .._support.plain import shown
from .._support.text import shortened
from ..assignment import Assignment, Problem
from ..assignment.problem import EFFECTS
from ..grading.examiner import Examiner
from ..grading.grader import program_of
from ..running.backend import StartBackend
from ..running.runner import Runner
from .mutation import LIMITS, model_file

_MOST_CASES = 200
_MOST_STEPS = 5_000_000
_LONGEST_OBSERVATION = 1_000_000
_FORBIDS_CHANGE = re.compile(
    r"\b(not|n't|never|without) (chang|modif|mutat|alter)|\bnon-?(destructive|mutating)", re.I
)


def ungraded_effects(
    assignment: Assignment, problem: Problem, backend: StartBackend
) -> Iterator[str]:
    """Yield a warning for each effect that seems to matter, and that `effects=` lacks."""
    every = assignment.cases[problem.name].calls
    cases = [case for case in every if kind_of(case) in ("call", "script")]
    cases = cases[:: len(cases) // _MOST_CASES + 1]
    if not cases:
        return
    submission, function = model_file(assignment, problem)
    with Runner(backend, LIMITS) as runner:
        runner.use(program_of(submission, assignment))
        target = Examiner(assignment, problem, function, runner).target

        def observed(*effects: str) -> dict[int, Any]:
            watched = target._replace(
                effects=("exception", *effects), longest_expected=_LONGEST_OBSERVATION
            )
            runner.reset()
            outcomes = runner.run(watched, cases, budget=_MOST_STEPS).by_index
            return {index: seen for index, seen in outcomes.items() if type(seen) is list}

        # What a script itself prints shows in both, and is graded already.
        quiet, full = observed(), observed("output", "arguments")
    printing = [i for i in full if i in quiet and _printed(full[i]) != _printed(quiet[i])]
    changing = [i for i in full if _has_changed_arguments(cases[i], full[i])]

    found = {}
    if printing and "output" not in problem.effects:
        found["output"] = (
            f"The model of {problem.name} prints, as in {_shown(problem, cases[printing[0]])}, "
            "but an answer that prints nothing passes."
        )
    if changing and "arguments" not in problem.effects:
        found["arguments"] = (
            f"The model of {problem.name} changes its arguments, as in "
            f"{_shown(problem, cases[changing[0]])}, but an answer that does not passes."
        )
    elif "arguments" not in problem.effects and _asks_for_no_change(problem, cases):
        found["arguments"] = (
            f"The statement of {problem.name} seems to forbid changing its arguments, "
            "but an answer that changes them passes."
        )
    wanted = ", ".join(f'"{each}"' for each in EFFECTS if each in (*problem.effects, *found))
    for words in found.values():
        yield f"{words} To grade that, set effects=[{wanted}]."


def _printed(observation: list[dict[str, Any]]) -> str:
    return "".join(seen.get("printed", "") for seen in observation)


def _values_of(case: Case) -> tuple[Any, ...]:
    args, kwargs = arguments_of(case)
    return (*args, *kwargs.values())


def _has_changed_arguments(case: Case, observation: list[dict[str, Any]]) -> bool:
    # They are compared as text, since a NaN is not equal to itself.
    return kind_of(case) == "call" and shown(observation[0]["arguments"]) != shown(_values_of(case))


def _asks_for_no_change(problem: Problem, cases: list[Case]) -> bool:
    """Tell whether there is an argument that could be changed, and words against doing so."""
    types = {type(value) for case in cases for value in _values_of(case)}
    words = " ".join(problem.statement.split())
    return bool(types & {list, dict, set} and _FORBIDS_CHANGE.search(words))


def _shown(problem: Problem, case: Case) -> str:
    return shortened(shown_case(problem.name, case).replace("\n", "; "), 60)
