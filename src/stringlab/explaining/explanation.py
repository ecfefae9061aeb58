"""Explain one call of one file: what happened, and where the fault lies."""

import ast
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ..assignment import Problem
from ..assignment.loaded import LoadedAssignment
from ..assignment.model import in_authors_folder
from ..core.cases import Call, Way
from ..core.errors import InputError
from ..core.showing import LONGEST_DECIMAL_BITS
from ..core.text import shortened
from ..core.values import NotPlainError, copied
from ..grading import Failure, Report
from ..grading.examiner import CaseResult, Examiner, Run
from ..grading.failures import ShownOutcome, describe_failure, shown_outcome
from ..grading.grader import callable_program, grade_submission, load_attempts
from ..grading.problems import examine, failure_of
from ..grading.report import located
from ..grading.smallest import smallest_failure
from ..grading.submission import Submission, Unreadable, parse_submission
from ..grading.suite import needs_of
from ..running.backend import Limits, StartBackend
from ..running.outcome import Outcome
from ..running.protocol import Target
from ..running.runner import Runner
from ..source.listing import Listing
from ..source.outline import Outline
from ..source.reading import syntax_tree
from .contrast import Contrast, contrast_of
from .search.proving import other_problems
from .search.sampling import sample_of
from .search.searching import Brief, Findings, Searcher, search
from .suspects import Suspect, guessed_suspect, proven_suspects
from .trace.narration import MOST_EVENTS, steps_of
from .trace.step import TraceStep
from .trace.tracing import trace_failure, trace_shared_failure

if TYPE_CHECKING:
    from .search.helpers import Helpers

# Read a call that a learner types, and find its right answer if that is known.


class OwnCall(NamedTuple):
    """A call of the learner's own choosing."""

    function: str
    case: Call


def parse_call(text: str) -> OwnCall:
    """Read a call whose arguments are literals. Raises InputError for anything else."""
    cause = "a call is a function's name and literal arguments, as in f('abc', 2)"
    try:
        match syntax_tree(text.strip()).body:
            case [ast.Expr(ast.Call(ast.Name(function), args, []))]:
                return OwnCall(function, Call(*(copied(ast.literal_eval(arg)) for arg in args)))
    except (SyntaxError, ValueError, TypeError, OverflowError, NotPlainError):
        pass
    except (RecursionError, MemoryError):
        cause = "it is nested too deeply"
    raise InputError(f"cannot read {shortened(text, 60)!r}: {cause}")


def right_answer(assignment: LoadedAssignment, problem: Problem, case: Call) -> Any:
    """Return the model's answer to a case.

    Raises LookupError unless the statement is known to allow the case, since elsewhere the model
    may be wrong.
    """
    cases = assignment.cases[problem.name]
    for known, answer in zip(cases.calls, cases.answers, strict=True):
        if known == case and known.key == case.key:
            return answer
    # `valid` was written for inputs like the cases, and may let others through.
    types = list(map(type, case.args))
    is_like_the_cases = any(
        isinstance(known, Call) and list(map(type, known.values)) == types for known in cases.calls
    )
    try:
        if is_like_the_cases and problem.valid and case.ask(problem.valid):
            with in_authors_folder(assignment.folder):
                return copied(case.ask(problem.model))
    except Exception as error:
        raise LookupError from error
    raise LookupError


# An edit can make a call hang in ways that no count of steps sees, and must not cost much then.
_SEARCH_LIMITS = Limits(call_seconds=1.0, call_steps=2_000_000, memory_bytes=2**28)
_LONGEST_OWN_ANSWER = 25_000


