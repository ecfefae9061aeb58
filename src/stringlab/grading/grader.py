"""Put the checks together: an assignment and a file in, a Report out."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ..assignment import Problem, Rules
from ..assignment.loaded import LoadedAssignment
from ..core.cases import TESTS, Way
from ..core.showing import shown
from ..core.text import counted, shortened
from ..running.backend import Limits, StartBackend
from ..running.runner import Program, Runner
from ..source.listing import Listing
from ..source.outline import Outline, Part
from ..source.stubs import is_only_stubs
from .attempts import find_attempt, overlooked_work, replaced_definitions
from .course_rules import broken_own_rules, broken_rules
from .examiner import is_about_whole_file, own_parts
from .failures import case_failure
from .imports import import_notes, stand_in_modules
from .order import shared_failure
from .problems import grade_problem, not_attempted
from .report import (
    SYNTAX_ERROR,
    TOP_LEVEL_FAILURE,
    Cause,
    Failure,
    Finding,
    Note,
    ProblemResult,
    Report,
    cannot_run,
    with_lines_located,
)
from .style import estimated_deduction, style_findings
from .submission import Submission, Unreadable, parse_submission
from .suite import needs_of, suite_of, tests_of
from .top_level import top_level_notes, with_top_level_failures
from .work import Work


def grade(
    assignment: LoadedAssignment,
    file: str,
    data: bytes | Mapping[str, bytes],
    backend: StartBackend,
    limits: Limits | None = None,
) -> Report:
    """Grade the bytes of a learner's file, or of their several files by path.

    Raises InputError for work that is beyond grading, and OSError if nothing can run it.
    """
    with Runner(backend, limits or Limits(), needs_of(assignment)) as runner:
        return grade_submission(assignment, parse_submission(file, data), runner)


def grade_work(assignment: LoadedAssignment, work: Work, runner: Runner) -> Report:
    """Grade what a learner has handed in, and say if a copy of a private module was passed over."""
    report = grade_submission(assignment, parse_submission(work.name, work.files), runner)
    notes = (f"The course's own {file} was used, and not yours." for file in work.differing)
    return replace(report, notes=(*report.notes, *_noted(Cause.COURSES_MODULE_USED, notes)))


def grade_submission(
    assignment: LoadedAssignment, submission: Submission | Unreadable, runner: Runner
) -> Report:
    """Grade parsed work: run each attempted problem, then apply the rules and the style guide."""
    report = None
    if isinstance(submission, Submission):
        report = _report_on(assignment, submission, runner)
    elif submission.rest and not assignment.forgiving and assignment.ways <= TESTS:
        report = _report_on(assignment, submission.rest, runner)  # A test may not need the file.
    if isinstance(submission, Unreadable) and not (report and report.score):
        tests = {name: result.tests for name, result in report.problems.items()} if report else {}
        report = _unreadable_report(assignment, submission)
        for name, result in report.problems.items():  # Gradescope must still hold some back.
            report.problems[name] = replace(result, tests=tests.get(name, ()))
    assert report
    return with_lines_located(report, Listing(submission.text))


def _report_on(assignment: LoadedAssignment, submission: Submission, runner: Runner) -> Report:
    outline = submission.outline
    attempts = load_attempts(assignment, submission, runner)
    is_run_by_us = not assignment.ways <= TESTS
    if (
        not assignment.forgiving
        and is_run_by_us
        and (refusal := _pythons_refusal(submission, runner))
    ):
        return _failed_throughout(
            assignment, submission.file, attempts, refusal, submission.notes[1:]
        )
    results = {}
    for problem in assignment.problems:
        results[problem.name] = not_attempted(problem)
        # A test runner knows no stubs: one that passes a test earns its points.
        if problem in attempts or not assignment.forgiving:
            function = attempts.get(problem, problem.name)
            result = grade_problem(assignment, problem, function, outline, runner)
            if problem in attempts or result.points or (result.cases and not result.failure):
                results[problem.name] = result
            else:
                results[problem.name] = replace(results[problem.name], tests=result.tests)
    if shared := shared_failure(assignment, results, outline, runner):
        problem, function = shared.examiner.problem, shared.examiner.function
        results[problem.name] = grade_problem(
            assignment, problem, function, outline, runner, shared
        )

    # Rules and style count against a problem only in the code that makes up its answer.
    reach = {
        problem.name: own_parts(problem, assignment.cases[problem.name], function, outline)
        for problem, function in attempts.items()
    }
    findings = broken_rules(outline, reach, assignment.rules)
    for problem in attempts:
        own_findings = broken_own_rules(problem, reach[problem.name], outline)
        rulings = [(assignment.rules, findings), (problem.rules, own_findings)]
        results[problem.name] = _charged(problem.name, results[problem.name], rulings)
        findings = findings + [each for each in own_findings if each not in findings]
    findings = with_top_level_failures(findings, runner.top_level_errors, outline, assignment)
    findings = sorted([*findings, *(unreadable.error for unreadable in submission.errors)])
    style = style_findings(outline, reach, assignment)

    # Where only tests run the files, Python itself has had its say on their encoding.
    notes = [*submission.notes] if assignment.forgiving or is_run_by_us else []
    notes += top_level_notes(findings, outline)
    # A package works without an __init__.py.
    missing = [f for f in assignment.wanted_files if f not in runner.program.own_files]
    missing = [file for file in missing if not file.endswith("__init__.py")]
    notes += _noted(Cause.MISSING_FILE, (f"{file} is missing." for file in missing))
    notes += _notes_on_file(assignment, outline, reach, results)
    for problem in assignment.problems:
        notes += _notes_on_problem(assignment, problem, results[problem.name], outline, runner)
    return _report(assignment, submission.file, results, findings, style, notes)


def load_attempts(
    assignment: LoadedAssignment, submission: Submission, runner: Runner
) -> dict[Problem, str]:
    """Run a file's top level, and return each attempted problem with its function's name."""
    program = program_of(submission, assignment)
    if any(problem.hidden for problem in assignment.problems):
        from ..assignment.published import used_only_by_hidden  # It loads the starter's code too.

        program = program._replace(hidden_files=used_only_by_hidden(assignment))
    runner.use(program)
    attempts = {}
    for problem in assignment.problems:
        file = assignment.file_of(problem)
        outline = submission.outline.of_file(file)
        function: str | None = problem.name
        if is_about_whole_file(problem, assignment.cases[problem.name]):
            is_empty = is_only_stubs(submission.outline) and not submission.errors
            is_missing = (
                Way.PROGRAM in assignment.cases[problem.name].ways and file not in program.own_files
            )
            function = None if is_empty or is_missing else problem.name
        elif file in program.statements:
            function = find_attempt(problem, outline, runner.functions(file))
        elif file in submission.code or "" in submission.code or file not in program.own_files:
            # Only a test will import it, so what it defines is read from its text.
            defined = [n for n in problem.names if outline.definers(n) or outline.star_imports]
            function = find_attempt(problem, outline, defined)
        if function:
            attempts[problem] = function
    return attempts


def program_of(submission: Submission, assignment: LoadedAssignment) -> Program:
    """Gather what a Runner needs to run a learner's work. Raises MissingLibraryError."""
    if assignment.forgiving and submission.notes:  # Python would refuse the bytes of a file.
        texts = {
            name: text.encode(errors="replace")
            for name, _, text in submission.outline.listing.files
        }
        submission = submission._replace(data={**submission.data, **texts})
    program = bare_program(submission, assignment.file)
    called = {
        assignment.file_of(each) for each in assignment.problems if _is_called(each, assignment)
    }
    statements = {name or assignment.file: own for name, own in submission.statements.items()}
    needs, tests = needs_of(assignment), tests_of(assignment)
    return program._replace(
        statements={
            file: statements[file] for file in called & statements.keys() & program.compiled.keys()
        },
        stand_ins=stand_in_modules(submission.outline, assignment),
        graded_names=[problem.name for problem in assignment.problems],
        course_files=assignment.course_files,
        needs=needs,
        suite=suite_of(assignment, tests, needs) if needs.has_tests else None,
        tests=tests,
        is_loaded_for_tests=assignment.forgiving,
    )


