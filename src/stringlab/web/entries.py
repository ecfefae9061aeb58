"""Read what a learner gives the prompt: Python, pasted `>>>` examples, or `python FILE`."""

import ast
import re
import shlex
from textwrap import dedent
from types import CodeType
from typing import NamedTuple

from .._support.errors import InputError
from ..grading.submission import syntax_tree
from ..running.compiling import compile_whole

SHOW = "<show>"
"""The global through which compiled code shows a value. No source can spell this name."""
_COMMAND = re.compile(r"(?:python3?|py)\s+(\S+\.py)(\s.*)?")


class Example(NamedTuple):
    """Some code, and the output that was pasted under it."""

    source: str
    output: str = ""

    @property
    def echo(self) -> str:
        """The code as it stands at Python's own prompt."""
        return ">>> " + self.source.replace("\n", "\n... ")


def arguments_of_command(entry: str, file: str) -> list[str] | None:
    """Return the arguments in `python FILE ARGUMENTS`, or None if the entry is no such command."""
    command = _COMMAND.fullmatch(entry.strip())
    if not command:
        return None
    if command[1] != file:
        raise InputError(f"the only file that can be run here is {file}")
    try:
        return shlex.split(command[2] or "")
    except ValueError as error:
        raise InputError(f"cannot read the arguments: {str(error).lower()}") from error


def examples_in(entry: str) -> list[Example]:
    """Split an entry at its `>>>` prompts. Plain code is one example, with no output."""
    lines = dedent(entry).strip().split("\n")
    if not lines[0].startswith(">>>"):
        return [Example("\n".join(lines))]
    parts: list[tuple[list[str], list[str]]] = []
    indent = 0
    for line in lines:
        code = line.lstrip()
        if code.startswith(">>>"):
            indent = len(line) - len(code)
            parts.append(([code.removeprefix(">>>").strip()], []))
        elif re.match(r"\.\.\.( |$)", code) and not parts[-1][1]:
            parts[-1][0].append(code[len("... ") :])
        else:
            parts[-1][1].append(line.removeprefix(" " * indent))
    # As in a doctest, an empty line ends the output.
    return [
        Example("\n".join(source).rstrip(), "\n".join(output).partition("\n\n")[0].strip())
        for source, output in parts
    ]


def compile_entry(source: str) -> CodeType:
    """Compile code with the step meter, so that it shows the value of each expression."""
    tree = syntax_tree(source)
    for statement in tree.body:
        if isinstance(statement, ast.Expr):
            statement.value = ast.Call(ast.Name(SHOW, ast.Load()), [statement.value], [])
    return _renamed(compile_whole(ast.fix_missing_locations(tree)))


def _renamed(code: CodeType) -> CodeType:
    """Give code a file of its own, so that its lines are not taken for the learner's file's."""
    constants = (_renamed(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_filename="<prompt>", co_consts=tuple(constants))
