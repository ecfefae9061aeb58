"""Judge a file by those rules of a style guide that a program can judge fairly.

Only the graded functions and their helpers are judged, and a doubtful case is let go. Each rule is
a function that takes a `GradedCode` and yields `Remarks`, and is listed in `STYLE_CHECKS`.
"""

import ast
import builtins
import io
import re
import tokenize
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from ..assignment import StyleGuide
from ..assignment.loaded import LoadedAssignment
from ..assignment.rules import STYLE_POINTS
from ..core.text import join_words
from ..source.nodes import (
    Function,
    Import,
    Jump,
    assigned_names,
    is_string,
    is_test_name,
    line_numbers,
    names_in,
    unreachable_tail,
)
from ..source.outline import Outline, Part, Reach
from ..source.stubs import is_placeholder_return
from .course_rules import where_to_move
from .report import Finding

Remarks = Iterator[tuple[int, str]]
"""A line number and a message, for each place that breaks a rule."""
NumberedLines = list[tuple[int, str]]


def style_findings(outline: Outline, reach: Reach, assignment: LoadedAssignment) -> list[Finding]:
    """Return a finding for each place that breaks the style guide, in the order of the lines.

    `reach` gives, for each attempted problem, the statements that its function depends on.
    """
    guide = assignment.rules.style
    if not guide:
        return []
    code = GradedCode(outline, reach, assignment, guide)
    findings = set()
    for rule, check in STYLE_CHECKS.items():
        if rule in guide.skip:
            continue
        for line, message in check(code):
            findings.add(Finding(line, rule, message, points=STYLE_POINTS[rule]))
    return sorted(findings)


def estimated_deduction(findings: Iterable[Finding], guide: StyleGuide | None) -> int:
    """Return the points that these findings may cost. A rule counts once, however often broken."""
    if not guide:
        return 0
    broken = {finding.rule for finding in findings}
    return min(sum(STYLE_POINTS[rule] for rule in broken), guide.most)


class GradedCode:
    """The code whose style is judged: the graded functions, and all that they use."""

    def __init__(
        self, outline: Outline, reach: Reach, assignment: LoadedAssignment, guide: StyleGuide
    ) -> None:
        self.outline = outline
        """The whole file, including what is not judged."""
        self.assignment = assignment
        self.guide = guide
        self.attempt_count = len(reach)
        reached = set[Part]().union(*reach.values())
        self.parts = [part for part in outline.parts if part in reached]
        """The top-level statements to judge, in the file's order."""
        self.functions = [part for part in self.parts if isinstance(part.node, Function)]
        """Those of `parts` that are functions. `part.all(ast.If)` gives every if in one."""

    @cached_property
    def code_lines(self) -> dict[Function, NumberedLines]:
        """The stripped lines of each function, without blanks, comments and docstrings."""
        nodes = [part.node for part in self.parts if isinstance(part.node, Function)]
        return {node: _code_lines(node, self.outline) for node in nodes}

    @cached_property
    def chosen_names(self) -> dict[Part, dict[str, int]]:
        """For each function, the names that the learner chose, with the first line of each."""
        given: set[str] = set()
        for problem in self.assignment.problems:
            given.update(problem.names)
            given.update(re.findall(r"\w+", problem.signature))
        return {function: _defined_names(function, given) for function in self.functions}


def _code_lines(function: Function, outline: Outline) -> NumberedLines:
    in_strings: set[int] = set()
    for statement in function.body:
        if is_string(statement):
            in_strings.update(line_numbers(statement))
    lines = []
    for number in line_numbers(function):
        line = outline.lines[number - 1].strip()
        if line and not line.startswith("#") and number not in in_strings:
            lines.append((number, line))
    return lines


def _defined_names(function: Part, leave_out: set[str]) -> dict[str, int]:
    """Return the first line of each def, parameter and variable of a function, by name."""
    definitions = [(node.lineno, node.name) for node in function.all(ast.FunctionDef)]
    definitions += [(node.lineno, node.arg) for node in function.all(ast.arg)]
    for node in function.all(ast.Name):
        if isinstance(node.ctx, ast.Store):
            definitions.append((node.lineno, node.id))
    first_lines: dict[str, int] = {}
    for line, name in sorted(definitions):
        if name not in leave_out:
            first_lines.setdefault(name, line)
    return first_lines


# Rules that are reported once for a file: its header, comments, tests and whitespace.

_LETTER = r"[^\W\d_]"
_WORD = rf"{_LETTER}+"


