import os
import shutil
import sys
import textwrap
import time
from pathlib import Path

import pytest

from stringlab._default import assignment as hw3b
from stringlab.authoring.solved import solved
from stringlab.grading.grader import grade, program_of
from stringlab.grading.submission import parse_submission
from stringlab.grading.suite import needs_of
from stringlab.running.backend import Limits
from stringlab.running.probe import require_to_hold
from stringlab.running.process import child_processes
from stringlab.running.runner import Runner
from stringlab.running.sandboxes import Confinement

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "stringlab"]
SOLVED = solved(hw3b).partition("if __name__")[0]
DECODER = """\
def funDecode1(msg):
    letters = 'abcdefghijklmnopqrstuvwxyz'
    return msg.translate(str.maketrans(letters, 'z' + letters[:-1]))
"""
QUICK = Limits(call_steps=2_000_000, call_seconds=2)

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def _with_sandbox(name):
    if sys.platform != "linux":
        return on_linux
    try:
        require_to_hold(Confinement(name))
    except OSError as error:
        return pytest.mark.skipif(True, reason=f"needs {name}: {error}")
    return on_linux


with_bubblewrap, with_landlock = map(_with_sandbox, ["bubblewrap", "Landlock"])


def needs(program):
    # CI installs these, so there a missing one must fail.
    is_missing = not shutil.which(program) and not os.environ.get("CI")
    return pytest.mark.skipif(is_missing, reason=f"needs {program}")


in_a_browser = [needs("chromium"), needs("npm")]


def graded(*sources, limits=QUICK, assignment=hw3b):
    source = "".join(map(textwrap.dedent, sources))
    return grade(assignment, assignment.file, source.encode(), child_processes(), limits)


def outcomes_of_tests(assignment, source):
    """What one run of an assignment's tests makes of each, by its name."""
    program = program_of(parse_submission(assignment.file, source.encode()), assignment)
    names = {test.case.key: test.case.name for test in program.tests}
    with Runner(child_processes(), QUICK, needs_of(assignment)) as runner:
        runner.use(program)
        return {names[key]: outcome for key, outcome in runner.suite_run().outcomes.items()}


def decoder_after(*lines):
    """A right funDecode1 that first runs these lines."""
    head, body = DECODER.split("\n", 1)
    return "\n".join([head, *("    " + line for line in lines), body])


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def processes_in(folder):
    """The processes whose working folder is, or was, under this one (Linux)."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str((process / "cwd").readlink()).startswith(str(folder)):
                found.append(int(process.name))
        except OSError:
            continue
    return found
