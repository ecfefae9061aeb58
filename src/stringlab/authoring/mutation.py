"""Make small mistakes in a model answer, and see which of them its cases would miss."""

import ast
import re
import time
from random import Random
from typing import NamedTuple

from ..assignment import Problem
from ..assignment.loaded import LoadedAssignment
from ..assignment.model import WholeFile
from ..assignment.starter import main_guard
from ..core.cases import TESTS, Call, Case, Way
from ..core.text import shortened
from ..explaining.edits import Edit, mutations_of
from ..explaining.search.mutants import MutantRunner
from ..grading.examiner import CaseResult, Examiner
from ..grading.submission import Submission, parse
from ..source.nodes import is_main_guard, is_test_name
from ..source.outline import Outline, Part
from ..source.reading import tree_if_python
from ..source.spans import Spans
from .solved import has_own_solution, home_of, names_needed, reached_text, solved_submission

_SAMPLE = 24
# Cases other than calls are slow to run, so for their problems the edits and the time are limited.
_MOST_EDITS = 400
_SECONDS_FOR_SURVIVORS = 30


class MissedEdit(NamedTuple):
    """An edit that passes every case."""

    location: str
    """As in 'line 14', after the file's name if that is not the assignment's own."""
    code: str
    """The text of that line, before the edit."""
    change: str
    edit: Edit


class MutationResult(NamedTuple):
    """How well one problem's cases catch mistakes."""

    cases: int
    edits: int
    uncaught: list[MissedEdit]
    untried: int = 0
    """How many more edits there are, for which there was no time."""


def model_file(assignment: LoadedAssignment, problem: Problem) -> tuple[Submission, str]:
    """Return a file that answers one problem, and the name under which it has the model.

    Its lines have the numbers that the author sees.
    """
    if has_own_solution(assignment):
        submission = solved_submission(assignment)
        defined = [name for name in problem.names if submission.outline.definers(name)]
        return submission, defined[0] if defined else problem.name
    if isinstance(problem.model, WholeFile):
        return parse(problem.model.text, str(problem.model.path)), problem.name
    home = home_of(problem)
    cases = assignment.cases[problem.name]
    if cases.test_sources:  # A test file may import the answers to other problems too.
        others = [each for each in assignment.problems if not each.is_whole_file]
        homes = {each.name: home_of(each) for each in others}
        if any(each.file != home.file or each.function != name for name, each in homes.items()):
            return solved_submission(assignment)._replace(file="the solved file"), home.function
    text = reached_text(home, names_needed(assignment, problem, home))
    if Way.PROGRAM in assignment.ways_of(problem):
        text += f"\n{main_guard(home.function)}\n"
    return parse(text, home.file), home.function


def try_mutations(examiner: Examiner, model: Submission, authors_file: str) -> MutationResult:
    """Run every mutant of a model on a sample of its cases, and the survivors on them all."""
    assignment, problem = examiner.assignment, examiner.problem
    all_cases = assignment.all_cases(problem)
    case_count = sum(len(cases.calls) for cases in all_cases)
    kinds = {kind for cases in all_cases for kind in cases.kinds}
    edits = _edits_to_try(examiner, model, kinds)
    # The visible cases come first, and then each hidden group.
    suites = []
    for key, each in {problem.name: problem, **problem.hidden_problems}.items():
        own = Examiner(assignment, each, examiner.function, examiner.runner, key)
        suites.append((MutantRunner(assignment, model, own), own.run(range(len(own.cases.calls)))))
    if any(run.failures for _, run in suites):  # It is too slow for these tighter limits.
        return MutationResult(case_count, 0, [], untried=len(edits))
    untried = 0
    are_calls = kinds == {Call}
    if not are_calls and len(edits) > _MOST_EDITS:
        untried = len(edits) - _MOST_EDITS
        edits = Random(assignment.seed).sample(edits, _MOST_EDITS)

    mutants, models_run = next(suite for suite in suites if suite[1].outcomes)
    sample = _sample(mutants.examiner.results_of(models_run), mutants.examiner.cases.examples)
    mutants.allow_for(sample)
    results_of_edits = mutants.run_sample([(edit,) for edit in edits], sample)
    deadline = time.monotonic() + _SECONDS_FOR_SURVIVORS
    runnable = 0
    uncaught = []
    for edit, results in zip(edits, results_of_edits, strict=True):
        if not results:
            continue
        # A mutant that only hangs on the sample may merely be slow, so it gets a full run too.
        is_caught = any(result.failed and not result.is_fatal for result in results)
        if not is_caught and not are_calls and time.monotonic() > deadline:
            untried += 1
            continue
        runnable += 1
        if not is_caught and all(_passes_all(each, edit, run.steps) for each, run in suites):
            uncaught.append(edit)
    uncaught.sort(key=lambda edit: edit.line)
    missed = [_missed(edit, model, authors_file) for edit in uncaught]
    return MutationResult(case_count, runnable, missed, untried)