def callable_program(submission: Submission, assignment: LoadedAssignment) -> Program:
    """Do the same, with every function ready to call, even in a file that no case calls."""
    statements = {name or assignment.file: own for name, own in submission.statements.items()}
    return program_of(submission, assignment)._replace(statements=statements)


def bare_program(submission: Submission, main_file: str) -> Program:
    """Return the learner's share of a Program."""
    listed = [each for each in submission.outline.listing.files if each.name in submission.data]
    return Program(
        submission.text,
        main_file,
        {name or main_file: data for name, data in submission.data.items()},
        {name or main_file: (offset, submission.code.get(name)) for name, offset, _ in listed},
        nodes=[part.node for part in submission.outline.parts],
        open_loops=submission.open_loops,
    )


def _is_called(problem: Problem, assignment: LoadedAssignment) -> bool:
    """Tell whether we load a problem's file ourselves. A program would run, with nobody to type."""
    ways = assignment.ways_of(problem)
    is_forgiven = assignment.forgiving and not problem.is_whole_file and Way.PROGRAM not in ways
    return is_forgiven or Way.LOADED in ways


def _charged(
    problem: str, result: ProblemResult, rulings: list[tuple[Rules | None, list[Finding]]]
) -> ProblemResult:
    """Take from a problem's points the share that its costliest broken rule takes."""
    shares = []
    for rules, findings in rulings:
        if rules:
            shares += [rules.cost_of(each.rule) for each in findings if problem in each.costs]
    if not shares:
        return result
    kept = 1 - max(shares)
    tests = tuple(test._replace(points=test.points * kept) for test in result.tests)
    return replace(result, points=round(result.points * kept, 6), tests=tests)


