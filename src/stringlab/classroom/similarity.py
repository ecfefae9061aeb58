"""Find solutions that differ only in names, comments, layout and at most one statement.

Each statement is reduced to a digest that leaves out the names its writer chose. Digests are stored
with the results, and an update compares new ones with them. So the same code must keep the same
digest, on every version of Python.
"""

import ast
import hashlib
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..assignment.starter import starter_files
from ..authoring.solved import home_of, solved_submission
from ..core.errors import InputError
from ..grading import Report
from ..grading.submission import parse
from ..source.listing import MARK
from ..source.outline import Outline
from ..source.reading import decode_leniently
from .records import Person, SubmissionResult

_NAMING_FIELDS: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
    ast.ExceptHandler: "name",
}
_IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "arg", "names"}
_BLOCK_FIELDS = "body", "handlers", "cases", "orelse", "finalbody"
_DIGEST_BYTES = 6


class StatementDigest(NamedTuple):
    """A simple statement, or the first line of one that has a block."""

    digest: int
    size: int
    """How many syntax nodes it has."""


class Shape(NamedTuple):
    """A top-level definition without the names that its writer chose."""

    statements: list[StatementDigest]
    uses: set[str]
    """The top-level names that it mentions."""


class _Words(NamedTuple):
    """A statement's syntax tree, flattened."""

    words: list[str]
    is_bound_at: dict[int, bool]
    """For the index of each word that is a name, whether the name is bound there."""
    size: int


def _shape_of(definition: ast.stmt, top_level_names: Container[str]) -> Shape:
    """Digest each statement of a top-level definition."""
    flattened = [_flatten(statement) for statement in _statements_in(definition)]
    local_names: set[str] = set()
    if isinstance(definition, ast.FunctionDef | ast.ClassDef):
        for words, is_bound_at, _ in flattened:
            local_names.update(words[index] for index, is_bound in is_bound_at.items() if is_bound)

    shape = Shape(statements=[], uses=set())
    for words, is_bound_at, size in flattened:
        # The numbers start again in each statement, so that a change to one alters no other.
        numbers: dict[str, int] = {}
        for index in is_bound_at:
            name = words[index]
            if name in local_names:
                words[index] = f"local {numbers.setdefault(name, len(numbers))}"
            elif name in top_level_names:
                shape.uses.add(name)
                words[index] = "top level"
        text = " ".join(words).encode(errors="backslashreplace")
        digest = hashlib.sha256(text).digest()[:_DIGEST_BYTES]
        shape.statements.append(StatementDigest(int.from_bytes(digest, "big"), size))
    return shape


def _statements_in(root: ast.stmt) -> Iterator[ast.AST]:
    """Yield a statement and all those in its blocks, except the ones that do nothing."""
    pending: list[ast.AST] = [root]
    while pending:  # No recursion: a long elif chain is a deep tree.
        node = pending.pop()
        if not _does_nothing(node):
            yield node
        for field in _BLOCK_FIELDS:
            pending += getattr(node, field, ())


def _flatten(statement: ast.AST) -> _Words:
    """Flatten a statement into words, without its blocks."""
    words: list[str] = []
    is_bound_at: dict[int, bool] = {}
    size = 0
    pending: list[Any] = [statement]
    while pending:
        node = pending.pop()
        node_type: Any = type(node)
        if node_type is list:
            words.append(f"[{len(node)}")
            pending += reversed(node)
        elif node_type is ast.AnnAssign:
            pending.append(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST):
            size += 1
            words.append(node_type.__name__)
            if node_type in _NAMING_FIELDS and (name := getattr(node, _NAMING_FIELDS[node_type])):
                is_read = isinstance(getattr(node, "ctx", None), ast.Load)
                is_bound_at[len(words)] = not is_read
                words.append(name)
            for field in _fields_that_matter(node_type):
                value = getattr(node, field, None)
                # Newer Pythons add fields, which are empty in code that older ones can read.
                if value not in (None, []):
                    pending.append(value)
        elif node_type is int:
            words.append(f"={node:x}")  # Python refuses to write a huge int in decimal.
        else:
            words.append(f"={node!r}")
    return _Words(words, is_bound_at, size)


@cache
def _fields_that_matter(node_type: Any) -> list[str]:
    """Return the fields of a node that say what the code does, last first to suit the stack."""
    ignored = {*_IGNORED_FIELDS, _NAMING_FIELDS.get(node_type)}
    if not issubclass(node_type, ast.expr):  # The body of a lambda or an `a if b else c` counts.
        ignored.update(_BLOCK_FIELDS)
    return [field for field in reversed(node_type._fields) if field not in ignored]


def _does_nothing(node: Any) -> bool:
    """Tell whether a statement is `pass` or a lone constant, such as a docstring."""
    return type(node) is ast.Pass or (type(node) is ast.Expr and type(node.value) is ast.Constant)