def missing_name(code: GradedCode) -> Remarks:
    """Report a file whose header does not say who wrote it."""
    labels = code.assignment.header
    if labels and not _is_signed(_header_text(code.outline), code.assignment):
        yield 1, f"Put your {join_words(list(labels))} at the top."


def _header_text(outline: Outline) -> str:
    """Return the comments and docstrings above the first code that is not an import."""
    first_code_line = 0
    for part in outline.parts:
        if not is_string(part.node) and not isinstance(part.node, Import):
            first_code_line = part.node.lineno
            break
    lines = outline.lines[: first_code_line - 1]
    return "\n".join(line for line in lines if not line.startswith(("import", "from")))


def _is_signed(header: str, assignment: LoadedAssignment) -> bool:
    """Return whether a header holds something that may be the learner's name."""
    # The first two labels, such as "name" and "andrew id", are the ones that say who it is.
    # A space in a label may be left out.
    labels = "|".join(re.escape(label).replace("\\ ", " ?") for label in assignment.header[:2])
    first_letters = re.findall(rf"(?im)\b(?:{labels}|author)\b[^:\n]{{0,20}}:[ \t]*(\w?)", header)
    if first_letters:
        return any(first_letters)  # Each is "" if nothing follows its label.

    # Without labels, any word that the starter file did not supply may be a name.
    supplied = " ".join([assignment.title, assignment.file, *assignment.header, "your and week"])
    supplied_words = "|".join(re.findall(_WORD, supplied))
    rest = re.sub(rf"(?i)(?<!{_LETTER})({supplied_words})(?!{_LETTER})", "", header)
    return re.search(_WORD, rest) is not None


def no_comments(code: GradedCode) -> Remarks:
    """Report a file that has no comment or docstring anywhere."""
    if code.functions and not _has_comments(code.outline):
        yield code.functions[0].node.lineno, "Add comments that say what each function is for."


def _has_comments(outline: Outline) -> bool:
    for part in outline.parts:
        if any(is_string(node) for node in part.all(ast.Expr)):
            return True
    tokens = tokenize.generate_tokens(io.StringIO("\n".join(outline.lines)).readline)
    try:
        return any(token.type == tokenize.COMMENT for token in tokens)
    except (tokenize.TokenError, SyntaxError):
        return True  # The tokenizer refuses a few files that parse, and a doubt is let go.


def no_tests(code: GradedCode) -> Remarks:
    """Report a file that has neither a test function nor an assert."""
    has_tests = any(is_test_name(part.name) or part.all(ast.Assert) for part in code.outline.parts)
    if code.functions and not has_tests:
        message = "Add test functions that assert what your functions return."
        yield code.functions[0].node.lineno, message


def whitespace(code: GradedCode) -> Remarks:
    """Report the first line that is indented with a tab, and the first that is too long."""
    lines = []
    for part in code.parts:
        lines += [(number, code.outline.lines[number - 1]) for number in line_numbers(part.node)]
    for number, line in lines:
        if line.lstrip(" ").startswith("\t"):
            yield number, "Indent with spaces, not tabs."
            break
    longest = code.assignment.rules.longest_line
    for number, line in lines:
        if longest and len(line) > longest:
            yield number, "Long lines cost style points too."
            break


# Rules on how the work is divided into functions.

_NODES_OF_A_CONSTANT = ast.Constant, ast.Tuple, ast.UnaryOp, ast.USub, ast.Load
_SHORTEST_DUPLICATE = 6
"""How many lines must be repeated for that to count."""


def long_function(code: GradedCode) -> Remarks:
    """Report each function that has more lines than the guide allows."""
    for function, length in _overlong_functions(code).items():
        advice = f"Move a step into a helper, to keep it within {code.guide.longest_function}."
        yield function.lineno, f"{function.name} has {length} lines. {advice}"


def no_helpers(code: GradedCode) -> Remarks:
    """Report the longest function, if it is too long and the file has no helper at all."""
    function_count = sum(len(part.all(ast.FunctionDef)) for part in code.parts)
    if function_count > code.attempt_count:
        return
    lengths = _overlong_functions(code)
    if lengths:
        longest = max(lengths, key=lambda function: lengths[function])
        yield longest.lineno, "Give the steps of this function helpers of their own."


