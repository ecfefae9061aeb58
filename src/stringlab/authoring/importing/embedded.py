"""Cut the tests that stand inside a solution into a test file, with nothing of the answers."""

import ast
import re
import sys
import textwrap
from collections.abc import Iterator
from itertools import chain

from ...source.nodes import (
    Definition,
    Function,
    Import,
    code_of,
    is_main_guard,
    is_string,
    is_written_out,
    plain_name,
)
from ...source.outline import Outline, names_bound, names_used

_HELPER_NAME = re.compile(r"assert|verify|check|test")
_COMPARISON_NAME = re.compile(r".*(almost|approx|approximately|nearly)equals?|(is|are)close")


class EmbeddedTests:
    """Sorts a solution's top level into tests, what runs them, their helpers and the answers."""

    def __init__(self, solution: Outline, starter: Outline | None) -> None:
        self._solution = solution
        self._starter = starter
        definitions = [node for node in solution.tree.body if isinstance(node, Definition)]
        candidates = {node.name: node for node in definitions if _looks_like_a_test(node)}
        self.runners = [name for name, node in candidates.items() if _only_runs(node, candidates)]
        """The functions, such as testAll, that only call tests."""
        self.tests = {name: node for name, node in candidates.items() if name not in self.runners}
        self._loose = dict(self._loose_tests())
        self._test_code = list(chain(self.tests.values(), *self._loose.values()))
        self.helpers = self._find_helpers()
        """The functions and values that are the tests' own, and so are copied with them."""

    @property
    def never_called(self) -> list[str]:
        """The test functions that the file's own runner, if it has one, leaves out."""
        used = set[str]().union(*(part.global_names_read() for part in self._solution.parts))
        functions = [name for name, node in self.tests.items() if isinstance(node, Function)]
        left_out = [name for name in functions if name not in used]
        return left_out if len(left_out) < len(functions) else []

    def test_file(self, module: str) -> str:
        """Return the text of a test file for the learner's `module`, or "" if there is no test."""
        if not self._test_code:
            return ""
        solution = self._solution
        copied = {*self.helpers, *self.tests}
        used = set(self._names_used_by(self.helpers))
        imports = []
        parts = []
        for part in solution.parts:
            statement, bound = part.node, set(part.top.binds)
            if isinstance(statement, Import):
                is_library = sys.stdlib_module_names.issuperset(part.imports)
                if bound & used or ("*" in bound and is_library):
                    imports.append(ast.unparse(statement))
                    used -= bound
            elif bound & copied and not is_main_guard(statement):
                parts.append(solution.source_of(part))
        if answers := [name for name in solution.binders if name in used - copied]:
            imports.append(f"from {module} import {', '.join(answers)}")
        for name, statements in self._loose.items():
            body = "\n".join(map(ast.unparse, statements))
            parts.append(f"def {name}():\n{textwrap.indent(body, '    ')}")
        return "\n\n\n".join(["\n".join(imports), *parts]) + "\n"

    def _loose_tests(self) -> Iterator[tuple[str, list[ast.stmt]]]:
        """Yield a name and a body for the asserts at the top level, under its guard or in main."""
        solution = self._solution
        not_answers = {"main", *self.tests, *self.runners}
        in_answers = solution.names_reached_from(solution.definitions.keys() - not_answers)
        top_level: list[ast.stmt] = []
        for statement in solution.tree.body:
            if isinstance(statement, ast.If) and is_main_guard(statement):
                top_level += statement.body
            elif isinstance(statement, Definition | Import):
                continue
            elif in_answers.isdisjoint(names_bound(statement)):
                top_level.append(statement)
        blocks = [top_level]
        if main := solution.definitions.get("main"):
            blocks.append(main.body)

        for block in blocks:
            statements = []
            for statement in block:
                is_idle = is_string(statement) or _is_progress_print(statement)
                if not is_idle and not _is_bare_call(statement, not_answers):
                    statements.append(statement)
            while statements and not _has_assertion(statements[-1]):
                statements.pop()
            if all(isinstance(statement, ast.Assert) for statement in statements):
                for statement in statements:
                    yield f"test_line_{statement.lineno}", [statement]
            else:  # They may share variables, so they stay together.
                yield f"test_from_line_{statements[0].lineno}", statements

    def _names_used_by(self, helpers: list[str]) -> Iterator[str]:
        """Yield the top-level names that the tests and these helpers use."""
        for test in self.tests.values():
            yield from names_used(test)
            if isinstance(test, Function):  # pytest's fixtures are named as parameters.
                yield from (argument.arg for argument in test.args.args)
        for statements in self._loose.values():
            own = {name for statement in statements for name in names_bound(statement)}
            for statement in statements:
                yield from (name for name in names_used(statement) if name not in own)
        for name in helpers:
            for part in self._solution.binders[name]:
                yield from part.global_names_read()

    def _find_helpers(self) -> list[str]:
        """Find what belongs to the tests. When in doubt it is an answer, which is never copied."""
        solution = self._solution
        subjects = self._subjects()
        last_answer = max((solution.binders[name][-1].node.lineno for name in subjects), default=0)
        first_test = min((test.lineno for test in self.tests.values()), default=len(solution.lines))
        tests_start = max(last_answer, first_test)
        likely_helpers: set[str] = set()
        likely_answers = set(subjects)
        for name in solution.binders.keys() - {"main", *self.tests, *self.runners, *subjects}:
            if definition := solution.definitions.get(name):
                is_likely = _seems_a_helper(definition, tests_start)
                (likely_helpers if is_likely else likely_answers).add(name)
        in_answers = solution.names_reached_from(likely_answers)

        def is_helper(name: str) -> bool:
            statement = solution.binders[name][-1].node
            if name in subjects or name in self.tests or isinstance(statement, Import):
                return False
            if self._starter and name in self._starter.binders:
                return code_of(self._starter.binders[name][-1].node) == code_of(statement)
            if isinstance(statement, Definition):
                is_shared = _COMPARISON_NAME.fullmatch(plain_name(name))
                return name in likely_helpers and (name not in in_answers or bool(is_shared))
            is_function = any(isinstance(node, ast.Lambda) for node in ast.walk(statement))
            return name not in in_answers and not is_function

        helpers: list[str] = []
        while True:
            used = set(self._names_used_by(helpers))
            found = [name for name in solution.binders if name in used and is_helper(name)]
            if found == helpers:
                return helpers
            helpers = found

    def _subjects(self) -> set[str]:
        """Return what is plainly under test: a test is named for it, or asserts its answer."""
        binders = self._solution.binders
        tested = {plain_name(name).removeprefix("test") for name in self.tests}
        tested |= {name.removesuffix("class").removesuffix("test") for name in tested}
        subjects = {name for name in binders if plain_name(name) in tested}
        for code in self._test_code:
            for assertion in ast.walk(code):
                if isinstance(assertion, ast.Assert):
                    subjects.update(_asserted_names(assertion.test))
        subjects.intersection_update(binders)
        return {name for name in subjects if not isinstance(binders[name][-1].node, Import)}


