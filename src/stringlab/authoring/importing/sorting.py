"""Give each test to the function or class that it is mainly about."""

import ast
from collections import Counter
from collections.abc import Collection

from .plan import WHOLE_FILE, ImportedTest
from .python_file import (
    PythonFile,
    doctest_code,
    names_bound,
    names_mentioned,
    names_used,
    plain_name,
)
from .suite_file import SuiteFile


def names_of_test(suite: SuiteFile, test: str, helpers: list[SuiteFile]) -> list[str]:
    """List the names of the solution that a test needs, those that it is most about first.

    `helpers` are the other modules, such as conftest.py, through which it may use them.
    """
    own_code, *other_code = suite.code_behind(test)
    own = list(suite.solution_names(own_code))
    others = [name for code in other_code for name in suite.solution_names(code)]
    mentioned = {name for code in [own_code, *other_code] for name in names_mentioned(code)}
    for helper in helpers:
        for name in helper.file.binders:
            if name in mentioned and helper.file.definition(name):
                for code in helper.code_behind(name):
                    others += helper.solution_names(code)
    asserted: Counter[str] = Counter()
    for node in ast.walk(own_code):
        if _is_assertion(node):
            # The first is the outermost, as `decode` is in `decode(encode(x))`.
            asserted.update(list(suite.solution_names(node))[:1])
    owner, _, method = test.partition("[")[0].rpartition(".")

    def claim(name: str) -> tuple[int, ...]:
        return (
            len(name) if plain_name(name) in plain_name(method).removeprefix("test") else 0,
            asserted[name],
            len(name) if plain_name(name) in plain_name(owner) else 0,
            own.count(name),
        )

    return sorted(dict.fromkeys(own + others), key=claim, reverse=True)


def _is_assertion(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(_, method)):
            return method.startswith("assert")
    return isinstance(node, ast.Assert)


def names_of_doctest(solution: PythonFile, name: str, text: str) -> list[str]:
    """List the names of the solution that a doctest needs, the one that it stands in first."""
    code = doctest_code(text)
    own = set(names_bound(code))
    used = Counter(
        name for name in names_used(code) if name in solution.binders and name not in own
    )
    names = [name for name, _ in used.most_common()]
    owner = name.partition(".")[0]
    return list(dict.fromkeys([owner, *names])) if owner in solution.binders else names


def sort_into_problems(
    tests: list[ImportedTest],
    solution: PythonFile,
    models: Collection[str],
    exceptions: Collection[str],
) -> dict[str, list[ImportedTest]]:
    """Return the tests of each problem, in the solution's order. `models` may be problems."""
    problems: dict[str, list[ImportedTest]] = {}
    for test in tests:
        if not test.is_given:
            names = [name for name in test.uses if name in models]
            # An exception is what a function raises, so it is the subject only if nothing else is.
            names.sort(key=lambda name: name in exceptions)
            problems.setdefault(names[0] if names else WHOLE_FILE, []).append(test)
    order = {name: index for index, name in enumerate(solution.binders)}
    problems = dict(sorted(problems.items(), key=lambda item: order.get(item[0], -1)))
    for test in tests:
        if test.is_given and problems:
            problems[_host(test, problems, solution)].append(test)
    return problems


def _host(test: ImportedTest, problems: dict[str, list[ImportedTest]], solution: PythonFile) -> str:
    """Choose the problem that must also pass a test which earns nothing itself."""
    reached = solution.reached_from(test.uses)
    for name in *test.uses, *problems:
        if name in problems and name in reached:
            return name
    for name, tests in problems.items():
        needed = solution.reached_from(used for other in tests for used in other.uses)
        if needed.intersection(test.uses[:1]):
            return name
    return list(problems)[-1]
