"""A file as its top-level statements, and which of them use which."""

import ast
import builtins
from collections.abc import Iterable, Mapping

from ..._support.text import shortened
from .nodes import Function, is_main_guard, is_string, last_line
from .part import Part

__all__ = ["Function", "Outline", "Part", "Reach", "is_string"]

Reach = Mapping[str, set[Part]]
"""For the name of each attempted problem, the statements that its function depends on."""

_LONGEST_QUOTE = 200


class Outline:
    """A parsed file: its lines, its top-level statements, and what each name comes to mean."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.lines = text.split("\n")
        self.parts = [Part(node) for node in tree.body]
        self._parts_by_name: dict[str, list[Part]] = {}
        self._cached_definers: dict[tuple[str, Part | None], list[Part]] = {}
        for part in self.parts:
            if is_main_guard(part.node):
                continue  # It does not run when the file is graded.
            for name in part.top_level_names():
                self._parts_by_name.setdefault(name, []).append(part)

    @property
    def star_imports(self) -> list[Part]:
        """The statements that hold a `from module import *`."""
        return self._parts_by_name.get("*", [])

    def quote(self, line: int) -> str:
        """Return the code on a line, shortened for a report, or "" if there is no such line."""
        if not 1 <= line <= len(self.lines):
            return ""
        return shortened(self.lines[line - 1].strip(), _LONGEST_QUOTE)

    def part_at(self, line: int) -> Part | None:
        """Return the top-level statement that holds a line, or else the next one below it."""
        for part in self.parts:
            if line <= last_line(part.node):
                return part
        return None

    def definers(self, name: str, before: Part | None = None) -> list[Part]:
        """Return the top-level statements that give a name its value, in the file's order.

        A def replaces all that came earlier, so the list starts at the last def, if there is one.
        With `before`, only the statements above that one count.
        """
        key = name, before
        if key not in self._cached_definers:
            definers: list[Part] = []
            for part in self._parts_by_name.get(name, []):
                if before and part.node.lineno >= before.node.lineno:
                    break
                if part.name == name:
                    definers.clear()
                definers.append(part)
            self._cached_definers[key] = definers
        return self._cached_definers[key]

    def definition(self, name: str) -> Function | None:
        """Return the def that a name means once the file has run, or None if it is no def."""
        definers = self.definers(name)
        if definers and isinstance(definers[-1].node, Function):
            return definers[-1].node
        return None

    def users_of(self, part: Part) -> list[str]:
        """Return the names of the functions that read a variable which a statement sets."""
        variables = part.names_changed_in_place().union(part.top.binds)
        users = []
        for other in self.parts:
            if other.name and other is not part and variables & other.global_names_read():
                users.append(other.name)
        return users

    def reached_from(self, names: Iterable[str]) -> set[Part]:
        """Return the statements that define these names, and all that they use in turn."""
        pending: list[Part] = []
        for name in names:
            pending += self.definers(name)
        reached = set(pending)
        while pending:
            new = self._used_by(pending.pop()) - reached
            reached |= new
            pending += new
        return reached

    def knows(self, name: str) -> bool:
        """Return whether the file's top level, or Python itself, defines a name."""
        return name in self._parts_by_name or hasattr(builtins, name)

    def _used_by(self, part: Part) -> set[Part]:
        """Return the statements that define the top-level names which one statement reads."""
        used: set[Part] = set()
        for scope in part.scopes:
            # Top-level code sees only what is above it. A function runs later, and sees all.
            before = part if scope is part.top else None
            for name in {read.id for read in scope.reads}:
                if name in self._parts_by_name and scope.owner_of(name) is None:
                    used.update(self.definers(name, before))
        return used
