"""A program does here what it does under plain Python, in a fresh folder."""

import random
import subprocess
import sys

import pytest

from stringlab.assignment import Input
from stringlab.core.differences import output_of
from stringlab.grading.grader import bare_program
from stringlab.grading.submission import parse_submission
from stringlab.running.process import Launcher
from stringlab.running.protocol import Target
from stringlab.running.runner import Runner
from stringlab.running.sandboxes import Confinement
from tests.helpers import QUICK, on_linux, with_bubblewrap, with_landlock

pytestmark = [on_linux, pytest.mark.varies]
READS = [
    "n = int(input())",
    "n = int(input('Number? '))",
    "n = int(sys.stdin.read().split()[0])",
    "n = int(os.read(0, 99).split()[0])",
    "n = int(open(0).readline())",
    "n = int(open('/dev/stdin').readline())",
    "n = int(sys.stdin.buffer.readline())",
    "import fileinput; n = int(next(fileinput.input()))",
]
DEEDS = [
    "print(n, 'é')",
    "os.write(1, b'raw\\n')",
    "sys.__stdout__.write('dunder\\n')",
    "sys.stdout.buffer.write(b'bytes\\n')",
    "print('aside', file=sys.stderr)",
    "os.system('echo child')",
    "os.makedirs('a/b'); open('a/b/c', 'x').write(str(n))",
    "kept = open('open.txt', 'a'); kept.write('never closed')",
    "open('log.txt', 'a').write('x' * 900)",
    "print(sorted(name for name in os.listdir() if name != 'main.py'))",
    "print(os.environ.get('SEEN'), 'bin' in os.environ['PATH']); os.environ['SEEN'] = '1'",
    "import json; print(hasattr(json, 'seen')); json.seen = 1",
    "import logging; logging.basicConfig(stream=sys.stdout); logging.warning(n)",
    "import atexit; atexit.register(print, 'last', n)",
    "import threading; threading.Timer(0.2, print, ['late']).start()",
    "import concurrent.futures as c; pool = c.ThreadPoolExecutor(); pool.submit(abs, n)",
]
ENDS = ["", "", "sys.exit(n)", "sys.exit('no')", "1 / (n - 1)", "os.chdir('/')", "input(prompt='')"]


def programs(count):
    chance = random.Random(0)
    for number in range(count):
        deeds = [DEEDS[number % len(DEEDS)], *chance.sample(DEEDS, 2)]
        lines = [READS[number % len(READS)], *dict.fromkeys(deeds), ENDS[number % len(ENDS)]]
        yield "\n".join(["import os, sys", *lines])


def by_python(folder, source, typed):
    folder.mkdir()
    (folder / "main.py").write_text(source, "utf-8")
    command = [sys.executable, "-u", "-X", "utf8", "main.py"]
    done = subprocess.run(command, cwd=folder, input=typed, capture_output=True, encoding="utf-8")
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != "main.py"]
    files = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}
    return done.stdout, done.returncode, files


@pytest.mark.parametrize(
    "sandbox",
    [
        None,
        pytest.param("bubblewrap", marks=with_bubblewrap),
        pytest.param("Landlock", marks=with_landlock),
    ],
)
def test_each_run_has_pythons_output_status_and_files(tmp_path, sandbox):
    inputs = ["1\n5\n", "2\n5\n"]
    with Runner(Launcher(Confinement(sandbox)), QUICK) as runner:
        for number, source in enumerate(programs(16)):
            runner.use(bare_program(parse_submission("main.py", source.encode()), "main.py"))
            outcomes = runner.run(Target("", 1000), [Input(typed) for typed in inputs])
            for index, typed in enumerate(inputs):
                [seen] = outcomes.by_index[index]
                ours = output_of(seen["dialogue"], True), seen.get("exit status", 1), seen["files"]
                assert ours == by_python(tmp_path / f"{number}-{index}", source, typed), source


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("while True: pass", "stuck"),
        ("import threading\nthreading.Event().wait()", "stuck"),
        ("import os\nos.abort()", "died"),
    ],
)
def test_a_run_that_hangs_or_dies_costs_no_later_one(source, kind):
    program = bare_program(
        parse_submission("main.py", f"if input(): exit()\n{source}".encode()), "main.py"
    )
    with Runner(Launcher(Confinement()), QUICK) as runner:
        runner.use(program)
        assert runner.run(Target("", 1000), [Input("\n")]).by_index[0].kind == kind
        assert runner.run(Target("", 1000), [Input("y\n")]).by_index[0][0]["exit status"] == 0
