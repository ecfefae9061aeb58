"""Cut an assignment down to what learners may have: no hidden case, and no private file."""

from collections.abc import Collection

from .._support.case import Case, kind_of
from .assignment import Assignment, with_cases
from .cases import make_cases
from .kinds import WrittenCase
from .problem import Problem
from .validation import require


def published(assignment: Assignment) -> Assignment:
    """Return the assignment as a pack or a site holds it.

    A test is left out if its file is private, as one with a hidden test is.
    """
    shown = assignment.without_hidden()
    if not shown.course:
        return shown
    private = shown.test_sources.keys() - shown.given_files.keys()
    problems = [_without_tests_in(private, problem) for problem in shown.problems]
    kept = [problem for problem in problems if problem]
    copy = shown.replace(course="", problems=kept or shown.problems)
    cases = {}
    for problem in copy.problems_and_helpers() if kept else ():
        cases[problem.name] = shown.cases[problem.name]
        if not private.isdisjoint(cases[problem.name].test_sources):
            cases[problem.name] = make_cases(problem, copy.seed, copy.model_of(problem))
    require(
        any(each.calls for each in cases.values()),
        "every test is hidden, or shares its file with a hidden one, so learners could run none. "
        "Move those that they may see into a file of their own, and import the tests again",
    )
    return with_cases(copy, cases)


def _without_tests_in(files: Collection[str], problem: Problem) -> Problem | None:
    """Leave out some files' tests, and their points. Returns None if nothing is left to mention."""

    def is_kept(case: object) -> bool:
        plain: Case = case.case if isinstance(case, WrittenCase) else ()
        return kind_of(plain) != "test" or plain["file"] not in files

    def is_whole(cases: object) -> bool:
        return not isinstance(cases, tuple) or all(map(is_kept, cases))

    groups = [group for group in problem.groups if is_whole(group.cases)]
    if is_whole(problem.examples) and is_whole(problem.cases) and groups == list(problem.groups):
        return problem
    examples = list(filter(is_kept, problem.examples))
    cases = list(filter(is_kept, problem.cases)) if isinstance(problem.cases, tuple) else ()
    lost = sum(group.points for group in problem.groups if group not in groups)
    if problem.each_case:
        total = len(problem.examples) + len(
            problem.cases if isinstance(problem.cases, tuple) else ()
        )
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
