"""A course's assignments, as a site holds them."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import PACK_SUFFIX, Source
from ..assignment.packs import pack
from ..assignment.starter import starter_files
from ..core.errors import InputError
from ..source.reading import decode_leniently
from .editions import editions_of
from .in_browser import Shortfall
from .toolchain import digest, runtime_for

# An assignment as a site holds it: under an id, and with a way to tell its editions apart.

INDEX = "index.html"
_LONGEST_ID = 100
_TEXT_ENDINGS = ".py .txt .md .rst .csv .tsv .json .toml .ini .yml .yaml .html .css .sql".split()


@dataclass(frozen=True)
class Homework:
    """One of a site's assignments, with the source that it was loaded from."""

    source: Source
    assignment: LoadedAssignment
    shortfall: Shortfall = Shortfall()

    @cached_property
    def id(self) -> str:
        """What its work is kept under, and its page and pack are named after."""
        name = id_of(self.assignment.id or self.assignment.file)
        if not 0 < len(name) <= _LONGEST_ID:
            raise InputError(
                f"the id of {self.source.name} must have 1 to {_LONGEST_ID} letters or digits"
            )
        return name

    @property
    def page(self) -> str:
        """The name of its page in a course."""
        return f"{self.id}.html"

    @property
    def path(self) -> Path | None:
        """Where its source is, unless it comes with this package."""
        if self.source.is_built_in:
            return None
        return Path(self.source.folder, Path(self.source.name).name)

    @property
    def pack_name(self) -> str:
        """The name of its pack, or "" if the terminal has it already."""
        return "" if self.source.is_built_in else self.id + PACK_SUFFIX

    @cached_property
    def pack(self) -> bytes:
        """All that learners may have of it."""
        return pack(self.assignment)

    @cached_property
    def starters(self) -> dict[str, str]:
        """The text that each file starts as, of those to hand in that can be typed in an editor."""
        starters = starter_files(self.assignment)
        texts = {}
        for file in self.assignment.wanted_files:
            if file in starters or Path(file).suffix.lower() in _TEXT_ENDINGS:
                with suppress(InputError):  # It is a picture, say.
                    texts[file] = editor_text(starters.get(file, b""), file)
        return texts

    @cached_property
    def editions(self) -> dict[str, str]:
        """The hashes of `editions_of`."""
        if not self.source.is_built_in:
            return editions_of(self.pack)
        # Homework 3b's pack is not published, so skip its hints, which take seconds to pack.
        problems = [each.replace(mistakes=(), traits=()) for each in self.assignment.problems]
        bare = self.assignment.replace(problems=problems, cases=self.assignment.cases)
        return editions_of(pack(bare))

    @property
    def edition(self) -> str:
        """One hash of all the `editions`."""
        return digest([json.dumps(self.editions, sort_keys=True).encode()])


def editor_text(data: bytes, name: str) -> str:
    """Decode a file for the editor, which saves as UTF-8 whatever a coding line said before."""
    text, _ = decode_leniently(data, name)
    if name and not name.endswith(".py"):
        return text
    return re.sub(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", text)


def id_of(name: str) -> str:
    """Turn an id or a file's name into one that any host and file system takes, such as 'lab-2'."""
    return re.sub(r"[^\w]+", "-", name.lower().removesuffix(".py")).strip("-_")


# Find a course's assignments, and say what its site is to hold.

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

    @property
    def runtime(self) -> str:
        """The version that the page runs."""
        return runtime_for(self.python)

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