def _overlong_functions(code: GradedCode) -> dict[Function, int]:
    """Return the length of each function that is too long.

    The def line does not count, as the guide leaves that open. Nor do lines that name a constant:
    otherwise naming a number, as we advise, could make a function too long.
    """
    longest = code.guide.longest_function
    lengths = {}
    for function, lines in code.code_lines.items():
        length = len(lines) - 1
        if length > longest:  # Counting constants is slow, and most functions are short anyway.
            length -= _count_constants(function)
        if length > longest:
            lengths[function] = length
    return lengths


def _count_constants(function: Function) -> int:
    """Count the statements that give a literal value to names which never get another."""
    times_assigned = Counter(assigned_names(function))
    count = 0
    for statement in function.body:
        if not isinstance(statement, ast.Assign):
            continue
        is_literal = all(type(node) in _NODES_OF_A_CONSTANT for node in ast.walk(statement.value))
        if is_literal and all(times_assigned[name.id] == 1 for name in names_in(statement)):
            count += 1
    return count


def duplicate_code(code: GradedCode) -> Remarks:
    """Report the first run of lines in each function that repeats an earlier run."""
    first_seen: dict[tuple[str, ...], int] = {}
    for lines in code.code_lines.values():
        texts = [text for _, text in lines]
        for start in range(len(lines) - _SHORTEST_DUPLICATE + 1):
            number = lines[start][0]
            run = tuple(texts[start : start + _SHORTEST_DUPLICATE])
            earlier = first_seen.setdefault(run, number)
            if number - earlier >= _SHORTEST_DUPLICATE:  # The two runs must not overlap.
                place = code.outline.place(earlier)
                yield number, f"These lines repeat those from line {place}. Share one helper."
                break


# Rules on names: how they are spelt, what needs one, and where they are defined.

_ADDED_BY_SITE = {"copyright", "credits", "exit", "help", "license", "quit"}
"""Builtins that exist only if Python imported `site`, which must not change a report."""
_BUILTINS = {name for name in dir(builtins) if name.islower()} - _ADDED_BY_SITE
_COORDINATES = "x", "y"
_PLAIN_NUMBERS = {0, 1, 2, 10}
_SQUARE_ROOT = 0.5
_TOO_LONG_TO_QUOTE = 10**30


def naming(code: GradedCode) -> Remarks:
    """Report each name that hides a builtin, or is not spelt as the guide asks."""
    convention = code.guide.names
    for names in code.chosen_names.values():
        for name, line in names.items():
            if name in _BUILTINS:
                yield line, f"{name} hides a builtin. Choose another name."
            elif name.isupper():
                continue  # A constant may be in capitals under either convention.
            elif convention == "camelCase" and ("_" in name.strip("_") or name[0].isupper()):
                yield line, f"{name} is not in camelCase, as in bestScore."
            elif convention == "snake_case" and name != name.lower():
                yield line, f"{name} is not in snake_case, as in best_score."


def numbered_variables(code: GradedCode) -> Remarks:
    """Report variables of one function that differ only by a number, like card1 and card2."""
    for function, names in code.chosen_names.items():
        families: dict[str, list[tuple[int, str]]] = {}
        for name, line in names.items():
            stem = name.rstrip("0123456789")
            is_numbered = stem != name
            if is_numbered and stem not in _COORDINATES and name != function.name:
                families.setdefault(stem, []).append((line, name))
        for family in families.values():
            if len(family) > 1:
                (line, first), (_, second) = sorted(family)[:2]
                yield line, f"{first} and {second} differ only by number. Name each for its role."


def magic_number(code: GradedCode) -> Remarks:
    """Report each number that is used without being given a name."""
    for function in code.functions:
        for node in function.all(ast.Constant):
            value = node.value
            if not isinstance(value, int | float) or value in _PLAIN_NUMBERS:
                continue  # True and False are plain too, as they equal 1 and 0.
            if _is_being_named(node, function) or node in function.dead:
                continue
            if is_placeholder_return(function.parents[node]) or _is_square_root(node, function):
                continue
            number = ast.unparse(node) if value < _TOO_LONG_TO_QUOTE else "This"
            advice = "Name it inside each function that uses it, not at the top level."
            yield node.lineno, f"{number} is a magic number. {advice}"


def _is_square_root(number: ast.Constant, function: Part) -> bool:
    """Return whether a number is the exponent of `n ** 0.5`, however that is written."""
    if number.value != _SQUARE_ROOT:
        return False
    exponent: ast.AST = number
    if isinstance(function.parents[number], ast.UnaryOp):
        exponent = function.parents[number]
    match function.parents[exponent]:
        case (
            ast.BinOp(_, ast.Pow(), power)
            | ast.AugAssign(_, ast.Pow(), power)
            | ast.Call(ast.Name("pow") | ast.Attribute(attr="pow"), [_, power])
        ):
            return power is exponent
    return False


