"""Report the top-level statements that failed when a file was loaded."""

import ast

from .._support.text import shortened
from ..assignment import Assignment
from ..running.compiling import Statement
from ..running.outcome import CallError
from .analysis.outline import Outline
from .imports import as_python_would_say, missing_modules
from .report import TOP_LEVEL_FAILURE, Finding


def with_top_level_failures(
    findings: list[Finding],
    errors: dict[Statement, CallError],
    outline: Outline,
    assignment: Assignment,
) -> list[Finding]:
    """Add a finding for each statement that failed. It replaces a mere 'top-level-code' there."""
    missing = missing_modules(outline, assignment)
    failures = {}
    for statement, error in errors.items():
        is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
        if is_import and any(f"'{module}'" in error.text for module in missing):
            continue  # A missing module gets a note instead.
        line = statement.node.lineno
        cause = shortened(as_python_would_say(error, outline, assignment).describe(), 120)
        message = f"This runs when the file is imported, and failed ({cause}). Fix or remove it."
        failures[line] = Finding(line, TOP_LEVEL_FAILURE, message, code=outline.quote(line))
    kept = [each for each in findings if each.rule != "top-level-code" or each.line not in failures]
    return sorted([*kept, *failures.values()])
