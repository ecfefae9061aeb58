"""A damaged pack is refused, or else graded by just what it says."""

import json
from base64 import b64decode

import pytest
from hypothesis import example
from hypothesis import strategies as st

from stringlab._default import assignment as hw3b
from stringlab.assignment import Group, Mistake, Problem, Trait, any_order
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.packs import pack, unpack
from stringlab.assignment.starter import starter
from stringlab.assignment.statement import statement
from stringlab.core.errors import InputError
from stringlab.reports.json_report import as_json
from stringlab.reports.terminal_report import as_text
from stringlab.running.libraries import MissingLibraryError
from tests.fuzz.strategies import BYTES, fuzz, mangled, quickly
from tests.helpers import graded


def small_pack():
    """Make a pack that uses every part of the format."""
    helper = Problem(lambda n: n / 2, 0, name="half", examples=[(1,)])
    first = Problem(
        lambda n: [n, (n, {n}, {"n": n})],
        4,
        name="spread",
        statement="Spread it.",
        aliases=["widen"],
        examples=[(1,)],
        cases=[(0,), (2,)],
        compare=any_order,
        groups=[Group("small", 1, [(0,)])],
        mistakes=[Mistake(lambda n: [1 // n], "Divided.")],
        traits=[Trait(lambda n: n > 0, "n is positive")],
    )
    second = Problem(lambda s: s, 1, name="echo", cases=[("a",)], one_of="x", helpers=[helper])
    rules = hw3b.rules.replace(banned={"sorted": "Loop."}, cost={"list": 0.5})
    return pack(
        LoadedAssignment("Small", "a.py", [first, second], rules=rules, starter="# Start\n")
    )


PACK = small_pack()
ATTEMPT = """\
import cs
def spread(n): return sorted([1 // n])
def half(n): return 7.0
def echo(s): return s
"""
JSON_VALUES = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        1,
        2,
        10**400,
        0.5,
        1e308,
        float("nan"),
        "",
        "0",
        "x(",
        "\ud800",
        "\0",
        "\n",
    ]
    + [[], [[]], [0], [-1], [""], [0, 0], {}, {"": 0}, {"raises": True}, {"int": "f" * 4000}]
    + [
        {"tuple": []},
        {"set": [[]]},
        {"dict": [[1]]},
        {"mishap": 1},
        json.loads("[" * 400 + "]" * 400),
    ]
)


@pytest.mark.parametrize("title", ["Week\u00a04", "Fix it \U0001f468\u200d\U0001f527"])
def test_a_pasted_title_is_no_damage(title):
    assert unpack(json.dumps(json.loads(PACK) | {"title": title}).encode(), "a.pack").title == title


def slots_in(value):
    """Yield each list or dict within this JSON value, once with each of its keys."""
    for key in list(value) if type(value) is dict else range(len(value)):
        yield value, key
        if type(value[key]) in (dict, list):
            yield from slots_in(value[key])


@st.composite
def packs_with_other_values(draw):
    rng, content = draw(st.randoms(use_true_random=True)), json.loads(PACK)
    slots = list(slots_in(content))
    holder, key = rng.choice(slots)
    other_holder, other_key = rng.choice(slots)
    holder[key] = draw(JSON_VALUES | st.just(json.loads(json.dumps(other_holder[other_key]))))
    if rng.random() < 0.1:
        del holder[key]
    return json.dumps(content).encode()


def status_on(problem):
    """Work out how ATTEMPT fares on a problem, from the pack's own JSON."""
    if problem["name"] == "echo":
        is_right = problem["calls"] == [[answer] for answer in problem["answers"]]
        return "passed" if is_right else "failed"
    if {"spread", "half"} & {problem["name"], *problem["aliases"]}:
        return "failed"
    return "not_attempted"


@fuzz(
    250, packs_with_other_values() | mangled([PACK], BYTES | st.sampled_from([b"9", b"-", b"[]"]))
)
@example(PACK)
@example(PACK.replace(b'"whole_file":false', b'"whole_file":true'))
@example(PACK.replace(b"Spread it.", rb"\ud800"))
@example(PACK.replace(b'"points":4', b'"points":' + b"9" * 400))
@example(PACK.replace(b'"spread(n)"', b"null"))
def test_a_mangled_pack_is_refused_or_graded_by_what_it_says(data):
    try:
        with quickly():
            assignment = unpack(data, "a.pack")
    except InputError as refusal:
        assert data != PACK
        assert str(refusal).startswith(
            ("a.pack is a damaged", "a.pack is not a", "a.pack is a pack of")
        )
        return
    content = json.loads(data)
    assert content["title"].encode() in statement(assignment).encode()
    assert starter(assignment).encode()
    if packed := content["starters"].get(assignment.file):
        assert starter(assignment).encode().strip() == b64decode(packed).strip()
    for problem in assignment.problems:
        assert problem.signature.startswith(problem.name + "(")

    if assignment.libraries:  # No library has any of the names that are drawn.
        with pytest.raises(MissingLibraryError):
            graded(ATTEMPT, assignment=assignment)
        return
    report = graded(ATTEMPT, assignment=assignment)
    assert as_text(report).encode().startswith(content["file"].encode())
    results = json.loads(as_json(report))["problems"]
    assert list(results) == [problem["name"] for problem in content["problems"]]
    for problem in content["problems"]:
        result = results[problem["name"]]
        assert (result["status"], result["max_points"]) == (status_on(problem), problem["points"])
        assert result["points"] == (problem["points"] if result["status"] == "passed" else 0)
