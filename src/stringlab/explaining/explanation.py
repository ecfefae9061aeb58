"""Explain one call of one file: what happened, and where the fault lies."""

import ast
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from .._support.errors import InputError
from .._support.plain import LONGEST_DECIMAL_BITS, NotPlainError, copied
from .._support.text import shortened
from ..assignment import Assignment, Problem
from ..assignment.cases import call_on_copy, case_key
from ..assignment.problem import Args
from ..grading import Failure, ProblemResult, Report
from ..grading.correctness import STEPS_OF_A_HANG, Counterexample, Verdict
from ..grading.events import Happening, read_events
from ..grading.feedback.failures import describe_failure
from ..grading.grader import Grading
from ..grading.submission import Submission, syntax_tree
from ..grading.trials import Examiner, Run
from ..running.limits import Limits
from ..running.outcome import CallError, Outcome, Reply
from ..running.runner import Runner, StartBackend, Target
from .edits import edited
from .mutant_runner import MutantRunner
from .search import Search
from .steps import Step, steps_of
from .suspects import Suspect, lasting_values, suspects_of

_MOST_EVENTS = 6000
_FEWEST_SEARCH_SECONDS = 1.0
# An edit can make a call hang in ways that no count of steps sees, and must not cost much then.
_SEARCH_LIMITS = Limits(call_seconds=1.0, call_steps=2_000_000, memory_bytes=2**28)


@dataclass(frozen=True)
class Explanation:
    report: Report
    """Of the problem alone, if one was named."""
    problem: str | None = None
    function: str | None = None
    """None if there is no call to show."""
    args: Args = ()
    failure: Failure | None = None
    """None if the call is right, or its right answer is not known."""
    outcome: Outcome = None
    is_right: bool = False
    printed: str = ""
    steps: list[Step] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    source: str = ""
    repaired: str | None = None


def explain(
    assignment: Assignment,
    file: str,
    data: bytes,
    back: StartBackend,
    problem: str | None = None,
    call: str | None = None,
    limits: Limits | None = None,
    seconds: float = 7.5,
) -> Explanation:
    """The first problem that fails, or the one named; or else a `call` with literal arguments.

    The search for the line at fault ends `seconds` after the start; with 0, there is none.
    """
    started = time.monotonic()
    named = assignment[problem] if problem else None
    asked = parse_call(call) if call is not None else None
    with Runner(back, limits or Limits()) as runner:
        among = [] if asked else [named] if named else assignment.problems
        grading = Grading(assignment, file, data, [runner], among)
        report, submission = grading.report, grading.submission
        if submission is None:
            return _unreadable(report)
        if asked:
            return _own_call(grading, submission, *asked)
        failed = (p for p in assignment.problems if report.problems[p.name].failure)
        if not (chosen := next(failed, None)):
            return Explanation(report, named.name if named else None)
        result, verdict = report.problems[chosen.name], grading.verdicts[chosen.name]
        shown = _traced_failure(grading, submission, chosen, result, verdict)
    if not seconds:
        return shown
    if not verdict.counterexample or not verdict.counterexample.is_repeatable:
        return replace(shown, suspects=lasting_values(submission.outline, result.function))
    constants = (node for part in submission.outline.parts for node in part.all(ast.Constant))
    if any(map(_is_too_long_to_write, constants)):
        return shown
    seconds = max(seconds - (time.monotonic() - started), _FEWEST_SEARCH_SECONDS)
    deadline = time.monotonic() + seconds
    with Runner(back, _SEARCH_LIMITS._replace(file_seconds=seconds + 1)) as runner:
        bench = MutantRunner(
            assignment, submission, Examiner(assignment, chosen, result.function, runner)
        )
        return _with_suspects(shown, bench, verdict, deadline)


def parse_call(text: str) -> tuple[str, Args]:
    example = "a call is a function's name and literal arguments, as in f('abc', 2)"
    try:
        match syntax_tree(text.strip()).body:
            case [ast.Expr(ast.Call(ast.Name(function), args, []))]:
                return function, tuple(copied(ast.literal_eval(arg)) for arg in args)
    except (SyntaxError, ValueError, TypeError, OverflowError, NotPlainError):
        pass
    except (RecursionError, MemoryError):
        example = "it is nested too deeply"
    raise InputError(f"cannot read {shortened(text, 60)!r}: {example}")


