"""Edits for a missing case: each adds a test that is built from the terms of its line."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations

from ...source.nodes import Jump
from .edit import FAR_FETCHED, LAST_RESORT, Edit
from .site import Site
from .terms import CONTAINERS, NUMBER, Term

_TESTS_OF_ONE = {
    NUMBER: ["{t} == 0", "{t} != 0", "{t} < 0", "{t} >= 0", "{t} > 0", "{t} == 1", "{t} > 1"],
    "bool": ["{t}", "not {t}"],
    "NoneType": ["{t} is None", "{t} is not None"],
    **dict.fromkeys(CONTAINERS, ["not {t}", "{t}"]),
}
_RARER_TESTS_OF_ONE = {
    NUMBER: ["{t} < 2", "{t} <= 0", "{t} != 1", "{t} == 2", "{t} is not None"],
    "str": ["{t}.isalpha()", "not {t}.isalpha()", "{t}.isdigit()", "not {t}.isdigit()"],
    "list": ["len({t}) < 2", "len({t}) > 1"],
}
_COMPARISONS = {NUMBER: ["==", "!=", "<", "<=", ">", ">="], "str": ["==", "!="]}
_GUARDED = ast.Assign | ast.AugAssign | ast.Expr | Jump


def condition_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that widen, narrow or replace a test, or put a statement under a new one."""
    for statement in site.statements:
        terms = site.terms_at(statement)
        if not terms:
            continue
        tests = _tests_from(terms)
        if condition := _condition_of(statement):
            yield from _changed_conditions(condition, tests, site)
        if isinstance(statement, _GUARDED):
            yield from _guarded(statement, tests, site)
    yield from _early_exits(site)


def _tests_from(terms: list[Term]) -> dict[str, int]:
    """Return every simple test of these terms, with the rarity of an edit that adds it."""
    tests: dict[str, int] = {}
    written = [term for term in terms if term.is_written]
    for term in written:
        for table, rarity in (_TESTS_OF_ONE, FAR_FETCHED), (_RARER_TESTS_OF_ONE, LAST_RESORT):
            tests |= {test.format(t=term.code): rarity for test in table.get(term.kind, ())}
    for item, whole in permutations(written, 2):
        is_text_in_text = whole.kind == item.kind == "str"
        is_item_in_whole = whole.kind in CONTAINERS and whole.kind not in ("str", item.kind)
        if is_text_in_text or is_item_in_whole:
            tests[f"{item.code} in {whole.code}"] = FAR_FETCHED
            tests[f"{item.code} not in {whole.code}"] = FAR_FETCHED
    lengths = [term for term in terms if not term.is_written and term.code.startswith("len(")]
    for one, other in combinations(written + lengths, 2):
        if one.kind == other.kind and one.is_written:
            for operator in _COMPARISONS.get(one.kind, ()):
                is_plain = operator in ("==", "!=") and other.is_written
                rarity = FAR_FETCHED if is_plain else LAST_RESORT
                tests[f"{one.code} {operator} {other.code}"] = rarity
    return tests


def _condition_of(statement: ast.stmt) -> ast.expr | None:
    match statement:
        case ast.If(test) | ast.While(test):
            return test
        case ast.Return(ast.Compare() | ast.BoolOp() as value):
            return value
    return None


def _changed_conditions(condition: ast.expr, tests: dict[str, int], site: Site) -> Iterator[Edit]:
    """Yield a condition with each test added to it, and in its place."""
    for rarity in FAR_FETCHED, LAST_RESORT:
        chosen = [test for test in tests if tests[test] == rarity]
        # The new test comes first, as it may be what keeps the old one from an error.
        for template in "{t} and {e}", "{t} or {e}", "{t}":
            yield from site.replace_with_each(condition, template, chosen, rarity)
    for parameter in site.parameters_at(condition, NUMBER):
        equalities = [f"{parameter.code} == {number}" for number in site.numbers]
        for template in "{t} and {e}", "{t} or {e}":
            yield from site.replace_with_each(condition, template, equalities, LAST_RESORT)


def _guarded(statement: ast.stmt, tests: dict[str, int], site: Site) -> Iterator[Edit]:
    """Yield a statement of a loop or a branch under each test."""
    indent = site.indent(statement)
    is_inner = isinstance(site.parent(statement), ast.If | ast.For | ast.While)
    is_output = isinstance(statement, ast.Expr)
    if indent is None or statement.lineno != statement.end_lineno or not (is_inner or is_output):
        return
    start, end = site.spans.start(statement), site.spans.end(statement)
    body = indent + site.one_level(statement) + site.spans.of(statement)
    is_alone = isinstance(site.parent(statement), ast.If) and len(site.block_of(statement)) == 1
    for test, rarity in tests.items():
        # Alone under an if, it is better mended by a change to that if's test.
        rarity = LAST_RESORT if is_alone else rarity
        yield Edit(start, end, f"if {test}:\n{body}", statement.lineno, rarity, manner="guard")


def _early_exits(site: Site) -> Iterator[Edit]:
    """Yield a check that returns a plain answer, or raises, above a function's statements."""
    if not site.function:
        return
    exits = [f"return {answer}" for answer in site.evidence.simple_answers]
    exits += [f"raise {error}" for error in site.evidence.errors]
    checked: set[str] = set()
    for statement in site.body:
        # Each test is tried once, as soon as its terms have values, and again before the end.
        tests = _tests_from(site.terms_at(statement))
        checks: dict[int, list[str]] = {}
        for test, rarity in tests.items():
            if test in checked and statement is not site.body[-1]:
                continue
            checks.setdefault(rarity, []).extend(f"if {test}:\n\t{leaving}" for leaving in exits)
        for rarity, codes in checks.items():
            yield from site.insertions("above", statement, codes, rarity)
        checked.update(tests)
