"""Cut an assignment down to what learners may have: no hidden case, and no private file."""

import inspect
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from ..core.cases import NamedTest
from ..core.validation import require
from .answers import Cases
from .loaded import LoadedAssignment
from .model import namespace_of
from .problem import Problem
from .starter import starter_files


@lru_cache(maxsize=8)  # A command asks several times.
def published(assignment: LoadedAssignment) -> LoadedAssignment:
    """Return the assignment as a pack or a site holds it.

    A test is left out if its file is private, as one with a hidden test is.
    """
    shown = assignment.without_hidden()
    if shown is assignment and not shown.course:
        return shown
    private = {file for cases in _hidden_cases(assignment) for file in cases.test_sources}
    if shown.course:
        private |= shown.test_sources.keys() - shown.given_files.keys()
    else:
        private |= used_only_by_hidden(assignment)
    files = {name: data for name, data in shown.given_files.items() if name not in private}
    problems = [_without_tests_in(private, problem) for problem in shown.problems]
    kept = [problem for problem in problems if problem]
    # Those that name a private file are made again, without its tests.
    cases = {
        key: each for key, each in shown.cases.items() if private.isdisjoint(each.test_sources)
    }
    copy = shown.replace(course="", files=files, problems=kept, cases=cases) if kept else shown
    require(
        kept and any(each.calls for each in copy.cases.values()),
        "every test is hidden, or shares its file with a hidden one, so learners could run none. "
        "Move those that they may see into a file of their own",
    )
    return copy


def _hidden_cases(assignment: LoadedAssignment) -> list[Cases]:
    return [assignment.cases[key] for each in assignment.problems for key in each.hidden_problems]


@lru_cache(maxsize=1)  # Grading asks again for each learner.
def used_only_by_hidden(assignment: LoadedAssignment) -> frozenset[str]:
    """Find the files that hidden cases name, and that nothing else does."""
    if not (hidden := _hidden_cases(assignment)):
        return frozenset()
    shown = assignment.without_hidden()

    def text_of(all_cases: Iterable[Cases]) -> str:
        return " ".join(
            f"{[case.data for case in cases.calls]} {[*cases.test_sources.values()]}"
            for cases in all_cases
        )

    def named_in(text: str) -> set[str]:
        """Find the files that a text names, and those that they name in turn."""
        found: set[str] = set()
        while more := {name for name in files.keys() - found if re.search(patterns[name], text)}:
            found |= more
            text = " ".join(files[n].decode(errors="replace") for n in more if n.endswith(".py"))
        return found

    files = assignment.course_files
    patterns = {n: rf"\b{re.escape(PurePosixPath(n).name.removesuffix('.py'))}\b" for n in files}
    if not (suspects := named_in(text_of(hidden))):
        return frozenset()
    visible = [text_of(shown.cases.values()), shown.introduction, str(starter_files(shown))]
    visible += ["conftest __init__", *(shown.given_files if shown.course else ())]
    for problem in shown.problems:
        visible += [problem.statement, getattr(problem.model, "text", "")]
        with suppress(OSError, TypeError):  # What the model opens or imports, a learner may too.
            visible += [inspect.getsource(problem.model), *namespace_of(problem.model)]
    return frozenset(suspects - named_in(" ".join(visible)))


def _without_tests_in(files: Collection[str], problem: Problem) -> Problem | None:
    """Leave out some files' tests, and their points. Returns None if nothing is left to mention."""

    def is_kept(case: object) -> bool:
        return not isinstance(case, NamedTest) or case.file not in files

    def is_whole(cases: object) -> bool:
        return not isinstance(cases, tuple) or all(map(is_kept, cases))

    groups = [group for group in problem.groups if is_whole(group.cases)]
    if is_whole(problem.examples) and is_whole(problem.cases) and groups == list(problem.groups):
        return problem
    examples = list(filter(is_kept, problem.examples))
    listed = problem.cases if isinstance(problem.cases, tuple) else ()
    cases = list(filter(is_kept, listed))
    lost = sum(group.points for group in problem.groups if group not in groups)
    if problem.each_case:
        total = len(problem.examples) + len(listed)
        lost = problem.points * (1 - (len(examples) + len(cases)) / total)
    if not (examples or cases or groups):
        lost = problem.points
        if not lost + problem.points_left_out:
            return None
    return problem.replace(
        points=round(problem.points - lost, 6),
        points_left_out=round(problem.points_left_out + lost, 6),
        examples=examples,
        cases=cases,
        groups=groups,
    )
