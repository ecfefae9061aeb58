"""Solutions that are the same but for names, comments and layout.

Each gets a fingerprint, and equal ones are gathered in a dict, so no two files are ever compared.
"""

import ast
import hashlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from ..assignment import Assignment
from ..assignment.starter import starter
from ..reports.row import Row
from ..reports.summary import Likeness

SMALLEST = 120
"""In syntax nodes, helpers included: about 20 lines. Shorter solutions agree by chance."""
_Definition = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
_NAMING_FIELDS = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ExceptHandler: "name",
}
_IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "simple", "arg", "names"}


class Fingerprinter:
    """Code that the starter gives to everyone counts for nothing."""

    def __init__(self, assignment: Assignment) -> None:
        given = _definitions(starter(assignment))
        self._given = {_shape(node, given, [])[0] for nodes in given.values() for node in nodes}

    def of(self, source: str, functions: Mapping[str, str]) -> dict[str, str]:
        """`functions` gives, for each problem, the name that the source has for it."""
        definitions = _definitions(source) if functions else {}
        prints = ((problem, self._print(name, definitions)) for problem, name in functions.items())
        return {problem: fingerprint for problem, fingerprint in prints if fingerprint}

    def _print(self, function: str, definitions: dict[str, list[_Definition]]) -> str:
        digest, size, used = hashlib.sha256(), 0, [function]
        for name in used:  # It grows as helpers are met, so their order in the file is nothing.
            for node in definitions.get(name, ()):
                shape, nodes, text = _shape(node, definitions, used)
                digest.update(text.encode(errors="backslashreplace"))
                size += 0 if shape in self._given else nodes
        return digest.hexdigest()[:32] if size >= SMALLEST else ""


def likenesses(rows: Sequence[Row], models: Mapping[str, str]) -> list[Likeness]:
    """`models` has the fingerprint of each problem's model answer."""
    sharing: dict[tuple[str, str], list[int]] = {}
    for place, row in enumerate(rows):
        for key in row.fingerprints.items():
            sharing.setdefault(key, []).append(place)
    groups: dict[tuple[tuple[int, ...], bool], list[str]] = {}
    for (problem, fingerprint), places in sharing.items():
        is_the_model = fingerprint == models.get(problem)
        # The members of a group hand in one file.
        if is_the_model or len({(rows[n].file, rows[n].learner.place) for n in places}) > 1:
            groups.setdefault((tuple(places), is_the_model), []).append(problem)
    found = [
        Likeness(problems, [rows[place] for place in places], is_the_model)
        for (places, is_the_model), problems in groups.items()
    ]
    return sorted(found, key=lambda likeness: -len(likeness.problems))


def _definitions(source: str) -> dict[str, list[_Definition]]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    definitions: dict[str, list[_Definition]] = {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = [node]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in ast.walk(target):
                    if isinstance(name, ast.Name):
                        definitions.setdefault(name.id, []).append(node)
    return definitions


def _shape(
    root: _Definition, top_level: Mapping[str, object], used: list[str]
) -> tuple[str, int, str]:
    """Its shape alone, its size, and its shape with the top-level names that it uses numbered."""
    items = list(_items(root))
    is_function = isinstance(root, ast.FunctionDef | ast.ClassDef)
    own = {name for name, binds in items if binds and is_function}
    local: dict[str, int] = {}
    words, links, size = [], [], 0
    for word, binds in items:
        if binds is None:
            size += word.isidentifier()
        elif word in own:
            word = f"local {local.setdefault(word, len(local))}"
        elif word in top_level:
            used += [] if word in used else [word]
            links.append(str(used.index(word)))
            word = "top level"
        words.append(word)
    shape = " ".join(words)
    return shape, size, " ".join(chain([shape], links))


def _items(root: ast.AST) -> Iterator[tuple[str, bool | None]]:
    """Its words in order. A name comes with whether it is bound there, and all else with None."""
    pending: list[object] = [root]
    while pending:  # No recursion: a long elif chain is a deep tree.
        node = pending.pop()
        if isinstance(node, list):
            kept = [each for each in node if not _says_nothing(each)]
            yield f"[{len(kept)}", None
            pending += reversed(kept)
        elif isinstance(node, ast.AST):
            yield "Assign" if isinstance(node, ast.AnnAssign) else type(node).__name__, None
            naming = _NAMING_FIELDS.get(type(node))
            if naming and (name := getattr(node, naming)):
                yield name, not isinstance(getattr(node, "ctx", None), ast.Load)
            pending += reversed(list(_children(node, naming)))
        else:
            yield f"={node:x}" if type(node) is int else f"={node!r}", None


def _children(node: ast.AST, naming: str | None) -> Iterator[object]:
    for field, value in ast.iter_fields(node):
        # Newer Pythons add fields, which are empty in code that older ones can read.
        if field != naming and field not in _IGNORED_FIELDS and value not in (None, []):
            yield [value] if isinstance(node, ast.AnnAssign) and field == "target" else value


def _says_nothing(node: object) -> bool:
    is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_comment or isinstance(node, ast.Pass)
