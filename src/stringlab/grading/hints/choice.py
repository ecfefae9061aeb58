"""Choose a hint that the function's own answers bear out, or none."""

import ast
import re
from collections.abc import Callable, Sequence
from typing import Any

from ...assignment import Problem
from ...assignment.answers import call_on_copy, holds
from ...assignment.comparing import same
from ...core.cases import TEST_KINDS, Case, is_bare_call, kind_of
from ...running.outcome import CallError
from ...source.outline import Outline
from ..examiner import CaseResult, Examiner
from .hangs import hang_hint
from .in_answers import FEWEST_FOR_A_PATTERN, doctest_hint, observation
from .in_code import Hint, hint_from_code
from .on_errors import error_hint
from .swallowed import swallowed_error

REMEMBERS = (
    "Alone, this call gives the right answer; it goes wrong after other calls. "
    "The answer must depend on the arguments only, not on earlier calls or on chance."
)
_SHARES = (
    "The last goes wrong only after the earlier ones. Something outlasts the objects and calls "
    "that use it, such as a class attribute, a global, a default value or a changed argument."
)
_LATE = "The code in this file is so slow that this function could not be tested in full."
_WAYS_TO_HANG = {
    "endless": "It never finishes.",
    "slow": "It is too slow.",
    "unknown": "It does not finish in time.",
}
_PASSES_TO_SAMPLE = 300
_MOST_COMMON_TRAIT = 0.6
"""A trait says nothing if more of the passing inputs than this have it too."""


def hint_for(
    examiner: Examiner, failing: CaseResult, results: Sequence[CaseResult], outline: Outline
) -> Hint:
    """Choose a hint for the failing case, the surest kind first. Its text may be empty."""
    outcome, problem = failing.outcome, examiner.problem
    if failing.passes_alone:
        text = REMEMBERS if kind_of(failing.case) == "call" else _SHARES
        return Hint(text, mistake=text)
    if hint := swallowed_error(outcome, failing.events, outline):
        return hint
    if isinstance(outcome, CallError) and (outcome.kind == "died" or outcome.name == "SystemExit"):
        text = _exit_hint(examiner, failing, outline)
        return Hint(text, mistake=text)
    if failing.is_fatal:
        return _fatal_hint(outcome, outline)
    if kind_of(failing.case) == "command":
        return Hint("")
    if kind_of(failing.case) == "doctest" and (text := doctest_hint(failing.expected, outcome)):
        return Hint(text, mistake=text)
    may_be_none = is_none_allowed(examiner, failing.case)
    if hint := hint_from_code(examiner.function, failing, outline, may_be_none):
        return hint
    if text := _known_mistake(examiner, failing, results):
        return Hint(text, mistake=text)
    failures = [failing, *(result for result in results if result.failed)]
    trait = _common_trait(problem, failures, results)
    if isinstance(outcome, CallError) and not outcome.has_returned:
        text = f"{error_hint(outcome, outline)} {trait}".strip()
        return Hint(text, mistake=f"{outcome.name}. {trait}".strip())
    if outcome is None and may_be_none:
        return Hint(f"None is the right answer for some inputs, but not this one. {trait}".strip())
    return Hint(f"{observation(failing, failures)} {trait}".strip())


def _exit_hint(examiner: Examiner, failing: CaseResult, outline: Outline) -> str:
    """Say what to do in the place of ending Python, which depends on what the case wants."""
    kind = kind_of(failing.case)
    has_died = failing.outcome.kind == "died"
    if kind in ("program", "command"):
        return "Let the program get to its end, or end it with sys.exit()."
    returns = [node for part in examiner.parts_run(outline) for node in part.all(ast.Return)]
    wants_value = any(node.value for node in returns)
    if kind in ("call", "script") and failing.expected is not None:
        wants_value = True
    elif kind == "call" or (examiner.function == "main" and kind in TEST_KINDS):
        wants_value = is_bare_call(failing.case, examiner.problem.effects)
    if wants_value and has_died:
        return "Hand the answer back with return, and never end the program from a function."
    if wants_value:
        return "Hand the answer back with return; exit() ends the whole program."
    what = "This" if has_died else "exit()"
    return f"{what} also ends whatever called your function. Let the function get to its end."


def _fatal_hint(error: CallError, outline: Outline) -> Hint:
    if error.kind == "stuck":
        return Hint(hang_hint(error, outline), mistake=_WAYS_TO_HANG[error.prospect])
    text = _LATE if error.kind == "late" else error_hint(error, outline)
    return Hint(text, mistake=text)


def _known_mistake(examiner: Examiner, failing: CaseResult, results: Sequence[CaseResult]) -> str:
    """Return the hint of the author's Mistake that gives the same answers as the function."""
    if not results:  # One call alone cannot show which mistake was made.
        return ""
    # The failures come first, since they rule most mistakes out at once.
    evidence = [failing, *sorted(results, key=lambda result: not result.failed)]
    for mistaken, text in examiner.problem.mistakes:
        if all(_agrees(mistaken, result, examiner) for result in evidence):
            return text
    return ""


def _agrees(mistaken: Callable[..., object], result: CaseResult, examiner: Examiner) -> bool:
    """Tell whether a function's answer is a mistake's, by the problem's own way of comparing."""
    case, outcome = result.case, result.outcome
    try:
        answer = call_on_copy(mistaken, case)
    except Exception:
        return isinstance(outcome, CallError) and outcome.kind == "exception"
    if same(outcome, answer, examiner.problem.tolerance):
        return True
    if examiner.judge(case, result.expected, answer).failed != result.failed:
        return False
    return not result.failed or not examiner.judge(case, answer, outcome).failed


def _common_trait(
    problem: Problem, failures: Sequence[CaseResult], results: Sequence[CaseResult]
) -> str:
    """Name the trait that all the failing inputs have, and the fewest of the passing ones."""
    passes = [result for result in results if not result.failed]
    sample = passes[:: len(passes) // _PASSES_TO_SAMPLE + 1]
    share_of_passes = {}
    for test, words in problem.traits:
        if sample and all(holds(test, failure.case) for failure in failures):
            share_of_passes[words] = sum(holds(test, each.case) for each in sample) / len(sample)
    if not share_of_passes:
        return ""
    words, share = min(share_of_passes.items(), key=lambda item: item[1])
    # A few failures share a trait by chance, unless no pass has it.
    has_many_failures = len(results) - len(passes) >= FEWEST_FOR_A_PATTERN
    if share == 0 or (has_many_failures and share < _MOST_COMMON_TRAIT):
        return f"In every failing case, {words}."
    return ""


# Tell whether None is ever a right answer, since a function may then end without a return.


def is_none_allowed(examiner: Examiner, case: Case) -> bool:
    """Tell whether None is right for some other use of what a failing case calls last."""
    cases, kind = examiner.cases, kind_of(case)
    if kind == "test":
        return "None" in cases.test_sources.get(case["file"], "")
    if kind == "doctest":
        return "None" in case["text"]
    for other, answer in zip(cases.calls, cases.answers, strict=True):
        if kind_of(other) != kind:
            continue
        if is_bare_call(other, examiner.problem.effects):
            if answer is None:
                return True
        elif kind == "script":
            for statement, seen in zip(other["steps"], answer, strict=True):
                if _is_none(seen) and _called(statement) == _called(case["steps"][-1]):
                    return True
        elif _is_none(answer[0]):
            return True
    return False


def _is_none(seen: dict[str, Any]) -> bool:
    return "returned" in seen and seen["returned"] is None


def _called(statement: str) -> list[str]:
    return re.findall(r"(\w+)\(", statement)
