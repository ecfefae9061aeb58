"""Find what makes an assignment unfit to set, and what its author should look at."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from statistics import median
from typing import Any, NamedTuple

from ..assignment import AssignmentError, Problem
from ..assignment.answers import Cases, size_of
from ..assignment.comparing import equal, same
from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import Source
from ..assignment.packs import COMPARISONS
from ..assignment.problem import EFFECTS
from ..assignment.signatures import UNWRITABLE, defaults_of
from ..assignment.starter import functions_of, starter_work
from ..assignment.statement import total
from ..core.cases import TESTS, Call, Case, Way
from ..core.showing import shown
from ..core.text import counted, join_words, on_one_line, shortened
from ..core.values import leaves
from ..grading import Failure, Report
from ..grading.examiner import Examiner
from ..grading.grader import grade, program_of
from ..grading.imports import missing_modules
from ..grading.submission import Submission
from ..grading.suite import needs_of
from ..running.backend import Limits, StartBackend
from ..running.runner import Runner
from ..source.listing import place
from ..source.nodes import line_numbers
from .leaks import SCORE_ONLY, unordered_doctests
from .mutation import MutationResult, model_file, try_mutations
from .proposals import Proposal, propose_cases
from .solved import has_own_solution, home_of, solved, solved_submission, solved_work
from .stability import why_unstable

_LIMITS = Limits(call_seconds=2.0, file_seconds=3600)
"""For the mutants of one problem."""
_FEW_CASES = 20
_MOST_GROUPS_NAMED = 5
_MOST_CASES_WATCHED = 200
_MOST_STEPS_WATCHED = 5_000_000
_LONGEST_OBSERVATION = 1_000_000
_FORBIDS_CHANGE = re.compile(
    r"\b(not|n't|never|without) (chang|modif|mutat|alter)|\bnon-?(destructive|mutating)", re.I
)


class Fitness(NamedTuple):
    """All that `assignment test` has to say."""

    title: str
    problems: dict[str, MutationResult]
    speed: dict[str, str]
    """For each problem, which of its cases demand speed."""
    faults: list[str]
    """Any of these makes the assignment unfit."""
    warnings: list[str]
    proposals: Mapping[str, list[Proposal]] = {}
    """For each problem, cases that would catch edits which it misses."""
    without_valid: Collection[str] = ()
    """The problems that do not say which inputs their statements allow."""


def fitness_of(
    source: Source, backend: StartBackend, progress: Callable[[int, int], None]
) -> Fitness:
    """Test an assignment in every way. `progress` is told how many problems are done, of all."""
    assignment = source.load()
    title = f"{assignment.title}. {total(assignment)}"
    if fault := why_unstable(source, assignment):  # Then nothing else can be measured.
        return Fitness(title, problems={}, speed={}, faults=[fault], warnings=[])
    report = models_report(assignment, backend)
    faults = list(model_faults(assignment, report))
    problems = {}
    proposals = {}
    warnings: list[str] = []
    for done, problem in enumerate(assignment.problems):
        progress(done, len(assignment.problems))
        if report.problems[problem.name].status != "passed":
            continue
        model, function = model_file(assignment, problem)
        with Runner(backend, _LIMITS, needs_of(assignment)) as runner:
            examiner = Examiner(assignment, problem, function, runner)
            warnings += _ungraded_effects(examiner, model)
            result = problems[problem.name] = try_mutations(examiner, model, source.name)
            proposals[problem.name] = propose_cases(examiner, model, result.uncaught)
    starters = starters_report(assignment, backend)
    for finding in starters.rules:
        where = place(finding.file, finding.line)
        warnings.append(f"The starter breaks a rule on its line {where}: {finding.message}")
    if starters.score:
        earned = f"The untouched starter earns {starters.score:g} of {starters.max_score:g}."
        (faults if starters.score >= starters.max_score else warnings).append(earned)
    speed = {}
    packages_used = _packages_used(assignment)
    for problem in assignment.problems:
        speed[problem.name] = _demand_for_speed(problem, assignment.cases[problem.name])
        warnings += _warnings(assignment, problem)
        if packages := packages_used.get(problem.name):
            warnings.append(
                f"The model of {problem.name} uses {join_words(packages)}, which learners' code is "
                "graded without. So the model cannot be tried as their file is: make sure that "
                "they do not need it, or add it to libraries=, or your own module to files=."
            )
    without_valid = [problem.name for problem in assignment.problems if not problem.valid]
    return Fitness(title, problems, speed, faults, warnings, proposals, without_valid)


def models_report(assignment: LoadedAssignment, backend: StartBackend) -> Report:
    """Grade the models as a learner's file."""
    return grade(assignment, assignment.file, solved_work(assignment), backend)


