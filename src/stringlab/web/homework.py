"""An assignment as a site holds it: under an id, and with a way to tell its editions apart."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .._support.errors import InputError
from .._support.plain import to_json
from .._support.text import join_words
from ..assignment import Assignment
from ..assignment.loading import PACK_SUFFIX, Source
from ..assignment.packs import pack
from ..assignment.statement import problem_statement, rules_statement
from ..grading.suite import needs_of
from ..running.libraries import to_install
from .toolchain import digest

INDEX = "index.html"
_LONGEST_ID = 100


@dataclass(frozen=True)
class Homework:
    """One of a site's assignments, with the source that it was loaded from."""

    source: Source
    assignment: Assignment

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
    def editions(self) -> dict[str, str]:
        """A hash of each problem by its name, and under "" one of what holds for them all.

        It changes with what a learner reads or is graded on, but not with the title.
        """
        assignment = self.assignment
        shared = [assignment.introduction.encode(), rules_statement(assignment).encode()]
        given = assignment.given_files.items()
        for name, data in sorted(each for each in given if each[0] not in assignment.test_sources):
            shared += [name.encode(), data]
        editions = {"": digest(shared)}
        for problem in assignment.problems:
            cases = assignment.cases[problem.name]
            texts = [problem_statement(problem, assignment), *cases.test_sources.values()]
            # Sorted, as the mere order of the cases may differ from one run to the next.
            texts += sorted(map(to_json, zip(cases.calls, cases.answers, strict=True)))
            for group in cases.groups:
                texts += ["group", *sorted(to_json(cases.calls[index]) for index in group)]
            editions[problem.name] = digest(text.encode(errors="replace") for text in texts)
        for marked in assignment.hand_marked:
            editions[marked.name] = digest([f"{marked.points} {marked.statement}".encode()])
        return editions

    @property
    def edition(self) -> str:
        """One hash of all the `editions`."""
        return digest([json.dumps(self.editions, sort_keys=True).encode()])


def require_fit_for_a_browser(homework: Homework) -> None:
    """Refuse an assignment that the page cannot judge, and point to its pack."""
    assignment = homework.assignment
    libraries = to_install(needs_of(assignment).libraries)
    lacks = ["several files"] * (len(assignment.wanted_files) > 1) + libraries
    if lacks := lacks + ["a command"] * ("command" in assignment.kinds):
        raise InputError(
            f"{homework.source.name} needs {join_words(lacks)}, which the page does not have. "
            "Hand out its pack instead: see 'stringlab assignment pack'"
        )


def id_of(name: str) -> str:
    """Turn an id or a file's name into one that any host and file system takes, such as 'lab-2'."""
    return re.sub(r"[^\w]+", "-", name.lower().removesuffix(".py")).strip("-_")
