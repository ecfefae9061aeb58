"""Write the text of assignment.py."""

import json
import math
import re
import textwrap
from typing import NamedTuple

from ...running.limits import Limits
from .plan import SOLUTION, STARTER, WHOLE_FILE, ImportedTest, Plan

_WIDTH = 100
_INDENT = "    "
_ALLOWED_SLOWNESS = 50
"""How many times the solution's cost a right answer may take."""
_AMPLE_STEPS = 1_000_000_000
"""Beyond this, an endless loop would take minutes to fail, so less slowness is allowed."""
_LEAST_SLOWNESS = 4
_LONGEST_TITLE = 80
_PUBLIC_NAMES = "Assignment Call Doctest Group Input Problem Script Tests equal".split()


class _Bracketed(NamedTuple):
    """Code that goes on one line if it fits, and otherwise has a line for each item."""

    opening: str
    items: "list[str | _Bracketed]"
    closing: str


_Code = str | _Bracketed


def quoted(text: str) -> str:
    """Return a string as Python code, in double quotes where that is simple."""
    return (
        json.dumps(text, ensure_ascii=False) if text.replace("\n", "").isprintable() else repr(text)
    )


def assignment_text(plan: Plan) -> str:
    """Return the assignment.py of a plan."""
    words = re.sub(r"[_-]+", " ", plan.file.removesuffix(".py")).strip() or plan.file
    options: list[_Code] = [f"title={quoted(words[0].upper() + words[1:])}"]
    options.append(f"file={quoted(plan.file)}")
    if plan.has_introduction:
        options.append("introduction=solution.__doc__")
    options.append(f"solution={quoted(SOLUTION)}")
    options.append(f'starter=Path({quoted(STARTER)}).read_text("utf-8")')
    if plan.carried:
        options.append(_Bracketed("files=[", [*map(quoted, plan.carried)], "]"))
    options.append("forgiving=False")
    options.append(_Bracketed("problems=[", [_problem(plan, name) for name in plan.problems], "]"))
    body = _laid_out(_Bracketed("assignment = Assignment(", options, ")"), "")

    code_alone = re.sub(r"""("(\\.|[^"\\])*"|'(\\.|[^'\\])*')""", '""', body)
    used = [name for name in _PUBLIC_NAMES if re.search(rf"(?<![\w.]){name}\b", code_alone)]
    lines = [
        '"""Made from existing tests. A file gets full marks when it passes them all."""',
        "",
        "from pathlib import Path",
        "",
        *(["import solution"] if "solution." in code_alone else []),
        f"from stringlab.assignment import {', '.join(used)}",
        "",
        body,
    ]
    return "\n".join(lines) + "\n"


def converted(tests: list[ImportedTest]) -> list[ImportedTest]:
    """Return the tests of one problem that become ordinary cases."""
    candidates = [(test, test.literal) for test in tests if test.literal]
    # A problem has one comparison, so it serves either `==` or `is`, whichever there is more of.
    by_identity = 2 * sum(literal.by_identity for _, literal in candidates) > len(candidates)
    chosen = []
    seen: set[str] = set()
    for test, literal in candidates:
        calls = [repr(call) for call in literal.calls]
        # A call that is made again may be a test for state, and cases are made only once.
        is_new = seen.isdisjoint(calls) and len(set(calls)) == len(calls)
        if is_new and literal.by_identity == by_identity:
            chosen.append(test)
            seen.update(calls)
    return chosen


