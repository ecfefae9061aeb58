"""Each bundle is unpacked, run and parsed as its platform's published contract says."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import pytest

from stringlab.grading import Finding, ProblemResult, Report
from stringlab.reports.autolab_report import autolab_output
from tests.classroom.helpers import HALVES, SMALL, write_class
from tests.helpers import (
    COMMAND,
    DECODER,
    ROOT,
    SOLVED,
    decoder_after,
    needs,
    on_linux,
    with_landlock,
)

pytestmark = [on_linux, pytest.mark.varies]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# Root switches to another user, who may be unable to reach the Python that runs the tests.
BARE = {"PATH": "/usr/bin:/bin" if IS_ROOT else os.environ["PATH"]}
AWKWARD_NAME = "Part 1:: it's $x"


def case(name, files, score, words, bundle="small"):
    return pytest.param(bundle, files, score, words, id=name)


SUBMISSIONS = [
    case("solved", {"hw3b.py": SOLVED, "json.py": "exit()"}, 33, "passed", bundle="hw3b"),
    case("misnamed", {"Homework 3.py": DECODER}, 0.5, "passed"),
    case("utf-16", {"hw3b.py": DECODER.encode("utf-16")}, 0.5, "passed"),
    case("missing", {}, 0, "no Python file"),
    case("unparsable", {"hw3b.py": "def halves(:"}, 0, "SyntaxError"),
    case("oversized", {"hw3b.py": "#" * 600_000}, 0, "limit"),
    case("hanging", {"hw3b.py": HALVES + decoder_after("while 1: pass")}, 30, "time"),
    case("prints", {"hw3b.py": decoder_after("print(6 * 7, 'said')", "return ''")}, 0, "42 said"),
    case("error", {"hw3b.py": decoder_after("first = msg[0]")}, 0, "first = msg[0]"),
    case("markup", {"hw3b.py": decoder_after("return 'a:<b>é'")}, 0, "a:<b>é"),
]


@pytest.fixture(scope="module")
def uploads(tmp_path_factory):
    """Give a function that returns a folder with a platform's bundle, and builds each only once.

    What the command printed is in printed.txt.
    """

    @cache
    def build(platform, bundle):
        folder = tmp_path_factory.mktemp(platform)
        command = [*COMMAND, "bundle", platform, "--out", folder]
        if bundle == "small":
            command += ["--assignment", SMALL]
        if platform == "autolab":
            first_problem = "halves" if bundle == "small" else "standard"
            command += ["--name", f"{first_problem}={AWKWARD_NAME}"]
        (folder / "printed.txt").write_bytes(subprocess.check_output(command))
        return folder

    return build


@pytest.fixture
def job():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def run_autolab(bundle, job, files, environment=BARE):
    shutil.copy(bundle / "autograde.tar", job)
    shutil.copy(bundle / "autograde-Makefile", job / "Makefile")
    write_class(job, files)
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


def run_gradescope(bundle, job, files):
    for folder in "submission", "results":
        (job / folder).mkdir()
    with zipfile.ZipFile(bundle / "autograder.zip") as archive:
        archive.extractall(job / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    subprocess.run(["bash", "source/setup.sh"], cwd=job, env=BARE, check=True)
    Path(shutil.copy(job / "source/run_autograder", job)).chmod(mode & 0o777)
    write_class(job / "submission", files)
    subprocess.run(["./run_autograder"], cwd=job, env=BARE, check=True)
    return json.loads((job / "results/results.json").read_text())


@needs("make")
@pytest.mark.parametrize(("bundle", "files", "score", "words"), SUBMISSIONS)
def test_autolab(uploads, job, bundle, files, score, words):
    folder = uploads("autolab", bundle)
    printed = (folder / "printed.txt").read_text()
    output, feedback, scores = run_autolab(folder, job, files)
    assert sum(scores.values()) == score
    assert words in output
    assert list(scores)[0] == AWKWARD_NAME
    assert all(name in printed for name in scores)
    assert feedback["_presentation"] == "semantic"
    assert all(feedback[stage] for stage in feedback["stages"])
    assert words in json.dumps(feedback, ensure_ascii=False), "Autolab shows only the hints"


def test_autolab_shows_style_and_notes_on_a_file_that_passes():
    results = {"halves": ProblemResult("passed", "halves", points=30, cases=3)}
    report = Report("a.py", results, style=(Finding(1, "name", "Rename x."),), notes=("A note.",))
    *_, feedback, scores = autolab_output(report, {"halves": "halves"}).splitlines()
    checks = json.loads(feedback)["Course rules"].values()
    shown = " ".join(check["hint"] for check in checks if not check["passed"])
    assert "Rename x." in shown and "A note." in shown
    assert json.loads(scores) == {"scores": {"halves": 30}}


@needs("make")
def test_autolab_without_python_says_why_and_gives_no_score(uploads, job):
    (job / ".bin").mkdir()
    for program in "tar", "cat":
        (job / ".bin" / program).symlink_to(shutil.which(program))
    with pytest.raises(subprocess.CalledProcessError) as raised:
        run_autolab(uploads("autolab", "small"), job, {"hw3b.py": HALVES}, {"PATH": f"{job}/.bin"})
    assert "needs Python 3.10" in raised.value.output
    assert "instructor to regrade" in raised.value.output
    assert "Autolab records a 0" in (uploads("autolab", "small") / "printed.txt").read_text()
    assert "scores" not in raised.value.output


@pytest.mark.parametrize("name", ["poker=x", "standard=", "standard=funDecode1"])
def test_a_bad_problem_name_is_refused(run, name):
    assert run("bundle", "autolab", "--out", ".", "--name", name).returncode == 2


@pytest.mark.parametrize(("bundle", "files", "score", "words"), SUBMISSIONS)
def test_gradescope(uploads, job, bundle, files, score, words):
    results = run_gradescope(uploads("gradescope", bundle), job, files)
    assert results["score"] == score
    assert words in results["output"]
    assert {part["output_format"] for part in [results, *results["tests"]]} == {"text"}
    assert all((test["status"] == "passed") == (test["score"] > 0) for test in results["tests"])


@needs("make")
def test_both_bundles_say_which_python_reads_newer_syntax(uploads, job):
    if subprocess.run(["python3", "-c", "t''"], env=BARE, capture_output=True).returncode == 0:
        pytest.skip("the bundles' Python reads every form")
    files = {"hw3b.py": decoder_after("t''")}
    results = run_gradescope(uploads("gradescope", "small"), job, files)
    output, _, scores = run_autolab(uploads("autolab", "small"), job, files)
    assert (results["score"], sum(scores.values())) == (0, 0)
    for text in results["output"], output:
        assert "needs Python 3.14 or later" in " ".join(text.split())


def test_gradescope_shows_full_marks_without_a_failed_test(uploads, job):
    poker = SOLVED[SOLVED.index("def playPoker") : SOLVED.index("def topLevel")]
    results = run_gradescope(uploads("gradescope", "hw3b"), job, {"hw3b.py": poker})
    assert [(test["name"], test["status"]) for test in results["tests"]] == [
        ("playPoker", "passed")
    ]


def test_a_fault_of_ours_gives_gradescope_no_score(uploads, tmp_path, job):
    shutil.copy(uploads("gradescope", "hw3b") / "autograder.zip", tmp_path)
    with zipfile.ZipFile(tmp_path / "autograder.zip", "a") as archive, pytest.warns(UserWarning):
        name = "stringlab/grading/style.py"
        archive.writestr(name, archive.read(name) + b"\ndef _header_text(*args): int('x')\n")
    with pytest.raises(subprocess.CalledProcessError):
        run_gradescope(tmp_path, job, {"hw3b.py": SOLVED})
    assert not (job / "results/results.json").exists()


@needs("make")
def test_both_bundles_grade_a_pack(run, tmp_path, job):
    assignment = tmp_path / "hw4.pack"
    run("assignment", "pack", ROOT / "examples/hw4/assignment.py", "--out", assignment)
    for platform in "autolab", "gradescope":
        run("bundle", platform, "--out", ".", "--assignment", assignment)
        (job / platform).mkdir()
    files = {"hw4.py": (ROOT / "examples/hw4/class/slips.py").read_text()}
    _, _, scores = run_autolab(tmp_path, job / "autolab", files)
    assert scores == {"is_leap_year": 0, "running_means": 0, "second_largest": 2, "divisors": 0}
    assert run_gradescope(tmp_path, job / "gradescope", files)["score"] == 2


def test_an_assignment_that_a_platform_could_not_load_is_not_bundled(run, tmp_path):
    source = SMALL.read_text() + "import click\n"
    (tmp_path / "mine.py").write_text(source)
    result = run("bundle", "gradescope", "--out", "out", "--assignment", "mine.py")
    assert (result.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "No module named 'click'" in result.stderr


@pytest.mark.skipif(not IS_ROOT, reason="Gradescope starts the grader as root")
def test_gradescope_keeps_learners_from_the_grader_and_the_results(uploads, job):
    probe = f"""import os