def _asserted_names(condition: ast.expr) -> Iterator[str]:
    """Yield the names whose value, or whose answer to literal arguments, a condition is about."""
    match condition:
        case ast.Compare(ast.Name(name), _, [right]) if is_written_out(right):
            yield name
        case ast.Compare(ast.Call(ast.Name(name)), _, [right]) if is_written_out(right):
            plain = plain_name(name)
            if not (_HELPER_NAME.match(plain) or _COMPARISON_NAME.fullmatch(plain)):
                yield name
    for node in ast.walk(condition):
        match node:
            case ast.Call(ast.Name(name), args) if args and all(map(is_written_out, args)):
                yield name


def _looks_like_a_test(node: Definition) -> bool:
    if isinstance(node, ast.ClassDef):
        is_test_case = any(ast.unparse(base).endswith("TestCase") for base in node.bases)
        return is_test_case or (node.name.startswith("Test") and _has_assertion(node))
    if not node.name.startswith("test"):
        return False
    needs_arguments = len(node.args.args) > len(node.args.defaults)
    is_pytests = node.name.startswith("test_") and _has_assertion(node) and node.decorator_list
    return not needs_arguments or bool(is_pytests)


def _only_runs(node: Definition, tests: dict[str, Definition]) -> bool:
    """Return whether a function asserts nothing itself, and calls other tests."""
    return not _has_assertion(node) and any(name in tests for name in names_used(node))


def _is_bare_call(statement: ast.stmt, runners: set[str]) -> bool:
    """Return whether a statement starts tests or a linter, as `testAll()` and `x.lint()` do."""
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in runners
        case ast.Expr(ast.Call(ast.Attribute(_, "lint" | "testmod" | "main"))):
            return True
    return False


def _seems_a_helper(definition: Definition, tests_start: int) -> bool:
    """Return whether a definition looks like the tests' own, by its name, its code or its line."""
    name = plain_name(definition.name)
    if definition.name[0] == "_" or _COMPARISON_NAME.fullmatch(name):
        return True
    if isinstance(definition, ast.ClassDef):
        return False
    is_fixture = any("fixture" in ast.unparse(node) for node in definition.decorator_list)
    is_a_check = _HELPER_NAME.match(name) is not None and _has_assertion(definition)
    return is_fixture or is_a_check or definition.lineno > tests_start


def _has_assertion(code: ast.AST) -> bool:
    for node in ast.walk(code):
        if isinstance(node, ast.Assert):
            return True
        if isinstance(node, ast.Attribute) and node.attr.startswith(("assert", "raises")):
            return True
    return False


def _is_progress_print(statement: ast.stmt) -> bool:
    """Return whether a statement only prints fixed words."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), arguments, keywords)):
            return all(map(is_written_out, [*arguments, *(keyword.value for keyword in keywords)]))
    return False
