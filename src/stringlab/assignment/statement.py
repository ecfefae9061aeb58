"""An assignment as Markdown: the author's words, with its points, examples and rules."""

import textwrap
from collections.abc import Iterator

from .._support.plain import shown, shown_call
from .._support.text import counted
from .assignment import Assignment
from .comparing import any_order
from .problem import Problem
from .rules import STYLE_POINTS, Rules, StyleGuide

_WIDTH = 80
_NO_COST = " The grader reports this, but takes no points."


def statement(assignment: Assignment) -> str:
    problems = (problem_statement(problem, assignment) for problem in assignment.problems)
    return _joined([overview(assignment), *problems])


def overview(assignment: Assignment) -> str:
    """All that holds for every problem."""
    return _joined(
        [
            f"# {assignment.title}",
            assignment.introduction,
            _fill(f"Write your functions in `{assignment.file}`. Each returns its answer."),
            "## Points",
            _bullets([_worth(choice) for choice in assignment.choices.values()]),
            _fill(
                f"{total(assignment)} A problem earns its full points only if it passes every case."
            ),
            rules_statement(assignment),
        ]
    )


def problem_statement(problem: Problem, assignment: Assignment) -> str:
    cases = assignment.cases[problem.name]
    examples = [
        f">>> {shown_call(problem.name, cases.calls[place])}\n{shown(cases.answers[place])}"
        for place in cases.examples
    ]
    worth = _points(problem.points) + (", bonus" if problem.bonus else "")
    return _joined(
        [
            f"## `{problem.signature}` ({worth})",
            problem.statement,
            _fill(" ".join(_how_it_is_marked(problem, cases.has_floats))),
            "Examples:\n\n```python\n" + "\n".join(examples) + "\n```" if examples else "",
        ]
    )


def rules_statement(assignment: Assignment) -> str:
    rules = list(_rules(assignment.rules))
    style = assignment.rules.style
    return _joined(
        [
            "## Rules\n\n" + _bullets(rules) if rules else "",
            "## Style\n\n" + _style(style, assignment) if style else "",
        ]
    )


def _how_it_is_marked(problem: Problem, has_floats: bool) -> Iterator[str]:
    if problem.compare is any_order:
        yield "The items of the answer may come in any order."
    elif has_floats and problem.tolerance and not problem.compare:
        yield f"A float may be off by {problem.tolerance:g}."
    if problem.groups:
        shares = (f"{group.name}, {_points(group.points)}" for group in problem.groups)
        yield f"Partial credit for passing all of a group of cases: {'; '.join(shares)}."


def _worth(choice: list[Problem]) -> str:
    listed = " or ".join(f"`{problem.name}`: {_points(problem.points)}" for problem in choice)
    once = ". Do one of these; only the best counts" if len(choice) > 1 else ""
    return f"{'Bonus ' if choice[0].bonus else ''}{listed}{once}."


def total(assignment: Assignment) -> str:
    most, bonus = assignment.most_points(bonus=False), assignment.most_points(bonus=True)
    return f"Full marks are {most:g}" + (f", and the bonus adds up to {bonus:g}." if bonus else ".")


def _rules(rules: Rules) -> Iterator[str]:
    if not rules.allow_lists:
        yield (
            "No lists: no `[...]`, and the result of `split()` or `splitlines()` may be looped "
            "over directly, but not stored, returned or indexed. Returning or assigning several "
            f"values with commas is fine, and test functions may use lists.{_cost(rules, 'list')}"
        )
    if not rules.allow_recursion:
        words = "No recursion: no function may call itself, even by way of another."
        yield words + _cost(rules, "recursion")
    if rules.bans:
        tokens = ", ".join(f"`{token}`" for token in sorted(rules.bans))
        yield (
            "These are banned outside strings and comments, even as names of your own or after "
            f"a dot: {tokens}.{' f-strings are fine.' * ('{ }' in rules.bans)}"
            + _cost(rules, "banned-token")
        )
    if rules.longest_line:
        yield f"A line has at most {rules.longest_line} characters.{_NO_COST}"
    if not rules.allow_top_level_code:
        yield (
            "The top level holds only imports, defs and a closing "
            "`if __name__ == '__main__': main()`. Constants go inside functions." + _NO_COST
        )


def _cost(rules: Rules, rule: str) -> str:
    share = rules.cost_of(rule)
    amount = "all" if share == 1 else f"{100 * share:g}% of"
    return f" A problem that breaks this loses {amount} its points." if share else ""


def _style(guide: StyleGuide, assignment: Assignment) -> str:
    asks = {
        "missing-name": assignment.header and f"your {', '.join(assignment.header)} at the top",
        "no-comments": "comments",
        "no-tests": "test functions",
        "no-helpers": "helper functions",
        "long-function": f"functions of at most {guide.longest_function} lines",
        "naming": f"{guide.names or 'clear'} names that hide no builtin",
        "numbered-variables": "no names that differ only by a number",
        "magic-number": "a name for any number but -2, -1, 0, 1, 2 and 10",
        "global-variable": "no global variables",
        "duplicate-code": "no repeated code",
        "dead-code": "no dead code or debugging prints",
        "missing-elif": "`elif` where it belongs",
        "whitespace": "spaces, not tabs",
    }
    wanted = "; ".join(str(asks[r]) for r in STYLE_POINTS if r not in guide.skip and asks[r])
    estimate = "The grader only estimates this, and does not subtract it."
    return _fill(
        f"Poor style may cost up to {guide.most} points. {estimate} It looks for: {wanted}."
    )


def _points(points: float) -> str:
    return counted(1, "point") if points == 1 else f"{points:g} points"


def _fill(text: str, first: str = "") -> str:
    indent = " " * len(first)
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )


def _bullets(items: list[str]) -> str:
    return "\n".join(_fill(item, "- ") for item in items)


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, blocks))
