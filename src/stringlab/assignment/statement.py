"""Write an assignment as Markdown: the author's words, with its points, examples and rules."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ..core.cases import TEST_KINDS, Case, arguments_of, is_bare_call, kind_of, shown_case
from ..core.observing import OBJECT, Raised
from ..core.text import join_words
from ..core.values import leaves, shown
from .answers import Cases
from .assignment import Assignment, HandMarked
from .comparing import any_order, equal
from .problem import Problem
from .rules import STYLE_POINTS, Rules, StyleGuide

_WIDTH = 80
_MOST_FILES_NAMED = 20
_NO_COST = " The grader reports this, but takes no points."


def statement(assignment: Assignment) -> str:
    """Return the whole statement: the overview, and then each problem."""
    problems = [problem_statement(problem, assignment) for problem in assignment.problems]
    problems += [hand_marked_statement(problem) for problem in assignment.hand_marked]
    return _join_blocks([overview(assignment), *problems])


def overview(assignment: Assignment) -> str:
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


def problem_statement(problem: Problem, assignment: Assignment) -> str:
    """Return one problem's section: its heading, the author's words and the examples."""
    cases = assignment.cases[problem.name]
    worth = _points(_full_worth(problem))
    if problem.bonus:
        worth += ", bonus"
    blocks = [
        f"## `{_heading(problem, cases, assignment)}` ({worth})",
        with_sessions_fenced(problem.statement),
    ]
    if len(assignment.wanted_files) > 1 and problem.is_one_definition:
        blocks.append(f"Write it in `{assignment.file_of(problem)}`.")
    if problem.rules and (rules := list(_rules(problem.rules))):
        blocks += ["Rules for this problem:", _bullets(rules)]
    blocks += example_blocks(problem, cases, assignment.file)
    return _join_blocks([*blocks, _fill(" ".join(_how_it_is_marked(problem, cases)))])


def hand_marked_statement(problem: HandMarked) -> str:
    """Return the section of a problem that a person marks."""
    heading = f"## {problem.name} ({_points(problem.points)}, marked by hand)"
    return _join_blocks([heading, problem.statement])


def rules_statement(assignment: Assignment) -> str:
    """Return the sections on rules and style, or "" if the assignment has neither."""
    blocks = []
    rules = list(_rules(assignment.rules))
    if rules:
        blocks += ["## Rules", _bullets(rules)]
    if assignment.rules.style:
        blocks += ["## Style", _style(assignment.rules.style, assignment)]
    return _join_blocks(blocks)


def total(assignment: Assignment) -> str:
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


def _heading(problem: Problem, cases: Cases, assignment: Assignment) -> str:
    if problem.is_whole_file and problem.name == "program":
        return assignment.file
    return problem.name if cases.kinds == {"program"} else problem.signature


def _where_to_write(assignment: Assignment) -> str:
    words = f"Write your functions in `{assignment.file}`. Each returns its answer."
    for problem in assignment.problems:
        if problem.effects or assignment.cases[problem.name].kinds != {"call"}:
            words = f"Write your answers in `{assignment.file}`."
    if len(assignment.wanted_files) > 1:
        words = f"Hand in {join_words([f'`{file}`' for file in assignment.wanted_files])}."
    given = [name for name in assignment.given_files if name not in assignment.test_sources]
    if names := [f"`{name}`" for name in given if assignment.given_files[name]]:
        names[_MOST_FILES_NAMED:] = ["more"] * (len(names) > _MOST_FILES_NAMED)
        words += f" Your code may use {join_words(names)}, which the grader puts beside it."
    if libraries := [name for name in assignment.libraries if "pytest" not in name]:
        words += f" Besides the standard library, it may import {join_words(libraries)}."
    return words


def _how_it_is_marked(problem: Problem, cases: Cases) -> Iterator[str]:
    if values := _values_compared(problem, cases):
        yield from _rules_on_values(problem, cases, values)
    yield from _what_counts(problem, cases.kinds)
    if problem.groups:
        shares = "; ".join(f"{group.name}, {_points(group.points)}" for group in problem.groups)
        yield f"Partial credit for passing all of a group of cases: {shares}."
    if problem.each_case and len(cases.calls) > 1:
        yield f"Its {len(cases.calls):,} cases have equal shares of {_points(problem.points)}."
    if hidden := round(_full_worth(problem) - problem.points, 6):
        yield f"Hidden cases, run only when your work is graded, earn {hidden:g} of the points."
    elif problem.hidden:
        yield "There are hidden cases too, which run only when your work is graded."
    if not cases.kinds.issubset(TEST_KINDS):
        yield _rule_on_speed(problem, cases)


def _values_compared(problem: Problem, cases: Cases) -> list[Any]:
    """List the values that the model returns, in calls and in the steps of scripts."""
    values = []
    for case, answer in zip(cases.calls, cases.answers, strict=True):
        if is_bare_call(case, problem.effects):
            values.append(answer)
        elif kind_of(case) not in TEST_KINDS:
            values += [seen["returned"] for seen in answer if "returned" in seen]
    return values


def _what_counts(problem: Problem, kinds: set[str]) -> Iterator[str]:
    """Yield a sentence for each thing that is compared, besides the value of a call."""
    effects = problem.effects
    if "script" in kinds:
        yield "It is tried with lines of Python, in which each value and each exception counts."
    if "message" in effects:
        yield "It must raise the right type of exception, with the right message."
    elif "exception" in effects:
        yield "It must raise the right type of exception, with any message."
    if "arguments" in effects:
        yield "What it leaves in its arguments counts: change them only if you are asked to."
    if "program" in kinds:
        yield "Your file is run as a program. Its output and its exit status count."
        verb = "count too" if "prompts" in effects else "do not count"
        yield f"The prompts that you give to `input()` {verb}."
    elif "output" in effects:
        yield "What it prints counts."
    if "program" in kinds or "output" in effects:
        verb = "count too" if "whitespace" in effects else "do not count"
        yield f"Spaces at the ends of lines, and blank lines at the end, {verb}."
    if "output" in effects or not kinds.isdisjoint({"program", "command", "script"}):
        output = problem.output if kinds == {"script"} else problem.looseness
        yield from output.sentences(problem.tolerance) if output else ()
    if "program" in kinds and problem.compare is any_order:
        yield "Its lines may come in any order."
    if "command" in kinds:
        yield "Each command must print what it prints for the solution, and exit alike."
    if "doctest" in kinds:
        yield "Its `>>>` examples are run as doctests."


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


def _style(guide: StyleGuide, assignment: Assignment) -> str:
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


def example_blocks(problem: Problem, cases: Cases, file: str) -> list[str]:
    """Return the blocks of Markdown that show a problem's examples. `file` is the learner's."""
    session: list[str] = []
    blocks: list[str] = []
    tests: list[str] = []
    for index in cases.examples:
        case, answer = cases.calls[index], cases.answers[index]
        match kind_of(case):
            case "call":
                session += _call_lines(problem, case, answer)
            case "script":
                lines = []
                for step, seen in zip(case["steps"], answer, strict=True):
                    lines += _step_lines(step, seen, problem)
                blocks.append(_fenced(lines, "python"))
            case "program":
                blocks += _program_blocks(case, answer[0], file)
            case "doctest" if case["text"] not in problem.statement:
                blocks.append(_fenced([case["text"]], "python"))
            case "command":
                tests.append(f"- `{case['command']}`")
            case "test":
                tests.append(f"- `{case['name']}` in `{case['file']}`")
    if session:
        blocks.insert(0, _fenced(session, "python"))
    if blocks:
        blocks.insert(0, "Examples:")
    if tests:
        blocks += ["It must pass these tests:", "\n".join(tests)]
    return blocks


def with_sessions_fenced(statement: str) -> str:
    """Make code of a docstring's `>>>` examples, which Markdown would take for quotations."""
    if "```" in statement:  # Its author writes Markdown.
        return statement
    session = r"^ {0,3}>>> .*(\n *\S.*)*"
    return re.sub(
        session, lambda match: _fenced([textwrap.dedent(match[0])], "python"), statement, flags=re.M
    )


