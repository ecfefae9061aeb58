"""Choose a hint that the function's own answers bear out, or none."""

import ast
import re
from collections.abc import Callable, Sequence

from ...assignment import Problem
from ...assignment.answers import holds
from ...assignment.comparing import same
from ...core.cases import TESTS, Call, Case, Doctest, SuiteTest, Way
from ...running.outcome import CallError
from ...source.outline import Outline
from ..examiner import CaseResult, Examiner
from ..report import Cause, Diagnosis
from .hangs import hang_hint
from .in_answers import FEWEST_FOR_A_PATTERN, doctest_hint, hint_from_answers
from .in_code import hint_from_code, swallowed_error
from .on_errors import error_hint

_REMEMBERS = (
    "Alone, this call gives the right answer; it goes wrong after other calls. "
    "The answer must depend on the arguments only, not on earlier calls or on chance."
)
_SHARES = (
    "The last goes wrong only after the earlier ones. Something outlasts the objects and calls "
    "that use it, such as a class attribute, a global, a default value or a changed argument."
)
_LATE = "The code in this file is so slow that this function could not be tested in full."
_WAYS_TO_HANG = {
    "endless": (Cause.ENDLESS, "It never finishes."),
    "slow": (Cause.TOO_SLOW, "It is too slow."),
    "unknown": (Cause.UNFINISHED, "It does not finish in time."),
}
_PASSES_TO_SAMPLE = 300
_MOST_COMMON_TRAIT = 0.6
"""A trait says nothing if more of the passing inputs than this have it too."""


def hint_for(
    examiner: Examiner, failing: CaseResult, results: Sequence[CaseResult], outline: Outline
) -> Diagnosis:
    """Choose a hint for the failing case, the surest kind first. Its text may be empty."""
    case, outcome = failing.case, failing.outcome
    if failing.passes_alone:
        return _alike_for_all(
            Cause.EARLIER_CALLS, _REMEMBERS if isinstance(case, Call) else _SHARES
        )
    if hint := swallowed_error(outcome, failing.events, outline):
        return hint
    if isinstance(outcome, CallError) and (outcome.kind == "died" or outcome.name == "SystemExit"):
        return _exit_hint(examiner, failing, outline)
    if failing.is_fatal:
        return _fatal_hint(outcome, outline)
    if case.way is Way.SHELL:
        return Diagnosis(Cause.UNKNOWN, "")
    if isinstance(case, Doctest) and (text := doctest_hint(failing.expected, outcome)):
        return _alike_for_all(Cause.DOCTEST_TEXT, text)
    may_be_none = _is_none_allowed(examiner, case)
    if hint := hint_from_code(examiner.function, failing, outline, may_be_none):
        return hint
    if text := _known_mistake(examiner, failing, results):
        return _alike_for_all(Cause.KNOWN_MISTAKE, text)
    failures = [failing, *(result for result in results if result.failed)]
    trait = _common_trait(examiner.problem, failures, results)
    if isinstance(outcome, CallError) and not outcome.has_returned:
        hint = error_hint(outcome, outline)._replace(mistake=f"{outcome.name}. {trait}".strip())
    elif outcome is None and may_be_none:
        hint = Diagnosis(
            Cause.NONE_NOT_HERE, "None is the right answer for some inputs, but not this one."
        )
    else:
        hint = hint_from_answers(failing, failures)
    return hint._replace(text=f"{hint.text} {trait}".strip())


def _alike_for_all(cause: Cause, text: str) -> Diagnosis:
    """Make a hint whose words name nothing of one learner's, and so can group a class by it."""
    return Diagnosis(cause, text, mistake=text)


def _exit_hint(examiner: Examiner, failing: CaseResult, outline: Outline) -> Diagnosis:
    """Say what to do in the place of ending Python, which depends on what the case wants."""
    case = failing.case
    has_died = failing.outcome.kind == "died"
    if case.way in (Way.PROGRAM, Way.SHELL):
        text = "Let the program get to its end, or end it with sys.exit()."
        return _alike_for_all(Cause.PROGRAM_DIES, text)
    returns = [node for part in examiner.parts_run(outline) for node in part.all(ast.Return)]
    wants_value = any(node.value for node in returns)
    if case.way is Way.LOADED and failing.expected is not None:
        wants_value = True
    elif isinstance(case, Call) or (examiner.function == "main" and case.way in TESTS):
        wants_value = failing.case.is_bare(examiner.problem.effects)
    if wants_value:
        text = "Hand the answer back with return; exit() ends the whole program."
        if has_died:
            text = "Hand the answer back with return, and never end the program from a function."
        return _alike_for_all(Cause.EXITS_WITH_ANSWER_DUE, text)
    what = "This" if has_died else "exit()"
    text = f"{what} also ends whatever called your function. Let the function get to its end."
    return _alike_for_all(Cause.EXITS_FROM_FUNCTION, text)


def _fatal_hint(error: CallError, outline: Outline) -> Diagnosis:
    """Explain a call that hung, or that ran out of time or memory."""
    if error.kind == "stuck":
        cause, mistake = _WAYS_TO_HANG[error.hang_kind]
        return Diagnosis(cause, hang_hint(error, outline), mistake=mistake)
    if error.kind == "late":
        return _alike_for_all(Cause.OUT_OF_TIME, _LATE)
    hint = error_hint(error, outline)
    return hint._replace(mistake=hint.text)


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
        answer = case.ask(mistaken)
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


def _is_none_allowed(examiner: Examiner, case: Case) -> bool:
    """Tell whether None is right for some other use of what a failing case calls last.

    If it is, the function may well mean to end without a return.
    """
    cases = examiner.cases
    if isinstance(case, SuiteTest):
        return "None" in case.code + cases.test_sources.get(case.file, "")
    called = _called("".join(case.statements[-1:]))
    for other, answer in zip(cases.calls, cases.answers, strict=True):
        if type(other) is type(case):
            observation = (
                [{"returned": answer}] if other.is_bare(examiner.problem.effects) else answer
            )
            for statement, seen in zip(other.statements or [""], observation, strict=False):
                if seen.get("returned", True) is None and _called(statement) == called:
                    return True
    return False


def _called(statement: str) -> list[str]:
    """List the names of the functions and methods that a statement calls."""
    return re.findall(r"(\w+)\(", statement)
