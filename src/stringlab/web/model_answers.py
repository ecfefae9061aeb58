"""Refuse to publish an instructor's model answers."""

import ast
import inspect
import os
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path

from .._support.errors import InputError
from ..assignment.model import WholeFile
from .course import sets_an_assignment
from .homework import Homework

_BUNDLES = "autograde.tar", "autograder.zip"
_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


def models_of(homework: Homework) -> dict[str, str]:
    """Return the name of each problem, by the shape of its model's code.

    Call it before another assignment is loaded, whose text may then stand for this one's.
    """
    models = {}
    for problem in [] if homework.source.is_pack else homework.assignment.problems:
        model = problem.model
        if isinstance(model, WholeFile):
            shapes = _shapes(model.text)[:1]
        elif str(getattr(model, "__module__", "")).startswith("stringlab."):
            continue  # Homework 3b's answers are public.
        else:
            try:
                shapes = _shapes(textwrap.dedent(inspect.getsource(model)))[1:2]
            except (OSError, TypeError):  # It has no text, as a built-in has none.
                continue
        models.update(dict.fromkeys(shapes, problem.name))
    return models


def require_no_models_given(homework: Homework, models: dict[str, str]) -> None:
    """Raise InputError if a file that the assignment gives to learners holds a model."""
    for name, data in homework.assignment.given_files.items():
        if name.endswith(".py") and (problem := _answered_in(data, models)):
            raise InputError(
                f"{name} holds the model answer to {problem}, and the site would publish it: "
                f"take it out of files= in {homework.source.name}"
            )


def require_no_models_in(folder: Path, homeworks: list[Homework], models: dict[str, str]) -> None:
    """Raise InputError if publishing this whole folder would publish a model."""
    found = next(_files_with_models(folder, homeworks, models), None)
    if found:
        raise InputError(
            f"{found} holds model answers, and all of {folder.resolve()} is to be published. "
            f"Give the site a folder of its own, such as --out {folder / 'site'}"
        )


def _files_with_models(
    folder: Path, homeworks: list[Homework], models: dict[str, str]
) -> Iterator[Path]:
    for homework in homeworks:
        path = None if homework.source.is_pack else homework.path
        if path and path.is_relative_to(folder.resolve()):
            yield path
    for parent, folders, names in os.walk(folder):
        # An installed stringlab holds assignments too.
        folders[:] = [name for name in folders if name not in (".git", "site-packages")]
        for name in sorted(names):
            path = Path(parent, name)
            is_code = name.endswith(".py") and path.is_file()
            if is_code and (sets_an_assignment(path) or _answered_in(path.read_bytes(), models)):
                yield path
            if name in _BUNDLES:
                yield path


def _answered_in(code: bytes, models: dict[str, str]) -> str | None:
    return next((models[shape] for shape in _shapes(code) if shape in models), None)


def _shapes(code: str | bytes) -> list[str]:
    """Return the shape of some code, and then of each definition at its top level.

    A shape leaves out comments, layout and docstrings.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are not about the site.
            tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return []
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *_DEFINITIONS)) and ast.get_docstring(node):
            del node.body[0]
    definitions = [node for node in tree.body if isinstance(node, _DEFINITIONS)]
    return [ast.dump(node) for node in (tree, *definitions)]
