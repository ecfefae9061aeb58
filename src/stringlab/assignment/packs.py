"""Write and read packs. A pack is an assignment as JSON, with tables in place of its functions.

Users keep packs, so every field is spelt out here: renaming an attribute must not change the
format. A value that JSON lacks is tagged, as in {"tuple": [1]}; see `core/values.py`.
"""

import base64
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..core.cases import WrittenCase, arguments_of, case_key, kind_of, written_case
from ..core.differences import Output
from ..core.errors import InputError
from ..core.validation import AssignmentError
from ..core.values import NotPlainError, copied, to_json, untagged
from .answers import Cases, call_on_copy, holds
from .assignment import Assignment, HandMarked, with_cases
from .comparing import any_order, equal, same
from .loaded import published
from .problem import Group, Mistake, Problem, Trait
from .rules import Rules, StyleGuide
from .starter import starter_files

FORMAT = "stringlab pack"
VERSION = 3
"""Version 1 has only calls. Version 2 has one file, and each problem holds its own test files."""
COMPARISONS = {"same": None, "any_order": any_order, "equal": equal}
"""Each `compare=` that a pack can hold, by its name there."""
_OUTPUT = "ignore_case", "ignore_spacing", "numbers", "contains", "pattern"
_RAISES = {"raises": True}
"""Stands for the answer of a Mistake's function on a case where it raises an exception."""
_SIGNS_OF_DAMAGE = ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError


