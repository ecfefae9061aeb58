"""Find and rewrite t-strings, and the f-strings that came with Python 3.12."""

import re
from contextlib import suppress

from . import forms
from .forms import Edit, Form, NewerSyntax

TOKEN = re.compile(
    r"""(?x)
      (?P<space> [ \t\f]+ | \\\n )
    | (?P<comment> \#[^\n]* )
    | (?P<string> (?P<prefix> (?i: [bft]r | r[bft] | [bftru] )? )
                  (?P<quote> '{3} | "{3} | ' | " ) )
    | (?P<word> \w+ )
    | (?P<sign> \*\* | [=!<>]= | [\s\S] )
    """
)
"""The next piece of code. Of a string, it matches only the prefix and the opening quote."""
OPENING = "(", "[", "{"
CLOSING = ")", "]", "}"
_NAMED_CHARACTER = re.compile(r"\\N\{[\w -]*\}")
_CONVERSION = re.compile(r"(=\s*)?(![rsa]\s*)?(?=[:}])")
"""What may stand between a field's expression and its format or closing brace."""


class _MistakeError(Exception):
    """No version of Python reads this string."""


def rewrite_strings(text: str) -> tuple[str, list[NewerSyntax]]:
    """Return a text with older strings in place of the newer ones, and the forms that it had.

    From the first string that is a mistake, the text is left as it is, for Python to refuse.
    """
    scanner = _Scanner(text)
    with suppress(_MistakeError):
        scanner.code(0, is_field=False)
    return forms.edited(text, scanner.edits), forms.first_uses(text, scanner.found)


class _Scanner:
    """Reads strings as Python 3.14 does. Each method returns the index at which it stopped."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.edits: list[Edit] = []
        self.found: list[tuple[Form, int]] = []

    def code(self, index: int, is_field: bool) -> int:
        """Read to the end of the text, or to the end of the expression in a field."""
        depth = 0
        follows_template: bool | None = None  # It is None unless the last token was a string.
        while token := TOKEN.match(self._text, index):
            if is_field and depth == 0 and token[0] in ("}", "!", ":", "="):
                return index
            if token["string"]:
                is_template = "t" in token["prefix"].lower()
                if follows_template not in (None, is_template):
                    # A t-string joins only with other t-strings. As an f-string it would join
                    # with any, so the rewritten text gets an error in that place.
                    self.edits.append(Edit(index, index, " ? "))
                    raise _MistakeError
                index = self._string(token)
                follows_template = is_template
                continue
            if token["comment"] and is_field:
                self.found.append((forms.COMMENT, index))
            is_line_break_inside = token[0] == "\n" and (depth > 0 or is_field)
            if not (token["space"] or token["comment"] or is_line_break_inside):
                follows_template = None
            if token[0] in OPENING:
                depth += 1
            elif token[0] in CLOSING:
                depth -= 1
            index = token.end()
        if is_field:
            raise _MistakeError
        return index

    def _string(self, opening: re.Match[str]) -> int:
        last_edit = len(self.edits)
        prefix = opening["prefix"].lower()
        last_found = len(self.found)
        try:
            end = self._literal(opening.end(), prefix, opening["quote"], is_format=False)
        except _MistakeError:
            del self.edits[last_edit:], self.found[last_found:]
            raise
        if "t" in prefix:
            self.found.append((forms.T_STRING, opening.start()))
            self.edits.append(Edit(*opening.span("prefix"), prefix.replace("t", "f")))
        return end

    def _literal(self, index: int, prefix: str, quote: str, is_format: bool) -> int:
        """Read past the closing quote, or past the brace that ends a field's format."""
        text = self._text
        has_fields = "f" in prefix or "t" in prefix
        while index < len(text):
            character = text[index]
            if text.startswith(quote, index):
                if is_format:
                    break
                return index + len(quote)
            if character == "\n" and len(quote) == 1:
                break
            if character == "}" and is_format:
                return index + 1
            if character == "\\":
                index = self._escape(index, prefix)
            elif has_fields and not is_format and text.startswith("{{", index):
                index += len("{{")
            elif has_fields and character == "{":
                index = self._field(index, prefix, quote)
            else:
                index += 1
        raise _MistakeError

    def _escape(self, index: int, prefix: str) -> int:
        named = _NAMED_CHARACTER.match(self._text, index)
        if named and "r" not in prefix:
            return named.end()
        # A backslash takes the next character with it, unless that is a brace.
        return index + 1 if self._text.startswith(("{", "}"), index + 1) else index + 2

    def _field(self, brace: int, prefix: str, quote: str) -> int:
        """Read a `{...}`, and replace its expression if that needs Python 3.12."""
        start = brace + 1
        last_edit = len(self.edits)
        last_found = len(self.found)
        end = self.code(start, is_field=True)
        expression = self._text[start:end]
        if quote in expression:
            self.found.append((forms.REUSED_QUOTE, brace))
        elif "\\" in expression:
            self.found.append((forms.BACKSLASH, brace))
        conversion = _CONVERSION.match(self._text, end)
        if not conversion:
            raise _MistakeError
        if len(quote) == 1 and "\n" in self._text[start : conversion.end()]:
            self.found.append((forms.LINE_BREAK, brace))

        if len(self.found) > last_found:
            inner = [Edit(a - start, b - start, new) for a, b, new in self.edits[last_edit:]]
            is_empty = not re.sub("#.*", "", expression).strip()
            if is_empty or not forms.is_expression(forms.edited(expression, inner)):
                raise _MistakeError
            # The edit takes in the brace, as the lines that it joins cannot be between braces.
            field_end = self._end_of_field(conversion.end(), prefix, quote)
            self.edits[last_edit:] = [Edit(brace, field_end, "{0}")]
            return field_end
        return self._end_of_field(conversion.end(), prefix, quote)

    def _end_of_field(self, index: int, prefix: str, quote: str) -> int:
        if self._text[index] == "}":
            return index + 1
        return self._literal(index + 1, prefix, quote, is_format=True)


def end_of_string(text: str, opening: re.Match[str]) -> int:
    """Return where a string that `rewrite_strings` has left ends, or else the text's length."""
    quote = opening["quote"]
    rest = re.compile(rf"(?s)(?:\\.|[^\\])*?{quote}").match(text, opening.end())
    return rest.end() if rest else len(text)
