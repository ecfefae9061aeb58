"""Write the solved file: each model answer with what it uses, cut from the file that holds it."""

import ast
import inspect
import linecache
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..assignment import AssignmentError, Problem
from ..assignment.loaded import LoadedAssignment
from ..assignment.model import WholeFile, namespace_of
from ..assignment.starter import (
    banner,
    header,
    joined,
    main_guard,
    name_of_test,
    simple_calls,
    with_tests,
)
from ..core.cases import Way
from ..core.files import read_file
from ..core.values import literal
from ..grading.submission import SIZE_LIMIT, Submission, Unreadable, parse_submission
from ..source.layout import wrapped
from ..source.nodes import Function
from ..source.outline import Outline
from ..source.reading import decode_leniently
from ..source.spans import Spans

_MOST_TEST_LINES = 19
"""With its `def`, a test function then keeps within the usual style limit of 20 lines."""
_FILES_KEPT = 16
"""Many models share a file, which is parsed once for them all."""


class Home(NamedTuple):
    """The file that holds a model answer."""

    file: str
    outline: Outline
    function: str
    """The model's own name, which may not be the problem's."""


def home_of(problem: Problem) -> Home:
    """Find the file that holds a problem's model, which must be a def or class at its top level."""
    if problem.packed:
        raise AssignmentError(f"{problem.name} comes from a pack, which holds no model answers")
    if problem.is_whole_file:
        raise AssignmentError(f"the model of {problem.name} is a whole file, not a def or a class")
    model = inspect.unwrap(problem.model)
    for file in _possible_files(problem):
        outline = _outline("".join(linecache.getlines(file, dict(namespace_of(model)))))
        definers = outline.definers(model.__qualname__)
        if definers and definers[-1].name == model.__name__:
            return Home(file, outline, model.__name__)
    what = "class" if inspect.isclass(model) else "def"
    raise AssignmentError(
        f"the model of {problem.name} must be a {what} at the top level of a file"
    )


def has_own_solution(assignment: LoadedAssignment) -> bool:
    """Tell whether the author wrote the solved files, so that nothing is cut from the models."""
    return bool(assignment.solution) or len(assignment.wanted_files) > 1


def names_needed(assignment: LoadedAssignment, problem: Problem, home: Home) -> set[str]:
    """Return the model's name, and the others in its file that the problem's cases use."""
    words = {word for cases in assignment.all_cases(problem) for word in cases.words}
    names = {home.function}
    for word in words:
        # A word may by chance be the name of something that only sets the assignment up.
        parts = home.outline.reached_from([word])
        sets_up = word == "assignment" or any("stringlab" in part.imports for part in parts)
        if parts and not sets_up:
            names.add(word)
    return names


def reached_text(home: Home, other_names: Iterable[str] = ()) -> str:
    """Return the model's file with all that it, and the other names, do not use left blank.

    The lines keep their numbers.
    """
    bare = _without_annotations(home.outline)
    lines = [""] * len(bare.lines)
    for part in bare.reached_from([home.function, *other_names]):
        lines[part.first_line - 1 : part.node.end_lineno] = bare.source_of(part).split("\n")
    return "\n".join(lines)


def solved_work(assignment: LoadedAssignment) -> bytes | dict[str, bytes]:
    """Return the solution as a learner would hand it in: the one file, or each by its path."""
    if len(assignment.wanted_files) > 1:
        return assignment.solved_files()
    return _own_solution(assignment) if assignment.solution else solved(assignment).encode()


@lru_cache(maxsize=1)  # It is asked for once for each problem.
def solved_submission(assignment: LoadedAssignment) -> Submission:
    """Parse the solution. Raises AssignmentError if Python cannot."""
    submission = parse_submission(assignment.solution or assignment.file, solved_work(assignment))
    if isinstance(submission, Unreadable):
        raise AssignmentError(f"Python cannot read the solution: {submission.error.message}")
    return submission