def pack(assignment: Assignment) -> bytes:
    """Return the bytes of an assignment's pack, which holds no model and nothing private."""
    assignment = published(assignment)
    content = {
        "format": FORMAT,
        "version": VERSION,
        "title": assignment.title,
        "file": assignment.file,
        "id": assignment.id,
        "introduction": assignment.introduction,
        "header": assignment.header,
        "course_modules": assignment.course_modules,
        "starters": _encoded(starter_files(assignment)),
        "rules": _pack_rules(assignment.rules),
        "problems": [_pack_problem(problem, assignment) for problem in assignment.problems],
        "files": _encoded(assignment.course_files),
        "other_files": assignment.other_files,
        "own_modules": assignment.own_modules,
        "libraries": assignment.libraries,
        "runner": assignment.runner,
        "forgiving": assignment.forgiving,
        "hand_marked": [
            [each.name, each.points, each.statement] for each in assignment.hand_marked
        ],
    }
    return json.dumps(content, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def unpack(data: bytes, name: str) -> Assignment:
    """Return the assignment that a pack holds, or raise an InputError that names the file."""
    content = _read_json(data)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        # The format's name comes first in a pack, so a download that was cut short still has it.
        if FORMAT.encode() in data[:100]:
            raise InputError(f"{name} is a damaged pack, or only part of one: fetch it again")
        raise InputError(f"{name} is not a pack, and an assignment's own file must end in .py")
    if content.get("version") not in (1, 2, VERSION):
        found = f"version {content.get('version')!r:.20}"
        raise InputError(f"{name} is a pack of {found}, not {VERSION}: update stringlab to open it")
    try:
        if content["version"] == 1:
            content.update(hand_marked=[], files={}, forgiving=True)
            content["rules"]["require_recursion"] = False
            for problem in content["problems"]:
                _upgrade_problem(problem)
        if content["version"] < VERSION:
            _upgrade_version_2(content)
        return _unpack_assignment(content)
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{name} is a damaged pack ({error!s:.100}): fetch it again") from None


def _pack_rules(rules: Rules) -> dict[str, Any]:
    style = None
    if rules.style:
        style = {
            "names": rules.style.names,
            "longest_function": rules.style.longest_function,
            "most": rules.style.most,
            "skip": rules.style.skip,
        }
    return {
        "allow_lists": rules.allow_lists,
        "allow_recursion": rules.allow_recursion,
        "require_recursion": rules.require_recursion,
        "banned": rules.banned,
        "cost": rules.cost,
        "allow_top_level_code": rules.allow_top_level_code,
        "longest_line": rules.longest_line,
        "style": style,
    }


def _pack_problem(problem: Problem, assignment: Assignment) -> dict[str, Any]:
    """Return a problem as JSON data. Examples, groups and mistakes hold indexes into "calls"."""
    comparisons = [name for name, compare in COMPARISONS.items() if compare is problem.compare]
    if not comparisons:
        raise AssignmentError(
            f"{problem.name} has its own compare=, which is code, and a pack holds none. "
            "Use any_order, equal or tolerance=, or leave that problem out of the pack"
        )
    cases = assignment.cases[problem.name]
    return {
        "name": problem.name,
        "points": problem.points,
        "statement": problem.statement,
        "aliases": problem.aliases,
        "bonus": problem.bonus,
        "one_of": problem.one_of,
        "tolerance": problem.tolerance,
        "signature": problem.signature,
        "compare": comparisons[0],
        "output": {name: getattr(problem.output, name) for name in _OUTPUT}
        if problem.output
        else None,
        "allow_slow": problem.allow_slow,
        "steps": problem.steps,
        "required": cases.required,
        "effects": problem.effects,
        "each_case": problem.each_case,
        "check_order": problem.check_order,
        "rules": _pack_rules(problem.rules) if problem.rules else None,
        "points_left_out": problem.points_left_out,
        "whole_file": problem.is_whole_file,
        "one_definition": problem.is_one_definition,
        "file": problem.file,
        "calls": [_tag(list(case) if type(case) is tuple else case) for case in cases.calls],
        "answers": _tag(cases.answers),
        "examples": cases.examples,
        "groups": [
            [group.name, group.points, indexes, group.gradescope]
            for group, indexes in zip(problem.groups, cases.groups, strict=True)
        ],
        "mistakes": [
            [mistake.hint, _wrong_answers(mistake, cases)] for mistake in problem.mistakes
        ],
        "traits": [[trait.words, _trait_bits(trait, cases)] for trait in problem.traits],
        "helpers": [_pack_problem(helper, assignment) for helper in problem.helpers],
    }


def _wrong_answers(mistake: Mistake, cases: Cases) -> list[list[Any]]:
    """Return [index, answer] for each case where a mistake's answer is not the model's."""
    wrong_answers = []
    for index, (args, expected) in enumerate(zip(cases.calls, cases.answers, strict=True)):
        try:
            answer = copied(call_on_copy(mistake.function, args))
            if not same(answer, expected):
                wrong_answers.append([index, _tag(answer)])
        except Exception:
            wrong_answers.append([index, _RAISES])
    return wrong_answers


def _trait_bits(trait: Trait, cases: Cases) -> str:
    """Return one digit for each case: 1 if the trait holds for it, and 0 if not."""
    return "".join("1" if holds(trait.test, args) else "0" for args in cases.calls)


def _tag(value: object) -> Any:
    """Turn plain data into JSON data, in which whatever strict JSON lacks is tagged."""
    return json.loads(to_json(value), parse_constant=lambda word: {"float": word})


def _untag(value: Any) -> Any:
    """Undo `_tag`."""
    return json.loads(json.dumps(value), object_hook=untagged)


def _read_json(data: bytes) -> Any:
    """Return what the JSON holds, or None if it is not JSON."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _upgrade_problem(packed: dict[str, Any]) -> None:
    """Turn a problem of version 1, with its helpers, into one of version 2."""
    required = set(packed["examples"])
    for group in packed["groups"]:
        _, _, indexes = group
        required.update(indexes)
        if not indexes:  # An empty group was allowed then. Its points need every case.
            indexes.extend(range(len(packed["calls"])))
    packed.update(
        compare="any_order" if packed["any_order"] else "same",
        allow_slow=True,
        steps=None,
        required=sorted(required),
        effects=[],
        each_case=False,
        check_order=True,
        rules=None,
        points_left_out=0,
        whole_file=False,
        tests={},
    )
    for helper in packed["helpers"]:
        _upgrade_problem(helper)


def _upgrade_version_2(content: dict[str, Any]) -> None:
    """Turn a pack of version 2 into one of today's version."""
    files = content["files"]
    problems = list(content["problems"])
    for problem in problems:  # The list grows as helpers are found.
        files |= _encoded({name: text.encode() for name, text in problem["tests"].items()})
        groups: list[Any] = [[*group, {}] for group in problem["groups"]]
        problem.update(file="", one_definition=False, output=None, groups=groups)
        problems += problem["helpers"]
    starters = _encoded({content["file"]: content["starter"].encode()})
    content.update(starters=starters, other_files=[], own_modules=True, libraries=[], runner="")


def _encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: base64.b64encode(data).decode() for name, data in files.items()}


