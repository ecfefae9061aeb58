"""What an instructor does: grade a class."""

import shutil
import subprocess
from pathlib import Path

from tests.helpers import DECODER, decoder_after, eventually
from tests.windows.commands import PIPES, STRINGLAB, run, run_after, scores, write

WRONG = decoder_after("return ''")


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*.*") if path.suffix in (".csv", ".html"))
    return {path: path.read_bytes() for path in paths if "interrupted" not in path.parts}


def test_a_folder_and_a_zip_are_graded(temp):
    hangs = decoder_after("while True: pass")
    write({"class/Søren 李.py": DECODER, "class/math.py": WRONG, "class/c/hw3b.py": hangs})
    assert "WSL" in run("grade", "class", "--out", "out").stderr
    for submissions in "class", shutil.make_archive("class", "zip", "class"):
        done = run("grade", submissions, "--out", "out", "--unconfined")
        assert done.returncode == 0
        assert scores("out") == {"Søren 李": "0.5", "math": "0", "c": "0"}
    assert len(list(Path("out/feedback").iterdir())) == 3
    assert [*temp.iterdir(), *Path("out").glob(".draft-*")] == []


def test_a_course_with_pytest_and_two_files_is_imported_and_graded():
    tests = "from src.a import f\ndef test_a(): assert f(2) == 4\ndef test_b(): f(0)"
    work = {"src/a.py": "from .b import K\ndef f(n): return K * n", "src/b.py": "K = 2"}
    write({f"{top}/{n}": text for top in ("course", "c/one", "c/two") for n, text in work.items()})
    write({"course/tests/test_a.py": tests, "c/two/src/b.py": "K = 3"})
    done = run("assignment", "new", "hw", "--from", "course/src", "--tests", "course/tests")
    assert done.returncode == 0, done.stderr
    run("grade", "c", "--out", "out", "--unconfined", "--assignment", "hw/assignment.py")
    assert scores("out") == {"one": "2", "two": "1"}


def test_an_open_csv_is_noticed_before_the_grading():
    write({"before/a.py": DECODER, "class/b.py": WRONG})
    run("grade", "before", "--out", "out", "--unconfined")
    earlier = files_in("out")
    with Path("out/grades.csv").open():
        done = run("grade", "class", "--out", "out", "--unconfined")
    assert (done.returncode, "close it first" in done.stderr) == (2, True)
    assert files_in("out") == earlier


def test_a_csv_opened_during_the_run_loses_neither_run(tmp_path):
    began, go = str(tmp_path / "began"), str(tmp_path / "go")
    waits = f"open({began!r}, 'w').close()", f"while not os.path.exists({go!r}): time.sleep(0.05)"
    write({"before/a.py": DECODER, "class/b.py": "import os, time\n" + decoder_after(*waits)})
    run("grade", "before", "--out", "out", "--unconfined")
    earlier = files_in("out")
    with subprocess.Popen(
        [STRINGLAB, "grade", "class", "--out", "out", "--unconfined"], **PIPES
    ) as process:
        eventually(Path(began).exists)
        with Path("out/grades.csv").open():
            Path(go).touch()
            complaint = process.communicate()[1]
    assert (process.returncode, b"open in another program" in complaint) == (2, True)
    assert (files_in("out"), scores("out/interrupted")) == (earlier, {"b": "0.5"})


def test_more_workers_than_windows_can_wait_on_at_once():
    write({f"class/s{number}.py": "def f(n): return n" for number in range(65)})
    assignment = "from stringlab.assignment import *\ndef f(n): return n\n"
    assignment += "assignment = Assignment('One', 'f.py', [Problem(f, 1, cases=[(1,)])])"
    write({"one.py": assignment})
    many = "from stringlab.classroom import workers; workers.core_count = lambda: 65"
    done = run_after(
        many, "grade", "class", "--out", "out", "--unconfined", "--assignment", "one.py"
    )
    assert (done.returncode, list(scores("out").values())) == (0, ["1"] * 65)
