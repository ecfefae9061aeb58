"""Keep answers from learners, and see that what they do get is enough to run its tests."""

import ast
import inspect
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..assignment import AssignmentError
from ..assignment.loaded import LoadedAssignment
from ..assignment.model import WholeFile
from ..assignment.published import published
from ..assignment.starter import starter_files
from ..core.cases import Case, Doctest
from ..core.text import join_words, shortened
from ..grading.grader import grade, program_of
from ..grading.suite import needs_of
from ..running.backend import Limits, StartBackend
from ..running.runner import Runner
from .solved import solved_submission, solved_work

SCORE_ONLY = Limits(traces_tests=False)
"""For work that is expected to fail, and whose report no learner will read."""
_WITH_DOCSTRINGS = ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
_SET_OR_DICT = re.compile(r"(?m)^ *(?!>>>|\.\.\.)\S*\{.*,.*\}")
_ADVICE_ON_A_LEAK = (
    "Write the expected values into the tests that learners get, or use this assignment only with "
    "grade and the bundles"
)


def models_of(assignment: LoadedAssignment) -> dict[str, str]:
    """Return the name of each problem or solved file, by the shape of its code.

    What the starter has is no secret. Call this before another assignment is loaded, whose text
    may then stand for this one's.
    """
    if assignment.problems[0].packed:
        return {}
    models: dict[str, str] = {}
    for problem in assignment.problems:
        model = problem.model
        code = ""
        if isinstance(model, WholeFile):
            definition = model.definitions.get(problem.name)
            models |= dict.fromkeys(_shapes(model.text)[:1], assignment.file_of(problem))
            code = ast.unparse(definition) if definition else ""
        elif not model.__module__.startswith("stringlab."):  # Homework 3b's answers are public.
            with suppress(OSError, TypeError):  # It has no text, as a built-in has none.
                code = textwrap.dedent(inspect.getsource(model))
        models |= dict.fromkeys(_shapes(code)[1:2], problem.name)
    if len(assignment.wanted_files) > 1 and assignment.solution:
        for file, data in assignment.solved_files().items():
            models |= dict.fromkeys(_shapes(data)[:1], file)
    given: list[str | bytes] = [*starter_files(assignment).values(), "", "def stub(): pass"]
    public = {shape for code in given for shape in _shapes(code)}
    return {shape: name for shape, name in models.items() if shape not in public}


def answer_among(files: Mapping[str, bytes], models: Mapping[str, str]) -> str:
    """Say which of these files holds which model, or return "" if none does."""
    for file, data in sorted(files.items()):
        for shape in _shapes(data) if models and file.endswith(".py") else ():
            if shape in models:
                return f"{file} holds the model answer to {models[shape]}"
    return ""


@lru_cache(maxsize=8)  # Every problem of an imported assignment has the same file.
def _shapes(code: str | bytes) -> list[str]:
    """Return the shape of some code, and then of each definition in it, the outermost first.

    A shape leaves out comments, layout, docstrings, annotations and the names that it chooses.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are the author's own affair.
            tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return []
    nodes = [node for node in ast.walk(tree) if isinstance(node, (*_WITH_DOCSTRINGS, ast.Lambda))]
    for node in nodes:
        if isinstance(node, _WITH_DOCSTRINGS) and ast.get_docstring(node) is not None:
            del node.body[0]
    return [" ".join(_words_of(node)) for node in nodes]


def _words_of(owner: ast.AST) -> Iterator[str]:
    """Spell out a body, with a number in the place of each name that it or its head binds."""
    body: Any = getattr(owner, "body", [])
    statements = [ast.Return(body)] if isinstance(owner, ast.Lambda) else body
    bound = {getattr(owner, "name", "")}
    for node in ast.walk(owner):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
    numbers: dict[str, int] = {}
    waiting: list[object] = statements[::-1]
    while waiting:
        part = waiting.pop()
        if isinstance(part, ast.Constant):
            yield repr(part.value)
        elif isinstance(part, ast.AST):
            yield type(part).__name__
            fields = reversed(list(ast.iter_fields(part)))
            waiting += [value for name, value in fields if name not in ("annotation", "returns")]
        elif isinstance(part, list):
            waiting += [None, *part[::-1]]
        else:
            yield str(numbers.setdefault(str(part), len(numbers)) if part in bound else part)


def unordered_doctests(cases: Iterable[Case]) -> Iterator[str]:
    """Warn of the doctests that show a set or a dict, whose order a right answer may change."""
    doctests = [case for case in cases if isinstance(case, Doctest)]
    names = [case.name or "the file" for case in doctests if _SET_OR_DICT.search(case.text)]
    if names:
        yield (
            f"The doctest of {join_words(names)} shows a set or a dict. doctest compares text, so "
            "an equal value in another order fails. Show sorted(...), or compare with ==."
        )


def why_not_publishable(assignment: LoadedAssignment, backend: StartBackend) -> str:
    """Say why a pack or a site would give an answer away, or why the solution would fail there.

    Returns "" if all is well. Raises AssignmentError if learners could run no test at all.
    """
    shown, models = published(assignment), models_of(assignment)
    if leak := answer_among(shown.course_files, models):
        return f"{leak}, and learners would get it. {_ADVICE_ON_A_LEAK}"
    files = assignment.course_files if assignment.course else assignment.given_files
    if files.keys() <= shown.course_files.keys():  # Learners lack nothing that a test could need.
        return ""
    report = grade(shown, shown.file, solved_work(assignment), backend, SCORE_ONLY)
    failures = [result.failure for result in report.problems.values() if result.failure]
    if not failures and report.score >= report.max_score:
        return ""
    private = sorted(_opened_by_visible_tests(assignment, backend) - shown.course_files.keys())
    if leak := answer_among({file: assignment.course_files[file] for file in private}, models):
        return f"The visible tests need what must stay private: {leak}. {_ADVICE_ON_A_LEAK}"
    if private:
        what = f"{shortened(join_words(private), 500)}, which learners are not given"
    else:
        cause = (failures[0].error or failures[0].case) if failures else "it misses a point"
        others = sorted(assignment.course_files.keys() - shown.course_files.keys())
        what = f"some of what is private, which is {shortened(join_words(others), 300)}"
        what += f" ({shortened(cause, 200)})"
    advice = "add it to files=[...] in assignment.py, or import the tests again with --given"
    if not assignment.course:
        advice = "name it in a problem's statement"  # Or it is taken for the hidden cases' own.
    return f"The visible tests need {what}. If learners may read a file, {advice}"


def _opened_by_visible_tests(assignment: LoadedAssignment, backend: StartBackend) -> set[str]:
    opened: set[str] = set()
    with suppress(AssignmentError), Runner(backend, Limits(), needs_of(assignment)) as runner:
        runner.use(program_of(solved_submission(assignment), assignment))
        for notes in runner.suite_run(with_hidden=False, wants_footprints=True).footprints.values():
            opened.update(notes["opened"])
    return opened & assignment.course_files.keys() - assignment.test_sources.keys()
