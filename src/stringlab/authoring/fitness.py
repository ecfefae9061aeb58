"""Whether an assignment is fit to set, and which slips in its models the cases would miss."""

import re
from collections.abc import Callable, Iterator
from statistics import median
from typing import NamedTuple

from .._support.plain import leaves, shown, shown_call
from .._support.text import counted, shortened
from ..assignment import Assignment, Problem
from ..assignment.cases import call_on_copy, case_key
from ..assignment.comparing import any_order, comparison, same
from ..assignment.loading import Source
from ..assignment.starter import starter
from ..assignment.statement import total
from ..explaining.edits import Edit, mutations_of
from ..explaining.mutant_runner import MutantRunner
from ..grading import Report
from ..grading.grader import grade
from ..grading.submission import parse
from ..grading.trials import Examiner
from ..running.limits import Limits
from ..running.runner import Runner, StartBackend
from .solved import home_of, reached_text, solved

_LIMITS = Limits(call_seconds=2.0, file_seconds=3600)
_SAMPLE = 24
_FEW_CASES = 20


class ProblemFitness(NamedTuple):
    cases: int
    edits: int
    uncaught: list[str]
    """Each edit that passes every case, with its line."""


class Fitness(NamedTuple):
    title: str
    problems: dict[str, ProblemFitness]
    faults: list[str]
    warnings: list[str]


def faults_of(
    source: Source, assignment: Assignment, back: StartBackend
) -> tuple[list[str], Report]:
    """What makes it unfit, and the report on its models as a learner's file."""
    report = grade(assignment, assignment.file, solved(assignment).encode(), back)
    return [*_unrepeatable(assignment, source.load()), *_model_faults(assignment, report)], report


def fitness_of(source: Source, back: StartBackend, progress: Callable[[int, int], None]) -> Fitness:
    assignment = source.load()
    faults, report = faults_of(source, assignment, back)
    problems = {}
    for done, problem in enumerate(assignment.problems):
        progress(done, len(assignment.problems))
        if report.problems[problem.name].status == "passed":
            problems[problem.name] = _try_slips(assignment, problem, source, back)
    start = grade(assignment, assignment.file, starter(assignment).encode(), back)
    warnings = [f"The starter breaks a rule on its line {f.line}: {f.message}" for f in start.rules]
    warnings += (
        words for problem in assignment.problems for words in _warnings(problem, assignment)
    )
    return Fitness(f"{assignment.title}. {total(assignment)}", problems, faults, warnings)


def _unrepeatable(assignment: Assignment, again: Assignment) -> Iterator[str]:
    for problem in assignment.problems:
        first, second = assignment.cases[problem.name], again.cases[problem.name]
        if list(map(case_key, first.calls)) != list(map(case_key, second.calls)):
            yield f"The cases of {problem.name} differ from run to run. Draw them from rng alone."
            continue
        is_right = comparison(problem, first)
        cases = list(zip(first.calls, first.answers, second.answers, strict=True))
        # Backwards, so that a model that remembers earlier calls shows itself.
        for args, answer, other in reversed(cases):
            later = other, call_on_copy(problem.model, args)
            if new := [each for each in later if not is_right(each, answer, args)]:
                call = shortened(shown_call(problem.name, args), 100)
                yield f"{call} gave {shown(answer, 60)}, and then {shown(new[0], 60)}."
                break


def _model_faults(assignment: Assignment, report: Report) -> Iterator[str]:
    """The models were graded as a learner's file is, with only the standard library."""
    lines = solved(assignment).split("\n")
    for name, result in report.problems.items():
        if failure := result.failure:
            call = shortened(shown_call(name, failure.args), 100)
            got = failure.error or f"gives {shortened(failure.got or '', 60)}"
            expected = shown(failure.expected, 60)
            yield f"Graded as a learner's file, {call} fails: {got}, not {expected}."
        elif result.status == "not_attempted":
            yield f"The model of {name} is only a placeholder."
        elif result.cases < len(assignment.cases[name].calls):
            yield f"The model of {name} is too slow for all its cases: make them fewer or smaller."
    for finding in report.rules:
        code = lines[finding.line - 1].strip()
        place = _place_of(code, assignment)
        yield f"A model breaks a rule{place}, in `{shortened(code, 80)}`: {finding.message}"


