"""An assignment that cannot be graded fairly is refused, with the cause."""

import json
import re

import pytest

from stringlab.assignment import AssignmentError, Group, Problem, answers
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import Source
from stringlab.assignment.packs import pack, unpack
from stringlab.authoring.stability import why_unstable
from tests.helpers import ROOT


def file_with(body="return word", top="", draw="rng.choice('abcde')", options="", doc="Do it."):
    return f'''\
from stringlab.assignment import *
{top}
def f(word):
    """{doc}"""
    {body}
def words(rng):
    for _ in range(30):
        yield ("".join({draw} for _ in range(6)),)
assignment = Assignment("T", "t.py", [Problem(f, 10, **{{"cases": words}} | dict({options}))])
'''


def load(text):
    return Source("a.py", text.encode()).load()


def fault_of(text):
    source = Source("a.py", text.encode())
    return why_unstable(source, source.load())


SET_ANSWERS = file_with("return list(set(word))")
UNSTABLE = {
    "set in answers": (SET_ANSWERS, "answers of f differ.*order of a set.*any_order"),
    "set in cases": (
        file_with(draw="rng.choice(list({'a', 'b', 'c', 'd'}))"),
        "cases of f differ.*order of a set.*sorted",
    ),
    "random": (file_with(top="import random", draw="random.choice('abc')"), "from rng alone"),
    "the day": (
        file_with("return time.time() // 86400", top="import time"),
        "answers of f differ.*the time",
    ),
    "a list": (file_with("seen.append(1); return len(seen)", top="seen = []"), "earlier calls"),
    "a bad cache": (
        file_with("return memo.setdefault(word[0], word)", top="memo = {}"),
        "earlier calls",
    ),
}


@pytest.mark.parametrize("kind", UNSTABLE)
def test_what_changes_from_run_to_run_is_named(kind):
    text, words = UNSTABLE[kind]
    assert re.search(words, fault_of(text))


@pytest.mark.parametrize(
    "text",
    [
        file_with("return list(set(word))", options="compare=any_order"),
        file_with("return memo.setdefault(word, set(word))", top="memo = {}"),
        file_with(options="cases={('a',), ('b',), ('c',), ('d',)}"),
    ],
    ids=["any order", "a sound cache", "the same cases in another order"],
)
def test_a_harmless_set_or_cache_is_stable(text):
    assert fault_of(text) is None


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("assignment test a.py", 1),
        ("assignment pack a.py --out out", 2),
        ("grade class --out out --assignment a.py", 2),
        ("bundle gradescope --out out --assignment a.py", 2),
        ("web --out out --assignment a.py", 2),
    ],
)
def test_no_command_goes_on_with_an_unstable_assignment(run, tmp_path, command, status):
    (tmp_path / "a.py").write_text(SET_ANSWERS)
    (tmp_path / "class").mkdir()
    (tmp_path / "class/one.py").write_text("def f(word): return list(set(word))")
    result = run(*command.split())
    assert result.returncode == status
    assert "order of a set" in " ".join((result.stdout + result.stderr).split())
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", ["assignment test a.py", "grade c --out o --assignment a.py"])
def test_an_authors_prints_and_exit_handlers_are_not_repeated(run, tmp_path, command):
    top = "import atexit; print('hello'); atexit.register(print, 'goodbye')"
    (tmp_path / "a.py").write_text(file_with(top=top))
    (tmp_path / "c").mkdir()
    (tmp_path / "c/one.py").write_text("def f(word): return word")
    result = run(*command.split())
    output = result.stdout + result.stderr
    assert (result.returncode, output.count("hello")) == (0, 1)
    assert output.count("goodbye") <= 1


def with_doctest(example, body, options=""):
    doc = "\n    ".join(["Do it.", "", *example.split("\n"), ""])
    return file_with(body, doc=doc, options=options)


@pytest.mark.parametrize(
    ("example", "line"),
    [
        (">>> f('a')\n1\n>>> f('ab')\n7", 8),
        ("```python\n>>> f('a')\n2\n```", 7),
        (">>> f('a')\n2\nAnd so on.", 6),
        (">>> f('a')\n1.0", 6),
        (">>> w = 'ab'\n>>> print(f(w))\n3", 7),
        (">>> f('a') == 2", 6),
        (">>> f(5)\n1", 6),
        (">>> f('')\nTraceback (most recent call last):\nValueError", 6),
    ],
)
def test_a_false_doctest_is_refused_with_its_line(example, line):
    with pytest.raises(AssignmentError, match=f"a.py, line {line}: a doctest of f is false"):
        load(with_doctest(example, "return len(word)"))


