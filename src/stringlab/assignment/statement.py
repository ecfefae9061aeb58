"""Write an assignment as Markdown: the author's words, with its points, examples and rules."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ..core.cases import KINDS, TESTS, Call, Doctest, Script, Way
from ..core.text import fenced, join_words
from ..core.values import leaves
from .answers import Cases
from .assignment import HandMarked
from .comparing import any_order, equal
from .loaded import LoadedAssignment
from .problem import Problem
from .rules import STYLE_POINTS, Rules, StyleGuide

_WIDTH = 80
_MOST_FILES_NAMED = 20
_NO_COST = " The grader reports this, but takes no points."


def statement(assignment: LoadedAssignment) -> str:
    """Return the whole statement: the overview, and then each problem."""
    problems = [problem_statement(problem, assignment) for problem in assignment.problems]
    problems += [hand_marked_statement(problem) for problem in assignment.hand_marked]
    return _join_blocks([overview(assignment), *problems])


def overview(assignment: LoadedAssignment) -> str:
    """Return the part of the statement that holds for every problem: points, rules and style."""
    worths = [_describe_choice(choice) for choice in assignment.choices.values()]
    for problem in assignment.hand_marked:
        worths.append(f"{problem.name}: {_points(problem.points)}, marked by hand.")
    return _join_blocks(
        [
            f"# {assignment.title}",
            assignment.introduction,
            _fill(_where_to_write(assignment)),
            "## Points",
            _bullets(worths),
            _fill(
                f"{total(assignment)} A problem earns its full points only if it passes every case."
            ),
            rules_statement(assignment),
        ]
    )


def problem_statement(problem: Problem, assignment: LoadedAssignment) -> str:
    """Return one problem's section: its heading, the author's words and the examples."""
    cases = assignment.cases[problem.name]
    worth = _points(_full_worth(problem))
    if problem.bonus:
        worth += ", bonus"
    blocks = [
        f"## `{_heading(problem, cases, assignment)}` ({worth})",
        _with_sessions_fenced(problem.statement),
    ]
    if len(assignment.wanted_files) > 1 and problem.is_one_definition:
        blocks.append(f"Write it in `{assignment.file_of(problem)}`.")
    if problem.rules and (rules := list(_rules(problem.rules))):
        blocks += ["Rules for this problem:", _bullets(rules)]
    blocks += _example_blocks(problem, cases, assignment.file)
    return _join_blocks([*blocks, _fill(" ".join(_how_it_is_marked(problem, cases)))])


def hand_marked_statement(problem: HandMarked) -> str:
    """Return the section of a problem that a person marks."""
    heading = f"## {problem.name} ({_points(problem.points)}, marked by hand)"
    return _join_blocks([heading, problem.statement])


def rules_statement(assignment: LoadedAssignment) -> str:
    """Return the sections on rules and style, or "" if the assignment has neither."""
    blocks = []
    rules = list(_rules(assignment.rules))
    if rules:
        blocks += ["## Rules", _bullets(rules)]
    if assignment.rules.style:
        blocks += ["## Style", _style(assignment.rules.style, assignment)]
    return _join_blocks(blocks)


def total(assignment: LoadedAssignment) -> str:
    """Return the sentence that gives full marks, and the bonus if there is one."""
    most = bonus = 0.0
    for choice in assignment.choices.values():
        best = max(map(_full_worth, choice))
        if choice[0].bonus:
            bonus += best
        else:
            most += best
    by_hand = sum(problem.points for problem in assignment.hand_marked)
    words = f"Full marks are {most + by_hand:g}"
    if by_hand:
        words += f", with {by_hand:g} of them marked by hand"
    if bonus:
        words += f", and the bonus adds up to {bonus:g}"
    return f"{words}."


def _full_worth(problem: Problem) -> float:
    """Return a problem's points with those of its hidden cases, even if this copy lacks them."""
    return problem.worth + problem.points_left_out


def _heading(problem: Problem, cases: Cases, assignment: LoadedAssignment) -> str:
    if problem.is_whole_file and problem.name == "program":
        return assignment.file
    return problem.name if cases.ways == {Way.PROGRAM} else problem.signature


def _where_to_write(assignment: LoadedAssignment) -> str:
    words = f"Write your functions in `{assignment.file}`. Each returns its answer."
    for problem in assignment.problems:
        if problem.effects or assignment.cases[problem.name].kinds != {Call}:
            words = f"Write your answers in `{assignment.file}`."
    if len(assignment.wanted_files) > 1:
        words = f"Hand in {join_words([f'`{file}`' for file in assignment.wanted_files])}."
    given = [name for name in assignment.given_files if name not in assignment.test_sources]
    if names := [f"`{name}`" for name in given if assignment.given_files[name]]:
        names[_MOST_FILES_NAMED:] = ["more"] * (len(names) > _MOST_FILES_NAMED)
        words += f" Your code may use {join_words(names)}, which the grader puts beside it."
    if libraries := [
        e for e in assignment.libraries if "pytest" not in e and "gradescope" not in e
    ]:
        words += f" Besides the standard library, it may import {join_words(libraries)}."
    return words


