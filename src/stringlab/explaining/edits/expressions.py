"""Edits within one expression."""

import ast
from collections.abc import Iterator

from .calls import call_changes, subscript_changes
from .edit import Edit
from .idioms import idiom_changes
from .operators import condition_changes, operator_changes
from .site import Site
from .values import constant_changes, name_changes
from .wrappings import off_by_one_changes, wrapping_changes

# Each is given every expression, and yields what may replace it.
_CHANGE_MAKERS = (
    operator_changes,
    constant_changes,
    name_changes,
    call_changes,
    subscript_changes,
    off_by_one_changes,
    wrapping_changes,
    condition_changes,
    idiom_changes,
)


def expression_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that replace one expression with another."""
    for node in site.expressions():
        if isinstance(node, ast.FormattedValue | ast.Starred):
            continue  # These cannot stand alone. What is inside them has its own turn.
        for make_changes in _CHANGE_MAKERS:
            try:
                changes = list(make_changes(node, site))
            except (SyntaxError, ValueError):
                continue  # Some part of it cannot stand alone, such as a slice or a starred value.
            for change in changes:
                # A statement that only names a value does nothing, as its deletion would.
                if not isinstance(site.parent(node), ast.Expr) or isinstance(change.new, ast.Call):
                    yield site.replace_expression(node, change)