def _is_too_long_to_write(node: ast.Constant) -> bool:
    """Python reads such a number in hex but refuses to print it, so no edit could be written."""
    return type(node.value) is int and node.value.bit_length() > LONGEST_DECIMAL_BITS


def _unreadable(report: Report) -> Explanation:
    error = report.syntax_error
    assert error
    return Explanation(report, suspects=[Suspect(error.line, False, error.message, error.code)])


def _traced_failure(
    grading: Grading,
    submission: Submission,
    problem: Problem,
    result: ProblemResult,
    verdict: Verdict,
) -> Explanation:
    assert result.failure and verdict.counterexample
    trial = verdict.counterexample.trial
    target = Target(result.function, grading.assignment.cases[problem.name].longest_answer)
    steps, _ = _trace(grading.runner, target, trial.args, submission, is_hang=trial.is_fatal)
    return Explanation(
        grading.report,
        problem.name,
        result.function,
        trial.args,
        result.failure,
        trial.outcome,
        printed=result.failure.printed,
        steps=steps,
        source=submission.text,
    )


def _trace(
    runner: Runner, target: Target, args: Args, submission: Submission, is_hang: bool
) -> tuple[list[Step], Reply]:
    reply = runner.trace(target, args, _MOST_EVENTS, STEPS_OF_A_HANG if is_hang else 0)
    events = read_events(reply.details)
    is_stuck = isinstance(reply.outcomes[0], CallError) and reply.outcomes[0].is_fatal
    while is_stuck and events and events[-1].kind is Happening.RAISE:
        events.pop()  # That error is only our own stopping of it.
    return steps_of(events, submission.outline, is_stuck or len(events) >= _MOST_EVENTS), reply


def _with_suspects(
    shown: Explanation, bench: MutantRunner, verdict: Verdict, deadline: float
) -> Explanation:
    assert shown.failure and verdict.counterexample
    failing = verdict.counterexample.trial
    usual_steps = 0 if failing.is_fatal else verdict.run.steps
    findings = Search(bench, failing, verdict.run.trials(), usual_steps, deadline).run()
    repaired = edited(bench.text, findings.proofs[0]) if findings.proofs else None
    return replace(shown, suspects=suspects_of(findings, shown.failure, bench), repaired=repaired)


def _own_call(grading: Grading, submission: Submission, function: str, args: Args) -> Explanation:
    assignment, runner = grading.assignment, grading.runner
    if function not in runner.functions():
        raise InputError(f"{grading.report.file} has no function named {function}")
    problem = next((p for p in assignment.problems if function in p.names), None)
    steps, reply = _trace(runner, Target(function, 25_000), args, submission, is_hang=False)
    outcome = reply.outcomes[0]
    name = problem.name if problem else None
    shown = Explanation(
        grading.report, name, function, args, outcome=outcome, printed=reply.printed, steps=steps
    )
    if not (problem and (answers := [*islice(_right_answer(assignment, problem, args), 1)])):
        return shown
    examiner = Examiner(assignment, problem, function, runner)
    if not (trial := examiner.trial(args, answers[0], outcome)).failed:
        return replace(shown, is_right=True)
    example = Counterexample(trial, reply.printed, tuple(read_events(reply.details)))
    verdict = Verdict(Run(examiner.cases, {}, {}), {}, example)
    # One call cannot show that a known mistake is the one that was made.
    failure = describe_failure(
        problem.replace(mistakes=()), function, verdict, submission.outline, {}
    )
    return replace(shown, failure=failure)


def _right_answer(assignment: Assignment, problem: Problem, args: Args) -> Iterator[Any]:
    """Only for an input that the statement is known to allow: elsewhere the model may be wrong."""
    cases, key = assignment.cases[problem.name], case_key(args)
    yield from (
        answer
        for call, answer in zip(cases.calls, cases.answers, strict=True)
        if call == args and case_key(call) == key
    )
    with suppress(Exception):
        # `valid` was written for inputs like the cases, and may let others through.
        is_like = any([*map(type, call)] == [*map(type, args)] for call in cases.calls)
        if is_like and problem.valid and call_on_copy(problem.valid, args):
            yield copied(call_on_copy(problem.model, args))
