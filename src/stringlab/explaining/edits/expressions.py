"""Edits within one expression."""

import ast
from collections.abc import Iterator

from .calls import call_changes, subscript_changes
from .edit import (
    Edit,
    Site,
)
from .operators import condition_changes, operator_changes
from .values import constant_changes, name_changes
from .wrappings import nudges, wraps


def expression_edits(site: Site) -> Iterator[Edit]:
    for node in site.expressions():
        if isinstance(node, ast.FormattedValue | ast.Starred):
            continue
        for kind in (
            operator_changes,
            constant_changes,
            name_changes,
            call_changes,
            subscript_changes,
            nudges,
            wraps,
            condition_changes,
        ):
            try:
                changes = list(kind(node, site))
            except (SyntaxError, ValueError):
                continue  # Some part of it cannot stand alone, such as a slice or a starred value.
            yield from (site.swap(node, *change) for change in changes)