def _pythons_refusal(submission: Submission, runner: Runner) -> Finding | None:
    """Say why Python could not import a file that we would forgive, if it could not."""
    for why in submission.refusals:
        return cannot_run(1, SYNTAX_ERROR, f"Python cannot read this file: {why}", "", "")
    for statement, error in runner.top_level_errors.items():
        line = statement.node.lineno
        cause = shortened(error.describe(), 120).rstrip(".")
        advice = "This runs when the file is imported, so no test can start."
        return cannot_run(line, TOP_LEVEL_FAILURE, cause, advice, submission.outline.quote(line))
    return None


def _unreadable_report(assignment: LoadedAssignment, unreadable: Unreadable) -> Report:
    """Report a syntax error, which fails each problem that the file seems to define."""
    attempts = {}
    for problem in assignment.problems:
        pattern = rf"^(?:def|class) +({'|'.join(problem.names)})\b"
        if is_about_whole_file(problem, assignment.cases[problem.name]):
            attempts[problem] = problem.name
        elif definition := re.search(pattern, unreadable.text, re.MULTILINE):
            attempts[problem] = definition[1]
    return _failed_throughout(
        assignment, unreadable.file, attempts, unreadable.error, unreadable.notes
    )


def _failed_throughout(
    assignment: LoadedAssignment,
    file: str,
    attempts: dict[Problem, str],
    error: Finding,
    notes: Iterable[str],
) -> Report:
    """Report a file in which nothing could run, each attempt failing on its first case."""
    verb = "read" if error.rule == SYNTAX_ERROR else "import"
    results = {problem.name: not_attempted(problem) for problem in assignment.problems}
    for problem, function in attempts.items():
        cases = assignment.cases[problem.name]
        if not cases.calls:  # All are hidden.
            results[problem.name] = replace(results[problem.name], status="failed")
            continue
        first = cases.examples[0] if cases.examples else 0
        case = cases.calls[first]
        failure = replace(
            case_failure(assignment.file_of(problem), function, case),
            expected=cases.answers[first] if case.is_bare(problem.effects) else None,
            hint=f"No function can run until Python can {verb} the whole file.",
            cause=Cause.UNREADABLE,
            error=error.summary,
            line=error.line,
            code=error.code,
        )
        result = results[problem.name]
        results[problem.name] = replace(result, status="failed", function=function, failure=failure)
    return _report(assignment, file, results, [error], [], notes)


