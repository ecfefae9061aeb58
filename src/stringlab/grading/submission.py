"""Parse and compile a learner's files. Nothing here runs them."""

import ast
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from types import CodeType
from typing import NamedTuple

from ..core.errors import InputError
from ..running.compiling import Statement, compile_file
from ..running.loops import open_loops
from ..running.protocol import OpenLoop
from ..source.listing import ListedFile, Listing, listing_of
from ..source.outline import Outline, Part
from ..source.reading import decode_leniently, syntax_tree
from .report import Cause, Finding, Note
from .syntax import (
    NewerSyntax,
    newer_syntax_at,
    newer_syntax_finding,
    syntax_finding,
    unreadable_format,
)

SIZE_LIMIT = 500_000
_MOST_STATEMENTS = 2000
_MOST_FUNCTIONS = 3000
"""Python takes quadratic time to compile one statement that holds many."""
_NESTING_ERRORS = ("too many nested", "too many levels", "too many statically", "too complex")


class Submission(NamedTuple):
    """A learner's work, of which Python can read at least a part."""

    file: str
    """What the learner called their main file."""
    text: str
    """The listing of their Python files."""
    outline: Outline
    statements: dict[str, list[Statement]]
    """The top level of each file that can be read, by its name in the listing."""
    code: dict[str, CodeType]
    """Each of those as one piece, with its own numbers for its lines."""
    open_loops: list[OpenLoop]
    notes: tuple[Note, ...] = ()
    """What had to be forgiven to read it."""
    data: Mapping[str, bytes] = {}
    """Every file as it was handed in, by its name in the listing or else by its path."""
    errors: "tuple[Unreadable, ...]" = ()
    """For each file that cannot be read."""
    refusals: tuple[str, ...] = ()
    """For each of the `notes`, why Python itself would not read the file."""

    def edited(self, text: str) -> "Submission":
        """Parse a changed listing. Raises as `parse` does."""
        unreadable = self.data.keys() - self.code.keys()
        parsed = parse(text, self.file, unreadable)
        return parsed._replace(data={**self.data, **parsed.data}, errors=self.errors)


class Unreadable(NamedTuple):
    """A learner's file that Python cannot read."""

    file: str
    text: str
    error: Finding
    notes: tuple[Note, ...] = ()
    newer_syntax: NewerSyntax | None = None
    """Set if a later Python reads the line that this one refuses."""
    rest: Submission | None = None
    """What is left of the work without it, on which tests can still run."""


def parse_submission(file: str, data: bytes | Mapping[str, bytes]) -> Submission | Unreadable:
    """Decode and parse a learner's one file, or their several by path.

    Raises InputError for work that is beyond grading.
    """
    files = {"": data} if isinstance(data, bytes) else data
    texts, notes, refusals = {}, [], []
    for name in (name for name in files if not name or name.endswith(".py")):
        texts[name], refusal = decode_leniently(files[name], name or file)
        if refusal:
            which = name or "this file"
            words = f"Graded anyway, but Python itself would refuse {which}: {refusal}."
            notes.append(Note(words, Cause.ENCODING))
            refusals.append(refusal)
    text = texts[""] if "" in texts else listing_of(texts)
    errors: dict[str, Unreadable] = {}
    while True:
        try:
            submission = parse(text, file, errors)
            break
        except SyntaxError as error:
            listed = next(each for each in Listing(text).files if each.name == error.filename)
            errors[listed.name] = _unreadable(file, listed, error)._replace(text=text)
    submission = submission._replace(
        notes=tuple(notes), refusals=tuple(refusals), data=files, errors=tuple(errors.values())
    )
    if not errors or len(errors) < len(texts):
        return submission
    first = submission.errors[0]
    return first._replace(notes=(*notes, *first.notes), rest=submission)


def _unreadable(file: str, listed: ListedFile, error: SyntaxError) -> Unreadable:
    text, version = listed.text, sys.version_info[:2]
    finding, newer = unreadable_format(text), None
    if not finding:
        newer = newer_syntax_at(text, error.lineno or 1, version)
        if newer:
            finding = newer_syntax_finding(newer, text, version)
        else:
            finding = syntax_finding(error, text)
    finding = replace(finding, line=finding.line + listed.offset)
    return Unreadable(
        file, text, finding, (Note(finding.message, Cause.NEWER_SYNTAX),) if newer else (), newer
    )


def parse(text: str, file: str, unreadable: Collection[str] = ()) -> Submission:
    """Parse and compile a listing, but for the files that are known to be `unreadable`.

    Raises SyntaxError, whose `filename` is that in the listing, for the learner to mend; or
    InputError for work that is beyond grading.
    """
    too_deep = f"{file} is nested too deeply for Python to read"
    statements, code, data = {}, {}, {}
    body: list[ast.stmt] = []
    try:
        for name, offset, own_text in Listing(text).files:
            if name in unreadable:
                continue
            if unreadable_format(own_text):
                raise SyntaxError("this is not Python source")
            tree = syntax_tree(own_text)
            _require_at_most(len(tree.body), _MOST_STATEMENTS, "top-level statements", file)
            functions = len(re.findall(r"\b(?:def|lambda|class|for)\b", own_text))
            if functions > _MOST_FUNCTIONS:  # Only then are they worth counting exactly.
                functions = sum(len(Part(node).scopes) - 1 for node in tree.body)
            _require_at_most(functions, _MOST_FUNCTIONS, "functions", file)
            code[name], statements[name] = compile_file(tree, offset)
            data[name] = own_text.encode(errors="replace")
            body += tree.body
        outline = Outline(text, ast.Module(body, []))
        return Submission(file, text, outline, statements, code, _open_loops(outline), data=data)
    except (RecursionError, MemoryError) as error:
        raise InputError(too_deep) from error
    except SyntaxError as error:
        if any(words in error.msg for words in _NESTING_ERRORS):
            raise InputError(too_deep) from error
        error.filename = name
        raise
    except UnicodeEncodeError as error:  # From 3.13 on, Python itself stops here too.
        message = f"a docstring holds {error.object[error.start]!r}, half of a character"
        line = own_text.count("\n", 0, max(own_text.find("\\ud"), 0)) + 1
        raise SyntaxError(message, (name, line, 1, "")) from error
    except ValueError as error:
        if "integer string conversion" in str(error):
            raise InputError(f"{file} has a number that is too long for Python to read") from error
        raise


def _open_loops(outline: Outline) -> list[OpenLoop]:
    whiles: list[ast.While] = []
    fors: list[ast.For | ast.comprehension] = []
    generators = set()
    for part in outline.parts:
        whiles += part.all(ast.While)
        fors += [*part.all(ast.For), *part.all(ast.comprehension)]
        if part.all(ast.Yield, ast.YieldFrom):
            generators |= {function.name for function in part.all(ast.FunctionDef)}
    return open_loops(whiles, fors, generators)


def _require_at_most(count: int, limit: int, what: str, file: str) -> None:
    if count > limit:
        raise InputError(f"{file} has more than the limit of {limit:,} {what}")
