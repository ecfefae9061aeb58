"""A report depends on the file alone, and the command ends as any Python program does."""

import os
import subprocess

from tests.helpers import COMMAND, graded, on_linux

CHANCY = """\
import random
def funDecode1(msg): return str(random.Random().random())
def funDecode2(msg): return str(random.Random().random())
"""


@on_linux
def test_a_report_is_the_same_on_one_core_as_on_all(tmp_path):
    (tmp_path / "hw3b.py").write_text(CHANCY)
    cores = os.sched_getaffinity(0)

    def report_on(allowed):
        return subprocess.run(
            [*COMMAND, "check", "--format", "json"],
            cwd=tmp_path,
            capture_output=True,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        ).stdout

    assert b'"got": "0.' in report_on(cores)
    assert report_on({min(cores)}) == report_on(cores)


def test_a_problems_chances_owe_nothing_to_the_problems_before_it():
    alone = CHANCY.replace("funDecode1", "unused")
    assert graded(CHANCY).problems["funDecode2"] == graded(alone).problems["funDecode2"]


def test_an_assignments_atexit_handlers_run(run, tmp_path):
    (tmp_path / "assignment.py").write_text(
        "import atexit, pathlib\n"
        "from stringlab.assignment import Assignment, Problem\n"
        "atexit.register(pathlib.Path('ended').write_text, 'yes')\n"
        "def double(n): return 2 * n\n"
        "assignment = Assignment('Sample', 'a.py', [Problem(double, 1, examples=[(2,)])])\n"
    )
    (tmp_path / "a.py").write_text("def double(n): return n + n\n")
    assert run("check", "a.py", "--assignment", "assignment.py").returncode == 0
    assert (tmp_path / "ended").read_text() == "yes"
