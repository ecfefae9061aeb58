"""Check a file against the course's rules, and work out whose points a broken one costs.

There are two sorts of rule, each switched on by a field of `Rules` (assignment/rules.py):

- One that is only reported, like long lines, is a function that yields `Finding`s. It is called
  in `_reported_only`.
- One that costs points, like lists, also says in which statement each finding is. It is called in
  `_costly`, and its name is in `COSTLY_RULES`.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..assignment import Problem, Rules
from ..core.text import join_words
from ..source.aliases import Aliases, suppliers
from ..source.nodes import (
    Definition,
    Import,
    bound_name,
    is_main_guard,
    is_string,
    is_test_name,
    line_numbers,
)
from ..source.outline import Outline, Part, Reach
from .bans import find_banned_tokens, find_lists, find_recursion
from .report import Finding

_ALLOWED_IN_TESTS = "and assert for if not raise + float get join print repr".split()
"""What the starter file's own tests use. A course can ban these only in the answers."""
_MOST_USERS_NAMED = 5


class _Violation(NamedTuple):
    """A broken rule that can cost points."""

    finding: Finding
    part: Part
    node: ast.AST


class _Dependencies:
    """All that one problem's function depends on, with the star imports that serve it."""

    def __init__(self, problem: str, parts: set[Part], outline: Outline) -> None:
        self.parts = set(parts)
        self._names = {problem}
        self._star_imports: set[ast.AST] = set()
        for part in parts:
            self._names |= part.global_names_read()
        if outline.star_imports:
            for name in self._names:
                for part, star_import in suppliers(name, outline):
                    self.parts.add(part)
                    self._star_imports.add(star_import)

    def is_served_by(self, violation: _Violation) -> bool:
        """Return whether the code that breaks a rule can run, and serves this problem."""
        _, part, node = violation
        if part not in self.parts or node in part.dead:
            return False
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            return node in self._star_imports
        if isinstance(node, ast.alias) and part.parents[node] is part.node:
            # Of `import a, b`, only the one that is used counts.
            return len(part.top.binds) == 1 or bound_name(node) in self._names
        return True


def broken_rules(outline: Outline, reach: Reach, rules: Rules) -> list[Finding]:
    """Return a finding for each place where a file breaks a rule, in the order of the lines.

    `reach` gives, for each attempted problem, the statements that its function depends on.
    A finding costs points of just those problems that depend on its statement.
    """
    needs = {problem: _Dependencies(problem, parts, outline) for problem, parts in reach.items()}
    reach = {problem: needs[problem].parts for problem in needs}
    files = outline.files.values()
    findings = {finding for file in files for finding in _reported_only(file, rules)}
    for violation in (each for file in files for each in _costly(file, reach, rules)):
        finding = violation.finding
        if rules.cost_of(finding.rule) > 0:
            problems = tuple(problem for problem in needs if needs[problem].is_served_by(violation))
            finding = replace(finding, costs=problems)
        findings.add(finding)
    if rules.require_recursion:
        findings.update(_missing_recursion(outline, reach, rules))
    return sorted(findings)


def broken_own_rules(problem: Problem, parts: set[Part], outline: Outline) -> list[Finding]:
    """Return where a problem's answer, which is `parts`, breaks the problem's own `rules`."""
    if not problem.rules:
        return []
    findings = broken_rules(outline, {problem.name: parts}, problem.rules)
    lines = {line for part in parts for line in line_numbers(part.node)}
    return [finding for finding in findings if finding.costs or finding.line in lines]


def _missing_recursion(outline: Outline, reach: Reach, rules: Rules) -> Iterator[Finding]:
    """Yield a finding for each problem that has to be solved by recursion, and is not."""
    files = outline.files.values()
    recursive = {part for file in files for part, _ in find_recursion(file, Aliases(file))}
    for problem, parts in reach.items():
        if parts and parts.isdisjoint(recursive):
            named = [part for part in parts if part.name == problem] or parts
            message = f"{problem} must use recursion, and no function that it uses calls itself."
            costs = (problem,) if rules.cost_of("recursion") else ()
            yield Finding(min(part.node.lineno for part in named), "recursion", message, costs)


def _reported_only(outline: Outline, rules: Rules) -> Iterator[Finding]:
    """Yield the findings of the rules that never cost points."""
    if rules.longest_line:
        yield from _find_long_lines(outline, rules.longest_line)
    if not rules.allow_top_level_code:
        yield from _find_top_level_code(outline)