def starters_report(assignment: LoadedAssignment, backend: StartBackend) -> Report:
    """Grade the untouched starter, for its score and the rules that it breaks."""
    return grade(assignment, assignment.file, starter_work(assignment), backend, SCORE_ONLY)


def _packages_used(assignment: LoadedAssignment) -> dict[str, list[str]]:
    """For each problem, list the modules that its model uses, and that grading does not have."""
    try:
        outline = solved_submission(assignment).outline
    except AssignmentError:  # The report on the models has its syntax error.
        return {}
    missing = missing_modules(outline, assignment)
    used = {}
    for problem in assignment.problems:
        parts = outline.reached_from(problem.names) or outline.parts
        imported = {module for part in parts for module in part.imports}
        used[problem.name] = sorted(imported.intersection(missing))
    return used


def _demand_for_speed(problem: Problem, cases: Cases) -> str:
    """Say which cases must finish, and what becomes of code that is too slow for the rest."""
    if cases.ways <= TESTS:
        return "Every test must finish."
    if not cases.required:
        return "No case demands speed: slow code passes with a note."
    required = set(cases.required)
    sources = []
    if cases.examples:
        sources.append(counted(len(cases.examples), "example"))
    for group, indexes in zip(problem.groups, cases.groups, strict=True):
        if group.cases is not None:
            sources.append(f"{len(required.intersection(indexes)):,} in the group {group.name!r}")
    if len(sources) > _MOST_GROUPS_NAMED:
        sources = ["the examples and the groups' cases" if cases.examples else "the groups' cases"]
    which = join_words(sources) if problem.allow_slow else "all, as allow_slow=False"
    limit = f" within {problem.steps:,} steps" if problem.steps else ""
    words = f"{counted(len(required), 'case')} must finish{limit}: {which}."
    if cases.ways <= {Way.LOADED}:
        calls = [cases.calls[index] for index in cases.required]
        largest = calls[-1] if problem.check_order else max(calls, key=size_of)
        words += f" The largest is {on_one_line(largest.shown(problem.name), 60)}."
    if others := len(cases.calls) - len(required):
        words += f" Slow code passes with a note if it only fails to finish the other {others:,}."
    return words


def model_faults(assignment: LoadedAssignment, report: Report) -> Iterator[str]:
    """Yield the faults in the report on the models, which had only what a learner's file has."""
    packages_used = _packages_used(assignment)
    for name, result in report.problems.items():
        if packages_used.get(name):
            continue  # Its answers are sound, though it cannot run there. It gets a warning.
        if failure := result.failure:
            yield _describe_failure(name, failure)
        elif result.status == "not_attempted":
            yield f"The model of {name} is only a placeholder."
        elif result.not_run:
            yield f"The model of {name} is too slow for all its cases: make them fewer or smaller."
    for finding in report.rules:
        text = solved(assignment)
        if finding.file:
            text = assignment.solved_files()[finding.file].decode()
        code = text.split("\n")[finding.line - 1].strip()
        is_own = has_own_solution(assignment)
        line = place(finding.file, finding.line) if is_own else _authors_line(code, assignment)
        where = f" on line {line}" if line else ""
        yield f"A model breaks a rule{where}, in `{shortened(code, 80)}`: {finding.message}"


def _describe_failure(name: str, failure: Failure) -> str:
    start = "Graded as a learner's file,"
    if failure.kind == "hidden":
        return f"{start} {name} fails a hidden case."
    case = on_one_line(failure.shown_case(name), 100)
    if failure.comparisons:
        what, expected, got = (on_one_line(text, 60) for text in failure.comparisons[0])
        return f"{start} {case} fails: {what or 'the result'} gives {got}, not {expected}."
    if failure.kind != "call":
        return f"{start} {case} fails: {(failure.error or failure.hint).rstrip('.')}."
    got = failure.error or f"gives {shortened(failure.got or '', 60)}"
    return f"{start} {case} fails: {got}, not {shown(failure.expected, 60)}."


