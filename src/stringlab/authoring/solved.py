"""Write the solved file: each model answer with what it uses, cut from the file that holds it."""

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
"""With its `def`, a test function then keeps within the usual style limit of 20 lines."""


class Home(NamedTuple):
    """The file that holds a model answer."""

    file: str
    outline: Outline
    function: str
    """The model's own name, which may not be the problem's."""


def home_of(problem: Problem) -> Home:
    """Find the file that holds a problem's model, which must be a def at its top level."""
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
    """Return the model's file with all that the model does not use left blank.

    The lines keep their numbers.
    """
    bare = _without_annotations(home.outline)
    lines = [""] * len(bare.lines)
    for part in bare.reached_from([home.function]):
        lines[part.first_line - 1 : part.node.end_lineno] = _text_of(part, bare).split("\n")
    return "\n".join(lines)


def solved(assignment: Assignment) -> str:
    """Return the text of a file that answers every problem, with tests of the examples."""
    outlines: dict[str, Outline] = {}
    wanted_names: dict[str, set[str]] = {}
    wrappers = []
    for problem in assignment.problems:
        home = home_of(problem)
        outlines.setdefault(home.file, home.outline)
        # What the starter hands to a learner belongs here too, even if the model does not use it.
        starter_functions = re.findall(r"def (\w+)", problem.starter)
        wanted_names.setdefault(home.file, set()).update([home.function, *starter_functions])
        if home.function != problem.name:
            wrappers.append(f"def {problem.name}(*args):\n    return {home.function}(*args)")

    imports: set[str] = set()
    blocks: list[str] = []
    for file, outline in outlines.items():
        file_imports, file_blocks = _cut_out(outline, wanted_names[file])
        imports |= file_imports
        blocks += file_blocks

    tests: dict[str, str] = {}
    for problem in assignment.problems:
        tests.update(_tests(problem, assignment))
    top = _top_of_file(assignment, imports)
    return with_tests([top, *blocks, *wrappers], tests, "", "All tests passed.")


def _cut_out(outline: Outline, names: set[str]) -> tuple[set[str], list[str]]:
    """Return the import lines, and the other blocks of code, that these names need from a file."""
    imports = set()
    blocks = []
    title = ast.get_docstring(ast.Module([part.node for part in outline.parts], []))
    # The docstring of an assignment's own file is about the assignment, not about the answers.
    if title and not outline.definers("assignment"):
        blocks.append(banner(title))
    bare = _without_annotations(outline)
    for part in sorted(bare.reached_from(names), key=lambda part: part.node.lineno):
        if isinstance(part.node, ast.Import | ast.ImportFrom):
            imports.add(ast.unparse(part.node))
        else:
            blocks.append(_text_of(part, bare))
    return imports, blocks


def _top_of_file(assignment: Assignment, imports: set[str]) -> str:
    """Return the header and then the imports, with those that start with `from` last."""
    if not imports:
        return header(assignment)
    lines = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return header(assignment) + "\n\n" + "\n".join(lines)


def _tests(problem: Problem, assignment: Assignment) -> Iterator[tuple[str, str]]:
    """Yield the name and code of a problem's test functions. Many examples take several."""
    cases = assignment.cases[problem.name]
    bodies: list[list[str]] = []
    for index in cases.examples:
        args = ", ".join(literal(arg) for arg in cases.calls[index])
        call = f"{problem.name}({args})"
        expected = literal(cases.answers[index])
        lines = wrapped("    assert(", f"{call} == {expected}", ")", tail=expected)
        if not bodies or len(bodies[-1]) + len(lines) > _MOST_TEST_LINES:
            bodies.append([])
        bodies[-1] += lines
    for number, body in enumerate(bodies, start=1):
        name = name_of_test(problem) + (str(number) if len(bodies) > 1 else "")
        yield name, "\n".join([f"def {name}():", *body])


def _text_of(part: Part, outline: Outline) -> str:
    return "\n".join(outline.lines[part.first_line - 1 : part.node.end_lineno])


def _without_annotations(outline: Outline) -> Outline:
    """Remove type annotations, which are beyond a beginner and may name what the rules ban."""
    spans = Spans("\n".join(outline.lines))
    text = spans.text
    # The last goes first, so that the offsets of the others stay right.
    for start, end in sorted(_annotations(outline, spans), reverse=True):
        text = text[:start] + text[end:]
    return Outline(text, ast.parse(text))


def _annotations(outline: Outline, spans: Spans) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each annotation in the text, with its colon or arrow."""
    for part in outline.parts:
        for argument in part.all(ast.arg):
            if argument.annotation:
                yield spans.start(argument) + len(argument.arg), spans.end(argument)
        for assignment in part.all(ast.AnnAssign):
            if assignment.value:
                yield spans.end(assignment.target), spans.end(assignment.annotation)
        for scope in part.scopes[1:]:
            if isinstance(scope.node, Function) and scope.node.returns:
                arrow = spans.text.rindex("->", 0, spans.start(scope.node.returns))
                end_of_parameters = len(spans.text[:arrow].rstrip())
                colon = spans.text.index(":", spans.end(scope.node.returns))
                yield end_of_parameters, colon