def _report(
    assignment: LoadedAssignment,
    file: str,
    results: dict[str, ProblemResult],
    rules: list[Finding],
    style: list[Finding],
    notes: Iterable[str],
) -> Report:
    return Report(
        file,
        results,
        rules=tuple(rules),
        style=tuple(style),
        style_deduction=estimated_deduction(style, assignment.rules.style),
        notes=tuple(notes),
        title=assignment.title,
        max_score=float(assignment.most_points(bonus=False)),
        max_bonus=float(assignment.most_points(bonus=True)),
        python="{}.{}.{}".format(*sys.version_info),
        hand_marked={problem.name: float(problem.points) for problem in assignment.hand_marked},
    )


# The notes of a report: things that a learner should know, and that cost no points.


def _noted(cause: Cause, texts: Iterable[str]) -> list[Note]:
    return [Note(text, cause) for text in texts]


def _notes_on_file(
    assignment: LoadedAssignment,
    outline: Outline,
    reach: dict[str, set[Part]],
    results: dict[str, ProblemResult],
) -> Iterator[Note]:
    """Note imports that cannot work, and functions that are defined twice.

    `reach` has, for each attempted problem, the statements that its function depends on.
    """
    used: set[Part] = set()
    failing: set[Part] = set()
    for problem, parts in reach.items():
        used |= parts
        if results[problem].failure:
            failing |= parts
    yield from import_notes(outline, assignment, failing)
    for file in outline.files.values():
        yield from replaced_definitions(file, used)


def _notes_on_problem(
    assignment: LoadedAssignment,
    problem: Problem,
    result: ProblemResult,
    outline: Outline,
    runner: Runner,
) -> Iterator[Note]:
    """Note what is unusual in how a problem was graded. This may try its suggested helpers."""
    if result.function != problem.name:
        words = f"{result.function} is another name for {problem.name}, and was graded as that."
        yield Note(words, Cause.OTHER_NAME)
    if result.status == "passed" and result.not_run:
        yield Note(_slow_note(result), Cause.SLOW)
    elif result.not_run and result.first_unfinished:
        cases = counted(result.not_run, "case")
        words = f"{cases} of {result.function} did not run. {result.first_unfinished}"
        yield Note(words, Cause.NOT_RUN)
    if problem.points_left_out:
        yield Note(
            f"{problem.name} also has hidden cases, which are not run here. They are worth "
            f"{problem.points_left_out:g} more when your file is graded.",
            Cause.HIDDEN_LEFT_OUT,
        )
    if result.status == "not_attempted" and problem.is_one_definition:
        own_file = outline.of_file(assignment.file_of(problem))
        yield from overlooked_work(problem, assignment, own_file)
        for helper in problem.helpers:
            if function := find_attempt(helper, outline, ()):
                failure = grade_problem(assignment, helper, function, outline, runner).failure
                yield Note(_helper_note(function, failure), Cause.SUGGESTED_HELPER)


def _slow_note(result: ProblemResult) -> str:
    note = (
        f"{result.function} is slow, so {counted(result.not_run, 'case')} of "
        f"{result.cases + result.not_run:,} could not be run to the end. It passes on the "
        "rest, which include all that must finish."
    )
    return f"{note} {result.first_unfinished}".strip()


def _helper_note(function: str, failure: Failure | None) -> str:
    if not failure:
        return f"{function} does what the statement suggests. It earns no points by itself."
    got = repr(failure.got) if failure.got_type == "str" else failure.got
    return (
        f"{function} earns no points, and may work your own way. But as the statement "
        f"suggests it, {failure.shown_case(function)} gives "
        f"{shown(failure.expected)}; yours: {shortened(failure.error or got or '', 120)}."
    )
