"""Find and rewrite `except*`, `except A, B`, `type` statements and type parameters."""

import ast
import builtins
import keyword
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from . import forms
from .forms import Edit, Form, NewerSyntax
from .strings import CLOSING, OPENING, TOKEN, end_of_string

_EXCEPTION_ENDINGS = "Error", "Exception", "Warning"


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    depth: int
    """How many brackets are open around it. A bracket is outside its own pair."""


def rewrite_statements(text: str) -> tuple[str, list[NewerSyntax]]:
    """Return a text with older statements in place of the newer ones, and the forms that it had.

    A statement that no Python reads is left as it is. The text must have no newer strings.
    """
    rewriter = _Rewriter(text)
    rewritten = forms.edited(text, rewriter.edits + rewriter.stars)
    star_lines = {text.count("\n", 0, star.start) + 1 for star in rewriter.stars}
    if star_lines and _misuses_except_star(rewritten, star_lines):
        return text, []
    return rewritten, forms.first_uses(text, rewriter.found)


class _Rewriter:
    """Collects the edits that one text needs."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.edits: list[Edit] = []
        self.stars: list[Edit] = []
        """The edits that turn `except*` into `except`."""
        self.found: list[tuple[Form, int]] = []
        clauses = list(_clauses(text))
        self._class_names = _possible_class_names(clauses)
        for clause in clauses:
            match [token.text for token in clause]:
                case ["except", *_, ":"]:
                    self._except(clause[1:-1])
                case ["def" | "class", _, "[", *_]:
                    self._type_parameters(clause[2:])
                case ["async", "def", _, "[", *_]:
                    self._type_parameters(clause[3:])
                case ["type", name, "[" | "=", *_] if _is_name(name):
                    self._type_statement(clause)

    def _except(self, tokens: list[_Token]) -> None:
        if len(tokens) > 1 and tokens[0].text == "*":
            star, *tokens = tokens
            self.stars.append(Edit(star.start, star.end, " "))
            self.found.append((forms.EXCEPT_STAR, star.start))
        first, *others = _split_at_commas(tokens, depth=0)
        if not first or not others:
            return
        start, end = tokens[0].start, tokens[-1].end
        if first[0].text != "*" and all(self._names_exceptions(item) for item in others):
            self.edits += [Edit(start, start, " ("), Edit(end, end, ")")]
            self.found.append((forms.BARE_EXCEPTIONS, start))
        else:
            # In Python 2's `except ValueError, e`, what follows the comma is a variable.
            # Python 3.14 would read that, but with an `as` every version refuses it.
            self.edits.append(Edit(end, end, " as _"))
            self.found.append((forms.PYTHON_2_EXCEPT, start))

    def _names_exceptions(self, item: list[_Token]) -> bool:
        words = [token.text for token in item]
        if "as" in words:
            return False  # With `as`, every version needs the parentheses.
        if words[:1] == ["*"]:
            return False
        if "." in words:
            return True
        for name in filter(_is_name, words):
            built_in = getattr(builtins, name, None)
            is_built_in = isinstance(built_in, type) and issubclass(built_in, BaseException)
            if not (is_built_in or name in self._class_names or name.endswith(_EXCEPTION_ENDINGS)):
                return False
        return True

    def _type_statement(self, clause: list[_Token]) -> None:
        rest = clause[2:]
        if rest[0].text == "[":
            rest = rest[self._read_parameters(rest) :]
        if rest and rest[0].text == "=":
            # Like a type statement, this takes exactly one expression.
            self.edits.append(Edit(clause[0].start, rest[0].end, "assert 1, "))
            self.found.append((forms.TYPE_STATEMENT, clause[0].start))

    def _type_parameters(self, tokens: list[_Token]) -> None:
        length = self._read_parameters(tokens)
        if length:
            self.edits.append(Edit(tokens[0].start, tokens[length - 1].end, " "))
            self.found.append((forms.TYPE_PARAMETERS, tokens[0].start))

    def _read_parameters(self, tokens: list[_Token]) -> int:
        """Return how many tokens the `[...]` at the start has, or 0 if it is a mistake."""
        outside = [index for index, token in enumerate(tokens) if token.depth == 0]
        if len(outside) == 1 or tokens[outside[1]].text != "]":
            return 0
        parameters = _split_at_commas(tokens[1 : outside[1]], depth=1)
        if len(parameters) > 1 and not parameters[-1]:
            parameters.pop()  # A comma may follow the last one.
        names = set()
        has_defaults = False
        for parameter in parameters:
            name = self._parameter_name(parameter)
            has_default = any(token.text == "=" and token.depth == 1 for token in parameter)
            if not name or name in names or (has_defaults and not has_default):
                return 0
            names.add(name)
            has_defaults = has_default
        if has_defaults:
            self.found.append((forms.TYPE_DEFAULT, tokens[0].start))
        return outside[1] + 1

    def _parameter_name(self, parameter: list[_Token]) -> str:
        """Return the name of a type parameter, or "" if it is not a valid one."""
        match [token.text for token in parameter]:
            case ["*", name, "=", "*", _, *_]:
                code = "x=" + self._code_of(parameter[4:])
            case ["*" | "**", name] | ["*" | "**", name, "=", *_]:
                code = self._code_of(parameter[1:])
            case [name, *_]:
                code = self._code_of(parameter)
            case _:
                return ""
        # Without its stars, it has the same shape as a function's parameter.
        is_valid = _is_name(name) and not forms.syntax_error_in(f"def f({code}): pass")
        return name if is_valid else ""

    def _code_of(self, tokens: list[_Token]) -> str:
        return self._text[tokens[0].start : tokens[-1].end]


def _clauses(text: str) -> Iterator[list[_Token]]:
    """Yield the tokens of each simple statement, and of each header up to its colon."""
    clause: list[_Token] = []
    depth = 0
    index = 0
    while match := TOKEN.match(text, index):
        start = index
        index = end_of_string(text, match) if match["string"] else match.end()
        word = text[start:index]
        if word in CLOSING:
            depth -= 1
        if not (match["space"] or match["comment"] or word == "\n"):
            clause.append(_Token(word, start, index, depth))
        if word in OPENING:
            depth += 1
        if depth == 0 and word in ("\n", ";", ":"):
            yield clause
            clause = []
    yield clause


def _possible_class_names(clauses: list[list[_Token]]) -> set[str]:
    """Return the names that a file gives to classes, or imports from a module."""
    names = set()
    for clause in clauses:
        match [token.text for token in clause]:
            case ["class", name, *_]:
                names.add(name)
            case ["from", *words] if "import" in words:
                # `from math import e` does not make a class of e.
                names.update(word for word in words if word[0].isupper())
    return names


def _split_at_commas(tokens: list[_Token], depth: int) -> list[list[_Token]]:
    items: list[list[_Token]] = [[]]
    for token in tokens:
        if token.text == "," and token.depth == depth:
            items.append([])
        else:
            items[-1].append(token)
    return items


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


def _misuses_except_star(rewritten: str, star_lines: set[int]) -> bool:
    """Return whether an `except*` stands beside a plain except, or is left by a jump."""
    if forms.syntax_error_in(rewritten):
        return False  # That error will be reported.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(rewritten)
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):
            starred = [handler for handler in node.handlers if handler.lineno in star_lines]
            if starred and (starred != node.handlers or any(map(_jumps_out, starred))):
                return True
    return False


def _jumps_out(node: ast.AST, is_in_loop: bool = False) -> bool:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
        return False
    if isinstance(node, ast.Break | ast.Continue):
        return not is_in_loop
    if isinstance(node, ast.Return):
        return True
    is_in_loop = is_in_loop or isinstance(node, ast.For | ast.AsyncFor | ast.While)
    return any(_jumps_out(child, is_in_loop) for child in ast.iter_child_nodes(node))