def _is_being_named(number: ast.Constant, function: Part) -> bool:
    """Return whether a number is part of a constant that gets a name, as in `day = 24 * 60`."""
    for parent in function.ancestors(number):
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.arguments | ast.keyword):
            return True
        match parent:
            case ast.Tuple() | ast.UnaryOp() | ast.BinOp(ast.Constant(), _, ast.Constant()):
                continue
        return False
    return False


def global_variable(code: GradedCode) -> Remarks:
    """Report each variable at the top level, and each `global` statement."""
    for part in code.parts:
        if isinstance(part.node, ast.Assign | ast.AnnAssign):
            advice = where_to_move(part, code.outline)
            yield part.node.lineno, f"This is a global variable. {advice}"
        for node in part.all(ast.Global):
            yield node.lineno, "Pass this value as a parameter, and return its new value."


# Rules on single statements.

_METHODS_WITH_EFFECTS = "pop", "popitem", "setdefault"


def missing_elif(code: GradedCode) -> Remarks:
    """Report each if that cannot hold when the if just above it did."""
    for function in code.functions:
        for block in function.blocks:
            for first, second in pairwise(block):
                if _excludes(first, second):
                    yield second.lineno, "This cannot hold if the if above did: use elif."


def _excludes(first: ast.stmt, second: ast.stmt) -> bool:
    """Return whether two ifs compare one unchanged variable with different constants."""
    match first, second:
        case (
            ast.If(ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(value)]), body, []),
            ast.If(ast.Compare(ast.Name(other), [ast.Eq()], [ast.Constant(other_value)]), _, []),
        ):
            if name != other or value == other_value:
                return False
            # After a return or the like, a plain if is as good as an elif.
            return not isinstance(body[-1], Jump) and name not in assigned_names(first)
    return False


def dead_code(code: GradedCode) -> Remarks:
    """Report statements that can never run, and calls that are left over from debugging."""
    for function in code.functions:
        for block in function.blocks:
            if function.dead:
                yield from _unreachable_statements(block, code.outline)
            yield from _debugging_calls(block, function)


def _unreachable_statements(block: list[ast.stmt], outline: Outline) -> Remarks:
    tail = unreachable_tail(block)
    if not tail:
        return
    above = block[: block.index(tail[0])]
    if any(is_placeholder_return(statement) for statement in above):
        return  # Below the starter's placeholder lies the solution, which is not what should go.
    first, last = tail[0].lineno, tail[-1].end_lineno or 0
    lines = "This line" if first == last else f"From here to line {outline.place(last)}, the code"
    yield first, f"{lines} can never run. Remove it."


def _debugging_calls(block: list[ast.stmt], function: Part) -> Remarks:
    calls = {}
    for statement in block:
        name = _debugging_function(statement)
        if name:
            calls[statement] = name
    for statement, name in calls.items():
        if statement in function.dead:
            continue
        if len(calls) == len(block):
            message = f"Replace this debugging {name}() with pass, as its block needs a line."
        else:
            message = f"Remove this debugging {name}()."
        yield statement.lineno, message


def _debugging_function(statement: ast.stmt) -> str | None:
    """Return "print" or "breakpoint" if a statement calls that, and can safely be removed."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print" | "breakpoint" as name), arguments)):
            # print(values.pop()) does work of its own, which would go with it.
            if not any(_has_effect(argument) for argument in arguments):
                return name
    return None


def _has_effect(expression: ast.expr) -> bool:
    for node in ast.walk(expression):
        if isinstance(node, ast.Attribute) and node.attr in _METHODS_WITH_EFFECTS:
            return True
    return False


STYLE_CHECKS: dict[str, Callable[[GradedCode], Remarks]] = {
    "missing-name": missing_name,
    "no-comments": no_comments,
    "no-tests": no_tests,
    "whitespace": whitespace,
    "long-function": long_function,
    "no-helpers": no_helpers,
    "duplicate-code": duplicate_code,
    "naming": naming,
    "numbered-variables": numbered_variables,
    "magic-number": magic_number,
    "global-variable": global_variable,
    "dead-code": dead_code,
    "missing-elif": missing_elif,
}
