"""Write and read packs. A pack is an assignment as JSON, with tables in place of its functions.

Users keep packs, so every field is named here: renaming an attribute must not change the
format. A value that JSON lacks is tagged, as in {"tuple": [1]}; see `core/values.py`.
"""

import base64
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..core.cases import KINDS, Call, Case
from ..core.differences import Output
from ..core.errors import InputError
from ..core.validation import AssignmentError
from ..core.values import NotPlainError, copied, to_json, untagged, value_key
from .answers import Cases, holds
from .assignment import HandMarked
from .comparing import any_order, equal, same
from .loaded import LoadedAssignment
from .model import PackedModel
from .problem import Group, Mistake, Problem, Trait
from .published import published
from .rules import Rules, StyleGuide
from .starter import starter_files

FORMAT = "stringlab pack"
VERSION = 3
"""Version 1 has only calls. Version 2 has one file, and each problem holds its own test files."""
COMPARISONS = {"same": None, "any_order": any_order, "equal": equal}
"""Each `compare=` that a pack can hold, by its name there."""
# The fields that are stored just as they are, under their own names.
_OF_ASSIGNMENT = """title file id introduction header course_modules other_files own_modules
libraries runner forgiving""".split()
_OF_PROBLEM = """name file points statement aliases bonus one_of tolerance allow_slow steps effects
each_case check_order points_left_out""".split()
_OF_RULES = """allow_lists allow_recursion require_recursion banned cost allow_top_level_code
longest_line""".split()
_OF_STYLE = "names longest_function most skip".split()
_OF_OUTPUT = "ignore_case ignore_spacing numbers contains pattern".split()

_RAISES = {"raises": True}
"""Stands for the answer of a Mistake's function on a case where it raises an exception."""
_SIGNS_OF_DAMAGE = ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError


