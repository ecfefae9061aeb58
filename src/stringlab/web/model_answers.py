"""Refuse to write a site into a folder that holds an instructor's model answers."""

import os
from collections.abc import Iterator
from pathlib import Path

from .._support.errors import InputError
from ..authoring.leaks import answer_among
from .course import sets_an_assignment
from .homework import Homework

_BUNDLES = "autograde.tar", "autograder.zip"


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
            if is_code and (
                sets_an_assignment(path) or answer_among({name: path.read_bytes()}, models)
            ):
                yield path
            if name in _BUNDLES:
                yield path
