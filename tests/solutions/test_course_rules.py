"""The rules, checked on tokens as the course's linter does, apart from our own grader."""

import ast
import io
import tokenize
from graphlib import TopologicalSorter

from stringlab.handout.hw3b_file import solved

BANNED = """class del global lambda nonlocal __import__ ascii bin bytearray bytes callable
classmethod compile delattr dict dir enumerate eval literal_eval exec filter format frozenset
getattr globals hasattr hash help hex id issubclass iter list map memoryview object oct property
reversed set setattr sorted staticmethod super tuple try vars zip importlib imp round
except finally raise split rsplit splitlines"""
SOURCE = solved()
TREE = ast.parse(SOURCE)
FUNCTIONS = {node.name: node for node in TREE.body if isinstance(node, ast.FunctionDef)}


def test_no_banned_token():
    tokens = tokenize.generate_tokens(io.StringIO(SOURCE).readline)
    assert not {token.string for token in tokens} & set(BANNED.split())


def test_no_lists_or_braces():
    kinds = ast.List, ast.ListComp, ast.Starred, ast.Dict, ast.DictComp, ast.Set, ast.SetComp
    assert not [node for node in ast.walk(TREE) if isinstance(node, kinds)]


def test_no_recursion():
    uses = {
        name: {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        for name, function in FUNCTIONS.items()
    }
    assert set(TopologicalSorter(uses).static_order()) >= set(FUNCTIONS)


def test_top_level_holds_only_imports_defs_and_the_main_guard():
    assert {type(node) for node in TREE.body[:-1]} == {ast.Import, ast.ImportFrom, ast.FunctionDef}
    assert ast.unparse(TREE.body[-1]) == "if __name__ == '__main__':\n    main()"


def test_lines_and_functions_are_short():
    lines = SOURCE.splitlines()
    assert max(map(len, lines)) <= 80
    for function in FUNCTIONS.values():
        code = [line.strip() for line in lines[function.lineno - 1 : function.end_lineno]]
        assert sum(line != "" and line[0] != "#" for line in code) <= 20, function.name