def pack(assignment: LoadedAssignment) -> bytes:
    """Return the bytes of an assignment's pack, which holds no model and nothing private."""
    assignment = published(assignment)
    content = {
        "format": FORMAT,
        "version": VERSION,
        **_fields(assignment, _OF_ASSIGNMENT),
        "starters": _encoded(starter_files(assignment)),
        "rules": _pack_rules(assignment.rules),
        "problems": [_pack_problem(problem, assignment) for problem in assignment.problems],
        "files": _encoded(assignment.course_files),
        "hand_marked": [
            [each.name, each.points, each.statement] for each in assignment.hand_marked
        ],
    }
    return json.dumps(content, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def unpack(data: bytes, name: str) -> LoadedAssignment:
    """Return the assignment that a pack holds, or raise an InputError that names the file."""
    try:
        content = json.loads(data)  # It reads UTF-16 too, as which a shell may have saved it again.
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        # The format's name comes first in a pack, so a download that was cut short still has it.
        if FORMAT.encode() in data[:100]:
            raise InputError(f"{name} is a damaged pack, or only part of one: fetch it again")
        raise InputError(f"{name} is not a pack, and an assignment's own file must end in .py")
    if content.get("version") not in (1, 2, VERSION):
        found = f"version {content.get('version')!r:.20}"
        raise InputError(f"{name} is a pack of {found}, not {VERSION}: update stringlab to open it")
    try:
        for upgrade in [_upgrade_version_1, _upgrade_version_2][content["version"] - 1 :]:
            upgrade(content)
        return _unpack_assignment(content)
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{name} is a damaged pack ({error!s:.100}): fetch it again") from None


def _fields(source: Any, names: Iterable[str]) -> dict[str, Any]:
    """Take some fields from an object, or from the dict that stands for it in a pack."""
    return {name: source[name] if type(source) is dict else getattr(source, name) for name in names}


def _pack_rules(rules: Rules) -> dict[str, Any]:
    return _fields(rules, _OF_RULES) | {"style": rules.style and _fields(rules.style, _OF_STYLE)}


def _unpack_rules(packed: dict[str, Any]) -> Rules:
    style = packed["style"] and StyleGuide(**_fields(packed["style"], _OF_STYLE))
    return Rules(**_fields(packed, _OF_RULES), style=style)


def _pack_problem(problem: Problem, assignment: LoadedAssignment) -> dict[str, Any]:
    """Return a problem as JSON data. Examples, groups and mistakes hold indexes into "calls"."""
    comparisons = [name for name, compare in COMPARISONS.items() if compare is problem.compare]
    if not comparisons:
        raise AssignmentError(
            f"{problem.name} has its own compare=, which is code, and a pack holds none. "
            "Use any_order, equal or tolerance=, or leave that problem out of the pack"
        )
    cases = assignment.cases[problem.name]
    return {
        **_fields(problem, _OF_PROBLEM),
        "signature": problem.signature,
        "compare": comparisons[0],
        "output": problem.output and _fields(problem.output, _OF_OUTPUT),
        "required": cases.required,
        "rules": _pack_rules(problem.rules) if problem.rules else None,
        "whole_file": problem.is_whole_file,
        "one_definition": problem.is_one_definition,
        "calls": _tag([_pack_case(case) for case in cases.calls]),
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


def _pack_case(case: Case) -> Any:
    """Return a case's data. A bare call is a list, which needs no tag."""
    return list(data) if type(data := case.data) is tuple else data


def _unpack_case(data: Any) -> Case:
    if type(data) is list:
        return Call(*data)
    return KINDS[data.pop("kind")].unpacked(**data)


def _wrong_answers(mistake: Mistake, cases: Cases) -> list[list[Any]]:
    """Return [index, answer] for each case where a mistake's answer is not the model's."""
    wrong_answers = []
    for index, (case, expected) in enumerate(zip(cases.calls, cases.answers, strict=True)):
        try:
            answer = copied(case.ask(mistake.function))
            if not same(answer, expected):
                wrong_answers.append([index, _tag(answer)])
        except Exception:
            wrong_answers.append([index, _RAISES])
    return wrong_answers


def _trait_bits(trait: Trait, cases: Cases) -> str:
    """Return one digit for each case: 1 if the trait holds for it, and 0 if not."""
    return "".join("1" if holds(trait.test, case) else "0" for case in cases.calls)


def _tag(value: object) -> Any:
    """Turn plain data into JSON data, in which whatever strict JSON lacks is tagged."""
    return json.loads(to_json(value), parse_constant=lambda word: {"float": word})


def _untag(value: Any) -> Any:
    """Undo `_tag`."""
    return json.loads(json.dumps(value), object_hook=untagged)


def _upgrade_version_1(content: dict[str, Any]) -> None:
    """Turn a pack of version 1 into one of version 2."""
    content.update(hand_marked=[], files={}, forgiving=True)
    content["rules"]["require_recursion"] = False
    for problem in content["problems"]:
        _upgrade_problem(problem)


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
    content.setdefault("id", "")
    content.update(starters=starters, other_files=[], own_modules=True, libraries=[], runner="")


def _encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: base64.b64encode(data).decode() for name, data in files.items()}


def _decoded(files: dict[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(text) for name, text in files.items()}


def _unpack_assignment(packed: dict[str, Any]) -> LoadedAssignment:
    return LoadedAssignment(
        **_fields(packed, _OF_ASSIGNMENT),
        starter=_decoded(packed["starters"]),
        rules=_unpack_rules(packed["rules"]),
        problems=[_unpack_problem(problem) for problem in packed["problems"]],
        files=_decoded(packed["files"]),
        hand_marked=[HandMarked(*fields) for fields in packed["hand_marked"]],
    )


def _unpack_problem(packed: dict[str, Any]) -> Problem:
    """Return a Problem whose model, mistakes and traits look their answers up in tables."""
    calls = [_unpack_case(case) for case in _untag(packed["calls"])]
    answers = _untag(packed["answers"])
    signature, required = packed["signature"], packed["required"]
    by_key = {case.key: answer for case, answer in zip(calls, answers, strict=False)}
    if not len(by_key) == len(answers) == len(calls):
        raise ValueError("its cases and answers do not pair up")
    if packed["whole_file"] and any(isinstance(case, Call) for case in calls):
        raise ValueError("a problem for the whole file has no function to call")
    if not (signature.partition("(")[0] == packed["name"] and signature.isprintable()):
        raise ValueError(f"{signature!r:.40} is not the signature of {packed['name']}")
    if not all(type(index) is int and 0 <= index < len(calls) for index in required):
        raise ValueError("it requires a case that it does not hold")
    index_of_case = {value_key(case.arguments): index for index, case in enumerate(calls)}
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

    return Problem(
        PackedModel(by_key, required, signature, packed["whole_file"], packed["one_definition"]),
        **_fields(packed, _OF_PROBLEM),
        compare=COMPARISONS[packed["compare"]],
        output=Output(**packed["output"]) if packed["output"] else None,
        cases=calls,
        rules=_unpack_rules(packed["rules"]) if packed["rules"] else None,
        examples=[calls[index] for index in packed["examples"]],
        groups=groups,
        mistakes=mistakes,
        traits=traits,
        helpers=[_unpack_problem(helper) for helper in packed["helpers"]],
    )


def _with_wrong_answers(answers: list[Any], wrong_answers: list[list[Any]]) -> list[Any]:
    """Return a mistake's answer to every case, given those that are not the model's."""
    wrong_at = {}
    for index, answer in wrong_answers:
        wrong_at[index] = _RAISES if answer == _RAISES else _untag(answer)
    return [wrong_at.get(index, answer) for index, answer in enumerate(answers)]


def _table_function(values: Sequence[Any], index_of_case: dict[bytes, int]) -> Callable[..., Any]:
    """Return a function that takes a case's arguments and gives that case's item of `values`."""

    def look_up(*args: Any, **kwargs: Any) -> Any:
        value = values[index_of_case[value_key((args, kwargs))]]
        if value is _RAISES:
            raise NotPlainError  # A pack does not say which exception it was.
        return value

    return look_up
