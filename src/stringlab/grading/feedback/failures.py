"""A counterexample as the Failure that a learner reads."""

from ..._support.plain import shown
from ...assignment import Problem
from ...running.outcome import CallError, Kind
from ..analysis.outline import Outline
from ..correctness import Verdict
from ..imports import as_python_would_say
from ..report import Failure

_LONGEST_ANSWER_SHOWN = 2000


def describe_failure(
    problem: Problem, function: str, verdict: Verdict, outline: Outline, missing: dict[str, int]
) -> Failure | None:
    """`missing` has the modules that the file imports and that do not exist."""
    if not (example := verdict.counterexample):
        return None
    # A file that passes should not wait for these to load.
    from .hangs import loop_of
    from .hints import hint_for

    args, expected, outcome, _ = example.trial
    got = got_type = error = line = None
    if not isinstance(outcome, CallError):
        got = outcome if type(outcome) is str else shown(outcome, _LONGEST_ANSWER_SHOWN)
        got_type = type(outcome).__name__
    elif outcome.is_answer:
        got, got_type = outcome.text, outcome.name
    else:
        outcome = as_python_would_say(outcome, outline, missing)
        if outcome.kind is Kind.STUCK:
            outcome = outcome._replace(line=loop_of(outcome, outline))
        example = example._replace(trial=example.trial._replace(outcome=outcome))
        error, line = outcome.describe(), outcome.line
    hint = hint_for(problem, function, example, verdict.run.trials(), outline)
    line = hint.line or line
    code = outline.quote(line) if line else None
    printed = example.printed
    return Failure(
        args, expected, hint.text, got, got_type, error, line, code, printed, hint.mistake
    )
