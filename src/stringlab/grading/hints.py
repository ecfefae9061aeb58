"""Choose a hint that the function's own answers bear out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .problems.problem import Args, Problem
from .running.outcome import Mishap, Outcome


class Trial(NamedTuple):
    args: Args
    expected: str
    outcome: Outcome

    @property
    def failed(self) -> bool:
        return self.outcome != self.expected

    @property
    def is_fatal(self) -> bool:
        return isinstance(self.outcome, Mishap) and self.outcome.is_fatal


_ERROR_HINTS = {
    "AskedForInput": "Nobody is there to type. Work only from the function's parameters.",
    "SystemExit": "Hand the answer back with return; exit() ends the whole program.",
    "MemoryError": "Look for a string that keeps growing in a loop that never ends.",
    "RecursionError": "Functions keep calling each other, and never return.",
    "ImportError": "Write the answer in your own file, with the standard library alone.",
    "IndexError": "An index is past the end on that line.",
    "NameError": "A name on that line is misspelt, or is not defined at that point.",
    "UnboundLocalError": "With this input, a variable is read before it is given a value.",
}
_FATAL_HINTS = {
    "stuck": "Look for a loop that never ends on this input, or does far too much work.",
    "slow": "Even short inputs take a long time. Look for a loop that does far too much work.",
    "died": "Hand the answer back with return, and never end the program from a function.",
    "late": "Other code in this file is so slow that this function could not be tested in full.",
}
_TRACE_IT = "Follow this input by hand, up to the line of the error."
REMEMBERS = (
    "Alone, this call gives the right answer; it went wrong after other calls. "
    "The answer must depend on the arguments only, not on earlier calls or on chance."
)


def hint_for(problem: Problem, shown: Trial, trials: Sequence[Trial]) -> str:
    """A hint for the failure that is shown, given all the function's trials."""
    outcome = shown.outcome
    if isinstance(outcome, Mishap) and outcome.is_fatal:
        return _FATAL_HINTS.get(outcome.kind) or _ERROR_HINTS[outcome.name]
    failures = [shown, *(trial for trial in trials if trial.failed)]
    for hint, mistaken in problem.mistakes.items():
        if _agrees(mistaken, failures) and _agrees(mistaken, trials):
            return hint
    observation, trait = _observation(shown), _common_trait(problem, failures, trials)
    if observation or not isinstance(outcome, str):
        return f"{observation or _TRACE_IT} {trait}".strip()
    return f"{trait} The rule: {problem.rule(shown.args, shown.expected, outcome)}".strip()


def _agrees(mistaken: Callable[..., str], trials: Sequence[Trial]) -> bool:
    return all(mistaken(*trial.args) == trial.outcome for trial in trials)


def _observation(shown: Trial) -> str:
    """What can be seen from this one outcome."""
    outcome, expected = shown.outcome, shown.expected
    if isinstance(outcome, str):
        if "".join(outcome.split()) == "".join(expected.split()):
            return "This answer differs only in its spaces or newlines."
        if outcome.lower() == expected.lower() and len(expected) > 5:
            return "This answer differs only in its capitals."
        return ""
    if outcome.kind == "error":
        if outcome.name == "TypeError" and outcome.line is None:
            return "The function must take the arguments that the handout gives it."
        return _ERROR_HINTS.get(outcome.name, "")
    if outcome.name == "NoneType":
        return "None comes from a bare return, or from no return at all. Printing is not returning."
    if outcome.name == "str":
        return "This answer is far too long."
    return "Only a plain str counts as an answer."


def _common_trait(problem: Problem, failures: Sequence[Trial], trials: Sequence[Trial]) -> str:
    """The trait that all the failing inputs have, and the fewest of the passing ones."""
    passes = [trial for trial in trials if not trial.failed]
    sample = passes[:: len(passes) // 300 + 1]
    shares = {
        words: sum(test(*trial.args) for trial in sample) / len(sample)
        for words, test in problem.traits.items()
        if sample and all(test(*trial.args) for trial in failures)
    }
    words = min(shares, key=shares.__getitem__, default=None)
    return f"In every failing case, {words}." if words and shares[words] < 0.6 else ""
