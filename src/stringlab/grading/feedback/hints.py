"""Choose a hint that the function's own answers bear out, or none."""

from collections.abc import Callable, Sequence

from ..._support.case import kind_of
from ...assignment import Problem
from ...assignment.cases import call_on_copy, holds
from ...assignment.comparing import same
from ...running.outcome import CallError
from ..analysis.outline import Outline
from ..examiner import CaseResult
from .code_hints import Hint, hint_from_code
from .differences import FEWEST_FOR_A_PATTERN, observation
from .errors import error_hint
from .hangs import hang_hint

REMEMBERS = (
    "Alone, this call gives the right answer; it goes wrong after other calls. "
    "The answer must depend on the arguments only, not on earlier calls or on chance."
)
_SHARES = (
    "The last goes wrong only after the earlier ones. Something outlasts the objects and calls "
    "that use it, such as a class attribute, a global, a default value or a changed argument."
)
_ENDINGS = {
    "died": "Hand the answer back with return, and never end the program from a function.",
    "late": "The code in this file is so slow that this function could not be tested in full.",
}
_PASSES_TO_SAMPLE = 300
_MOST_COMMON_TRAIT = 0.6
"""A trait says nothing if more of the passing inputs than this have it too."""


def hint_for(
    problem: Problem,
    function: str,
    failing: CaseResult,
    results: Sequence[CaseResult],
    outline: Outline,
) -> Hint:
    """Choose a hint for the failing case, the surest kind first. Its text may be empty."""
    outcome = failing.outcome
    if failing.passes_alone:
        text = REMEMBERS if kind_of(failing.case) == "call" else _SHARES
        return Hint(text, mistake=text)
    if failing.is_fatal:
        return _fatal_hint(outcome, outline)
    if hint := hint_from_code(function, failing, outline):
        return hint
    if text := _known_mistake(problem, failing, results):
        return Hint(text, mistake=text)
    failures = [failing, *(result for result in results if result.failed)]
    trait = _common_trait(problem, failures, results)
    if isinstance(outcome, CallError) and not outcome.has_returned:
        text = f"{error_hint(outcome, outline)} {trait}".strip()
        return Hint(text, mistake=f"{outcome.name}. {trait}".strip())
    return Hint(f"{observation(failing, failures)} {trait}".strip())


def _fatal_hint(error: CallError, outline: Outline) -> Hint:
    if error.kind == "stuck":
        mistake = "It is too slow." if error.prospect == "slow" else "It never finishes."
        return Hint(hang_hint(error, outline), mistake=mistake)
    text = _ENDINGS.get(error.kind) or error_hint(error, outline)
    return Hint(text, mistake=text)


def _known_mistake(problem: Problem, failing: CaseResult, results: Sequence[CaseResult]) -> str:
    """Return the hint of the author's Mistake that gives the same answers as the function."""
    if not results:  # One call alone cannot show which mistake was made.
        return ""
    # The failures come first, since they rule most mistakes out at once.
    evidence = [failing, *sorted(results, key=lambda result: not result.failed)]
    for mistaken, text in problem.mistakes:
        if all(_agrees(mistaken, result, problem) for result in evidence):
            return text
    return ""


def _agrees(mistaken: Callable[..., object], result: CaseResult, problem: Problem) -> bool:
    try:
        answer = call_on_copy(mistaken, result.case)
    except Exception:
        return isinstance(result.outcome, CallError) and result.outcome.kind == "exception"
    return same(result.outcome, answer, problem.tolerance)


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
