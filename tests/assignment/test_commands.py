"""The second assignment, through every command."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from stringlab.assignment import AssignmentError, loading
from stringlab.assignment.loading import Source
from stringlab.grading import check
from tests.helpers import COMMAND, ROOT

HW4 = ROOT / "examples/hw4/assignment.py"
SAMPLES = ROOT / "examples/hw4/class"
SCORES = {"right": 22, "slips": 2, "sorts": 5}
SMALL = """\
from stringlab.assignment import *
def double(n):
    '''Twice n.'''
    return 2 * n
def numbers(rng):
    yield (rng.randint(0, 10**6),)
problem = Problem(double, 5, examples=[(1,)], cases=numbers)
assignment = Assignment('Small', 'small.py', [problem])
"""


@pytest.fixture(scope="module")
def packed_once(tmp_path_factory):
    path = tmp_path_factory.mktemp("packed") / "hw4.pack"
    command = [*COMMAND, "assignment", "pack", HW4, "--out", path]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    return path


@pytest.fixture
def pack(packed_once, tmp_path):
    """The test's own copy of Homework 4's pack."""
    return shutil.copyfile(packed_once, tmp_path / "hw4.pack")


@pytest.mark.parametrize("sample", SCORES)
def test_the_source_and_its_pack_give_one_verdict(pack, sample):
    reports = [check(SAMPLES / f"{sample}.py", assignment=each) for each in (HW4, pack)]
    assert [report.score for report in reports] == [SCORES[sample]] * 2
    for ours, packed in zip(*(report.problems.values() for report in reports), strict=True):
        assert (ours.status, ours.cases, ours.passed) == (
            packed.status,
            packed.cases,
            packed.passed,
        )
        assert (ours.failure and ours.failure.mistake) == (
            packed.failure and packed.failure.mistake
        )


@pytest.mark.varies
def test_the_report_in_text_and_json(run):
    args = ["check", SAMPLES / "slips.py", "--assignment", HW4]
    text = run(*args).stdout
    for words in "2 / 20", "2,382 of 2,400 cases right", "end of a century", "the examples passed":
        assert words in text
    problem = json.loads(run(*args, "--format", "json").stdout)["problems"]["second_largest"]
    assert (problem["failure"]["args"], problem["failure"]["expected"]) == ([[0, 0]], None)
    assert 0 < problem["passed"] < problem["cases"]
    assert "20 / 20 + 2 bonus" in run("check", SAMPLES / "right.py", "--assignment", HW4).stdout


@pytest.mark.varies
def test_a_class_is_graded_and_an_assignment_in_the_pile_is_not_picked_up(run, tmp_path, pack):
    shutil.copytree(SAMPLES, tmp_path / "class")
    shutil.copy(HW4, tmp_path / "class")
    shutil.copy(pack, tmp_path / "class")
    for flags, expected in ([], None), (["--assignment", "class/assignment.py"], SCORES):
        stderr = run("grade", "class", "--out", "out", *flags).stderr
        assert ("nobody attempted Homework 3b" in stderr) == (not expected)
        with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        assert ("divisors" in rows[0]) == bool(expected)
        assert not expected or {row["learner"]: float(row["score"]) for row in rows} == expected


def test_a_learner_who_started_from_a_pack_needs_no_flag(run, tmp_path, pack):
    run("new", "--assignment", pack)
    pack.unlink()
    starter = subprocess.run([sys.executable, tmp_path / "hw4/hw4.py"], capture_output=True)
    assert (starter.returncode, starter.stdout.count(b"not started")) == (0, 4)
    shutil.copy(SAMPLES / "right.py", tmp_path / "hw4/hw4.py")
    assert [run("check", *place).returncode for place in ([], ["hw4"], ["hw4/hw4.py"])] == [0] * 3
    assert run("show").stdout == (tmp_path / "hw4/hw4.md").read_text()
    assert (
        "holds no model answers"
        in run("new", "x", "--solved", "--assignment", "hw4/hw4.pack").stderr
    )


@pytest.mark.varies
def test_the_solved_file_of_any_assignment(run, tmp_path):
    run("new", "--solved", "--assignment", HW4)
    assert check(tmp_path / "hw4/hw4.py", assignment=HW4).score == 22


def test_a_pack_holds_no_code_and_runs_none(run, tmp_path, pack):
    assert not re.search("total|% 400|largest, second", pack.read_text())
    (tmp_path / "code.pack").write_text("open('ran', 'w')")
    assert "not a pack" in run("check", "--assignment", "code.pack").stderr
    assert not (tmp_path / "ran").exists()
    pack.write_text(pack.read_text().replace('"version":3', '"version":4'))
    assert "update stringlab" in run("show", "--assignment", pack).stderr


@pytest.mark.varies
def test_a_pack_of_version_1_still_opens():
    assert check(SAMPLES / "slips.py", assignment=ROOT / "tests/data/hw4-version-1.pack").score == 2


def test_the_homeworks_own_pack_keeps_its_verdict_and_hint(run, tmp_path):
    (tmp_path / "same.py").write_text("from stringlab.hw3b import assignment")
    run("assignment", "pack", "same.py", "--out", "same.pack")
    sample = ROOT / "examples/hw3b.py"
    assert check(sample, assignment=tmp_path / "same.pack") == check(sample)


def test_an_own_comparison_is_not_packed_in_silence(run, tmp_path):
    (tmp_path / "a.py").write_text(SMALL.replace("5,", "5, compare=lambda a, b: a == b,"))
    assert "own compare=" in run("assignment", "pack", "a.py", "--out", "a.pack").stderr
    assert not (tmp_path / "a.pack").exists()


def test_another_seed_defeats_a_lookup_table(run, tmp_path):
    (tmp_path / "a.py").write_text(SMALL)
    cases = Source("a.py", SMALL.encode()).load().cases["double"]
    table = dict(zip((case.args for case in cases.calls), cases.answers, strict=True))
    (tmp_path / "small.py").write_text(f"def double(*args): return {table}[args]")
    seeds = [[], ["--seed", "7"]]
    assert [run("check", "--assignment", "a.py", *seed).returncode for seed in seeds] == [0, 1]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("2 * n", "2 * (n", 4, "SyntaxError"),
        ("2 * n", "2 // (n - 1)", 4, "the model fails on double(1) with ZeroDivisionError"),
        ("2 * n", "range(n)", 2, "holds a range"),
        ("return 2 * n", "...", 2, "gives None on every case"),
        ("10**6),)", "10**6))", 6, "for one argument, write"),
        ("10**6),)", "10**6), 2)", 6, "does not fit double(n)"),
        ("yield (rng.randint(0, 10**6),)", "while True: yield (1,)", 6, "limit of 100,000 cases"),
        ("numbers(rng)", "numbers()", 5, "takes one parameter"),
        ("[(1,)]", "[(1, 2)]", 7, "does not fit"),
        ("[(1,)]", "[1]", 7, "tuple of arguments"),
        ("5,", "'5',", 7, "points must be a number"),
        ("5,", "5, bonsu=True,", 7, "bonsu"),
        ("5,", "5, valid=lambda a, b: True,", 7, "same arguments"),
        ("5,", "5, valid=lambda n: n > 1,", 7, "refuses the case double(1)"),
        ("5,", "5, groups=[Group('all', 6)],", 7, "more than its 5 points"),
        ("5,", "5, compare=lambda a: True,", 7, "compare="),
        ("[problem]", "[problem, problem]", 8, "two problems"),
        ("'small.py'", "'../small.py'", 8, "plain name"),
        ("[problem]", "[problem], rules=Rules(cost=5)", 8, "from 0 to 1"),
        ("[problem]", "[problem], rules=Rules(banned=['a.b'])", 8, "cannot be banned"),
        ("from stringlab", "import beside\nfrom stringlab", 1, "No module named 'beside'"),
    ],
)
@pytest.mark.varies
def test_a_mistake_in_the_file_gets_one_message_with_its_line(old, new, line, words):
    with pytest.raises(AssignmentError) as raised:
        Source("a.py", SMALL.replace(old, new).encode()).load()
    assert str(raised.value).startswith(f"a.py, line {line}: ")
    assert words in str(raised.value)


@pytest.mark.varies
def test_a_model_that_hangs_is_named(monkeypatch):
    monkeypatch.setattr(loading, "MAKING_SECONDS", 0.5)
    with pytest.raises(AssignmentError, match="line 4: still running"):
        Source("a.py", SMALL.replace("return 2 * n", "while abs(n): abs(n)").encode()).load()


@pytest.mark.parametrize("flags", [[], ["--from", "hw3b"]])
def test_a_new_assignment_is_fit_to_set(run, flags):
    run("assignment", "new", "mine", *flags)
    assert "Fit to set" in run("assignment", "test", "mine/assignment.py").stdout
    assert run("assignment", "new", "mine").returncode == 2


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("2 * n", "2 * n if n >= 0 else 0", 0, "line 4: 2 * n if n >= 0 else 0  ->  2 * n"),
        ("2 * n", "__import__('os').urandom(9).hex()", 1, "and then"),
        ("rng.randint", "__import__('random').SystemRandom().randint", 1, "from rng alone"),
        ("[problem]", "[problem], rules=Rules(banned=['*'])", 1, "breaks a rule on line 4"),
    ],
)
@pytest.mark.varies
def test_what_assignment_test_finds(run, tmp_path, old, new, status, words):
    (tmp_path / "a.py").write_text(SMALL.replace(old, new))
    result = run("assignment", "test", "a.py")
    assert result.returncode == status
    assert words in re.sub(r"\n {4}", " ", result.stdout)


def test_stored_cases_are_never_stale_and_need_no_home(tmp_path):
    package = tmp_path / "stringlab"
    skipped = shutil.ignore_patterns("__pycache__", "node_modules")
    shutil.copytree(ROOT / "src/stringlab", package, ignore=skipped)
    (tmp_path / "home").write_text("a file, so that nothing can be made in it")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(tmp_path / "home"))
    program = (
        "from stringlab._default import assignment\n"
        "print(assignment.cases['mastermindScore'].answers[0])"
    )

    def first_answer():
        command = [sys.executable, "-B", "-c", program]
        return subprocess.check_output(
            command, cwd=tmp_path, env=os.environ | homes, text=True
        ).strip()

    assert first_answer() == "You win!!!"
    [stored] = package.glob("__pycache__/*.cases")
    model = package / "solutions/mastermind.py"
    model.write_text(model.read_text().replace("You win!!!", "You won!!!"))
    assert first_answer() == "You won!!!"
    stored.write_bytes(stored.read_bytes().replace(b"You won", b"You one"))
    assert first_answer() == "You won!!!"
    shutil.rmtree(stored.parent)
    stored.parent.write_text("")
    assert first_answer() == "You won!!!"
