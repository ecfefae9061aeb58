"""The rules of a style guide that a program can judge fairly.

Only the graded functions and their helpers are judged, and a doubtful case is let go.
"""

import ast
import builtins
import io
import re
import tokenize
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ..._support.text import join_words
from ...assignment import Assignment, StyleGuide
from ...assignment.rules import STYLE_POINTS
from ..report import Finding
from .attempts import is_placeholder_return
from .outline import JUMPS, Function, Outline, Part, is_string, is_test_name
from .top_level import where_to_move

_WORD = r"[^\W\d_]+"
_PLAIN_NUMBERS = {0, 1, 2, 10}
_CONSTANT_PARTS = ast.Constant, ast.Tuple, ast.UnaryOp, ast.USub, ast.Load
_DUPLICATE_LINES = 6
_BUILTINS = {name for name in dir(builtins) if name.islower()} - {
    *("copyright", "credits", "exit", "help", "license", "quit")  # Only added by `site`.
}
_Lines = list[tuple[int, str]]


def style_findings(
    outline: Outline, reach: Mapping[str, set[Part]], assignment: Assignment
) -> list[Finding]:
    """`reach` gives, for each attempted problem, the statements that its function depends on."""
    if not (guide := assignment.rules.style):
        return []
    judged = set[Part]().union(*reach.values())
    parts = [part for part in outline.parts if part in judged]
    code = {p.node: _code_lines(p.node, outline) for p in parts if isinstance(p.node, Function)}
    too_long = dict(_long_functions(code, guide))
    findings = [*_header(outline, assignment), *_whole_file(outline, parts, len(reach), too_long)]
    for function, length in too_long.items():
        advice = f"Move a step into a helper, to keep it within {guide.longest_function}."
        message = f"{function.name} has {length} lines. {advice}"
        findings.append(_at(function, "long-function", message))
    given = {w for p in assignment.problems for w in (*p.names, *re.findall(r"\w+", p.signature))}
    for part in parts:
        if isinstance(part.node, Function):
            names = {name: line for name, line in _own_names(part).items() if name not in given}
            findings += [*_names(names, guide), *_numbered_variables(names, part.name)]
            for check in _magic_numbers, _dead_code, _debugging, _missing_elif:
                findings += check(part)
        elif isinstance(part.node, ast.Assign | ast.AnnAssign):
            advice = f"This is a global variable. {where_to_move(part, outline)}"
            findings.append(_at(part.node, "global-variable", advice))
        for node in part.all(ast.Global):
            advice = "Pass this value as a parameter, and return its new value."
            findings.append(_at(node, "global-variable", advice))
    findings += _duplicates(code.values())
    findings += _whitespace(outline, parts, assignment.rules.longest_line)
    kept = (finding for finding in findings if finding.rule not in guide.skip)
    return sorted({replace(finding, points=STYLE_POINTS[finding.rule]) for finding in kept})


def estimated_deduction(findings: Iterable[Finding], guide: StyleGuide | None) -> int:
    """Each rule costs its points once, however often it is broken."""
    rules = {finding.rule for finding in findings}
    return min(sum(STYLE_POINTS[rule] for rule in rules), guide.most) if guide else 0


def _at(node: ast.stmt | ast.expr | ast.arg, rule: str, message: str) -> Finding:
    return Finding(node.lineno, rule, message)


def _has_comments(outline: Outline) -> bool:
    if any(is_string(node) for part in outline.parts for node in part.all(ast.Expr)):
        return True
    tokens = tokenize.generate_tokens(io.StringIO("\n".join(outline.lines)).readline)
    with suppress(tokenize.TokenError, SyntaxError):
        return any(token.type == tokenize.COMMENT for token in tokens)
    return True