def _call_lines(problem: Problem, case: Case, answer: Any) -> list[str]:
    call = shown_case(problem.name, case)
    if is_bare_call(case, problem.effects):
        return [f">>> {call}", shown(answer)]
    [seen] = answer
    lines = _step_lines(call, seen, problem)
    args, kwargs = arguments_of(case)
    labels = [*(f"argument {number}" for number in range(1, len(args) + 1)), *kwargs]
    before = [*args, *kwargs.values()]
    for label, old, new in zip(labels, before, seen.get("arguments", before), strict=True):
        if shown(old) != shown(new):
            lines.append(f">>> # Now {label} is {_shown_value(new)}")
    return lines


def _step_lines(code: str, seen: dict[str, Any], problem: Problem) -> list[str]:
    """Show a statement and what it did, as Python's prompt would."""
    lines = [">>> " + code.replace("\n", "\n... ")]
    lines += seen.get("printed", "").splitlines()
    if "raised" in seen:
        error = Raised(*seen["raised"])
        message = f": {error.message}" if "message" in problem.effects and error.message else ""
        lines += ["Traceback (most recent call last):", "  ...", error.types[0] + message]
    elif seen.get("returned") is not None:
        lines.append(_shown_value(seen["returned"]))
    return lines


def _shown_value(value: Any) -> str:
    """Show an observed value, in which descriptions stand for what is not plain."""
    if OBJECT not in leaves([value]) or type(value) is str:
        return shown(value)
    if type(value) is tuple and value[0] == OBJECT:
        return str(value[-1] or f"<{value[1]}>")
    if type(value) is dict:
        pairs = [f"{_shown_value(key)}: {_shown_value(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    items = ", ".join(map(_shown_value, value))
    if type(value) is tuple:
        return f"({items},)" if len(value) == 1 else f"({items})"
    return f"[{items}]" if type(value) is list else "{" + items + "}"


def _program_blocks(case: Case, seen: dict[str, Any], file: str) -> list[str]:
    """Show one run of a program as its terminal would, with the files before and after."""
    blocks = []
    for name, text in case["files"].items():
        blocks += [f"With this in `{name}`:", _fenced(text.splitlines())]
    screen = ""
    typed = []
    for who, text in seen["dialogue"]:
        screen += text
        if who == "typed":
            screen += "\n"
            typed.append(text)
    lines = case["input"].splitlines()
    if len(typed) < len(lines):  # It reads sys.stdin, which leaves no trace in the dialogue.
        blocks += ["With this input:", _fenced(lines)]
    elif typed:
        words = [f"`{line}`" if line.strip() else "an empty line" for line in typed]
        blocks.append(f"Typing {join_words(words)}:")
    blocks.append(_fenced([f"$ {shown_case('', case, file)}", *screen.splitlines()]))
    if seen.get("exit status"):
        blocks.append(f"Its exit status is {seen['exit status']}.")
    for name, text in seen["files"].items():
        blocks += [f"It leaves this in `{name}`:", _fenced(text.splitlines())]
    return blocks


def _fenced(lines: list[str], language: str = "text") -> str:
    """Return a block of code, in a fence that none of its own lines can close."""
    text = "\n".join(lines)
    fence = max(["``", *re.findall(r"^ *(`{3,})", text, re.MULTILINE)], key=len) + "`"
    return f"{fence}{language}\n{text}\n{fence}"
