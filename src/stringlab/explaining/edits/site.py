"""The code that is being edited, with all that its edits need to know about it."""

import ast
import copy
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal

from ...source.nodes import Function, is_string, last_line
from ...source.outline import Outline, Part
from ...source.spans import Spans
from .edit import Change, Edit, Evidence, from_template, needs_parentheses
from .terms import Term, kind_named, kind_of_value, terms_in

_HOLE = "_hole_"
"""A name that stands for a term, until the term's code is put in."""
_MOST_NUMBERS = 12
_LARGEST_NUMBER = 10**9


class Site:
    """A function, a method, one other statement or a program's whole top level."""

    def __init__(
        self, part: Part, outline: Outline, spans: Spans, owner: ast.ClassDef | None = None
    ) -> None:
        """`owner` is a method's class."""
        self.part = part
        self.outline = outline
        self.spans = spans
        self.owner = owner
        self.function = part.node if isinstance(part.node, Function) else None
        self.is_program = isinstance(part.node, ast.Module)
        self.evidence = Evidence()
        self._terms_by_line: dict[int, list[Term]] = {}

    @property
    def body(self) -> list[ast.stmt]:
        """The outermost statements of a function or a program, without a docstring."""
        body = getattr(self.part.node, "body", []) if self.function or self.is_program else []
        return [statement for statement in body if not is_string(statement)]

    @cached_property
    def functions(self) -> list[str]:
        """The names of the file's functions and classes."""
        return [part.name for part in self.outline.parts if part.name]

    @cached_property
    def members(self) -> list[str]:
        """The names of the methods of a method's class, and of the attributes that they set."""
        if not self.owner:
            return []
        names = {node.name for node in self.owner.body if isinstance(node, Function)}
        for node in ast.walk(self.owner):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                names.add(node.attr)
        return sorted(name for name in names if not name.startswith("__"))

    @cached_property
    def numbers(self) -> list[str]:
        """The code of the numbers that are written here."""
        values: set[Any] = {node.value for node in self.part.all(ast.Constant)}
        numbers = sorted(value for value in values if type(value) in (int, float))
        return [repr(number) for number in numbers if number < _LARGEST_NUMBER][:_MOST_NUMBERS]

    @cached_property
    def parameters(self) -> list[str]:
        """The names of the function's ordinary parameters."""
        if not self.function:
            return []
        return [parameter.arg for parameter in self.function.args.args]

    @cached_property
    def variables(self) -> list[str]:
        """The names of the parameters and local variables, in alphabetical order."""
        names = set()
        # The first scope is the file's top level.
        for scope in self.part.scopes[0 if self.is_program else 1 :]:
            for name, definition in scope.binds.items():
                if definition is None and name != "*":
                    names.add(name)
        return sorted(names)

    @cached_property
    def names_read(self) -> set[str]:
        """The names whose values are used."""
        names: set[str] = set()
        for scope in self.part.scopes:
            names.update(read.id for read in scope.reads)
        return names

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """The statements at every depth, without docstrings, in the order of the text."""
        statements = []
        for block in self.part.blocks:
            statements += [node for node in block if not is_string(node)]
        return sorted(statements, key=lambda node: (node.lineno, node.col_offset))

    def expressions(self) -> Iterator[ast.expr]:
        """Yield the expressions, outer before inner, but not annotations or what was not run."""
        pending: list[ast.AST] = [self.part.node]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.expr) and self.was_run(node):
                yield node
            if isinstance(node, ast.arg) or is_string(node):
                continue
            annotations = getattr(node, "returns", None), getattr(node, "annotation", None)
            children = [child for child in ast.iter_child_nodes(node) if child not in annotations]
            pending += reversed(children)

    @cached_property
    def terms(self) -> dict[str, bool]:
        """The code of each term that may have a value here, with whether it is written here."""
        members = [f"self.{name}" for name in self.members]
        return terms_in(self.part, [name for name in self.variables if name != "self"] + members)

    def terms_at(self, node: ast.AST) -> list[Term]:
        """Return the terms that were seen to have a value just before a node's statement ran."""
        line = self._statement_of(node).lineno
        if line not in self._terms_by_line:
            types = self.evidence.types.get(line, {})
            self._terms_by_line[line] = [
                Term(code, kind_named(types[code]), is_written)
                for code, is_written in self.terms.items()
                if types.get(code, "method") != "method"
            ]
        return self._terms_by_line[line]

    def parameters_at(self, node: ast.AST, kind: str) -> list[Term]:
        """Return those of `terms_at` that are parameters, with a value of this kind."""
        terms = self.terms_at(node)
        return [term for term in terms if term.kind == kind and term.code in self.parameters]

    def kind_of(self, node: ast.expr) -> str:
        """Return the kind of an expression's value, such as "str", or "" if it is not known."""
        return kind_of_value(node, {term.code: term.kind for term in self.terms_at(node)})

    def was_run(self, node: ast.AST) -> bool:
        """Tell whether a failing case may have run a node. Without evidence, any may have."""
        statement = self._statement_of(node)
        if not self.evidence.lines_run or statement is self.part.node or not self.body:
            return True
        lines = range(statement.lineno, getattr(node, "end_lineno", 0) + 1)
        return any(line in self.evidence.lines_run for line in lines)

    def _statement_of(self, node: Any) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent(node)
        statement: ast.stmt = node
        return statement

    def is_called(self, node: ast.expr) -> bool:
        """Tell whether an expression is the function of a call."""
        return getattr(self.parent(node), "func", None) is node

    def parent(self, node: ast.AST) -> Any:
        """Return the node that holds a node, or None for the top-level statement itself."""
        return self.part.parents.get(node)

    def block_of(self, node: ast.stmt) -> list[ast.stmt]:
        """Return the body or else branch that a statement is in, or else the statement alone."""
        for field in "body", "orelse":
            block: list[ast.stmt] = getattr(self.parent(node), field, [])
            if node in block:
                return block
        return [node]

    def loops_around(self, node: ast.AST) -> list[ast.For | ast.While]:
        """Return the loops that hold a node, innermost first."""
        ancestors = self.part.ancestors(node)
        return [outer for outer in ancestors if isinstance(outer, ast.For | ast.While)]

    def indent(self, node: ast.stmt) -> str | None:
        """Return a statement's indentation, or None if other code comes first on its line."""
        before = self.spans.text[self.spans.line_start(node.lineno) : self.spans.start(node)]
        return None if before.strip() else before

    def one_level(self, node: ast.stmt) -> str:
        """Return one level of indentation, as a statement's line has it."""
        return "\t" if "\t" in (self.indent(node) or "") else "    "

    def else_line(self, node: ast.If) -> int | None:
        """Return the line of an if's plain `else:`, if it has one."""
        if node.orelse and not self.is_elif(node.orelse[0]):
            for line in range(last_line(node.body[-1]) + 1, node.orelse[0].lineno + 1):
                if self.spans.lines[line - 1].lstrip().startswith("else"):
                    return line
        return None

    def is_elif(self, node: ast.AST) -> bool:
        """Return whether a node is an elif, which the tree shows as an if inside an else."""
        if not isinstance(node, ast.If):
            return False
        return self.spans.text.startswith("elif", self.spans.start(node))

    def replace_expression(self, node: ast.expr, change: Change) -> Edit:
        """Return the edit that replaces an expression with another."""
        new = change.new
        f_strings = [each for each in self.part.ancestors(node) if isinstance(each, ast.JoinedStr)]
        if f_strings:
            # Before Python 3.12 the tree does not say where in an f-string its parts lie, so the
            # whole string is replaced. deepcopy's memo puts the new node in the old one's place.
            new = copy.deepcopy(f_strings[-1], {id(node): new})
            node = f_strings[-1]
        try:
            text = ast.unparse(new)
        except ValueError:  # No f-string can spell it. An edit that changes nothing is dropped.
            text = self.spans.of(node)
        if not self._is_in_parentheses(node) and needs_parentheses(new, node, self.parent(node)):
            text = f"({text})"
        return self.replace_code(node, text, change.rarity, change.is_mutation)

    def replace_with_each(
        self, node: ast.expr, template: str, terms: Iterable[str], rarity: int
    ) -> Iterator[Edit]:
        """Yield an edit for each term, from a template in which {e} is the node and {t} a term."""
        if terms := list(terms):
            new = from_template(template, e=node, t=ast.Name(_HOLE))
            start, end, text, line, *_ = self.replace_expression(node, Change(new, rarity))
            for term in terms:
                yield Edit(start, end, text.replace(_HOLE, term), line, rarity)

    def insertions(
        self, side: Literal["above", "below"], statement: ast.stmt, codes: list[str], rarity: int
    ) -> Iterator[Edit]:
        """Yield an edit that adds each piece of code beside a statement that has its own line.

        A tab in the code stands for one more level of indentation.
        """
        indent = self.indent(statement)
        if indent is None or (side == "above" and self.is_elif(statement)):
            return
        if side == "above":
            line, index = statement.lineno, self.spans.line_start(statement.lineno)
        else:
            line, index = last_line(statement), self.spans.line_end(last_line(statement))
        manner = side
        block = self.block_of(statement)
        if side == "below" and hasattr(statement, "body") and statement is not block[-1]:
            # What follows a whole loop is easier to find by the line after it.
            manner, line = "above", block[block.index(statement) + 1].lineno
        one_level = self.one_level(statement)
        for code in codes:
            text = indent + code.replace("\t", one_level).replace("\n", f"\n{indent}")
            text = f"{text}\n" if side == "above" else f"\n{text}"
            yield Edit(index, index, text, line, rarity, False, manner)

    def replace_code(
        self, node: ast.expr | ast.stmt, text: str, rarity: int, is_mutation: bool
    ) -> Edit:
        """Return the edit that replaces a node's code with this text."""
        start, end = self.spans.start(node), self.spans.end(node)
        return Edit(start, end, text, node.lineno, rarity, is_mutation)

    def _is_in_parentheses(self, node: ast.expr) -> bool:
        text = self.spans.text
        return text[self.spans.start(node) - 1] == "(" and text.startswith(
            ")", self.spans.end(node)
        )