@lru_cache(maxsize=1)  # A command grades it, and then looks into it.
def solved(assignment: LoadedAssignment) -> str:
    """Return the text of a file that answers every problem, with tests of the simple examples."""
    if has_own_solution(assignment):
        return decode_leniently(_own_solution(assignment), assignment.solution)[0]
    models = [problem.model for problem in assignment.problems]
    whole_files = {model.path: model.text for model in models if isinstance(model, WholeFile)}
    outlines: dict[str, Outline] = {}
    wanted_names: dict[str, set[str]] = {}
    wrappers = []
    programs = set()
    for problem in assignment.problems:
        if isinstance(problem.model, WholeFile):
            continue
        home = home_of(problem)
        if home.function != problem.name:
            wrappers.append(_under_problems_name(assignment, problem, home))
        if Path(home.file).resolve() in whole_files:
            continue
        outlines.setdefault(home.file, home.outline)
        # What the starter hands to a learner belongs here too, even if the model does not use it.
        given = re.findall(r"(?:def|class) (\w+)", problem.starter)
        names = wanted_names.setdefault(home.file, set())
        names.update(names_needed(assignment, problem, home), given)
        if Way.PROGRAM in assignment.ways_of(problem):
            programs.add(home.function)
    if len(whole_files) + len(programs) > 1:
        raise AssignmentError(
            "the models are several programs, and a learner hands in one: "
            "name a file that answers every problem, with solution="
        )

    imports: set[str] = set()
    blocks: list[str] = []
    for file, outline in outlines.items():
        file_imports, file_blocks = _cut_out(outline, wanted_names[file])
        imports |= file_imports
        blocks += file_blocks
    if whole_files:
        [text] = whole_files.values()
        return joined(["\n".join(sorted(imports)), *blocks, text.rstrip("\n"), *wrappers])

    blocks = [_top_of_file(assignment, imports), *blocks, *wrappers]
    # Running the file must run the program, and the main() of the tests must not replace a model.
    if programs or any("main" in names for names in wanted_names.values()):
        return joined([*blocks, *map(main_guard, programs)])
    tests: dict[str, str] = {}
    for problem in assignment.problems:
        tests.update(_tests(problem, assignment))
    return with_tests(blocks, tests, "", "All tests passed.") if tests else joined(blocks)


def _own_solution(assignment: LoadedAssignment) -> bytes:
    """Read the file that `solution=` names, or the main one in that folder."""
    path = assignment.folder / assignment.solution
    if path.is_dir():
        path /= assignment.file
    if not path.is_file():
        raise AssignmentError(f"there is no solution {assignment.solution} beside the assignment")
    return read_file(path, SIZE_LIMIT)


@lru_cache(maxsize=_FILES_KEPT)
def _outline(text: str) -> Outline:
    return Outline(text, ast.parse(text))


def _possible_files(problem: Problem) -> list[str]:
    """List the files that may define a model. Unlike a function, a class does not say which."""
    model = inspect.unwrap(problem.model)
    if not inspect.isclass(model):
        return [model.__code__.co_filename]
    methods = filter(inspect.isfunction, vars(model).values())
    files = [method.__code__.co_filename for method in methods]
    return [*files, namespace_of(model).get("__file__", ""), problem.location[0]]


def _under_problems_name(assignment: LoadedAssignment, problem: Problem, home: Home) -> str:
    """Return code that offers a model under its problem's name."""
    if all(type(case.data) is tuple for case in assignment.cases[problem.name].calls):
        return f"def {problem.name}(*args):\n    return {home.function}(*args)"
    return f"{problem.name} = {home.function}"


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
            blocks.append(bare.source_of(part))
    return imports, blocks


def _top_of_file(assignment: LoadedAssignment, imports: set[str]) -> str:
    """Return the header and then the imports, with those that start with `from` last."""
    if not imports:
        return header(assignment)
    lines = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return header(assignment) + "\n\n" + "\n".join(lines)


def _tests(problem: Problem, assignment: LoadedAssignment) -> Iterator[tuple[str, str]]:
    """Yield the name and code of a problem's test functions. Many examples take several."""
    cases = assignment.cases[problem.name]
    bodies: list[list[str]] = []
    for index in simple_calls(problem, cases, cases.examples):
        args = ", ".join(map(literal, cases.calls[index].data))
        call = f"{problem.name}({args})"
        expected = literal(cases.answers[index])
        lines = wrapped("    assert(", f"{call} == {expected}", ")", tail=expected)
        if not bodies or len(bodies[-1]) + len(lines) > _MOST_TEST_LINES:
            bodies.append([])
        bodies[-1] += lines
    for number, body in enumerate(bodies, start=1):
        name = name_of_test(problem) + (str(number) if len(bodies) > 1 else "")
        yield name, "\n".join([f"def {name}():", *body])


@lru_cache(maxsize=_FILES_KEPT)
def _without_annotations(outline: Outline) -> Outline:
    """Remove type annotations, which are beyond a beginner and may name what the rules ban."""
    spans = Spans("\n".join(outline.lines))
    text = spans.text
    # The last goes first, so that the offsets of the others stay right.
    for start, end in sorted(_annotations(outline, spans), reverse=True):
        text = text[:start] + text[end:]
    return _outline(text)


def _annotations(outline: Outline, spans: Spans) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each annotation in the text, with its colon or arrow."""
    for part in outline.parts:
        for argument in part.all(ast.arg):
            if argument.annotation:
                yield spans.start(argument) + len(argument.arg), spans.end(argument)
        for assignment in part.all(ast.AnnAssign):
            # In a class, an annotation may be what makes a field of a dataclass.
            if assignment.value and not isinstance(part.parents.get(assignment), ast.ClassDef):
                yield spans.end(assignment.target), spans.end(assignment.annotation)
        for scope in part.scopes[1:]:
            if isinstance(scope.node, Function) and scope.node.returns:
                arrow = spans.text.rindex("->", 0, spans.start(scope.node.returns))
                end_of_parameters = len(spans.text[:arrow].rstrip())
                colon = spans.text.index(":", spans.end(scope.node.returns))
                yield end_of_parameters, colon
