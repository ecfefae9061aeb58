"""Imports point one way, and only Homework 3b's own package knows the homework."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name

import pytest

from stringlab._default import assignment as hw3b
from tests.helpers import ROOT

PACKAGE = ROOT / "src/stringlab"
LAYERS = """core solutions source assignment running grading explaining authoring hw3b reports
classroom bundles games web cli"""
ENGINE = "assignment running grading explaining authoring reports classroom bundles web".split()
FILES = [path for path in sorted(PACKAGE.glob("*/**/*.py")) if "node_modules" not in path.parts]


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0]


def imports_of(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def own_imports():
    for path in FILES:
        names = (name.split(".") for name in imports_of(path))
        yield from ((path, name[1]) for name in names if name[0] == "stringlab")


def test_imports_point_up_the_list():
    order = LAYERS.split()
    assert {layer_of(path) for path in FILES} <= set(order)
    downwards = [
        (path, used)
        for path, used in own_imports()
        if used in order and order.index(used) > order.index(layer_of(path))
    ]
    assert downwards == []


def test_the_engine_reaches_the_homework_through_one_face():
    homework = {"hw3b", "solutions", "_default"}
    users = {(p, used) for p, used in own_imports() if used in homework and layer_of(p) in ENGINE}
    assert users == {(PACKAGE / "grading/__init__.py", "_default")}


def test_the_homework_uses_only_the_public_interface():
    used = {name for path in FILES if layer_of(path) == "hw3b" for name in imports_of(path)}
    engine = [name.split(".") for name in used if name.startswith("stringlab.assignment")]
    assert {".".join(name[2:]) for name in engine} <= set(
        sys.modules["stringlab.assignment"].__all__
    )


def test_the_homework_uses_no_private_helper():
    used = {package for path, package in own_imports() if layer_of(path) == "hw3b"}
    assert used == {"assignment", "solutions", "hw3b"}


@pytest.mark.parametrize("layer", ["running", "grading", "explaining", "reports", "classroom"])
def test_the_engine_holds_no_name_of_the_homework(layer):
    names = "|".join([*(problem.name for problem in hw3b.problems), "Homework 3", "cs112"])
    files = [p for p in (PACKAGE / layer).rglob("*.*") if p.suffix in (".py", ".html")]
    assert [path for path in files if re.search(names, path.read_text("utf-8"))] == []


def test_what_the_bundles_and_the_page_run_needs_only_the_standard_library():
    layers = "core", "source", "assignment", "running", "grading", "explaining", "hw3b", "bundles"
    # These load a library only when they need it, and then it is carried along.
    carrying = "under_pytest", "session", "sandboxes"
    copied = [path for path in FILES if layer_of(path) in layers and path.stem not in carrying]
    packages = {name.partition(".")[0] for path in copied for name in imports_of(path)}
    assert packages - sys.stdlib_module_names == {"stringlab", "charset_normalizer"}


def test_what_the_bundles_use_of_the_classroom_loads_without_any_library():
    code = "import sys; sys.path.append(sys.argv[1]); import stringlab.bundles.autograder"
    subprocess.run([sys.executable, "-I", "-S", "-c", code, PACKAGE.parent], check=True)


def test_no_two_files_and_no_two_public_classes_share_a_name():
    names = [path.name for path in FILES if path.name != "__init__.py"]
    for path in FILES:
        classes = (
            n for n in ast.parse(path.read_text("utf-8")).body if isinstance(n, ast.ClassDef)
        )
        names += [node.name for node in classes if not node.name.startswith("_")]
    assert [name for name, count in Counter(names).items() if count > 1] == []
