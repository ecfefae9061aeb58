"""Find the lines that each statement takes up, so that a trace shows it as one step."""

import ast
from collections.abc import Iterable, Iterator

from .protocol import Span, SpanKind

_KINDS: dict[type, SpanKind] = {
    ast.For: "loop",
    ast.While: "loop",
    ast.ExceptHandler: "except",
    ast.With: "with",
    ast.FunctionDef: "definition",
    ast.ClassDef: "definition",
    ast.Global: "definition",
    ast.Nonlocal: "definition",
    ast.Import: "definition",
    ast.ImportFrom: "definition",
}


def statement_spans(top_level: Iterable[ast.stmt]) -> list[Span]:
    """List a file's statements in order. Those that share a line count as one."""
    spans: list[Span] = []
    for span in sorted(_spans(top_level), key=lambda span: (span.first, -span.end, not span.kind)):
        if spans and span.first <= spans[-1].last:
            outer = spans.pop()
            kind = span.kind if outer.kind in ("", "definition") else outer.kind
            span = Span(outer.first, max(outer.last, span.last), max(outer.end, span.end), kind)
        spans.append(span)
    return spans


def _spans(top_level: Iterable[ast.stmt]) -> Iterator[Span]:
    for statement in top_level:
        for node in ast.walk(statement):
            if isinstance(node, ast.match_case):
                end = node.body[-1].end_lineno or 0
                yield Span(node.pattern.lineno, _end_of_header(node, node.pattern.lineno), end, "")
            elif isinstance(node, ast.stmt | ast.ExceptHandler):
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                end = node.end_lineno or first
                has_block = hasattr(node, "body") or isinstance(node, ast.Match)
                last = _end_of_header(node, node.lineno) if has_block else end
                yield Span(first, last, end, _KINDS.get(type(node), ""))


def _end_of_header(node: ast.AST, first: int) -> int:
    """Return the last line of what comes before a compound statement's colon."""
    last = first
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            last = max([last, *(getattr(each, "end_lineno", 0) for each in ast.walk(child))])
    return last
