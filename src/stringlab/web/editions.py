"""Hash the parts of an assignment, so that a page can tell a learner what has been corrected.

Only what the author wrote goes in. Our own wording of it may change with a release, and is no news.
"""

import ast
import base64
import json
from typing import Any

from ..source.reading import decode_leniently, tree_if_python
from .toolchain import digest

SHARED = ""
"""No problem can have this name."""
_OF_A_PROBLEM = """statement signature aliases file points bonus one_of tolerance compare output
effects rules""".split()


def editions_of(pack: bytes) -> dict[str, str]:
    """Return a hash of each problem by its name, and of all that is SHARED."""
    packed = json.loads(pack)
    files = {name: base64.b64decode(text) for name, text in packed["files"].items()}
    tests = [
        case
        for problem in packed["problems"]
        for case in map(_fields_of, problem["calls"])
        if case.get("kind") == "test" and case["file"] in files
    ]
    shared: dict[str, object] = dict(packed["files"])
    texts = {}
    for file in {case["file"] for case in tests}:
        names = {case["name"] for case in tests if case["file"] == file}
        texts[file], shared[file] = _cut_out(names, decode_leniently(files[file], file)[0])

    editions = {SHARED: _hash([packed["introduction"], packed["rules"], shared])}
    for problem in packed["problems"]:
        calls = problem["calls"]
        test_texts = [
            texts.get(c.get("file", ""), {}).get(c.get("name", "")) for c in map(_fields_of, calls)
        ]
        # Sorted, as the mere order of the cases may differ from one run to the next.
        cases = sorted(map(_hash, zip(calls, problem["answers"], test_texts, strict=True)))
        groups = [
            [name, points, sorted(_hash(calls[index]) for index in indexes)]
            for name, points, indexes, _ in problem["groups"]
        ]
        editions[problem["name"]] = _hash([[problem[key] for key in _OF_A_PROBLEM], cases, groups])
    for name, *details in packed["hand_marked"]:
        editions[name] = _hash(details)
    return editions


def _fields_of(case: Any) -> dict[str, Any]:
    """Return the fields of a packed case, or none if it is a bare call."""
    return dict(case["dict"]) if isinstance(case, dict) else {}


def _cut_out(names: set[str], text: str) -> tuple[dict[str, str], list[str]]:
    """Return the text of each test that has one of these names, and the file's other lines."""
    lines = text.split("\n")
    tests = {}
    tree = tree_if_python(text)
    scopes = [("", tree.body)] if tree else []
    for prefix, body in scopes:  # The list grows as classes are found.
        for node in body:
            if isinstance(node, ast.ClassDef):
                scopes.append((f"{prefix}{node.name}.", node.body))
            elif isinstance(node, ast.FunctionDef) and prefix + node.name in names:
                start = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
                own = lines[start : node.end_lineno]
                tests[prefix + node.name] = "\n".join(own)
                lines[start : node.end_lineno] = [""] * len(own)
    return tests, [line for line in lines if line.strip()]


def _hash(data: object) -> str:
    return digest([json.dumps(data, sort_keys=True).encode()])
