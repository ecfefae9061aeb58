"""Hold a file to the Python that will grade it, which may be older than the browser's."""

import ast
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

from ..grading.submission import Submission, Unreadable, parse_submission
from ..grading.syntax import PythonVersion, newer_syntax_at, newer_syntax_finding, syntax_finding
from ..running.compiling import compile_file, future_flags
from ..running.outcome import CallError
from ..running.protocol import LoadRequest
from ..source.reading import syntax_tree

_FIRST_WITH_LAZY_ANNOTATIONS = (3, 14)
# Of all that each version added to the library, these are what a first course may come across.
_NEW_IN_THE_LIBRARY = {
    (3, 11): "datetime.UTC enum.StrEnum math.cbrt math.exp2 operator.call typing.Self",
    (3, 12): "itertools.batched math.sumprod random.binomialvariate typing.override",
    (3, 13): "copy.replace math.fma",
    (3, 14): "heapq.heapify_max heapq.heappop_max heapq.heappush_max operator.is_none",
}


def parse_as(python: PythonVersion, file: str, data: bytes) -> Submission | Unreadable:
    """Parse a learner's file, and refuse the syntax that this version of Python would refuse."""
    submission = parse_submission(file, data)
    if isinstance(submission, Unreadable):
        return submission
    text, refusal = submission.text, None
    lines = {node.lineno for part in submission.outline.parts for node in part.all(ast.JoinedStr)}
    try:
        syntax_tree(text, python)  # This finds all but what is new in f-strings.
    except SyntaxError as error:
        refusal = error
        lines.add(error.lineno or 1)
    for line in sorted(lines):
        if newer := newer_syntax_at(text, line, python):
            return Unreadable(file, text, newer_syntax_finding(newer, text, python), (), newer)
    if refusal:
        return Unreadable(file, text, syntax_finding(refusal, text), submission.notes)
    return submission


def names_too_new(python: PythonVersion, text: str) -> Iterator[tuple[str, str]]:
    """Yield each module and name that a file mentions, and that this version does not have."""
    words = set(re.findall(r"\w+", text))
    for version, additions in _NEW_IN_THE_LIBRARY.items():
        for addition in additions.split():
            module, name = addition.split(".")
            if version > python and {module, name} <= words:
                yield module, name


def loaded_as(python: PythonVersion, request: LoadRequest, text: str) -> LoadRequest:
    """Make a file's annotations be worked out where they stand, if this version does that.

    `def add(self, other: Vector)` is then a NameError inside the class Vector.
    """
    if not python < _FIRST_WITH_LAZY_ANNOTATIONS <= sys.version_info:
        return request
    offset, whole = request.compiled.get(request.file, (0, None))
    if not (whole and _has_lazy_annotations(whole)):
        return request
    eager = _eager_by_lazy(text)
    return request._replace(
        statements=request.statements and [eager.get(code, code) for code in request.statements],
        compiled={request.file: (offset, eager.get(whole, whole))},
    )


def runs_out_of_time_first(python: PythonVersion, error: CallError, text: str) -> bool:
    """Tell whether this version runs out of time where the browser's Python ran out of memory.

    In a `while` loop, Python 3.11 copies the whole string at each `text += piece`.
    """
    if python != (3, 11) or error.name != "MemoryError":
        return False
    loops = (node for node in ast.walk(syntax_tree(text)) if isinstance(node, ast.While))
    statements = (node for loop in loops for node in ast.walk(loop) if _adds_text(node))
    return any(getattr(statement, "lineno", 0) == error.line for statement in statements)


def _adds_text(node: ast.AST) -> bool:
    """Tell whether a statement adds something, other than itself or a list, to a variable."""
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add(), piece):
            pass
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(left), ast.Add(), piece)):
            if left != name:
                return False
        case _:
            return False
    parts = list(ast.walk(piece))
    is_doubling = any(isinstance(part, ast.Name) and part.id == name for part in parts)
    return not is_doubling and not any(isinstance(part, ast.List) for part in parts)


def _has_lazy_annotations(code: CodeType) -> bool:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return code.co_name == "__annotate__" or any(map(_has_lazy_annotations, inner))


@lru_cache(maxsize=2)  # A file is loaded many times in one check.
def _eager_by_lazy(text: str) -> dict[CodeType, CodeType]:
    """Map each piece of a file's compiled code to one that works out its annotations."""
    tree = syntax_tree(text)
    if future_flags(tree.body):
        return {}
    lazy = _compiled_pieces(tree)
    eager = _compiled_pieces(ast.fix_missing_locations(_EagerAnnotations().visit(tree)))
    return dict(zip(lazy, eager, strict=True))


def _compiled_pieces(tree: ast.Module) -> list[CodeType]:
    whole, statements = compile_file(tree)
    return [whole, *(statement.code for statement in statements)]


class _EagerAnnotations(ast.NodeTransformer):
    """Puts a statement's annotations before it as an expression, in an `if` that is always true."""

    def __init__(self) -> None:
        self._is_in_function = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        parameters = (each for each in ast.walk(node.args) if isinstance(each, ast.arg))
        annotations = [*(parameter.annotation for parameter in parameters), node.returns]
        self._visit_scope(node, is_function=True)
        return _after(annotations, node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        self._visit_scope(node, is_function=False)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        # No Python works out the annotation of a local variable.
        return node if self._is_in_function else _after([node.annotation], node)

    def _visit_scope(self, node: ast.stmt, is_function: bool) -> None:
        outer, self._is_in_function = self._is_in_function, is_function
        self.generic_visit(node)
        self._is_in_function = outer


def _after(annotations: list[ast.expr | None], statement: ast.stmt) -> ast.stmt:
    present = [annotation for annotation in annotations if annotation]
    # Type parameters have a scope of their own, outside which their names mean nothing.
    if not present or getattr(statement, "type_params", None):
        return statement
    return ast.copy_location(ast.If(ast.Tuple(present, ast.Load()), [statement], []), statement)
