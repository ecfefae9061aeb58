"""A pack: an assignment as JSON, with tables of answers in the place of its functions."""

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from .._support.encoding import guess_text
from .._support.errors import InputError
from .._support.plain import NotPlainError, copied, to_json, untagged
from .assignment import Assignment, with_cases
from .cases import Cases, call_on_copy, case_key, holds
from .comparing import any_order, same
from .problem import Group, Mistake, Problem, Trait
from .rules import Rules, StyleGuide
from .starter import starter
from .validation import AssignmentError

FORMAT, VERSION = "stringlab pack", 1
_ASSIGNMENT_FIELDS = "title", "file", "introduction", "header", "course_modules"
_PROBLEM_FIELDS = "name", "points", "statement", "aliases", "bonus", "one_of", "tolerance"
_RAISES = {"raises": True}
_SIGNS_OF_DAMAGE = ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError


def pack(assignment: Assignment) -> bytes:
    rules = _fields_of(assignment.rules)
    rules["style"] = assignment.rules.style and _fields_of(assignment.rules.style)
    content = {
        "format": FORMAT,
        "version": VERSION,
        **{name: getattr(assignment, name) for name in _ASSIGNMENT_FIELDS},
        "starter": starter(assignment),
        "rules": rules,
        "problems": [_packed(problem, assignment) for problem in assignment.problems],
    }
    return json.dumps(content, separators=(",", ":")).encode() + b"\n"


def unpack(data: bytes, name: str) -> Assignment:
    content = _read_json(data)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        if FORMAT.encode() in data[:100]:
            raise InputError(f"{name} is a damaged pack, or only part of one: fetch it again")
        raise InputError(f"{name} is not a pack, and an assignment's own file must end in .py")
    if content.get("version") != VERSION:
        found = f"version {content.get('version')!r:.20}"
        raise InputError(f"{name} is a pack of {found}, not {VERSION}: update stringlab to open it")
    try:
        return _unpacked_assignment(content)
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{name} is a damaged pack ({error!s:.100}): fetch it again") from None


def _read_json(data: bytes) -> Any:
    """Return what the JSON holds, or None if it is not JSON."""
    # A pack is ASCII, though a shell or an editor may have saved it again as Unicode.
    # Any other byte is damage, and reading on could change an answer.
    guess = guess_text(data)
    if not (guess.is_exact and guess.encoding.startswith("utf")):
        return None
    try:
        return json.loads(guess.text)
    except (ValueError, RecursionError):
        return None


def _fields_of(settings: Any) -> dict[str, Any]:
    return {field.name: getattr(settings, field.name) for field in fields(settings)}


def _packed(problem: Problem, assignment: Assignment) -> dict[str, Any]:
    if problem.compare not in (None, any_order):
        raise AssignmentError(
            f"{problem.name} has its own compare=, which is code, and a pack holds none. "
            "Use compare=any_order or tolerance=, or leave that problem out of the pack"
        )
    cases = assignment.cases[problem.name]
    return {
        **{name: getattr(problem, name) for name in _PROBLEM_FIELDS},
        "signature": problem.signature,
        "any_order": problem.compare is any_order,
        "calls": [_tagged(list(args)) for args in cases.calls],
        "answers": _tagged(cases.answers),
        "examples": cases.examples,
        "groups": [
            [group.name, group.points, places]
            for group, places in zip(problem.groups, cases.groups, strict=True)
        ],
        "mistakes": [[hint, _departures(function, cases)] for function, hint in problem.mistakes],
        "traits": [
            [words, "".join("1" if holds(test, args) else "0" for args in cases.calls)]
            for test, words in problem.traits
        ],
        "helpers": [_packed(helper, assignment) for helper in problem.helpers],
    }


def _tagged(value: object) -> Any:
    return json.loads(to_json(value))


def _departures(mistaken: Callable[..., object], cases: Cases) -> list[list[Any]]:
    """Where a mistake's answers differ from the model's."""
    departures = []
    for place, (args, expected) in enumerate(zip(cases.calls, cases.answers, strict=True)):
        try:
            if not same(answer := copied(call_on_copy(mistaken, args)), expected):
                departures.append([place, _tagged(answer)])
        except Exception:
            departures.append([place, _RAISES])
    return departures


def _unpacked_assignment(content: dict[str, Any]) -> Assignment:
    style = content["rules"]["style"]
    assignment = Assignment(
        **{name: content[name] for name in (*_ASSIGNMENT_FIELDS, "starter")},
        rules=Rules(**content["rules"] | {"style": style and StyleGuide(**style)}),
        problems=list(map(_unpacked, content["problems"])),
    )
    return with_cases(assignment, assignment.cases)  # Made now, so that damage shows now.


def _unpacked(packed: dict[str, Any]) -> Problem:
    calls = [tuple(args) for args in _untagged(packed["calls"])]
    answers = _untagged(packed["answers"])
    places = {case_key(args): place for place, args in enumerate(calls)}
    if not len(places) == len(answers) == len(calls):
        raise ValueError("its cases and answers do not pair up")

    def table(values: Any) -> Callable[..., Any]:
        def look_up(*args: Any) -> Any:
            value = values[places[case_key(args)]]
            if value is _RAISES:
                raise NotPlainError
            return value

        return look_up

    def mistaken_answers(departures: list[list[Any]]) -> list[Any]:
        wrong = {i: _RAISES if a == _RAISES else _untagged(a) for i, a in departures}
        return [wrong.get(place, answer) for place, answer in enumerate(answers)]

    problem = Problem(
        table(answers),
        **{name: packed[name] for name in _PROBLEM_FIELDS},
        compare=any_order if packed["any_order"] else None,
        cases=calls,
        size=table(range(len(calls))),
        examples=[calls[place] for place in packed["examples"]],
        groups=[Group(name, n, [calls[i] for i in among]) for name, n, among in packed["groups"]],
        mistakes=[Mistake(table(mistaken_answers(d)), hint) for hint, d in packed["mistakes"]],
        traits=[
            Trait(table([bit == "1" for bit in bits]), words) for words, bits in packed["traits"]
        ],
        helpers=list(map(_unpacked, packed["helpers"])),
    )
    signature = vars(problem)["signature"] = packed["signature"]
    if not (signature.startswith(f"{problem.name}(") and signature.isprintable()):
        raise ValueError(f"{signature!r:.40} is not the signature of {problem.name}")
    return problem


def _untagged(value: Any) -> Any:
    return json.loads(json.dumps(value), object_hook=untagged)