def _place_of(code: str, assignment: Assignment) -> str:
    """Where a line of the solved file came from. A def line may have lost its annotations."""
    start = re.match(r"def \w+\(|.*", code)
    for problem in assignment.problems:
        outline = (home := home_of(problem)).outline
        for part in outline.reached_from([home.function]):
            for line in range(part.node.lineno, (part.node.end_lineno or 0) + 1):
                if start and outline.lines[line - 1].strip().startswith(start[0]):
                    return f" on line {line}"
    return ""


def _warnings(problem: Problem, assignment: Assignment) -> Iterator[str]:
    cases = assignment.cases[problem.name]
    if not problem.statement:
        yield f"{problem.name} has no statement: give its model a docstring."
    if not cases.examples:
        yield f"{problem.name} has no examples."
    if len(cases.calls) < _FEW_CASES:
        yield f"{problem.name} has {counted(len(cases.calls), 'case')}, few enough to hard-code."
    if all(same(answer, cases.answers[0]) for answer in cases.answers):
        yield f"Every case of {problem.name} has the answer {shown(cases.answers[0], 40)}."
    sizes = [abs(leaf) for leaf in leaves(cases.answers) if type(leaf) is float and leaf]
    if sizes and median(sizes) < 100 * problem.tolerance:
        yield f"The floats of {problem.name} are so small that wrong ones pass: set tolerance=0."
    if problem.compare not in (None, any_order):
        yield f"{problem.name} has its own compare=, so it cannot go into a pack."
    for mistaken, hint in problem.mistakes:
        if all(_gives(mistaken, *case) for case in zip(cases.calls, cases.answers, strict=True)):
            yield f"No case of {problem.name} catches the known mistake '{shortened(hint, 60)}'."


def _gives(function: Callable[..., object], args: tuple[object, ...], answer: object) -> bool:
    try:
        return same(call_on_copy(function, args), answer)
    except Exception:
        return False


def _try_slips(
    assignment: Assignment, problem: Problem, source: Source, back: StartBackend
) -> ProblemFitness:
    home = home_of(problem)
    submission = parse(reached_text(home), home.file)
    cases = assignment.cases[problem.name]
    small = cases.calls[: max(len(cases.calls) * 3 // 4, 1)]
    places = [*cases.examples, *range(0, len(small), len(small) // _SAMPLE + 1)]
    sample = [(cases.calls[place], cases.answers[place]) for place in places]
    with Runner(back, _LIMITS) as runner:
        bench = MutantRunner(
            assignment, submission, examiner := Examiner(assignment, problem, home.function, runner)
        )
        usual_steps = examiner.run_cases().steps
        bench.allow_for(sample)
        slips = mutations_of(bench.outline, bench.parts)
        screened = zip(slips, bench.screen([(slip,) for slip in slips], sample), strict=True)
        runnable = {slip: trials for slip, trials in screened if trials}
        # A slip that only hangs here may merely be slow, so the full run has the last word.
        left = (s for s, ts in runnable.items() if all(t.is_fatal or not t.failed for t in ts))
        uncaught = [slip for slip in left if _passes_all(bench, slip, usual_steps)]
    file = "" if home.file == source.name else re.split(r"[\\/]", home.file)[-1] + ", "
    listed = [
        f"{file}line {slip.line}: {describe_edit(slip, submission.text)}" for slip in uncaught
    ]
    return ProblemFitness(len(cases.calls), len(runnable), listed)


def _passes_all(bench: MutantRunner, slip: Edit, usual_steps: int) -> bool:
    if not (mutant := bench.parsed((slip,))):
        return False
    return not bench.run_all(mutant, usual_steps).failures


def describe_edit(edit: Edit, text: str) -> str:
    old, new = (
        shortened(" ".join(code.split()), 60) for code in (text[edit.start : edit.end], edit.text)
    )
    line_start = text.rfind("\n", 0, edit.start) + 1
    if text[line_start:].partition("\n")[0].count(old) > 1:
        old += f" (column {edit.start - line_start + 1})"
    return f"{old}  ->  {new}" if new else f"without  {old}"
