"""The rules, checked on tokens as the course's linter does, apart from our own grader."""

import ast
import io
import tokenize
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from stringlab import solutions
from stringlab._default import assignment as hw3b
from stringlab.authoring.solved import solved

BANNED = """class del global lambda nonlocal __import__ ascii bin bytearray bytes callable
classmethod compile delattr dict dir enumerate eval literal_eval exec filter format frozenset
getattr globals hasattr hash help hex id issubclass iter list map memoryview object oct property
reversed set setattr sorted staticmethod super tuple try vars zip importlib imp round
except finally raise split rsplit splitlines"""
SOURCES = {
    path.name: path.read_text() for path in Path(solutions.__file__).parent.glob("[a-z]*.py")
}
del SOURCES["inputs.py"]  # It checks what people type, and is no answer.
SOURCES["the solved file"] = solved(hw3b)


@pytest.fixture(params=sorted(SOURCES))
def source(request):
    return SOURCES[request.param]


def functions_of(source):
    return {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}


def test_no_banned_token(source):
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    banned = [token.string for token in tokens if token.string in BANNED.split()]
    # A loop directly over split() is no use of a list.
    loops = [node.iter for node in ast.walk(ast.parse(source)) if isinstance(node, ast.For)]
    called = [ast.unparse(loop.func) for loop in loops if isinstance(loop, ast.Call)]
    assert banned == ["split" for function in called if function.endswith(".split")]


def test_no_lists_or_braces(source):
    kinds = ast.List, ast.ListComp, ast.Starred, ast.Dict, ast.DictComp, ast.Set, ast.SetComp
    assert not [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]


def test_no_recursion(source):
    uses = {
        name: {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        for name, function in functions_of(source).items()
    }
    TopologicalSorter(uses).prepare()  # It raises at a cycle.
    assert uses


def test_top_level_holds_only_imports_defs_and_the_main_guard():
    *body, guard = ast.parse(SOURCES["the solved file"]).body
    assert {type(node) for node in body} == {ast.Import, ast.FunctionDef}
    assert ast.unparse(guard) == "if __name__ == '__main__':\n    main()"


def test_lines_and_functions_are_short(source):
    lines = source.splitlines()
    assert max(map(len, lines)) <= 80
    for function in functions_of(source).values():
        code = [line.strip() for line in lines[function.lineno - 1 : function.end_lineno]]
        assert sum(line != "" and line[0] != "#" for line in code) <= 20, function.name