def _missed(edit: Edit, model: Submission, authors_file: str) -> MissedEdit:
    only_file = "" if model.file == authors_file else re.split(r"[\\/]", model.file)[-1]
    file, line = model.outline.listing.locate(edit.line)
    location = ", ".join(filter(None, [file or only_file, f"line {line}"]))
    code = model.outline.quote(edit.line)
    return MissedEdit(location, code, describe_edit(edit, model.text), edit)


def _edits_to_try(examiner: Examiner, model: Submission, kinds: set[type[Case]]) -> list[Edit]:
    """List the edits of a model that could make it wrong."""
    parts = _parts_to_edit(examiner, model.outline)
    free = _wordings_not_graded(examiner.problem, kinds, parts, Spans(model.text))
    edits = []
    for edit in mutations_of(model.outline, parts):
        is_free = any(start <= edit.start and edit.end <= end for start, end in free)
        if not is_free and not _only_respells(edit, model.text):
            edits.append(edit)
    return edits


def _parts_to_edit(examiner: Examiner, outline: Outline) -> set[Part]:
    """Return the statements of which this problem's cases should catch any fault."""
    assignment, problem, function = examiner.assignment, examiner.problem, examiner.function
    if Way.PROGRAM in assignment.ways_of(problem):
        top_level = {part for part in outline.parts if not part.name}
        names = {name for part in top_level for name in part.global_names_read()}
        if not (problem.is_whole_file or assignment.solution):  # The guard is ours.
            return outline.reached_from([function])
        return top_level | outline.reached_from(names)
    if problem.is_one_definition:
        return outline.reached_from([function], assignment.file_of(problem))
    of_others: set[Part] = set()
    for each in assignment.problems:
        of_others |= outline.reached_from([each.name], assignment.file_of(each))
    parts = set(outline.parts) - of_others
    return {part for part in parts if not (is_main_guard(part.node) or is_test_name(part.name))}


def _wordings_not_graded(
    problem: Problem, kinds: set[type[Case]], parts: set[Part], spans: Spans
) -> list[tuple[int, int]]:
    """List the start and end of each prompt and error message that a learner may word freely."""
    calls = []
    for part in parts:
        if "prompts" not in problem.effects:
            calls += [each for each in part.all(ast.Call) if ast.unparse(each.func) == "input"]
        if "message" not in problem.effects and all(kind.way not in TESTS for kind in kinds):
            calls += [each.exc for each in part.all(ast.Raise) if isinstance(each.exc, ast.Call)]
    texts = [
        arg for call in calls for arg in call.args if type(arg) in (ast.Constant, ast.JoinedStr)
    ]
    return [(spans.start(text), spans.end(text)) for text in texts]


def _only_respells(edit: Edit, text: str) -> bool:
    """Tell whether an edit writes the same expression in another way, as 'A' for "A"."""
    old, new = (tree_if_python(code) for code in (text[edit.start : edit.end], edit.text))
    return bool(old and new and ast.dump(old) == ast.dump(new))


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
