"""Make small mistakes in a model answer, and see which of them its cases would miss."""

import re
from typing import NamedTuple

from .._support.text import shortened
from ..assignment import Assignment, Problem
from ..assignment.loading import Source
from ..explaining.edits import Edit, mutations_of
from ..explaining.mutant_runner import MutantRunner
from ..grading.examiner import CaseResult, Examiner
from ..grading.submission import parse
from ..running.backend import StartBackend
from ..running.limits import Limits
from ..running.runner import Runner
from .solved import home_of, reached_text

_LIMITS = Limits(call_seconds=2.0, file_seconds=3600)
_SAMPLE = 24
_LONGEST_LINE = 200


class MissedEdit(NamedTuple):
    """An edit that passes every case."""

    location: str
    """As in 'line 14', after the file's name if that is not the assignment's own."""
    code: str
    """The text of that line, before the edit."""
    change: str


class MutationResult(NamedTuple):
    """How well one problem's cases catch mistakes."""

    cases: int
    edits: int
    uncaught: list[MissedEdit]


def try_mutations(
    assignment: Assignment, problem: Problem, source: Source, backend: StartBackend
) -> MutationResult:
    """Run every mutant of a model on a sample of its cases, and the survivors on them all."""
    home = home_of(problem)
    submission = parse(reached_text(home), home.file)
    cases = assignment.cases[problem.name]
    with Runner(backend, _LIMITS) as runner:
        examiner = Examiner(assignment, problem, home.function, runner)
        mutants = MutantRunner(assignment, submission, examiner)
        models_run = examiner.run(range(len(cases.calls)))
        sample = _sample(examiner.results_of(models_run), cases.examples)
        mutants.allow_for(sample)
        edits = mutations_of(mutants.outline, mutants.parts)
        results_of_edits = mutants.run_sample([(edit,) for edit in edits], sample)
        runnable = 0
        uncaught = []
        for edit, results in zip(edits, results_of_edits, strict=True):
            if not results:
                continue
            runnable += 1
            # A mutant that only hangs on the sample may merely be slow, so it gets a full run too.
            is_caught = any(result.failed and not result.is_fatal for result in results)
            if not is_caught and _passes_all(mutants, edit, models_run.steps):
                uncaught.append(edit)
    file = "" if home.file == source.name else re.split(r"[\\/]", home.file)[-1] + ", "
    lines = submission.text.split("\n")
    listed = []
    for edit in sorted(uncaught, key=lambda edit: edit.line):
        code = shortened(lines[edit.line - 1].strip(), _LONGEST_LINE)
        change = describe_edit(edit, submission.text)
        listed.append(MissedEdit(f"{file}line {edit.line}", code, change))
    return MutationResult(len(cases.calls), runnable, listed)


def describe_edit(edit: Edit, text: str) -> str:
    """Write an edit on one line, as in '<  ->  <='."""
    old = _on_one_line(text[edit.start : edit.end])
    new = _on_one_line(edit.text)
    line_start = text.rfind("\n", 0, edit.start) + 1
    line = text[line_start:].partition("\n")[0]
    if line.count(old) > 1:
        old += f" (column {edit.start - line_start + 1})"
    return f"{old}  ->  {new}" if new else f"without  {old}"


def _on_one_line(code: str) -> str:
    return shortened(" ".join(code.split()), 60)


def _sample(results: list[CaseResult], examples: list[int]) -> list[CaseResult]:
    """Pick the examples, and a spread of all but the largest cases, which are slow to trace."""
    small_count = max(len(results) * 3 // 4, 1)
    indexes = [*examples, *range(0, small_count, small_count // _SAMPLE + 1)]
    return [results[index] for index in indexes if index < len(results)]


def _passes_all(mutants: MutantRunner, edit: Edit, usual_steps: int) -> bool:
    submission = mutants.parsed((edit,))
    return submission is not None and not mutants.run_all(submission, usual_steps).failures
