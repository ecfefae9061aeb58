"""Run in Pyodide at build time. Compiling in the browser would take longer than Pyodide's boot."""

import ast
import importlib
import importlib.util
import marshal
import sys
import zipfile
from pathlib import Path

BUILD = Path("/build")
UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)
LOADED_LATER = ["stringlab.assignment.packs", "stringlab.hw3b", "string", "decimal"]
Documented = ast.Module | ast.ClassDef | ast.FunctionDef


def without_docstrings(source: bytes) -> ast.Module:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, Documented) and ast.get_docstring(node):
            node.body[0] = ast.copy_location(ast.Pass(), node.body[0])
    return tree


def bytecode(source: bytes | ast.Module, name: str) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True)
    return importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + marshal.dumps(code)


# The package's own first module would bring in the answers to Homework 3b.
(BUILD / "python/stringlab/__init__.py").write_text("")
for path in (BUILD / "python").rglob("*.py"):
    relative = path.relative_to(BUILD / "python")
    target = BUILD / "parts/compiled" / relative.with_suffix(".pyc")
    target.parent.mkdir(parents=True, exist_ok=True)
    source = path.read_bytes()
    # Every visitor downloads this. Only a model's docstring, which is its statement, is ever read.
    has_models = relative.parts[1] in ("hw3b", "solutions")
    code = source if has_models else without_docstrings(source)
    target.write_bytes(bytecode(code, str(relative)))

sys.path.insert(0, str(BUILD / "parts/compiled"))
for module in "stringlab.web.in_browser", *LOADED_LATER:
    importlib.import_module(module)
library = next(entry for entry in sys.path if entry.endswith(".zip"))
used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
with (
    zipfile.ZipFile(library) as old,
    zipfile.ZipFile(BUILD / "parts/python/python_stdlib.zip", "w") as new,
):
    for name in old.namelist():
        data = old.read(name)
        # Pyodide reads the source of its own modules.
        if f"{library}/{name}" in used and name.endswith(".py") and "pyodide" not in name:
            name, data = name + "c", bytecode(data, f"{library}/{name}")
        new.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
