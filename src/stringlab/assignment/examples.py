"""Write a problem's examples as Markdown, each in the form that suits its kind."""

import re
import textwrap
from typing import Any

from .._support.case import Case, arguments_of, is_bare_call, kind_of, shown_case
from .._support.plain import leaves, shown
from .._support.subject import OBJECT, Raised
from .._support.text import join_words
from .cases import Cases
from .problem import Problem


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
