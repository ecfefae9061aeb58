"""The folder that a site is written into, and the earlier site that it may hold."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..assignment.loading import PACK_SUFFIX
from ..authoring.leaks import answer_among
from ..core.errors import InputError
from ..core.files import make_folder, remove_abandoned_drafts, write_whole
from ..core.text import join_words
from .course import INDEX, Course, Homework, id_of, sets_an_assignment
from .static_site import data_in

_OWN_FOLDER = re.compile(r"(page|python|grader|homework|libraries)-[0-9a-f]{12}")


class _Published(NamedTuple):
    """An assignment of the earlier site."""

    id: str
    title: str
    problems: set[str]


class SiteFolder:
    """Where a site goes. Making one raises InputError if another program's site is there."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._require_own(INDEX)
        data = (data_in(path / INDEX) if (path / INDEX).exists() else None) or {}
        self.course_title: str | None = data.get("course")
        """The title of the earlier site's index, if it had one."""
        self.python: str | None = data.get("python")
        """The version that the earlier site named."""
        self._published = [
            _Published(id_of(each["id"]), each["title"], set(each["problemNames"]))
            for each in data.get("assignments", [])
        ]
        if data and not self._published:  # A page of version 1 knows only of itself.
            names = {problem["name"] for problem in data["problems"]}
            self._published = [_Published(id_of(data["file"]), data["title"], names)]

    def require_nothing_lost(self, course: Course) -> None:
        """Raise InputError unless each assignment of the earlier site is in this one."""
        lost = [
            published
            for published in self._published
            if not any(self._is_edition(homework, published) for homework in course.homeworks)
        ]
        if not lost:
            return
        titles = join_words([f"'{published.title}'" for published in lost])
        advice = "Name every assignment of the site, each with --assignment"
        for homework in course.homeworks:
            for published in lost:
                if homework.id == published.id:
                    advice = (
                        f"'{homework.assignment.title}' would also open with learners' work on "
                        f"'{published.title}', unless you give it its own id"
                    )
                elif homework.assignment.title == published.title:
                    advice = f'If {homework.source.name} is the same, give it id="{published.id}"'
        raise InputError(
            f"{self._path} is the site of {titles}, which this would remove. {advice}. "
            "Or choose another --out, or replace the site with --force"
        )

    def write(self, files: dict[str, bytes]) -> None:
        """Write a site, in place of any earlier one."""
        for name in files:
            if name.endswith(".html"):
                self._require_own(name)
        make_folder(self._path)
        remove_abandoned_drafts(self._path)
        # The pages come after what they need, so the site is whole at every moment.
        for name, data in files.items():
            make_folder((self._path / name).parent)
            write_whole(self._path / name, data)
        # Remove what only the earlier site had, and nothing that the user put there.
        current = {name.partition("/")[0] for name in files}
        for path in self._path.iterdir():
            if _OWN_FOLDER.fullmatch(path.name) and path.name not in current:
                shutil.rmtree(path, ignore_errors=True)
        for published in self._published:
            if published.id + PACK_SUFFIX not in current:
                (self._path / (published.id + PACK_SUFFIX)).unlink(missing_ok=True)
            if self.course_title and f"{published.id}.html" not in current:
                (self._path / f"{published.id}.html").unlink(missing_ok=True)

    def other_names(self, files: dict[str, bytes]) -> list[str]:
        """List what the folder holds besides the site's `files` and hidden ones."""
        own = {name.partition("/")[0] for name in files}
        names = (path.name for path in self._path.iterdir())
        return sorted(name for name in names if name not in own and not name.startswith("."))

    def _require_own(self, name: str) -> None:
        page = self._path / name
        if page.exists() and data_in(page) is None:
            raise InputError(f"{page} is not from 'stringlab web': choose another --out")

    def _is_edition(self, homework: Homework, published: _Published) -> bool:
        """Tell whether they are one homework: two of its id, its title and a problem agree."""
        has_id = homework.id == published.id
        if self.course_title and not has_id:
            return False  # Links to its page would break.
        has_title = homework.assignment.title == published.title
        has_problem = any(each.name in published.problems for each in homework.assignment.problems)
        return has_id + has_title + has_problem >= 2


# Refuse to write a site into a folder that holds an instructor's model answers.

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
