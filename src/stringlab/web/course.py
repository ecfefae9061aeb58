"""Find a course's assignments, and say what its site is to hold."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from .._support.errors import InputError
from ..assignment.loading import PACK_SUFFIX
from .homework import INDEX, Homework
from .toolchain import digest

_USUAL_NAME = "assignment.py"
_IMPORTS_STRINGLAB = re.compile(rb"^\s*(from|import) stringlab\b", re.MULTILINE)
_SETS_ASSIGNMENT = re.compile(rb"^(assignment\s*[:=]|from .* import .*\bassignment\s*$)", re.M)


class Course(NamedTuple):
    """What a site holds."""

    homeworks: list[Homework]
    title: str | None
    """That of its index, or None if the site is just its one assignment's page."""
    python: str
    """The version that grades what is handed in, such as '3.11'."""
    is_local: bool = False
    """Whether it is served from here, where every site has the same address."""

    def page_of(self, homework: Homework) -> str:
        """Return the name of an assignment's page."""
        return homework.page if self.title else INDEX

    def local_place_of(self, homework: Homework) -> str | None:
        """Return what stands for the site's path in an assignment's identity, if it is local."""
        # A hash, as this goes into what a learner exports, and a path may hold their name.
        return f"local {digest([os.fsencode(homework.path or '')])}" if self.is_local else None


def assignments_in(folder: Path) -> list[Path]:
    """List a folder's assignments and packs, and each assignment.py one level down.

    hw2 comes before hw10. No other Python file is listed, since what is listed will be run.
    """
    if (folder / _USUAL_NAME).is_file():
        found = [folder / _USUAL_NAME]
    else:
        found = [*folder.glob(f"*{PACK_SUFFIX}")]
    found += folder.glob(f"*/{_USUAL_NAME}")
    found += filter(sets_an_assignment, folder.glob("*.py"))
    visible = {path for path in found if not path.relative_to(folder).parts[0].startswith(".")}
    if not visible:
        raise InputError(
            f"{folder} holds no assignment: no pack, no .py file that sets `assignment`, "
            f"and no folder with an {_USUAL_NAME}"
        )
    return sorted(visible, key=_natural_order)


def sets_an_assignment(path: Path) -> bool:
    """Tell from its text whether a Python file is an assignment's source."""
    if not path.is_file():
        return False
    code = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return bool(_IMPORTS_STRINGLAB.search(code) and _SETS_ASSIGNMENT.search(code))


def without_own_packs(homeworks: list[Homework]) -> list[Homework]:
    """Leave out each pack whose source is there too, as it may be of an earlier edition."""
    sources = [each for each in homeworks if not each.source.is_pack]
    known = {(each.id, each.assignment.title) for each in sources}
    return [
        each
        for each in homeworks
        if not (each.source.is_pack and (each.id, each.assignment.title) in known)
    ]


def require_own_ids(course: Course) -> None:
    """Raise InputError if two assignments would share a page, and so their learners' work."""
    owners = {INDEX: "the course's index"} if course.title else {}
    for homework in course.homeworks:
        if homework.page in owners:
            raise InputError(
                f"{owners[homework.page]} and {homework.source.name} would share the page "
                f'{homework.page}. Give the newer one its own id, as in Assignment(id="week5", ...)'
            )
        owners[homework.page] = homework.source.name


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix().lower())
