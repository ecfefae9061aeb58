"""What every style rule is given, and what it gives back."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from ....assignment import Assignment, StyleGuide
from ..nodes import Function, is_string, line_numbers
from ..outline import Outline, Part, Reach

Remarks = Iterator[tuple[int, str]]
"""A line number and a message, for each place that breaks a rule."""
NumberedLines = list[tuple[int, str]]


class GradedCode:
    """The code whose style is judged: the graded functions, and all that they use."""

    def __init__(
        self, outline: Outline, reach: Reach, assignment: Assignment, guide: StyleGuide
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