def funDecode1(msg):
    return str((os.getuid(), os.access('{job}/source/run.py', os.R_OK),
                os.access('{job}/results', os.W_OK), os.access('.', os.W_OK)))
"""
    results = run_gradescope(uploads("gradescope", "small"), job, {"hw3b.py": probe})
    assert "(65534, False, False, True)" in results["output"]


@needs("make")
@with_landlock
@pytest.mark.parametrize("has_bubblewrap", [True, False])
def test_autolab_keeps_learners_from_the_grader(uploads, job, has_bubblewrap):
    (job / ".bin").mkdir()
    for program in "tar", "cat", "python3", *["bwrap"] * has_bubblewrap:
        if path := shutil.which(program, path=BARE["PATH"]):
            (job / ".bin" / program).symlink_to(path)
    files = {"hw3b.py": HALVES + decoder_after(f"return open('{job}/autograder/run.py').read()")}
    output, _, scores = run_autolab(
        uploads("autolab", "small"), job, files, {"PATH": f"{job}/.bin"}
    )
    assert re.search("PermissionError|FileNotFoundError", output)
    assert sum(scores.values()) == 30


@needs("make")
def test_both_bundles_run_every_kind_of_case_and_the_hidden_ones(run, tmp_path, job):
    kinds = ROOT / "examples/kinds"
    for platform in "autolab", "gradescope":
        run("bundle", platform, "--out", ".", "--assignment", kinds / "assignment.py")
        (job / platform).mkdir()
    files = {"answer.py": (kinds / "right.py").read_text()}
    _, _, scores = run_autolab(tmp_path, job / "autolab", files)
    assert scores == {"remove_first": 2, "Stack": 2, "digit_sum": 3, "is_word": 1, "main": 2}
    assert run_gradescope(tmp_path, job / "gradescope", files)["score"] == 10
