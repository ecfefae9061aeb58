"""Tell what learners are given, and so earn nothing for."""

import ast

from .plan import ImportedTest
from .python_file import Function, PythonFile, code_of, is_stub, is_text


def given_names(
    solution: PythonFile, starter: PythonFile | None, passing: dict[ImportedTest, bool]
) -> set[str]:
    """Return the names that need no work, such as `tree` or `Stack.size`.

    `passing` says of each test whether the starter passes it.
    """
    if starter is None:
        return {name for name in solution.binders if _only_holds_a_doctest(solution, name)}
    given = set()
    for name, statements in starter.binders.items():
        solved = solution.binders.get(name)
        if solved and code_of(statements[-1]) == code_of(solved[-1]):
            given.add(name)

    # The starter may also have an answer of its own, or have one for a method alone.
    results: dict[str, list[bool]] = {}
    for test, passes in passing.items():
        for name in {*test.uses[:1], *([test.name] if test.doctest else [])}:
            results.setdefault(name, []).append(passes)
    for name, passed in results.items():
        theirs, ours = starter.definition(name), solution.definition(name)
        if theirs is None or ours is None or not all(passed):
            continue
        if code_of(theirs) == code_of(ours) or not is_stub(theirs):
            given.add(name)
    return given


def _only_holds_a_doctest(solution: PythonFile, name: str) -> bool:
    function = solution.definition(name)
    if not isinstance(function, Function) or ">>>" not in (ast.get_docstring(function) or ""):
        return False
    return all(is_text(node) or isinstance(node, ast.Pass) for node in function.body)


def tests_only_what_is_given(
    test: ImportedTest, given: set[str], passing: dict[ImportedTest, bool]
) -> bool:
    """Return whether a test is about what needs no work."""
    if test.doctest and (test.name in given or test.name.partition(".")[0] in given):
        return True
    # One that the starter fails must reach the learner's work, by way of what is given.
    return bool(test.uses) and given.issuperset(test.uses) and passing.get(test, False)
