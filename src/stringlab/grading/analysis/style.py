"""The rules of the course's style guide that a program can judge fairly.

Only the graded functions and their helpers are judged, and a doubtful case is let go.
"""

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from ..report import Finding
from .outline import Function, Outline, Part, is_string, is_test_name
from .rules import LONGEST_LINE

MOST_DEDUCTION = 10
_FIVE_POINT_RULES = {"no-comments", "no-helpers", "no-tests"}
_LONGEST_FUNCTION = 20
_PLAIN_NUMBERS = {0, 1, 2, 10}
_DUPLICATE_LINES = 6
_BUILTINS = {name for name in dir(builtins) if name.islower()} - {
    *("copyright", "credits", "exit", "help", "license", "quit")  # Only added by `site`.
}
_JUMPS = ast.Return | ast.Break | ast.Continue | ast.Raise


def style_findings(outline: Outline, reach: Mapping[str, set[Part]]) -> list[Finding]:
    """`reach` gives, for each attempted problem, the statements that its function depends on."""
    judged = set[Part]().union(*reach.values())
    parts = [part for part in outline.parts if part in judged]
    findings = [*_header(outline), *_whole_file(outline, parts, graded=len(reach))]
    for part in parts:
        if isinstance(part.node, Function):
            findings += _long_function(part.node, outline)
            for check in _names, _numbered_variables, _magic_numbers, _dead_code, _missing_elif:
                findings += check(part)
        elif isinstance(part.node, ast.Assign | ast.AnnAssign):
            findings.append(
                _at(part.node, "global-variable", "Move this variable into a function.")
            )
        for node in part.all(ast.Global):
            findings.append(_at(node, "global-variable", "Pass this value as a parameter."))
    return sorted({*findings, *_duplicates(outline, parts), *_whitespace(outline, parts)})


def estimated_deduction(findings: Iterable[Finding]) -> int:
    """Each rule costs its points once, however often it is broken."""
    rules = {finding.rule for finding in findings}
    return min(sum(5 if rule in _FIVE_POINT_RULES else 2 for rule in rules), MOST_DEDUCTION)


def _at(node: ast.stmt | ast.expr | ast.arg, rule: str, message: str) -> Finding:
    return Finding(node.lineno, rule, message)


def _has_comments(outline: Outline) -> bool:
    if any(is_string(node) for part in outline.parts for node in part.all(ast.Expr)):
        return True
    tokens = tokenize.generate_tokens(io.StringIO("\n".join(outline.lines)).readline)
    with suppress(tokenize.TokenError, SyntaxError):
        return any(token.type == tokenize.COMMENT for token in tokens)
    return True


def _header(outline: Outline) -> Iterator[Finding]:
    code = (p.node for p in outline.parts if not is_string(p.node))
    end = next((n.lineno for n in code if not isinstance(n, ast.Import | ast.ImportFrom)), 0)
    top = "\n".join(line for line in outline.lines[: end - 1] if not re.match("import|from", line))
    labels = re.findall(r"(?im)\b(name|andrew ?id|author)\b[^:\n]{0,20}:[ \t]*(\w?)", top)
    # Without labels, any words but the file's own title may be a name.
    title = r"(?i)\b(hw ?3b?|py|homework|week ?3|15-?112|your|name|andrew ?id|section|and)\b"
    is_signed = (
        any(value for _, value in labels)
        if labels
        else re.search("[^\\W\\d_]", re.sub(title, "", top))
    )
    if not is_signed:
        yield Finding(1, "missing-name", "Put your name, Andrew ID and section at the top.")


def _whole_file(outline: Outline, parts: list[Part], graded: int) -> Iterator[Finding]:
    functions = [part.node for part in parts if isinstance(part.node, Function)]
    if not functions:
        return
    first = functions[0]
    if not _has_comments(outline):
        yield _at(first, "no-comments", "Add comments that say what each function is for.")
    if not any(is_test_name(part.name) or part.all(ast.Assert) for part in outline.parts):
        yield _at(first, "no-tests", "Add test functions that assert what your functions return.")
    longest = max(functions, key=lambda function: _length(function, outline))
    has_helpers = sum(len(part.all(ast.FunctionDef)) for part in parts) > graded
    if not has_helpers and _length(longest, outline) > _LONGEST_FUNCTION:
        yield _at(longest, "no-helpers", "Give the steps of this function helpers of their own.")


def _code_lines(function: Function, outline: Outline) -> list[tuple[int, str]]:
    """The numbered lines of a function, without blanks, comments and docstrings."""
    numbers = set(range(function.lineno, (function.end_lineno or 0) + 1))
    for node in filter(is_string, function.body):
        numbers -= set(range(node.lineno, (node.end_lineno or 0) + 1))
    lines = ((number, outline.lines[number - 1].strip()) for number in sorted(numbers))
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def _length(function: Function, outline: Outline) -> int:
    """Not counting the def line, which the guide leaves open."""
    return len(_code_lines(function, outline)) - 1


def _long_function(function: Function, outline: Outline) -> Iterator[Finding]:
    if (length := _length(function, outline)) > _LONGEST_FUNCTION:
        advice = f"Move a step into a helper, to keep it within {_LONGEST_FUNCTION}."
        yield _at(function, "long-function", f"{function.name} has {length} lines. {advice}")


