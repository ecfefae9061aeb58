"""Take hidden tests out of a test file, with all that only they use."""

import ast
import copy

from ...running.inside.suites import TestInfo
from .python_file import Definition, Import, PythonFile, first_line, names_bound, names_mentioned
from .suite_file import SuiteFile


def is_hidden(suite: SuiteFile, test: TestInfo) -> bool:
    """Return whether Gradescope keeps a test, or its errors, from learners."""
    function = suite.function_of(test.name)
    decorators = function.decorator_list if function else []
    hides_errors = any("hide_errors" in ast.unparse(decorator) for decorator in decorators)
    return hides_errors or test.visibility not in (None, "visible")


def without_tests(suite: SuiteFile, hidden: list[str], visible: list[str]) -> str:
    """Return the text of a test file that has none of the hidden tests' code."""
    file = suite.file
    kept = {statement for test in visible for statement in suite.code_behind(test)}
    removed = {statement for test in hidden for statement in suite.code_behind(test)} - kept
    visible_classes = [suite.class_of(test) for test in visible]
    for test in hidden:
        owner = suite.class_of(test)
        if owner and owner not in visible_classes:
            removed.add(owner)
    hidden_defs = {suite.function_of(test) for test in hidden}

    # Whatever the rest of the file still mentions must stay, such as a base class.
    while True:
        mentioned = names_mentioned(file.tree, removed)
        needed = {node for node in removed - hidden_defs if mentioned & set(names_bound(node))}
        for parent in file.tree.body:  # So must its set-up, which is called but never mentioned.
            if isinstance(parent, ast.ClassDef) and parent not in removed:
                needed.update(node for node in removed if _is_set_up(node) and node in parent.body)
        if not needed:
            break
        removed -= needed

    # A name that is still imported would cost a visible test, if a learner's file lacked it.
    only_hidden = names_mentioned(file.tree) - mentioned
    rewritten = {}
    for statement in file.tree.body:
        if isinstance(statement, Import) and only_hidden.intersection(names_bound(statement)):
            removed.add(statement)
            rest = copy.copy(statement)
            rest.names = [
                alias for alias in rest.names if (alias.asname or alias.name) not in only_hidden
            ]
            if rest.names:
                rewritten[statement.lineno] = ast.unparse(rest) + "\n"
    return _without(file, removed, rewritten)


def _is_set_up(node: ast.stmt) -> bool:
    return isinstance(node, Definition) and node.name.lower().startswith(("setup", "__"))


def _without(file: PythonFile, removed: set[ast.stmt], new_lines: dict[int, str]) -> str:
    """Return a file's text without some statements or their comments, and with some new lines."""
    lines: dict[int, str] = dict(enumerate(file.lines, start=1))
    for statement in removed:
        start = first_line(statement)
        end = statement.end_lineno or start
        while lines.get(start - 1, "").lstrip().startswith("#"):
            start -= 1
        deeper = " " * (statement.col_offset + 1)
        while lines.get(end + 1, "").startswith(deeper) or lines.get(end + 1) == "":
            end += 1
        for number in range(start, end + 1):
            lines.pop(number, None)
    lines.update(new_lines)
    for owner in ast.walk(file.tree):
        is_emptied = isinstance(owner, ast.ClassDef) and removed.issuperset(owner.body)
        if isinstance(owner, ast.ClassDef) and is_emptied and owner.lineno in lines:
            lines[owner.body[0].lineno] = " " * owner.body[0].col_offset + "pass\n"
    return "\n".join(lines[number] for number in sorted(lines)).rstrip() + "\n"