def _how_it_is_marked(problem: Problem, cases: Cases) -> Iterator[str]:
    if values := _values_compared(problem, cases):
        yield from _rules_on_values(problem, cases, values)
    yield from _what_counts(problem, cases)
    if problem.groups:
        shares = "; ".join(f"{group.name}, {_points(group.points)}" for group in problem.groups)
        yield f"Partial credit for passing all of a group of cases: {shares}."
    if problem.each_case and len(cases.calls) > 1:
        yield f"Its {len(cases.calls):,} cases have equal shares of {_points(problem.points)}."
    if hidden := round(_full_worth(problem) - problem.points, 6):
        yield f"Hidden cases, run only when your work is graded, earn {hidden:g} of the points."
    elif problem.hidden:
        yield "There are hidden cases too, which run only when your work is graded."
    if not cases.ways <= TESTS:
        yield _rule_on_speed(problem, cases)


def _values_compared(problem: Problem, cases: Cases) -> list[Any]:
    """List the values that the model returns, in calls and in the statements of scripts."""
    values = []
    for case, answer in zip(cases.calls, cases.answers, strict=True):
        if case.is_bare(problem.effects):
            values.append(answer)
        elif case.way not in TESTS:
            values += [seen["returned"] for seen in answer if "returned" in seen]
    return values


def _what_counts(problem: Problem, cases: Cases) -> Iterator[str]:
    """Yield a sentence for each thing that is compared, besides the value of a call."""
    effects, kinds = problem.effects, cases.kinds

    def of_kinds(*ways: Way) -> list[str]:
        chosen = [kind for way in ways for kind in KINDS.values() if kind.way is way]
        return [
            sentence for kind in chosen if kind in kinds for sentence in kind.what_counts(effects)
        ]

    yield from of_kinds(Way.LOADED)
    if "message" in effects:
        yield "It must raise the right type of exception, with the right message."
    elif "exception" in effects:
        yield "It must raise the right type of exception, with any message."
    if "arguments" in effects:
        yield "What it leaves in its arguments counts: change them only if you are asked to."
    if Way.PROGRAM in cases.ways or "output" in effects:
        yield from of_kinds(Way.PROGRAM) or ["What it prints counts."]
        verb = "count too" if "whitespace" in effects else "do not count"
        yield f"Spaces at the ends of lines, and blank lines at the end, {verb}."
    if "output" in effects or any(kind is not Call and kind.way is not Way.SUITE for kind in kinds):
        output = problem.output if kinds == {Script} else problem.looseness
        yield from output.sentences(problem.tolerance) if output else ()
    if Way.PROGRAM in cases.ways and problem.compare is any_order:
        yield "Its lines may come in any order."
    yield from of_kinds(Way.SHELL, Way.SUITE)


def _rules_on_values(problem: Problem, cases: Cases, values: list[Any]) -> Iterator[str]:
    if problem.compare is any_order:
        yield "The items of the answer may come in any order."
    elif problem.compare is equal:
        yield "Answers are compared with `==`, so `6.0` will do for `6`."
    elif cases.has_floats and problem.tolerance and not problem.compare:
        yield f"A float may be off by {problem.tolerance:g}."
    if problem.compare in (None, any_order):
        yield from _rules_on_types(cases, list(leaves(values)))


def _rules_on_types(cases: Cases, values: list[Any]) -> Iterator[str]:
    """Yield a sentence for each way in which these answers are held to more than ==."""
    types = set(map(type, values))
    if int in types and not cases.has_floats:
        yield "Whole numbers must be ints: `6.0` will not do for `6`."
    if bool in types:
        yield "The numbers `1` and `0` will not do for `True` and `False`."
    if any(type(value) in (int, float) and value in (0, 1) for value in values):
        yield "`True` and `False` will not do for `1` and `0`."


def _rule_on_speed(problem: Problem, cases: Cases) -> str:
    limit = f"{problem.steps:,} steps a call" if problem.steps else "the grader's limit on steps"
    if not problem.allow_slow:
        return f"Speed counts: every case must finish within {limit}."
    required = []
    if cases.examples:
        required.append("the examples")
    if any(group.cases is not None for group in problem.groups):
        required.append("the groups' cases")
    if not required:
        return "Code that is right but slow passes, with a note."
    return (
        f"Code that is right but slow passes, with a note, if {' and '.join(required)} "
        f"finish within {limit}."
    )