@pytest.mark.parametrize(
    ("example", "body", "options"),
    [
        (">>> f('ab')\n2\n>>> print(f('a'))\n1", "return len(word)", ""),
        (">>> f(word)\n2\n>>> f('a')\nits length\n>>> f(<any>)\n1", "return len(word)", ""),
        (">>> f(5)\nTraceback (most recent call last):\nTypeError: no", "return len(word)", ""),
        (">>> f('ab')\n['b', 'a']", "return list(word)", "compare=any_order"),
        (">>> f('abc')\n{'c', 'a', 'b'}", "return set(word)", ""),
        (">>> f('a')\n0.3333333\n>>> f('a')\n0.3...", "return len(word) / 3", ""),
        (">>> f('a')\n\"a\" ", "return word", ""),
    ],
)
def test_a_true_or_loose_example_is_published(example, body, options):
    assert ">>>" in load(with_doctest(example, body, options))["f"].statement


def test_oversized_answers_are_refused_before_the_rest_are_made(monkeypatch):
    monkeypatch.setattr(answers, "MOST_ANSWER_CHARACTERS", 10_000)
    asked = []

    def f(n):
        asked.append(n)
        return list(range(n))

    problem = Problem(f, 1, cases=[(n,) for n in range(20_000)])
    with pytest.raises(AssignmentError, match="answers of f pass the limit of 10,000 characters"):
        LoadedAssignment("A", "a.py", [problem]).cases["f"]
    assert len(asked) < 100


def small(points=10, **options):
    options = {"examples": [(4,)], "cases": [(n,) for n in range(10)]} | options
    return LoadedAssignment("T", "t.py", [Problem(lambda n: 2 * n, points, name="f", **options)])


@pytest.mark.parametrize("empty", ["[]", "(c for c in ())", "lambda rng: []"])
def test_an_empty_group_is_refused_with_its_line(empty):
    text = file_with(options=f"examples=[('a',)], groups=[\nGroup('negatives', 6, {empty})]")
    with pytest.raises(AssignmentError, match="line 10: the group 'negatives' has no cases"):
        load(text)


@pytest.mark.parametrize(("points", "count"), [(100, 7), (20, 3), (20 / 3, 1), (100 / 7, 2)])
def test_shares_of_points_add_up(points, count):
    groups = [Group(str(n), points / count, [(n,)]) for n in range(count)]
    made = small(points, groups=groups).cases["f"]
    assert {index for group in made.groups for index in group} == set(range(10))


@pytest.mark.parametrize(("allow_slow", "required"), [(True, [4, 7]), (False, list(range(10)))])
def test_which_cases_must_finish_survives_a_pack(allow_slow, required):
    assignment = small(groups=[Group("all", 10, [(7,)])], allow_slow=allow_slow, steps=500)
    for each in assignment, unpack(pack(assignment), "a.pack"):
        assert each.cases["f"].required == required
        assert (each["f"].allow_slow, each["f"].steps) == (allow_slow, 500)


@pytest.mark.parametrize("option", [{"steps": 0}, {"steps": True}, {"allow_slow": "no"}])
def test_a_bad_option_on_speed_is_named(option):
    with pytest.raises(AssignmentError, match=f"{next(iter(option))} must be"):
        small(**option)


def test_an_empty_group_of_a_version_1_pack_needs_every_case():
    content = json.loads((ROOT / "tests/data/hw4-version-1.pack").read_bytes())
    packed = content["problems"][0]
    packed["groups"] = [["empty", 1, []]]
    made = unpack(json.dumps(content).encode(), "a.pack").cases[packed["name"]]
    assert made.groups == [list(range(len(made.calls)))]
    assert made.required == sorted(made.examples)


def test_assignment_test_shows_missed_lines_and_the_cases_that_demand_speed(run, tmp_path):
    options = "examples=[('a',)], groups=[Group('long', 4, [('b' * 9,), ('c' * 8,)])]"
    body = "return word if len(word) < 50 else ''"
    (tmp_path / "a.py").write_text(file_with(body, options=options))
    text = run("assignment", "test", "a.py").stdout
    assert f"\n  {body}\n    line 5: " in text
    assert (
        "3 cases must finish: 1 example and 2 in the group 'long'. The largest is f('bbbbbbbbb'). "
        "Slow code passes with a note if it only fails to finish the other 30."
    ) in " ".join(text.split())
