"""The course's rules, and whose points a broken one costs."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..report import Finding
from .lists import lists
from .outline import Function, Outline, Part, is_main_guard, is_string, is_test_name
from .recursion import recursion
from .tokens import banned_tokens

LONGEST_LINE = 80


def broken_rules(outline: Outline, reach: Mapping[str, set[Part]]) -> list[Finding]:
    """`reach` gives, for each attempted problem, the statements that its function depends on."""
    tests = _test_code(outline).difference(*reach.values())
    costly = list(recursion(outline))
    for part in outline.parts:
        costly += ((part, finding) for finding in banned_tokens(part))
        if part not in tests:
            costly += ((part, finding) for finding in lists(part, outline))
    findings = {
        replace(finding, costs=tuple(problem for problem in reach if part in reach[problem]))
        for part, finding in costly
    }
    return sorted([*findings, *_long_lines(outline), *_top_level_code(outline)])


def _test_code(outline: Outline) -> set[Part]:
    """Test functions, main, and the helpers that serve only them."""
    names = [part.name for part in outline.parts if part.name == "main" or is_test_name(part.name)]
    # A function with a test of its own is another problem of the week, and not a test's helper.
    tested = {name.lower().replace("_", "").removeprefix("test") for name in names}
    others = [p.name for p in outline.parts if p.name.lower() in tested and p.name not in names]
    helpers = outline.reached_from(names) - outline.reached_from(others)
    return helpers | {p for p in outline.parts if p.name in names or is_main_guard(p.node)}


def _long_lines(outline: Outline) -> Iterator[Finding]:
    for number, line in enumerate(outline.lines, start=1):
        if len(line) > LONGEST_LINE:
            message = f"This line is over {LONGEST_LINE} characters. Split it inside parentheses."
            yield Finding(number, "long-line", message)


def _top_level_code(outline: Outline) -> Iterator[Finding]:
    nodes = [part.node for part in outline.parts if not is_string(part.node)]
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom | Function | ast.ClassDef):
            continue
        if isinstance(node, ast.If) and is_main_guard(node):
            if node is nodes[-1] and _only_calls_main(node):
                continue
            message = "This if must come last and hold only main(). Move the rest into main."
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            message = "Variables are not allowed at the top level. Move this into a function."
        else:
            message = "Only imports and defs belong at the top level. Move this into main."
        yield Finding(node.lineno, "top-level-code", message)


def _only_calls_main(guard: ast.If) -> bool:
    match guard:
        case ast.If(body=[ast.Expr(ast.Call(ast.Name("main"), args=[]))], orelse=[]):
            return True
    return False