def _header(outline: Outline, assignment: Assignment) -> Iterator[Finding]:
    code = (p.node for p in outline.parts if not is_string(p.node))
    end = next((n.lineno for n in code if not isinstance(n, ast.Import | ast.ImportFrom)), 0)
    top = "\n".join(line for line in outline.lines[: end - 1] if not re.match("import|from", line))
    asked = "|".join(re.escape(label).replace("\\ ", " ?") for label in assignment.header[:2])
    labels = re.findall(rf"(?im)\b({asked}|author)\b[^:\n]{{0,20}}:[ \t]*(\w?)", top)
    # Without labels, any words but the file's own title may be a name.
    own = " ".join([assignment.title, assignment.file, *assignment.header, "your and week"])
    title = rf"(?i)(?<![^\W\d_])({'|'.join(re.findall(_WORD, own))})(?![^\W\d_])"
    is_signed = (
        any(value for _, value in labels) if labels else re.search(_WORD, re.sub(title, "", top))
    )
    if assignment.header and not is_signed:
        yield Finding(1, "missing-name", f"Put your {join_words([*assignment.header])} at the top.")


def _whole_file(
    outline: Outline, parts: list[Part], graded: int, too_long: dict[Function, int]
) -> Iterator[Finding]:
    functions = [part.node for part in parts if isinstance(part.node, Function)]
    if not functions:
        return
    first = functions[0]
    if not _has_comments(outline):
        yield _at(first, "no-comments", "Add comments that say what each function is for.")
    if not any(is_test_name(part.name) or part.all(ast.Assert) for part in outline.parts):
        yield _at(first, "no-tests", "Add test functions that assert what your functions return.")
    has_helpers = sum(len(part.all(ast.FunctionDef)) for part in parts) > graded
    if too_long and not has_helpers:
        longest = max(too_long, key=too_long.__getitem__)
        yield _at(longest, "no-helpers", "Give the steps of this function helpers of their own.")


def _code_lines(function: Function, outline: Outline) -> _Lines:
    """The numbered lines of a function, without blanks, comments and docstrings."""
    numbers = set(range(function.lineno, (function.end_lineno or 0) + 1))
    for node in filter(is_string, function.body):
        numbers -= set(range(node.lineno, (node.end_lineno or 0) + 1))
    lines = ((number, outline.lines[number - 1].strip()) for number in sorted(numbers))
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def _long_functions(
    code: dict[Function, _Lines], guide: StyleGuide
) -> Iterator[tuple[Function, int]]:
    """Not counting the def line, which the guide leaves open, or lines that name a constant.

    Otherwise naming a number, as we advise, could make a function too long.
    """
    for function, lines in code.items():
        if len(body := lines[1:]) > guide.longest_function:
            length = len(body) - _count_constants(function)
            if length > guide.longest_function:
                yield function, length


def _count_constants(function: Function) -> int:
    stores = Counter(
        n.id for n in ast.walk(function) if type(n) is ast.Name and type(n.ctx) is ast.Store
    )
    return sum(
        isinstance(node, ast.Assign)
        and all(type(n) in _CONSTANT_PARTS for n in ast.walk(node.value))
        and all(stores[n.id] == 1 for n in ast.walk(node) if isinstance(n, ast.Name))
        for node in function.body
    )


def _own_names(part: Part) -> dict[str, int]:
    """Each name that a function introduces, with its first line."""
    named = [(node.lineno, node.name) for node in part.all(ast.FunctionDef)]
    named += [(node.lineno, node.arg) for node in part.all(ast.arg)]
    named += [(n.lineno, n.id) for n in part.all(ast.Name) if isinstance(n.ctx, ast.Store)]
    return {name: line for line, name in sorted(named, reverse=True)}


def _names(names: dict[str, int], guide: StyleGuide) -> Iterator[Finding]:
    for name, line in names.items():
        if name in _BUILTINS:
            yield Finding(line, "naming", f"{name} hides a builtin. Choose another name.")
        elif name.isupper():
            continue
        elif guide.names == "camelCase" and ("_" in name.strip("_") or name[0].isupper()):
            yield Finding(line, "naming", f"{name} is not in camelCase, as in bestScore.")
        elif guide.names == "snake_case" and name != name.lower():
            yield Finding(line, "naming", f"{name} is not in snake_case, as in best_score.")


