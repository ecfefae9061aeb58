"""Choose a hint that the function's own answers bear out, or none."""

from collections.abc import Callable, Sequence

from ...assignment import Problem
from ...assignment.cases import call_on_copy, holds
from ...assignment.comparing import same
from ...running.outcome import CallError, Kind
from ..analysis.outline import Outline
from ..correctness import Counterexample
from ..trials import Trial
from .differences import FEWEST_FOR_A_PATTERN, observation
from .errors import error_hint
from .hangs import hang_hint
from .slips import Hint, slips

REMEMBERS = (
    "Alone, this call gives the right answer; it went wrong after other calls. "
    "The answer must depend on the arguments only, not on earlier calls or on chance."
)
_ENDINGS = {
    Kind.DIED: "Hand the answer back with return, and never end the program from a function.",
    Kind.LATE: "The code in this file is so slow that this function could not be tested in full.",
}
_PASSES_TO_SAMPLE = 300
_MOST_COMMON_TRAIT = 0.6
"""A trait says nothing if more of the passing inputs than this have it too."""


def hint_for(
    problem: Problem,
    function: str,
    example: Counterexample,
    trials: Sequence[Trial],
    outline: Outline,
) -> Hint:
    """A hint for the failure that is shown, given all the function's trials."""
    shown, outcome = example.trial, example.trial.outcome
    if not example.is_repeatable:
        return Hint(REMEMBERS, mistake=REMEMBERS)
    if shown.is_fatal:
        if outcome.kind is Kind.STUCK:
            return Hint(hang_hint(outcome, outline), mistake="It never finishes.")
        text = _ENDINGS.get(outcome.kind) or error_hint(outcome, outline)
        return Hint(text, mistake=text)
    if slip := next(slips(function, example, outline), None):
        return slip
    failures = [shown, *(trial for trial in trials if trial.failed)]
    for mistaken, text in problem.mistakes:
        if all(_agrees(mistaken, trial, problem) for trial in (*failures, *trials)):
            return Hint(text, mistake=text)
    is_error = isinstance(outcome, CallError) and not outcome.is_answer
    seen = error_hint(outcome, outline) if is_error else observation(shown, failures)
    trait = _common_trait(problem, failures, trials)
    return Hint(
        f"{seen} {trait}".strip(), mistake=f"{outcome.name}. {trait}".strip() if is_error else ""
    )


def _agrees(mistaken: Callable[..., object], trial: Trial, problem: Problem) -> bool:
    try:
        answer = call_on_copy(mistaken, trial.args)
    except Exception:
        return isinstance(trial.outcome, CallError) and trial.outcome.kind is Kind.ERROR
    return same(trial.outcome, answer, problem.tolerance)


def _common_trait(problem: Problem, failures: Sequence[Trial], trials: Sequence[Trial]) -> str:
    """The trait that all the failing inputs have, and the fewest of the passing ones."""
    passes = [trial for trial in trials if not trial.failed]
    sample = passes[:: len(passes) // _PASSES_TO_SAMPLE + 1]
    shares = {
        words: sum(holds(test, trial.args) for trial in sample) / len(sample)
        for test, words in problem.traits
        if sample and all(holds(test, trial.args) for trial in failures)
    }
    words = min(shares, key=shares.__getitem__, default=None)
    # A few failures share a trait by chance, unless no pass has it.
    is_pattern = len(trials) - len(passes) >= FEWEST_FOR_A_PATTERN
    if words and (shares[words] < _MOST_COMMON_TRAIT if is_pattern else not shares[words]):
        return f"In every failing case, {words}."
    return ""