def _authors_line(code: str, assignment: LoadedAssignment) -> int | None:
    """Find where a line of the solved file came from."""
    # A def line may have lost its annotations, so only its start can be looked for.
    definition = re.match(r"def \w+\(", code)
    start = definition[0] if definition else code
    for home in [home_of(each) for each in assignment.problems if not each.is_whole_file]:
        for part in home.outline.reached_from([home.function]):
            for line in line_numbers(part.node):
                if home.outline.lines[line - 1].strip().startswith(start):
                    return line
    return None


def _warnings(assignment: LoadedAssignment, problem: Problem) -> Iterator[str]:
    cases = assignment.cases[problem.name]
    with_hidden = assignment.all_cases(problem)
    yield from unordered_doctests(case for each in with_hidden for case in each.calls)
    # A test holds its own examples and answers, and may hold any number of them.
    has_tests = any(not each.ways.isdisjoint(TESTS) for each in with_hidden)
    if not problem.statement:
        yield f"{problem.name} has no statement: give its model a docstring."
    if not cases.examples and not has_tests:
        yield f"{problem.name} has no examples."
    answers = [answer for each in with_hidden for answer in each.answers]
    if len(answers) < _FEW_CASES and not has_tests:
        yield f"{problem.name} has {counted(len(answers), 'case')}, few enough to hard-code."
    if not has_tests and all(same(answer, answers[0]) for answer in answers):
        if cases.calls and cases.calls[0].is_bare(problem.effects):
            yield f"Every case of {problem.name} has the answer {shown(answers[0], 40)}."
        elif len(answers) > 1:
            yield f"Every case of {problem.name} has the same outcome."
    sizes = [abs(leaf) for leaf in leaves(cases.answers) if type(leaf) is float and leaf]
    if sizes and problem.compare is not equal and median(sizes) < 100 * problem.tolerance:
        yield f"The floats of {problem.name} are so small that wrong ones pass: set tolerance=0."
    if problem.compare not in COMPARISONS.values():
        yield f"{problem.name} has its own compare=, so it cannot go into a pack."
    stubbed = [] if assignment.starter else functions_of(problem.model)
    for name, default in [pair for each in stubbed for pair in defaults_of(each).items()]:
        if default == UNWRITABLE:
            yield (
                f"The default of {name} in {problem.name} needs your own code, so the starter has "
                f"{name}=... there: say in the statement what it is."
            )
    for mistaken, hint in problem.mistakes:
        if _passes_every_case(mistaken, cases):
            yield f"No case of {problem.name} catches the known mistake '{shortened(hint, 60)}'."


def _passes_every_case(function: Callable[..., object], cases: Cases) -> bool:
    pairs = zip(cases.calls, cases.answers, strict=True)
    try:
        return all(same(case.ask(function), answer) for case, answer in pairs)
    except Exception:
        return False


def _ungraded_effects(examiner: Examiner, model: Submission) -> Iterator[str]:
    """Warn of what a model does besides returning a value, if `effects=` does not grade it."""
    problem, runner = examiner.problem, examiner.runner
    cases = [case for case in examiner.cases.calls if case.way is Way.LOADED]
    cases = cases[:: len(cases) // _MOST_CASES_WATCHED + 1]
    if not cases:
        return
    runner.use(program_of(model, examiner.assignment))

    def observed(*effects: str) -> dict[int, Any]:
        watched = examiner.target._replace(
            effects=("exception", *effects), longest_expected=_LONGEST_OBSERVATION
        )
        runner.reset()
        outcomes = runner.run(watched, cases, budget=_MOST_STEPS_WATCHED).by_index
        return {index: seen for index, seen in outcomes.items() if type(seen) is list}

    full = observed("output", "arguments")
    # What a script itself prints shows without the effect too, and is graded already.
    quiet = observed() if any(map(_printed, full.values())) else {}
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


def _has_changed_arguments(case: Case, observation: list[dict[str, Any]]) -> bool:
    return isinstance(case, Call) and not same(observation[0]["arguments"], case.values)


def _asks_for_no_change(problem: Problem, cases: list[Case]) -> bool:
    """Tell whether there is an argument that could be changed, and words against doing so."""
    types = {type(value) for case in cases if isinstance(case, Call) for value in case.values}
    words = " ".join(problem.statement.split())
    return bool(types & {list, dict, set} and _FORBIDS_CHANGE.search(words))


def _shown(problem: Problem, case: Case) -> str:
    return on_one_line(case.shown(problem.name), 60)