def _own_names(part: Part) -> dict[str, int]:
    """Each name that a function introduces, with its first line."""
    named = [(node.lineno, node.name) for node in part.all(ast.FunctionDef)]
    named += [(node.lineno, node.arg) for node in part.all(ast.arg)]
    named += [(n.lineno, n.id) for n in part.all(ast.Name) if isinstance(n.ctx, ast.Store)]
    return {name: line for line, name in sorted(named, reverse=True)}


def _names(part: Part) -> Iterator[Finding]:
    for name, line in _own_names(part).items():
        if name in _BUILTINS:
            yield Finding(line, "naming", f"{name} hides a builtin. Choose another name.")
        elif not name.isupper() and ("_" in name.strip("_") or name[0].isupper()):
            yield Finding(line, "naming", f"{name} is not in camelCase, as in bestScore.")


def _numbered_variables(part: Part) -> Iterator[Finding]:
    families: dict[str, list[tuple[int, str]]] = {}
    for name, line in _own_names(part).items():
        stem = name.rstrip("0123456789")
        if stem not in (name, "x", "y") and name != part.name:
            families.setdefault(stem, []).append((line, name))
    for family in map(sorted, families.values()):
        if len(family) > 1:
            message = (
                f"{family[0][1]} and {family[1][1]} differ only by number. Name each for its role."
            )
            yield Finding(family[0][0], "numbered-variables", message)


def _magic_numbers(part: Part) -> Iterator[Finding]:
    for node in part.all(ast.Constant):
        is_number = type(node.value) in (int, float)
        if is_number and node.value not in _PLAIN_NUMBERS and not _is_being_named(node, part):
            number = ast.unparse(node) if node.value < 10**30 else "This"  # type: ignore[operator]
            yield _at(node, "magic-number", f"{number} is a magic number. Give it a name.")


def _is_being_named(node: ast.AST, part: Part) -> bool:
    for parent in part.ancestors(node):
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.arguments | ast.keyword):
            return True
        operands = ast.iter_child_nodes(parent)
        is_arithmetic = isinstance(parent, ast.BinOp) and all(
            isinstance(operand, ast.Constant | ast.operator) for operand in operands
        )
        if not (is_arithmetic or isinstance(parent, ast.Tuple | ast.UnaryOp)):
            return False
    return False


def _blocks(part: Part) -> Iterator[list[ast.stmt]]:
    for node in part.all(ast.FunctionDef, ast.If, ast.For, ast.While):
        yield from (getattr(node, field, []) for field in ("body", "orelse"))


def _dead_code(part: Part) -> Iterator[Finding]:
    for block in _blocks(part):
        for before, after in pairwise(block):
            if isinstance(before, _JUMPS) and not is_string(after):
                yield _at(after, "dead-code", "This line can never run. Remove it.")
                break
    for call in part.all(ast.Call):
        if isinstance(call.func, ast.Name) and call.func.id in ("print", "breakpoint"):
            yield _at(call, "dead-code", f"Remove this debugging {call.func.id}().")


def _missing_elif(part: Part) -> Iterator[Finding]:
    for block in _blocks(part):
        for first, second in pairwise(block):
            if _excludes(first, second):
                yield _at(second, "missing-elif", "This cannot hold if the if above did: use elif.")


def _excludes(first: ast.stmt, second: ast.stmt) -> bool:
    """Whether two ifs compare one unchanged variable with different constants."""
    match first, second:
        case (
            ast.If(ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(value)]), body, []),
            ast.If(ast.Compare(ast.Name(other), [ast.Eq()], [ast.Constant(other_value)])),
        ) if name == other and value != other_value and not isinstance(body[-1], _JUMPS):
            names = (node for node in ast.walk(first) if isinstance(node, ast.Name))
            return not any(node.id == name and isinstance(node.ctx, ast.Store) for node in names)
    return False


def _duplicates(outline: Outline, parts: list[Part]) -> Iterator[Finding]:
    first_seen: dict[tuple[str, ...], int] = {}
    for function in (part.node for part in parts if isinstance(part.node, Function)):
        lines = _code_lines(function, outline)
        for start in range(len(lines) - _DUPLICATE_LINES + 1):
            numbers, run = zip(*lines[start : start + _DUPLICATE_LINES], strict=True)
            earlier = first_seen.setdefault(run, numbers[0])
            if numbers[0] - earlier >= _DUPLICATE_LINES:
                message = f"These lines repeat those from line {earlier}. Share one helper."
                yield Finding(numbers[0], "duplicate-code", message)
                break


def _whitespace(outline: Outline, parts: list[Part]) -> Iterator[Finding]:
    numbers = (n for p in parts for n in range(p.node.lineno, (p.node.end_lineno or 0) + 1))
    lines = [(number, outline.lines[number - 1]) for number in numbers]
    if tabbed := [number for number, line in lines if re.match(" *\t", line)]:
        yield Finding(tabbed[0], "whitespace", "Indent with spaces, not tabs.")
    if long := [number for number, line in lines if len(line) > LONGEST_LINE]:
        yield Finding(long[0], "whitespace", "Long lines cost style points too.")