def _costly(outline: Outline, reach: Reach, rules: Rules) -> Iterator[_Violation]:
    """Yield the violations of the rules that can cost points."""
    aliases = Aliases(outline)
    if not rules.allow_recursion:
        for part, finding in find_recursion(outline, aliases):
            yield _Violation(finding, part, part.node)

    # What a graded function uses is no test code, whatever its name.
    test_parts = _test_code(outline).difference(*reach.values())
    bans = rules.bans
    test_bans = {token: advice for token, advice in bans.items() if token not in _ALLOWED_IN_TESTS}
    for part in outline.parts:
        is_test = part in test_parts
        found: list[tuple[ast.AST, Finding]] = []
        found += find_banned_tokens(part, outline, test_bans if is_test else bans)
        if not rules.allow_lists and not is_test:
            found += find_lists(part, outline, aliases)
        for node, finding in found:
            yield _Violation(finding, part, node)


def _test_code(outline: Outline) -> set[Part]:
    """Return the test functions, main, its guard, and the helpers that serve only them."""
    tests = {part.name for part in outline.parts if part.name == "main" or is_test_name(part.name)}
    # A function with a test of its own is another problem of the week, and not a test's helper.
    subjects = {name.lower().replace("_", "").removeprefix("test") for name in tests}
    tested = {part.name for part in outline.parts if part.name.lower() in subjects} - tests

    test_code = outline.reached_from(tests) - outline.reached_from(tested)
    for part in outline.parts:
        if part.name in tests or is_main_guard(part.node):
            test_code.add(part)
    return test_code


def _find_long_lines(outline: Outline, longest: int) -> Iterator[Finding]:
    for number, line in enumerate(outline.lines, start=1):
        if len(line) <= longest:
            continue
        code = line.partition("#")[0]
        may_be_in_string = "'" in code or '"' in code
        if len(code) < longest and not may_be_in_string:
            advice = "Spread the comment over lines of its own, each with a #."
        else:
            advice = "Put parentheses round a long expression, and split it inside them."
        yield Finding(number, "long-line", f"This line is over {longest} characters. {advice}")


# Code at the top level. The advice must leave a working file working.


def _find_top_level_code(outline: Outline) -> Iterator[Finding]:
    """Yield a finding for each top-level statement but imports, defs and a last call of main."""
    parts = [part for part in outline.parts if not is_string(part.node)]
    for part in parts:
        node = part.node
        if isinstance(node, Import | Definition):
            continue
        if is_main_guard(node):
            message = _main_guard_advice(node, outline, is_last=part is parts[-1])
        else:
            advice = where_to_move(part, outline)
            message = f"Only imports and defs belong at the top level. {advice}"
        if message:
            yield Finding(node.lineno, "top-level-code", message)


def where_to_move(part: Part, outline: Outline) -> str:
    """Return advice on where to put a top-level statement, so that its users still work."""
    users = outline.users_of(part)
    if not users:
        return f"Move this into {_words_for_main(outline)}, or delete it."
    for other in outline.parts:
        # If a function changes the value, a copy in each function would not do.
        if other.name and (other.all(ast.Global) or other.changes_in_place(part)):
            return "Set this value in one function, and pass it to the others as a parameter."
    if len(users) == 1:
        return f"Move this to the start of {users[0]}, which uses it."
    named = join_words(users) if len(users) <= _MOST_USERS_NAMED else "the functions that use it"
    return f"Move this to the start of each of {named}."


def _words_for_main(outline: Outline) -> str:
    return "main" if outline.definition("main") else "a function named main"


def _main_guard_advice(guard: ast.stmt, outline: Outline, is_last: bool) -> str:
    """Return what is wrong with an `if __name__ == "__main__":`, or "" if nothing is."""
    advice = []
    if not is_last:
        advice.append(
            "This if must come last. Move the defs and all else that is below it to above it."
        )
    if not _only_calls_main(guard):
        main = _words_for_main(outline)
        advice.append(f"This if may hold only main(). Move its other lines into {main}.")
    return " ".join(advice)


def _only_calls_main(guard: ast.stmt) -> bool:
    match guard:
        case ast.If(body=[ast.Expr(ast.Call(ast.Name("main"), args=[]))], orelse=[]):
            return True
    return False