def _numbered_variables(names: dict[str, int], function: str) -> Iterator[Finding]:
    families: dict[str, list[tuple[int, str]]] = {}
    for name, line in names.items():
        stem = name.rstrip("0123456789")
        if stem not in (name, "x", "y") and name != function:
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
        if not is_number or node.value in _PLAIN_NUMBERS or _is_being_named(node, part):
            continue
        if node not in part.dead and not is_placeholder_return(part.parents[node]):
            number = ast.unparse(node) if node.value < 10**30 else "This"  # type: ignore[operator]
            advice = "Name it inside each function that uses it, not at the top level."
            yield _at(node, "magic-number", f"{number} is a magic number. {advice}")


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


def _dead_code(part: Part) -> Iterator[Finding]:
    for block in part.blocks:
        for run in filter(lambda run: run[0] in block, part.dead_runs):
            # Below the starter's placeholder lies the solution, and it is not what should go.
            if not any(is_placeholder_return(node) for node in block[: block.index(run[0])]):
                first, last = run[0].lineno, run[-1].end_lineno
                lines = "This line" if first == last else f"From here to line {last}, the code"
                yield _at(run[0], "dead-code", f"{lines} can never run. Remove it.")


def _debugging(part: Part) -> Iterator[Finding]:
    for block in part.blocks:
        calls = {node: name for node in block if (name := _debugging_call(node))}
        for node, name in calls.items():
            message = f"Remove this debugging {name}()."
            if len(calls) == len(block):
                message = f"Replace this debugging {name}() with pass, as its block needs a line."
            if node not in part.dead:
                yield _at(node, "dead-code", message)


def _debugging_call(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Name("print" | "breakpoint" as name), args)):
            # print(values.pop()) does work of its own, which would go with it.
            methods = (
                n.attr for arg in args for n in ast.walk(arg) if isinstance(n, ast.Attribute)
            )
            return None if {"pop", "popitem", "setdefault"} & set(methods) else name
    return None


def _missing_elif(part: Part) -> Iterator[Finding]:
    for block in part.blocks:
        for first, second in pairwise(block):
            if _excludes(first, second):
                yield _at(second, "missing-elif", "This cannot hold if the if above did: use elif.")


def _excludes(first: ast.stmt, second: ast.stmt) -> bool:
    """Whether two ifs compare one unchanged variable with different constants."""
    match first, second:
        case (
            ast.If(ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(value)]), body, []),
            ast.If(ast.Compare(ast.Name(other), [ast.Eq()], [ast.Constant(other_value)]), _, []),
        ) if name == other and value != other_value and not isinstance(body[-1], JUMPS):
            names = (node for node in ast.walk(first) if isinstance(node, ast.Name))
            return not any(node.id == name and isinstance(node.ctx, ast.Store) for node in names)
    return False


def _duplicates(functions: Iterable[_Lines]) -> Iterator[Finding]:
    first_seen: dict[tuple[str, ...], int] = {}
    for lines in functions:
        for start in range(len(lines) - _DUPLICATE_LINES + 1):
            numbers, run = zip(*lines[start : start + _DUPLICATE_LINES], strict=True)
            earlier = first_seen.setdefault(run, numbers[0])
            if numbers[0] - earlier >= _DUPLICATE_LINES:
                message = f"These lines repeat those from line {earlier}. Share one helper."
                yield Finding(numbers[0], "duplicate-code", message)
                break


def _whitespace(outline: Outline, parts: list[Part], longest: int | None) -> Iterator[Finding]:
    numbers = (n for p in parts for n in range(p.node.lineno, (p.node.end_lineno or 0) + 1))
    lines = [(number, outline.lines[number - 1]) for number in numbers]
    if tabbed := [number for number, line in lines if re.match(" *\t", line)]:
        yield Finding(tabbed[0], "whitespace", "Indent with spaces, not tabs.")
    if long := [number for number, line in lines if longest and len(line) > longest]:
        yield Finding(long[0], "whitespace", "Long lines cost style points too.")