def _problem(plan: Plan, name: str) -> _Bracketed:
    tests = plan.problems[name]
    as_calls = converted(tests)
    earning = [test for test in tests if not test.is_given]
    visible = [test for test in earning if not test.is_hidden]
    hidden = [test for test in earning if test.is_hidden]
    # What earns nothing must still pass for full marks, so it goes with the last test that earns.
    together = {test: [test] for test in earning}
    for test in tests:
        if test.is_given:
            hosts = (hidden or visible) if test.is_hidden else (visible or hidden)
            together[max(reversed(hosts), key=lambda host: host.points > 0)].append(test)

    model = quoted(SOLUTION) if name == WHOLE_FILE else f"solution.{name}"
    options: list[_Code] = [model, _number(sum(test.points for test in visible))]
    if name in plan.renamed:
        options.append(f"name={quoted(name)}")
    titles = _titles(earning)

    def groups(option: str, members: list[ImportedTest]) -> _Bracketed:
        items: list[_Code] = []
        for test in members:
            cases = _case_list("", together[test], as_calls)
            items.append(_Bracketed("Group(", [titles[test], _number(test.points), cases], ")"))
        return _Bracketed(f"{option}=[", items, "]")

    is_one_case_each = all(_count(together[test], as_calls) == 1 for test in visible)
    has_weights = any(test.title or test.points != 1 for test in visible)
    if not visible:
        exists = "pass" if name == WHOLE_FILE else f"callable({name})"
        options.append(f"examples=[Script({quoted(exists)})]")
    elif has_weights or (len(visible) > 1 and not is_one_case_each):
        options.append(groups("groups", visible))
    else:
        members = [member for test in visible for member in together[test]]
        options.append(_case_list("examples=", members, as_calls))
        if len(visible) > 1:
            options.append("each_case=True")
    if hidden:
        options.append(groups("hidden", hidden))
    if any(test.literal and not test.literal.by_identity for test in as_calls):
        options.append("compare=equal")
    options.append("check_order=False")
    if steps := _steps_needed(tests):
        options.append(f"steps={steps:_}")
    return _Bracketed("Problem(", options, ")")


def _count(tests: list[ImportedTest], as_calls: list[ImportedTest]) -> int:
    return sum(
        len(test.literal.calls) if test.literal and test in as_calls else 1 for test in tests
    )


def _titles(tests: list[ImportedTest]) -> dict[ImportedTest, str]:
    """Return a different name for each test's group, as code."""
    titles: dict[ImportedTest, str] = {}
    for test in tests:
        words = test.title or (test.name if test.doctest else test.name.split(".", 1)[-1])
        title = first = textwrap.shorten(words, _LONGEST_TITLE) or "the file"
        count = 1
        while quoted(title) in titles.values():
            count += 1
            title = f"{first} ({count})"
        titles[test] = quoted(title)
    return titles


def _case_list(prefix: str, tests: list[ImportedTest], as_calls: list[ImportedTest]) -> _Bracketed:
    """Spell the cases of some tests as a list. Neighbours from one file share a `Tests`."""
    items: list[_Code] = []
    for test in tests:
        last = items[-1] if items else ""
        if test.literal and test in as_calls:
            items += [_call(arguments, named) for arguments, named in test.literal.calls]
        elif not test.file:
            items.append(test.spelling)
        elif isinstance(last, _Bracketed) and last.items[0] == quoted(test.file):
            last.items.append(quoted(test.name))
        else:
            items.append(_Bracketed("*Tests(", [quoted(test.file), quoted(test.name)], ")"))
    match items:
        case [_Bracketed(_, names, _)]:
            return _Bracketed(f"{prefix}Tests(", names, ")")
    return _Bracketed(f"{prefix}[", items, "]")


def _call(arguments: tuple[object, ...], named: dict[str, object]) -> str:
    if not named:
        return repr(arguments)
    parts = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
    return f"Call({', '.join(parts)})"


def _steps_needed(tests: list[ImportedTest]) -> int | None:
    """Return a limit that a slower right answer can meet, or None if the usual one is ample."""
    limits = Limits()
    # The clock is scaled by the limit, so time counts too, as for a call that works in C.
    cost = max(max(test.cost.steps, test.cost.seconds / limits.seconds_per_step) for test in tests)
    steps = max(min(_ALLOWED_SLOWNESS * cost, _AMPLE_STEPS), _LEAST_SLOWNESS * cost)
    if steps <= limits.required_steps:
        return None
    unit = 10 ** int(math.log10(steps))
    return int(math.ceil(steps / unit) * unit)


def _number(points: float) -> str:
    return repr(round(points, 9)).removesuffix(".0")


def _flat(code: _Code) -> str:
    if isinstance(code, str):
        return code
    return code.opening + ", ".join(map(_flat, code.items)) + code.closing


def _laid_out(code: _Code, indent: str) -> str:
    if isinstance(code, str) or len(indent + _flat(code)) < _WIDTH:
        return indent + _flat(code)
    lines = [indent + code.opening]
    lines += [_laid_out(item, indent + _INDENT) + "," for item in code.items]
    return "\n".join([*lines, indent + code.closing])