@dataclass(frozen=True)
class Explanation:
    """A call with its steps and its suspect lines or, if there is no call to show, a report."""

    report: Report | None = None
    """What `check` says, when nothing fails or Python cannot read the file."""
    problem: str | None = None
    function: str | None = None
    args: tuple[Any, ...] = ()
    """Those of the call that is shown."""
    outcome: Outcome = None
    is_right: bool = False
    failure: Failure | None = None
    """None if the call is right, or its right answer is not known."""
    printed: str = ""
    steps: list[TraceStep] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    source: str = ""
    """The file's text, unless the call is the learner's own, for which no line is looked for."""
    repaired: str | None = None
    """The text with a change that makes every case pass."""
    contrast: Contrast | None = None
    """Where no line is proven, the nearest case that passes."""

    @property
    def is_guess(self) -> bool:
        """Whether the suspect is only a guess."""
        return any(suspect.guessed_from for suspect in self.suspects)

    @property
    def shown_outcome(self) -> ShownOutcome:
        """What came of the call in words or, if Python cannot read the file, its error."""
        if self.report:
            error = self.report.syntax_error
            return ShownOutcome(error=error.message if error else None)
        if self.failure:
            return ShownOutcome(self.failure.got, self.failure.got_type, self.failure.error)
        return shown_outcome(self.outcome, limit=100_000)


def explain(
    assignment: LoadedAssignment,
    file: str,
    data: bytes | Mapping[str, bytes],
    backend: StartBackend,
    problem: str | None = None,
    call: str | None = None,
    limits: Limits | None = None,
    seconds: float = 7.5,
    on_traced: Callable[[Explanation], None] = lambda so_far: None,
    on_progress: Callable[[float], None] = lambda share: None,
    helpers: "Helpers | None" = None,
) -> Explanation:
    """Explain the first problem that fails, or the one named, or else a `call` of one's own.

    The search for the line at fault is cut off after `seconds`; with 0, there is none.
    Before it, `on_traced` is given all that is known so far. During it, `on_progress` is told the
    share that is done. `helpers` take on some of it.
    """
    named = assignment[problem] if problem else None
    own_call = None if call is None else parse_call(call)
    needs = needs_of(assignment)
    with Runner(backend, limits or Limits(), needs) as runner:
        submission = parse_submission(file, data)
        listing = Listing(submission.text)
        if isinstance(submission, Unreadable):
            where, line = listing.locate(submission.error.line)
            suspect = Suspect(line, False, submission.error.message, submission.error.code, where)
            return Explanation(grade_submission(assignment, submission, runner), suspects=[suspect])
        if own_call:
            return _located(_explain_own_call(assignment, submission, own_call, runner), listing)
        attempts = load_attempts(assignment, submission, runner)
        if runner.top_level_errors and not assignment.forgiving:  # Then no case is run at all.
            attempts = {}
        for attempted, function in attempts.items():
            if named in (None, attempted):
                examiner = Examiner(assignment, attempted, function, runner)
                run = examine(examiner, submission.outline)
                if run.failures:
                    break
        else:
            report = grade_submission(assignment, submission, runner)
            name = named.name if named else None
            return _located(_from_report(assignment, report, name, submission, runner), listing)
        if helpers and seconds:
            helpers.start(assignment.cases, file, data)
        failing = smallest_failure(examiner, run, submission.outline)
        explanation = _traced_failure(submission, examiner, failing, run)
        # Edits are tried on one case at a time, so they cannot mend what only a run of cases shows.
        if not seconds or failing.passes_alone or failing.case.way is Way.SHELL:
            return _located(explanation, listing)
        on_traced(_located(explanation, listing))
        others, vouched = other_problems(examiner, attempts, submission.outline)
    if not _holds_unprintable_number(submission.outline):
        # The steps of a run that ended in a hang say nothing of what a right answer needs.
        usual_steps = 0 if failing.is_fatal else run.steps
        sample, deadline = sample_of(examiner, failing, run), time.monotonic() + seconds
        brief = Brief(attempted.name, function, sample, usual_steps, others, vouched, deadline)
        with Runner(backend, _SEARCH_LIMITS._replace(file_seconds=seconds + 1), needs) as runner:
            searcher = Searcher(assignment, submission, brief, runner)
            share_out = partial(helpers.attempt_all, searcher) if helpers else searcher.attempt_all
            findings = search(searcher, share_out, on_progress)
            explanation = _with_suspects(explanation, findings, searcher)
    if explanation.repaired is None:
        with Runner(backend, examiner.runner.limits, needs) as runner:
            runner.use(examiner.runner.program)
            examiner = Examiner(assignment, attempted, function, runner)
            contrast = contrast_of(examiner, failing, explanation.steps, run, submission.outline)
            explanation = replace(explanation, contrast=contrast)
    return _located(explanation, listing)


