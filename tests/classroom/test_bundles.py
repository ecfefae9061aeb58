"""Each bundle is unpacked, run and parsed as its platform's published contract says."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.helpers import DECODER, ROOT, SOLVED, decoder_after, needs, on_linux

pytestmark = on_linux
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# Root switches to another user, who may be unable to reach the Python that runs the tests.
BARE = {"PATH": "/usr/bin:/bin" if IS_ROOT else os.environ["PATH"]}
SUBMISSIONS = [
    pytest.param({"hw3b.py": SOLVED, "json.py": "exit()"}, 33, "passed", id="solved"),
    pytest.param({"Homework 3.py": DECODER}, 0.5, "passed", id="misnamed"),
    pytest.param({}, 0, "no Python file", id="missing"),
    pytest.param({"hw3b.py": "def playPoker(:"}, 0, "SyntaxError", id="unparsable"),
    pytest.param({"hw3b.py": "#" * 600_000}, 0, "limit", id="oversized"),
    pytest.param({"hw3b.py": SOLVED + decoder_after("while 1: pass")}, 32.5, "time", id="hanging"),
    pytest.param(
        {"hw3b.py": decoder_after("print(6 * 7, 'said')", "return ''")}, 0, "42 said", id="prints"
    ),
    pytest.param({"hw3b.py": decoder_after("first = msg[0]")}, 0, "first = msg[0]", id="error"),
    pytest.param({"hw3b.py": decoder_after("return 'a:<b>é'")}, 0, "a:<b>é", id="markup"),
]


@pytest.fixture
def job():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def run_autolab(uploads, job, files, environment=BARE):
    shutil.copy(uploads / "autograde.tar", job)
    shutil.copy(uploads / "autograde-Makefile", job / "Makefile")
    for name, source in files.items():
        (job / name).write_text(source, "utf-8")
    job.chmod(0o777)
    output = subprocess.check_output(
        [shutil.which("make")],
        cwd=job,
        env=environment,
        user=65534 if IS_ROOT else None,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    lines = [re.sub(r"([a-zA-Z0-9]+):", r'"\1":', line) for line in output.strip().split("\n")[-2:]]
    feedback, result = map(json.loads, lines)
    return output, feedback, result["scores"]


def run_gradescope(uploads, job, files):
    for folder in "submission", "results":
        (job / folder).mkdir()
    with zipfile.ZipFile(uploads / "autograder.zip") as archive:
        archive.extractall(job / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    subprocess.run(["bash", "source/setup.sh"], cwd=job, env=BARE, check=True)
    Path(shutil.copy(job / "source/run_autograder", job)).chmod(mode & 0o777)
    for name, source in files.items():
        (job / "submission" / name).write_text(source, "utf-8")
    subprocess.run(["./run_autograder"], cwd=job, env=BARE, check=True)
    return json.loads((job / "results/results.json").read_text())


@needs("make")
@pytest.mark.parametrize(("files", "score", "words"), SUBMISSIONS)
def test_autolab(run, tmp_path, job, files, score, words):
    printed = run("bundle", "autolab", "--out", ".", "--name", "standard=Part 1:: it's $x").stdout
    output, feedback, scores = run_autolab(tmp_path, job, files)
    assert sum(scores.values()) == score
    assert words in output
    assert list(scores)[0] == "Part 1:: it's $x"
    assert all(name in printed for name in scores)
    assert feedback["_presentation"] == "semantic"
    assert all(feedback[stage] for stage in feedback["stages"])
    assert words in json.dumps(feedback, ensure_ascii=False), "Autolab shows only the hints"


@needs("make")
def test_autolab_without_python_says_why_and_gives_no_score(run, tmp_path, job):
    run("bundle", "autolab", "--out", ".")
    (job / ".bin").mkdir()
    for program in "tar", "cat":
        (job / ".bin" / program).symlink_to(shutil.which(program))
    with pytest.raises(subprocess.CalledProcessError) as raised:
        run_autolab(tmp_path, job, {"hw3b.py": SOLVED}, {"PATH": f"{job}/.bin"})
    assert "needs Python 3.10" in raised.value.output
    assert "scores" not in raised.value.output


@pytest.mark.parametrize("name", ["poker=x", "standard=", "standard=funDecode1"])
def test_a_bad_problem_name_is_refused(run, name):
    assert run("bundle", "autolab", "--out", ".", "--name", name).returncode == 2


@pytest.mark.parametrize(("files", "score", "words"), SUBMISSIONS)
def test_gradescope(run, tmp_path, job, files, score, words):
    run("bundle", "gradescope", "--out", ".")
    results = run_gradescope(tmp_path, job, files)
    assert results["score"] == score
    assert words in results["output"]
    assert {part["output_format"] for part in [results, *results["tests"]]} == {"text"}
    assert all((test["status"] == "passed") == (test["score"] > 0) for test in results["tests"])


def test_gradescope_shows_full_marks_without_a_failed_test(run, tmp_path, job):
    run("bundle", "gradescope", "--out", ".")
    poker = SOLVED[SOLVED.index("def playPoker") : SOLVED.index("def topLevel")]
    results = run_gradescope(tmp_path, job, {"hw3b.py": poker})
    assert [(test["name"], test["status"]) for test in results["tests"]] == [
        ("playPoker", "passed")
    ]


def test_a_fault_of_ours_gives_gradescope_no_score(run, tmp_path, job):
    run("bundle", "gradescope", "--out", ".")
    with zipfile.ZipFile(tmp_path / "autograder.zip", "a") as archive, pytest.warns(UserWarning):
        name = "stringlab/grading/analysis/style/whole_file.py"
        archive.writestr(name, archive.read(name) + b"\ndef _header_text(*args): int('x')\n")
    with pytest.raises(subprocess.CalledProcessError):
        run_gradescope(tmp_path, job, {"hw3b.py": SOLVED})
    assert not (job / "results/results.json").exists()


@needs("make")
@pytest.mark.parametrize("kind", ["assignment.py", "pack"])
def test_both_bundles_grade_another_assignment(run, tmp_path, job, kind):
    assignment = ROOT / "examples/hw4/assignment.py"
    if kind == "pack":
        run("assignment", "pack", assignment, "--out", assignment := tmp_path / "hw4.pack")
    for platform in "autolab", "gradescope":
        run("bundle", platform, "--out", ".", "--assignment", assignment)
        (job / platform).mkdir()
    files = {"hw4.py": (ROOT / "examples/hw4/class/slips.py").read_text()}
    _, _, scores = run_autolab(tmp_path, job / "autolab", files)
    assert scores == {"is_leap_year": 0, "running_means": 0, "second_largest": 2, "divisors": 0}
    assert run_gradescope(tmp_path, job / "gradescope", files)["score"] == 2


def test_an_assignment_that_a_platform_could_not_load_is_not_bundled(run, tmp_path):
    source = (ROOT / "examples/hw4/assignment.py").read_text() + "import click\n"
    (tmp_path / "mine.py").write_text(source)
    result = run("bundle", "gradescope", "--out", "out", "--assignment", "mine.py")
    assert (result.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "No module named 'click'" in result.stderr


@pytest.mark.skipif(not IS_ROOT, reason="Gradescope starts the grader as root")
def test_gradescope_keeps_learners_from_the_grader_and_the_results(run, tmp_path, job):
    run("bundle", "gradescope", "--out", ".")
    probe = f"""import os
def funDecode1(msg):
    return str((os.getuid(), os.access('{job}/source/run.py', os.R_OK),
                os.access('{job}/results', os.W_OK), os.access('.', os.W_OK)))
"""
    results = run_gradescope(tmp_path, job, {"hw3b.py": probe})
    assert "(65534, False, False, True)" in results["output"]
