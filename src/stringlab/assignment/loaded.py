"""An assignment as the engine uses it: what its author wrote, with every case and its answer."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ..core.cases import Way
from ..core.validation import require
from .answers import Cases, make_cases
from .assignment import Assignment
from .comparing import require_options_to_matter
from .model import Model
from .problem import Problem


@dataclass(eq=False, repr=False, kw_only=True)
class LoadedAssignment(Assignment):
    """An Assignment whose cases have been drawn, and whose models have answered them."""

    folder: Path = field(default_factory=Path.cwd)
    """Where its files are. The author's code is run with that as the working folder."""
    cases: Mapping[str, Cases] = field(default_factory=dict)
    """For each key of `problems_with_cases`. Any that are not given are made."""
    local_modules: list[Path] = field(default_factory=list)
    """The files of the modules beside it that it has imported."""

    @classmethod
    def of(cls, written: Assignment, **known: Any) -> "LoadedAssignment":
        """Load what an author wrote, given any of the fields above that are `known`."""
        names = (each.name for each in dataclasses.fields(written))
        return cls(**{name: getattr(written, name) for name in names} | known)

    def _tidy(self) -> None:
        super()._tidy()
        known = self.cases
        self.cases = {
            key: known.get(key) or make_cases(problem, self.seed, self.model_of(problem))
            for key, problem in self.problems_with_cases().items()
        }
        for problem in () if known else self.problems:
            if not problem.packed:  # A pack may have lost the cases that heed them.
                require_options_to_matter(problem, self.all_cases(problem))

    def replace(self, **changes: Any) -> "LoadedAssignment":
        """Return a copy with some fields changed. Its cases are made again, unless given."""
        return super().replace(**{"cases": {}} | changes)

    def without_hidden(self) -> "LoadedAssignment":
        """Return the assignment with its hidden cases left out."""
        if not any(problem.hidden for problem in self.problems):
            return self
        problems = [
            problem.replace(hidden=(), points_left_out=problem.worth - problem.points)
            if problem.hidden
            else problem
            for problem in self.problems
        ]
        return self.replace(problems=problems, cases=self.cases)

    def all_cases(self, problem: Problem) -> list[Cases]:
        """List a problem's visible cases, and then those of each hidden group."""
        return [self.cases[key] for key in (problem.name, *problem.hidden_problems)]

    def ways_of(self, problem: Problem) -> set[Way]:
        """Return the ways in which a problem's cases run, hidden or not."""
        return {way for cases in self.all_cases(problem) for way in cases.ways}

    @cached_property
    def ways(self) -> set[Way]:
        """The ways in which any of the cases run."""
        return {way for cases in self.cases.values() for way in cases.ways}

    @cached_property
    def test_sources(self) -> dict[str, str]:
        """The text of each test file that a case names."""
        return {n: text for each in self.cases.values() for n, text in each.test_sources.items()}

    @cached_property
    def course_files(self) -> dict[str, bytes]:
        """All that lies under a learner's files when they are graded, be it given or private."""
        tests = {name: text.encode() for name, text in self.test_sources.items()}
        return tests | self._files_of_the_author

    @property
    def private_modules(self) -> list[str]:
        """The course's Python files that learners are not given, other than its tests."""
        private = self.course_files.keys() - self.given_files.keys() - self.test_sources.keys()
        return sorted(file for file in private if file.endswith(".py"))

    @property
    def _files_of_the_author(self) -> dict[str, bytes]:
        return {**self.course, **self.files}  # type: ignore[dict-item]

    def model_of(self, problem: Problem) -> Model:
        """Return what carries out a problem's cases with its model."""
        files = self._files_of_the_author
        if problem.is_whole_file and len(self.wanted_files) > 1:  # It may import the others.
            files |= self.solved_files()
        return Model(problem, self.file_of(problem), files)

    def solved_files(self) -> dict[str, bytes]:
        """Read the solution of an assignment that has several files, or return none for a pack."""
        if self.problems[0].packed:
            return {}
        folder = self.folder / self.solution
        for file in self.wanted_files:
            where = f"in {self.solution}" if self.solution else "beside the assignment"
            require((folder / file).is_file(), f"there is no solved {file} {where}")
        return {file: (folder / file).read_bytes() for file in self.wanted_files}


@lru_cache(maxsize=8)  # A program may check many files against one assignment.
def loaded(assignment: Assignment) -> LoadedAssignment:
    """Load an assignment in the working folder, unless it is loaded already."""
    if isinstance(assignment, LoadedAssignment):
        return assignment
    return LoadedAssignment.of(assignment)