def _located(explanation: Explanation, listing: Listing) -> Explanation:
    """Turn every line of the listing into a file's name and a line of that file."""
    failure = explanation.failure
    suspects = []
    for suspect in explanation.suspects:
        file, line = listing.locate(suspect.line)
        suspects.append(suspect._replace(file=file, line=line))
    return replace(
        explanation,
        failure=located(failure, listing) if failure and not failure.file else failure,
        steps=[step.located(listing) for step in explanation.steps],
        suspects=suspects,
        contrast=explanation.contrast and explanation.contrast.located(listing),
    )


def _from_report(
    assignment: LoadedAssignment,
    report: Report,
    named: str | None,
    submission: Submission,
    runner: Runner,
) -> Explanation:
    """Explain a file in which no problem fails by itself, though one may after another."""
    for name, result in report.problems.items():
        if named in (None, name) and result.failure and result.failure.earlier_calls:
            traced = trace_shared_failure(assignment, report, name, submission.outline, runner)
            return Explanation(
                problem=name,
                function=result.function,
                args=result.failure.args,
                outcome=result.failure.got,
                failure=result.failure,
                printed=traced.printed,
                steps=traced.steps,
                suspects=traced.causes,
                source=submission.text,
            )
    return Explanation(report, named)


def _traced_failure(
    submission: Submission,
    examiner: Examiner,
    failing: CaseResult,
    run: Run,
) -> Explanation:
    problem, function, outline = examiner.problem, examiner.function, submission.outline
    failure = failure_of(examiner, failing, run, outline)
    traced = trace_failure(examiner, failing, failure, outline)
    return Explanation(
        problem=problem.name,
        function=function,
        args=failure.args,
        outcome=failing.outcome,
        failure=failure,
        printed=traced.printed,
        steps=traced.steps,
        suspects=traced.causes,
        source=submission.text,
    )


def _with_suspects(explanation: Explanation, findings: Findings, searcher: Searcher) -> Explanation:
    """Name the lines of a proof. Without one, keep the causes that the run showed, or guess."""
    assert explanation.failure
    causes = explanation.suspects
    if findings.proof:
        suspects = proven_suspects(findings, causes, searcher.original)
        return replace(explanation, suspects=suspects, repaired=findings.proof.text)
    guess = None if causes else guessed_suspect(findings, explanation.failure, searcher)
    return replace(explanation, suspects=[guess]) if guess else explanation


def _holds_unprintable_number(outline: Outline) -> bool:
    """Find a number that Python reads in hex but refuses to print, so no edit could be written."""
    constants = (node.value for part in outline.parts for node in part.all(ast.Constant))
    return any(type(each) is int and each.bit_length() > LONGEST_DECIMAL_BITS for each in constants)


def _explain_own_call(
    assignment: LoadedAssignment, submission: Submission, call: OwnCall, runner: Runner
) -> Explanation:
    runner.use(callable_program(submission, assignment))
    file = next(
        (each for each in runner.program.statements if call.function in runner.functions(each)),
        None,
    )
    if file is None:
        raise InputError(f"{submission.file} has no function named {call.function}")
    target = Target(call.function, _LONGEST_OWN_ANSWER, file=file)
    trace = runner.trace(target, call.case, MOST_EVENTS)
    problem = _problem_answered_by(call.function, assignment)
    explanation = Explanation(
        problem=problem.name if problem else None,
        function=call.function,
        args=call.case.args,
        outcome=trace.outcome,
        printed=trace.printed,
        steps=steps_of(trace, submission.outline),
    )
    # A call of one's own is checked by its value alone.
    if not problem or problem.effects or problem.is_whole_file:
        return explanation
    try:
        expected = right_answer(assignment, problem, call.case)
    except LookupError:
        return explanation
    examiner = Examiner(assignment, problem, call.function, runner)
    result = examiner.judge(call.case, expected, trace.outcome)
    if not result.failed:
        return replace(explanation, is_right=True)
    result = result._replace(printed=trace.printed, events=trace.events)
    failure = describe_failure(examiner, result, [], submission.outline)
    return replace(explanation, failure=failure)


def _problem_answered_by(function: str, assignment: LoadedAssignment) -> Problem | None:
    return next((problem for problem in assignment.problems if function in problem.names), None)