# Make the fingerprints of a file: what is stored of it, to be compared with the rest of the class.
#
# A solution's fingerprint is "2", the version, and then DIGEST:SIZE for each statement that the
# starter did not give. One of version 1 is a bare digest, which can only equal another or not.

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
        self, results: list[SubmissionResult], models: Mapping[str, str]
    ) -> tuple[list[SubmissionResult], dict[str, str]]:
        """Return stored results and models with fingerprints that can be compared with new ones."""
        new_results = []
        new_models = dict(models)
        for result in results:
            # Version 1 had no fingerprint of the whole text.
            if result.report and WHOLE_TEXT not in result.fingerprints:
                fingerprints = self.of_file(
                    result.source, _outline_of(result.source), result.report
                )
                for problem, model in models.items():
                    # A pack has no model answers, but a copy of one has the same fingerprint.
                    if result.fingerprints.get(problem) == model and problem in fingerprints:
                        new_models[problem] = fingerprints[problem]
                result = replace(result, fingerprints=fingerprints)
            new_results.append(result)
        return new_results, new_models


def _listed_statements(fingerprint: str) -> list[StatementDigest]:
    """Return the statements that a fingerprint lists, or none if it is a bare digest."""
    version, *words = fingerprint.split(" ")
    if version != _VERSION:
        return []
    statements = []
    for word in words:
        digest, _, size = word.partition(":")
        with suppress(ValueError):  # A damaged fingerprint must not cost the class its pages.
            statements.append(StatementDigest(int(digest, 16), int(size)))
    return statements


class _Code:
    """The top-level definitions of one file."""

    def __init__(self, body: Iterable[ast.stmt]) -> None:
        self.definitions = _definitions(body)
        self._shapes: dict[ast.stmt, Shape] = {}

    def statements_reached(self, names: Iterable[str]) -> Counter[StatementDigest]:
        """Return the statements of these definitions, and of all that they use."""
        statements: Counter[StatementDigest] = Counter()
        counted = set()
        pending = list(names)
        while pending:
            for node in self.definitions.get(pending.pop(), ()):
                if node not in counted:
                    counted.add(node)
                    if node not in self._shapes:
                        self._shapes[node] = _shape_of(node, self.definitions)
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


# Group the learners whose solutions have the same statements, or all but one.

_MODEL = -1
"""Stands for the model answer among the indexes of people."""


class Likeness(NamedTuple):
    """Learners whose solutions differ only in names, comments, layout and a statement."""

    problems: list[str]
    """Empty if no solution is long enough alone, and the files are alike as a whole."""
    people: list[Person]
    is_the_model: bool
    """Whether the solutions are also like the model answers."""
    is_same_file: bool = False
    """Whether the files have the very same text."""


def find_likenesses(people: Sequence[Person], models: Mapping[str, str]) -> list[Likeness]:
    """Find the groups of alike solutions: the same files first, then by the problems they share.

    `models` has the fingerprint of each problem's model answer.
    """
    fingerprints_by_part: dict[str, dict[int, str]] = {}
    for index, person in enumerate(people):
        for part, fingerprint in person.result.fingerprints.items():
            fingerprints_by_part.setdefault(part, {})[index] = fingerprint

    parts_by_group: dict[tuple[int, ...], list[str]] = {}
    for part, fingerprints in fingerprints_by_part.items():
        if part in models:
            fingerprints[_MODEL] = models[part]
        for group in _alike_groups(fingerprints):
            parts_by_group.setdefault(group, []).append(part)

    likenesses = []
    for group, parts in parts_by_group.items():
        members = [people[index] for index in group if index != _MODEL]
        is_the_model = _MODEL in group
        if not is_the_model and len({person.result.origin for person in members}) == 1:
            continue  # They are a team.
        problems = [part for part in parts if part not in (ALL_SOLUTIONS, WHOLE_TEXT)]
        is_same_file = WHOLE_TEXT in parts
        is_listed_with_model = (_MODEL, *group) in parts_by_group
        if problems or is_same_file or not is_listed_with_model:
            likenesses.append(Likeness(problems, members, is_the_model, is_same_file))
    return sorted(likenesses, key=lambda found: (not found.is_same_file, -len(found.problems)))


def _alike_groups(fingerprints: Mapping[int, str]) -> list[tuple[int, ...]]:
    """Return each group of several indexes whose fingerprints are linked by shared keys."""
    # Equal keys meet in a dict, so no two files are ever compared.
    leaders = {index: index for index in fingerprints}
    first_with_key: dict[Hashable, int] = {}

    def leader_of(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]  # This keeps the paths short.
            index = leaders[index]
        return index

    for index, fingerprint in fingerprints.items():
        for key in _keys(fingerprint):
            first = first_with_key.setdefault(key, index)
            if first != index:
                leaders[leader_of(index)] = leader_of(first)

    groups: dict[int, list[int]] = {}
    for index in sorted(fingerprints):
        groups.setdefault(leader_of(index), []).append(index)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def _keys(fingerprint: str) -> list[Hashable]:
    """Return a key for all of a solution's statements, and one for all but each in turn.

    Two solutions share a key if one statement was changed, added or removed between them.
    """
    statements = _listed_statements(fingerprint)
    if not statements:
        return [fingerprint]
    digest_sum = sum(statement.digest for statement in statements)
    whole_size = sum(statement.size for statement in statements)
    keys: list[Hashable] = [(digest_sum, whole_size)]
    for digest, size in statements:
        if whole_size - size >= SMALLEST:
            keys.append((digest_sum - digest, whole_size - size))
    return keys
