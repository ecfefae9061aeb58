"""Make the fingerprints of a file: what is stored of it, to be compared with the rest of the class.

A solution's fingerprint is "2", the version, and then DIGEST:SIZE for each statement that the
starter did not give. One of version 1 is a bare digest, which can only be equal to another or not.
"""

import ast
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from ...assignment.loaded import LoadedAssignment
from ...assignment.starter import starter_files
from ...authoring.solved import home_of, solved_submission
from ...core.errors import InputError
from ...grading import Report
from ...grading.submission import parse
from ...source.listing import MARK
from ...source.outline import Outline
from ...source.reading import decode_leniently
from ..row import Row
from .statements import Shape, Statement, shape_of

SMALLEST = 100
"""The fewest syntax nodes that two solutions must share: about 15 lines. Less agrees by chance."""
FEWEST_OWN_LINES = 2
"""Two files with fewer lines of their own may be the same by one obvious edit to the starter."""
# Two more fingerprints are kept beside those of the problems, under names that no problem can have.
ALL_SOLUTIONS = "*"
WHOLE_TEXT = "="
_VERSION = "2"
_Definitions = dict[str, list[ast.stmt]]


class Fingerprinter:
    """Makes the fingerprints of an assignment's solutions."""

    def __init__(self, assignment: LoadedAssignment) -> None:
        files = starter_files(assignment).items()
        texts = [decode_leniently(data, name)[0] for name, data in files if name.endswith(".py")]
        self._given_lines = set(_code_lines("\n".join(texts)))
        # An author's own starter may have blanks to fill, and so no outline.
        outlines = filter(None, map(_outline_of, texts))
        given = _Code(part.node for outline in outlines for part in outline.parts)
        self._given_statements = given.statements_reached(given.definitions)

    def of_file(self, text: str, outline: Outline | None, report: Report) -> dict[str, str]:
        """Return all the fingerprints of a graded file. It has no outline if it is not Python."""
        fingerprints = {}
        if outline:
            results = report.problems.items()
            functions_run = {name: result.function for name, result in results if result.cases}
            fingerprints = self.of(outline, functions_run)
        own_lines = [line for line in _code_lines(text) if line not in self._given_lines]
        if len(own_lines) >= FEWEST_OWN_LINES:
            spaced_alike = " ".join(text.split()).encode(errors="backslashreplace")
            fingerprints[WHOLE_TEXT] = hashlib.sha256(spaced_alike).hexdigest()[:32]
        return fingerprints

    def of(self, outline: Outline, functions: Mapping[str, str]) -> dict[str, str]:
        """Return the fingerprint of each solution that is long enough, and of all together.

        `functions` gives, for each problem, the name that the file has for it.
        """
        code = _Code(part.node for part in outline.parts)
        starts = {problem: [function] for problem, function in functions.items()}
        if len(functions) > 1:
            starts[ALL_SOLUTIONS] = list(functions.values())
        fingerprints = {}
        for key, names in starts.items():
            if len(outline.files) > 1:  # A call such as shapes.area() leads to another file.
                names = [*names, *(part.name for part in outline.reached_from(names))]
            own = code.statements_reached(names) - self._given_statements
            statements = sorted(own.elements())
            if sum(statement.size for statement in statements) >= SMALLEST:
                words = [f"{digest:x}:{size}" for digest, size in statements]
                fingerprints[key] = " ".join([_VERSION, *words])
        return fingerprints

    def of_models(self, assignment: LoadedAssignment) -> dict[str, str]:
        """Return the fingerprint of each model answer that is long enough, by problem."""
        fingerprints: dict[str, str] = {}
        solution = None
        for problem in assignment.problems:
            with suppress(InputError):  # A model that is no plain def has no text to be copied.
                if not problem.is_whole_file:
                    home = home_of(problem)
                    fingerprints |= self.of(home.outline, {problem.name: home.function})
                elif problem.is_one_definition:
                    solution = solution or solved_submission(assignment)
                    fingerprints |= self.of(solution.outline, {problem.name: problem.name})
        return fingerprints

    def renewed(
        self, rows: list[Row], models: Mapping[str, str]
    ) -> tuple[list[Row], dict[str, str]]:
        """Return stored rows and models with fingerprints that can be compared with new ones."""
        new_rows = []
        new_models = dict(models)
        for row in rows:
            # Version 1 had no fingerprint of the whole text.
            if row.report and WHOLE_TEXT not in row.fingerprints:
                fingerprints = self.of_file(row.source, _outline_of(row.source), row.report)
                for problem, model in models.items():
                    # A pack has no model answers, but a copy of one has the same fingerprint.
                    if row.fingerprints.get(problem) == model and problem in fingerprints:
                        new_models[problem] = fingerprints[problem]
                row = replace(row, fingerprints=fingerprints)
            new_rows.append(row)
        return new_rows, new_models


def statements_in(fingerprint: str) -> list[Statement]:
    """Return the statements that a fingerprint lists, or none if it is a bare digest."""
    version, *words = fingerprint.split(" ")
    if version != _VERSION:
        return []
    statements = []
    for word in words:
        digest, _, size = word.partition(":")
        with suppress(ValueError):  # A damaged fingerprint must not cost the class its pages.
            statements.append(Statement(int(digest, 16), int(size)))
    return statements


class _Code:
    """The top-level definitions of one file."""

    def __init__(self, body: Iterable[ast.stmt]) -> None:
        self.definitions = _definitions(body)
        self._shapes: dict[ast.stmt, Shape] = {}

    def statements_reached(self, names: Iterable[str]) -> Counter[Statement]:
        """Return the statements of these definitions, and of all that they use."""
        statements: Counter[Statement] = Counter()
        counted = set()
        pending = list(names)
        while pending:
            for node in self.definitions.get(pending.pop(), ()):
                if node not in counted:
                    counted.add(node)
                    if node not in self._shapes:
                        self._shapes[node] = shape_of(node, self.definitions)
                    statements.update(self._shapes[node].statements)
                    pending += self._shapes[node].uses
        return statements


def _definitions(body: Iterable[ast.stmt]) -> _Definitions:
    """Return the statements that define each top-level name."""
    definitions: _Definitions = {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = [node]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in targets:
                for name in ast.walk(target):
                    if isinstance(name, ast.Name):
                        definitions.setdefault(name.id, []).append(node)
    return definitions


def _code_lines(text: str) -> list[str]:
    """Return the lines that are neither blank nor comments, without their spaces."""
    lines = ["".join(line.split()) for line in text.split("\n")]
    return [line for line in lines if line and not line.startswith(("#", MARK))]


def _outline_of(text: str) -> Outline | None:
    try:
        return parse(text, "").outline
    except (SyntaxError, ValueError):
        return None
