"""The course's rules, and whose points a broken one costs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...assignment import Rules
from ..report import Finding
from .lists import lists
from .outline import Outline, Part, is_main_guard, is_test_name
from .recursion import recursion
from .tokens import banned_tokens
from .top_level import top_level_code

_STARTER_USES = "and assert for if not raise + float get join print repr".split()


def broken_rules(outline: Outline, reach: Mapping[str, set[Part]], rules: Rules) -> list[Finding]:
    """`reach` gives, for each attempted problem, the statements that its function depends on."""
    findings = set()
    reach = {problem: _with_star_import(parts, outline) for problem, parts in reach.items()}
    for part, finding, can_run in _costly(outline, reach, rules):
        is_charged = can_run and rules.cost_of(finding.rule)
        costs = tuple(problem for problem in reach if is_charged and part in reach[problem])
        findings.add(replace(finding, costs=costs))
    if rules.longest_line:
        findings.update(_long_lines(outline, rules.longest_line))
    if not rules.allow_top_level_code:
        findings.update(top_level_code(outline))
    return sorted(findings)


def _with_star_import(parts: set[Part], outline: Outline) -> set[Part]:
    """Among several, there is no telling which one a name comes from."""
    is_used = len(outline.star_imports) == 1 and any(map(outline.reads_unknown_name, parts))
    return parts.union(outline.star_imports) if is_used else parts


def _costly(
    outline: Outline, reach: Mapping[str, set[Part]], rules: Rules
) -> Iterator[tuple[Part, Finding, bool]]:
    """Each finding that can cost points, with its statement and whether it can ever run."""
    if not rules.allow_recursion:
        yield from ((part, finding, True) for part, finding in recursion(outline))
    tests, bans = _test_code(outline).difference(*reach.values()), rules.bans
    # The starter's own tests use keywords and signs, which a course bans only in the answers.
    in_tests = {token: advice for token, advice in bans.items() if token not in _STARTER_USES}
    for part in outline.parts:
        found = list(banned_tokens(part, outline, in_tests if part in tests else bans))
        if not rules.allow_lists and part not in tests:
            found += lists(part, outline)
        yield from ((part, finding, node not in part.dead) for node, finding in found)


def _test_code(outline: Outline) -> set[Part]:
    """Test functions, main, and the helpers that serve only them."""
    names = [part.name for part in outline.parts if part.name == "main" or is_test_name(part.name)]
    # A function with a test of its own is another problem of the week, and not a test's helper.
    tested = {name.lower().replace("_", "").removeprefix("test") for name in names}
    others = [p.name for p in outline.parts if p.name.lower() in tested and p.name not in names]
    helpers = outline.reached_from(names) - outline.reached_from(others)
    return helpers | {p for p in outline.parts if p.name in names or is_main_guard(p.node)}


def _long_lines(outline: Outline, longest: int) -> Iterator[Finding]:
    for number, line in enumerate(outline.lines, start=1):
        if len(line) > longest:
            advice = "Put parentheses round a long expression, and split it inside them."
            if "#" in line[:longest] and not {"'", '"'} & set(line.partition("#")[0]):
                advice = "Spread the comment over lines of its own, each with a #."
            yield Finding(number, "long-line", f"This line is over {longest} characters. {advice}")
