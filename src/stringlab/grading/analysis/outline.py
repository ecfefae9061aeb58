"""A file as its top-level statements, and which of them use which."""

import ast
import builtins
from collections.abc import Iterable, Mapping
from copy import copy

from ..._support.listing import MARK, Listing, place
from ..._support.text import shortened
from .nodes import Function, is_main_guard, is_string, last_line
from .part import Part

__all__ = ["Function", "Outline", "Part", "Reach", "is_string"]

Reach = Mapping[str, set[Part]]
"""For the name of each attempted problem, the statements that its function depends on."""

_LONGEST_QUOTE = 200


class Outline:
    """A parsed file: its lines, its top-level statements, and what each name comes to mean.

    Several files make one outline too, whose lines are those of their listing.
    """

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.listing = Listing(text)
        lines = text.split("\n")
        # The line before each of several files keeps its length, so that edits find their places.
        self.lines = [" " * len(line) if line[:1] == MARK else line for line in lines]
        self._index([Part(node) for node in tree.body])
        self.files = {"": self}
        """The outline of each file by itself, in which only that file's names have a meaning."""
        if text.startswith(MARK):
            self.files = {file.name: copy(self) for file in self.listing.files}
            for name, outline in self.files.items():
                outline._index([part for part in self.parts if self.file_of(part) == name])
                outline.files = {name: outline}

    def _index(self, parts: list[Part]) -> None:
        self.parts = parts
        self._parts_by_name: dict[str, list[Part]] = {}
        self._cached_definers: dict[tuple[str, Part | None], list[Part]] = {}
        for part in self.parts:
            if is_main_guard(part.node):
                continue  # It does not run when the file is graded.
            for name in part.top_level_names():
                self._parts_by_name.setdefault(name, []).append(part)

    def of_file(self, file: str) -> "Outline":
        """Return the outline of one file, which is empty if the learner has no such file."""
        return self.files.get("") or self.files.get(file) or Outline("", ast.Module([], []))

    def file_of(self, part: Part) -> str:
        """Return the name of a statement's file, or "" if there is only one."""
        return self.listing.file_at(part.node.lineno).name

    def place(self, line: int) -> str:
        """Write what follows the word "line", as in "3" or "3 of shapes.py"."""
        return place(*self.listing.locate(line))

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

    def reached_from(self, names: Iterable[str], file: str = "") -> set[Part]:
        """Return the statements that define these names, and all that they use in turn.

        The names are those of one `file`, if it is given. What they use may lie in any.
        """
        starts = [self.of_file(file)] if file else self.files.values()
        pending = [part for name in names for each in starts for part in each.definers(name)]
        reached = set(pending)
        while pending:
            part = pending.pop()
            new = self._used_by(part) if len(self.files) == 1 else self._used_in_any_file(part)
            pending += new - reached
            reached |= new
        return reached

    def _used_in_any_file(self, part: Part) -> set[Part]:
        """Add to what a statement uses in its own file all that it takes from the others."""
        own = self.files[self.file_of(part)]
        used = own._used_by(part)
        read = part.global_names_read()
        attributes = {node.attr for node in part.all(ast.Attribute)}
        for importer in part, *used, *own.star_imports:
            for node, _ in importer.import_statements():
                for alias in node.names:
                    is_used = (
                        alias.name == "*" or (alias.asname or alias.name.split(".")[0]) in read
                    )
                    whole = alias.name.rpartition(".")[2]  # As in `import shapes`.
                    source = (getattr(node, "module", "") or "").rpartition(".")[2]
                    taken = {source: read if alias.name == "*" else {alias.name}, whole: attributes}
                    if source == whole:
                        taken[source] = {alias.name}
                    for file, other in self.files.items():
                        module = file.removesuffix(".py").removesuffix("/__init__").split("/")[-1]
                        for name in taken.get(module, ()) if is_used or importer is part else ():
                            used.update(other.definers(name))
        return used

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