def _decoded(files: dict[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(text) for name, text in files.items()}


def _unpack_assignment(packed: dict[str, Any]) -> Assignment:
    assignment = Assignment(
        title=packed["title"],
        file=packed["file"],
        id=packed.get("id", ""),  # Older packs have none.
        introduction=packed["introduction"],
        header=packed["header"],
        course_modules=packed["course_modules"],
        starter=_decoded(packed["starters"]),
        rules=_unpack_rules(packed["rules"]),
        problems=[_unpack_problem(problem) for problem in packed["problems"]],
        files=_decoded(packed["files"]),
        other_files=packed["other_files"],
        own_modules=packed["own_modules"],
        libraries=packed["libraries"],
        runner=packed["runner"],
        forgiving=packed["forgiving"],
        hand_marked=[HandMarked(*fields) for fields in packed["hand_marked"]],
    )
    cases = dict(assignment.cases)  # Made now, so that damage shows now.
    _restore_required(packed["problems"], cases)
    return with_cases(assignment, cases)


def _restore_required(problems: list[dict[str, Any]], cases: dict[str, Cases]) -> None:
    """Set which cases must finish. The groups cannot tell, as other cases may have joined them."""
    for packed in problems:
        made = cases[packed["name"]]
        required = {*packed["required"], *made.examples}
        if not all(type(index) is int and 0 <= index < len(made.calls) for index in required):
            raise ValueError("it requires a case that it does not hold")
        if packed["allow_slow"]:
            cases[packed["name"]] = made._replace(required=sorted(required))
        _restore_required(packed["helpers"], cases)


def _unpack_rules(packed: dict[str, Any]) -> Rules:
    style = None
    if packed["style"] is not None:
        style = StyleGuide(
            names=packed["style"]["names"],
            longest_function=packed["style"]["longest_function"],
            most=packed["style"]["most"],
            skip=packed["style"]["skip"],
        )
    return Rules(
        allow_lists=packed["allow_lists"],
        allow_recursion=packed["allow_recursion"],
        require_recursion=packed["require_recursion"],
        banned=packed["banned"],
        cost=packed["cost"],
        allow_top_level_code=packed["allow_top_level_code"],
        longest_line=packed["longest_line"],
        style=style,
    )


def _unpack_problem(packed: dict[str, Any]) -> Problem:
    """Return a Problem whose model, mistakes and traits look their answers up in tables."""
    calls = [written_case(case) for case in _untag(packed["calls"])]
    cases = [call.case if isinstance(call, WrittenCase) else call for call in calls]
    answers = _untag(packed["answers"])
    answers_by_key = dict(zip(map(case_key, cases), answers, strict=False))
    if not len(answers_by_key) == len(answers) == len(calls):
        raise ValueError("its cases and answers do not pair up")
    if packed["whole_file"] and any(kind_of(case) == "call" for case in cases):
        raise ValueError("a problem for the whole file has no function to call")
    index_of_case = {case_key(arguments_of(case)): index for index, case in enumerate(cases)}

    groups = []
    for name, points, indexes, gradescope in packed["groups"]:
        groups.append(Group(name, points, [calls[index] for index in indexes], "", gradescope))
    mistakes = []
    for hint, wrong_answers in packed["mistakes"]:
        mistaken_answers = _with_wrong_answers(answers, wrong_answers)
        mistakes.append(Mistake(_table_function(mistaken_answers, index_of_case), hint))
    traits = []
    for words, bits in packed["traits"]:
        truths = [bit == "1" for bit in bits]
        traits.append(Trait(_table_function(truths, index_of_case), words))

    problem = Problem(
        _table_function(answers, index_of_case),
        name=packed["name"],
        file=packed["file"],
        points=packed["points"],
        statement=packed["statement"],
        aliases=packed["aliases"],
        bonus=packed["bonus"],
        one_of=packed["one_of"],
        tolerance=packed["tolerance"],
        compare=COMPARISONS[packed["compare"]],
        output=Output(**packed["output"]) if packed["output"] else None,
        allow_slow=packed["allow_slow"],
        steps=packed["steps"],
        cases=calls,
        effects=packed["effects"],
        each_case=packed["each_case"],
        check_order=packed["check_order"],
        rules=_unpack_rules(packed["rules"]) if packed["rules"] else None,
        points_left_out=packed["points_left_out"],
        examples=[calls[index] for index in packed["examples"]],
        groups=groups,
        mistakes=mistakes,
        traits=traits,
        helpers=[_unpack_problem(helper) for helper in packed["helpers"]],
    )
    signature = packed["signature"]
    if not (signature.partition("(")[0] == problem.name and signature.isprintable()):
        raise ValueError(f"{signature!r:.40} is not the signature of {problem.name}")
    vars(problem)["signature"] = signature  # Otherwise it would be the table function's (*args).
    vars(problem).update(answers_by_key=answers_by_key, packed_whole_file=packed["whole_file"])
    vars(problem)["packed_one"] = packed["one_definition"]
    return problem


def _with_wrong_answers(answers: list[Any], wrong_answers: list[list[Any]]) -> list[Any]:
    """Return a mistake's answer to every case, given those that are not the model's."""
    wrong_at = {}
    for index, answer in wrong_answers:
        wrong_at[index] = _RAISES if answer == _RAISES else _untag(answer)
    return [wrong_at.get(index, answer) for index, answer in enumerate(answers)]


def _table_function(values: Sequence[Any], index_of_case: dict[bytes, int]) -> Callable[..., Any]:
    """Return a function that takes a case's arguments and gives that case's item of `values`."""

    def look_up(*args: Any, **kwargs: Any) -> Any:
        value = values[index_of_case[case_key((args, kwargs))]]
        if value is _RAISES:
            raise NotPlainError  # A pack does not say which exception it was.
        return value

    return look_up
