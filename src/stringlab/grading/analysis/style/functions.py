"""Style rules on how the work is divided into functions."""

import ast
from collections import Counter

from ..nodes import Function, assigned_names, names_in
from .graded_code import GradedCode, Remarks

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
