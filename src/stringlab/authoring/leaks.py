"""Find a model's code in what learners would get, whatever it is called there."""

import ast
import inspect
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ..assignment import Assignment
from ..assignment.model import WholeFile
from ..assignment.starter import starter_files

_WITH_DOCSTRINGS = ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


def models_of(assignment: Assignment) -> dict[str, str]:
    """Return the name of each problem or solved file, by the shape of its code.

    What the starter has is no secret. Call this before another assignment is loaded, whose text
    may then stand for this one's.
    """
    if assignment.problems[0].packed_answers is not None:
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
            fields = [
                v for name, v in ast.iter_fields(part) if name not in ("annotation", "returns")
            ]
            waiting += fields[::-1]
        elif isinstance(part, list):
            waiting += [None, *part[::-1]]
        else:
            yield str(numbers.setdefault(str(part), len(numbers)) if part in bound else part)
