"""The solved file: each model answer with what it uses, cut from the files that hold them."""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..assignment import Assignment, AssignmentError, Problem
from ..assignment.layout import literal, wrapped
from ..assignment.starter import banner, header, name_of_test, with_tests
from ..explaining.spans import Spans
from ..grading.analysis.outline import Function, Outline, Part

_MOST_TEST_LINES = 19


class Home(NamedTuple):
    """The file that holds a model answer."""

    file: str
    outline: Outline
    function: str


def home_of(problem: Problem) -> Home:
    model = inspect.unwrap(problem.model)
    file = model.__code__.co_filename
    text = "".join(linecache.getlines(file, model.__globals__))
    outline = Outline(text, ast.parse(text))
    if model.__qualname__ != model.__name__ or not outline.definition(model.__name__):
        raise AssignmentError(
            f"the model of {problem.name} must be a def at the top level of a file"
        )
    return Home(file, outline, model.__name__)


def reached_text(home: Home) -> str:
    """The model's file with all that it does not use left blank, so lines keep their numbers."""
    bare = _without_annotations(home.outline)
    lines = [""] * len(bare.lines)
    for part in bare.reached_from([home.function]):
        lines[part.first_line - 1 : part.node.end_lineno] = _text_of(part, bare).split("\n")
    return "\n".join(lines)


def solved(assignment: Assignment) -> str:
    homes: dict[str, Home] = {}
    wanted: dict[str, set[str]] = {}
    renamings = []
    for problem in assignment.problems:
        home = homes.setdefault((own := home_of(problem)).file, own)
        wanted.setdefault(home.file, set()).update(
            [own.function, *re.findall(r"def (\w+)", problem.starter)]
        )
        if own.function != problem.name:
            renamings.append(f"def {problem.name}(*args):\n    return {own.function}(*args)")
    imports, parts = set(), []
    for file, (_, outline, _) in homes.items():
        bare = _without_annotations(outline)
        kept = sorted(bare.reached_from(wanted[file]), key=lambda part: part.node.lineno)
        imports |= {ast.unparse(part.node) for part in kept if _is_import(part)}
        title = ast.get_docstring(ast.Module([part.node for part in outline.parts], []))
        parts += [banner(title)] if title and not outline.definers("assignment") else []
        parts += [_text_of(part, bare) for part in kept if not _is_import(part)]
    plain_first = sorted(imports, key=lambda line: (line.startswith("from"), line))
    top = "\n\n".join(filter(None, [header(assignment), "\n".join(plain_first)]))
    tests = dict(test for problem in assignment.problems for test in _tests(problem, assignment))
    return with_tests([top, *parts, *renamings], tests, "", "All tests passed.")


def _tests(problem: Problem, assignment: Assignment) -> Iterator[tuple[str, str]]:
    """Each by its name. Many examples are spread over several, to keep each short."""
    cases = assignment.cases[problem.name]
    bodies: list[list[str]] = []
    for place in cases.examples:
        call = f"{problem.name}({', '.join(map(literal, cases.calls[place]))})"
        expected = literal(cases.answers[place])
        lines = wrapped("    assert(", f"{call} == {expected}", ")", tail=expected)
        if not bodies or len(bodies[-1]) + len(lines) > _MOST_TEST_LINES:
            bodies.append([])
        bodies[-1] += lines
    for number, body in enumerate(bodies, start=1):
        name = name_of_test(problem) + (str(number) if len(bodies) > 1 else "")
        yield name, "\n".join([f"def {name}():", *body])


def _is_import(part: Part) -> bool:
    return isinstance(part.node, ast.Import | ast.ImportFrom)


def _text_of(part: Part, outline: Outline) -> str:
    return "\n".join(outline.lines[part.first_line - 1 : part.node.end_lineno])


def _without_annotations(outline: Outline) -> Outline:
    """They are beyond a beginner, and may name what the rules ban."""
    spans = Spans("\n".join(outline.lines))
    text = spans.text
    for start, end in sorted(_annotations(outline, spans), reverse=True):
        text = text[:start] + text[end:]
    return Outline(text, ast.parse(text))


def _annotations(outline: Outline, spans: Spans) -> Iterator[tuple[int, int]]:
    for part in outline.parts:
        for argument in part.all(ast.arg):
            if argument.annotation:
                yield spans.start(argument) + len(argument.arg), spans.end(argument)
        for assignment in part.all(ast.AnnAssign):
            if assignment.value:
                yield spans.end(assignment.target), spans.end(assignment.annotation)
        for scope in part.scopes[1:]:
            if isinstance(scope.node, Function) and (returns := scope.node.returns):
                arrow = spans.text.rindex("->", 0, spans.start(returns))
                yield len(spans.text[:arrow].rstrip()), spans.text.index(":", spans.end(returns))