def _describe_choice(choice: list[Problem]) -> str:
    """Say what a problem is worth, or each of several of which only the best counts."""
    text = " or ".join(f"`{each.name}`: {_points(_full_worth(each))}" for each in choice) + "."
    if choice[0].bonus:
        text = f"Bonus {text}"
    if len(choice) > 1:
        text += " Do one of these; only the best counts."
    return text


def _rules(rules: Rules) -> Iterator[str]:
    """Yield a paragraph for each rule that is in force."""
    if not rules.allow_lists:
        yield (
            "No lists: no `[...]`, and the result of `split()` or `splitlines()` may be looped "
            "over directly, but not stored, returned or indexed. Returning or assigning several "
            f"values with commas is fine, and test functions may use lists.{_cost(rules, 'list')}"
        )
    if not rules.allow_recursion:
        words = "No recursion: no function may call itself, even by way of another."
        yield words + _cost(rules, "recursion")
    if rules.require_recursion:
        words = "Use recursion: your function, or a helper of it, must call itself."
        yield words + _cost(rules, "recursion")
    if rules.bans:
        tokens = ", ".join(f"`{token}`" for token in sorted(rules.bans))
        exception = " f-strings are fine." if "{ }" in rules.bans else ""
        yield (
            "These are banned outside strings and comments, even as names of your own or after "
            f"a dot: {tokens}.{exception}{_cost(rules, 'banned-token')}"
        )
    if rules.longest_line:
        yield f"A line has at most {rules.longest_line} characters.{_NO_COST}"
    if not rules.allow_top_level_code:
        yield (
            "The top level holds only imports, defs and a closing "
            "`if __name__ == '__main__': main()`. Constants go inside functions." + _NO_COST
        )


def _cost(rules: Rules, rule: str) -> str:
    """Return the sentence, after a space, on what breaking a rule costs; "" if it is free."""
    share = rules.cost_of(rule)
    if not share:
        return ""
    amount = "all" if share == 1 else f"{100 * share:g}% of"
    return f" A problem that breaks this loses {amount} its points."


def _style(guide: StyleGuide, assignment: LoadedAssignment) -> str:
    """Return the paragraph on what the style estimate looks for."""
    what_rules_ask = {
        "missing-name": f"your {', '.join(assignment.header)} at the top",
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
    skipped = set(guide.skip)
    if not assignment.header:
        skipped.add("missing-name")
    wanted = "; ".join(what_rules_ask[rule] for rule in STYLE_POINTS if rule not in skipped)
    estimate = "The grader only estimates this, and does not subtract it."
    return _fill(
        f"Poor style may cost up to {guide.most} points. {estimate} It looks for: {wanted}."
    )


def _points(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def _fill(text: str, prefix: str = "") -> str:
    """Wrap a paragraph. Lines after the first are indented to clear its prefix."""
    indent = " " * len(prefix)
    return textwrap.fill(
        text, _WIDTH, initial_indent=prefix, subsequent_indent=indent, break_on_hyphens=False
    )


def _bullets(items: list[str]) -> str:
    return "\n".join(_fill(item, "- ") for item in items)


def _join_blocks(blocks: list[str]) -> str:
    """Join Markdown blocks with blank lines, leaving out those that are empty."""
    return "\n\n".join(block for block in blocks if block)


# Write a problem's examples as Markdown, each in the form that suits its kind.


def _example_blocks(problem: Problem, cases: Cases, file: str) -> list[str]:
    """Return the blocks of Markdown that show a problem's examples. `file` is the learner's."""
    texts: dict[str, list[str]] = {"prompt": [], "block": [], "test": []}
    for index in cases.examples:
        case = cases.calls[index]
        if not (isinstance(case, Doctest) and case.text in problem.statement):
            form, text = case.example(problem.name, file, cases.answers[index], problem.effects)
            texts[form].append(text)
    blocks = [fenced(texts["prompt"], "python")] * bool(texts["prompt"]) + texts["block"]
    if blocks:
        blocks.insert(0, "Examples:")
    if texts["test"]:
        blocks += ["It must pass these tests:", "\n".join(f"- {each}" for each in texts["test"])]
    return blocks


def _with_sessions_fenced(statement: str) -> str:
    """Make code of a docstring's `>>>` examples, which Markdown would take for quotations."""
    if "```" in statement:  # Its author writes Markdown.
        return statement
    session = r"^ {0,3}>>> .*(\n *\S.*)*"
    return re.sub(
        session, lambda match: fenced([textwrap.dedent(match[0])], "python"), statement, flags=re.M
    )
