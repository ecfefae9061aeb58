import errno
import json
import os
import signal
import socket
import subprocess
import zipfile
from pathlib import Path

import pytest

from stringlab import cli
from stringlab.classroom.records import Reason
from stringlab.grading import check
from stringlab.running.process import core_count
from tests.classroom.helpers import SMALL, grade_small, read_grades, reasons, snapshot, write_class
from tests.helpers import (
    COMMAND,
    DECODER,
    ROOT,
    decoder_after,
    eventually,
    on_linux,
    processes_in,
    with_bubblewrap,
    with_landlock,
)

HANGS = decoder_after("open('began', 'w')", "while True: pass")


def wait_for_the_quick_one(scratch):
    """Once every core has begun on a file that hangs, the file before them is done."""
    begun = set()
    eventually(lambda: begun.update(scratch.glob("*/work/began")) or len(begun) >= core_count())


@pytest.mark.varies
def test_each_row_has_the_verdict_of_check(run, tmp_path):
    assert run("grade", ROOT / "examples/class", "--out", "out").returncode == 0
    grades = read_grades(tmp_path / "out")
    assert "time limit" in grades.pop("endless_loop")["note"]
    assert len(grades) == 3
    for learner, row in grades.items():
        report = check(ROOT / "examples/class" / row["file"])
        assert float(row["score"]) == report.score
        assert all(float(row[name]) == result.points for name, result in report.problems.items())
        assert int(row["rule_findings"]) == len(report.rules)
        assert (tmp_path / f"out/feedback/{learner}.html").is_file()


def test_a_hostile_zip_stays_text_and_inside_the_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "=1+1.py", "../../escape.py", "José.py", "@x\x1b[2J.py":
            archive.writestr(name, DECODER)
        archive.writestr("huge.py", "#" * 2_000_000)
        archive.writestr("broken.py", "def playPoker(:")
    grade_small(tmp_path / "class.zip", tmp_path / "a/out")
    grades = read_grades(tmp_path / "a/out")
    assert set(grades) == {"'=1+1", "escape", "José", "'@x\\x1b[2J", "huge", "broken"}
    assert (grades["José"]["score"], grades["huge"]["score"]) == ("0.5", "")
    assert "limit" in grades["huge"]["note"]
    assert "Syntax error on line 1" in grades["broken"]["note"]
    assert (tmp_path / "a/out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbflearner,")
    outside = [path for path in snapshot(tmp_path) if tmp_path / "a/out" not in path.parents]
    assert outside == [tmp_path / "class.zip"]


@on_linux
def test_a_link_is_not_followed(grade, tmp_path):
    write_class(tmp_path / "class", {"a.py": DECODER})
    (tmp_path / "class/b.py").symlink_to("a.py")
    grade("class")
    assert "link" in read_grades(tmp_path / "out")["b"]["note"]


def test_a_second_run_replaces_only_our_own_files(grade, tmp_path):
    write_class(tmp_path / "class", {"a.py": DECODER, "b.py": DECODER})
    grade("class", out="class/out")
    (tmp_path / "class/out/feedback/mine.html").write_text("mine")
    (tmp_path / "class/b.py").unlink()
    grade("class", out="class/out")
    assert list(read_grades(tmp_path / "class/out")) == ["a"]
    assert {p.name for p in (tmp_path / "class/out/feedback").iterdir()} == {"a.html", "mine.html"}
    (tmp_path / "grades.csv").write_text("the real gradebook")
    grade("class", out=".", status=2)
    assert (tmp_path / "grades.csv").read_text() == "the real gradebook"


@on_linux
def test_ctrl_c_keeps_earlier_results_and_those_of_this_run(grade, tmp_path):
    write_class(tmp_path / "class", {"a.py": DECODER})
    grade("class")
    before, scratch = snapshot(tmp_path / "out"), tmp_path / "scratch"
    scratch.mkdir()
    write_class(tmp_path / "class", {f"z{n}.py": HANGS for n in range(os.cpu_count() * 3)})
    with subprocess.Popen(
        [*COMMAND, "grade", "class", "--out", "out", "--assignment", SMALL],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        wait_for_the_quick_one(scratch)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    after = snapshot(tmp_path / "out")
    assert {path: after[path] for path in after if "interrupted" not in path.parts} == before
    partial = read_grades(tmp_path / "out/interrupted")
    assert partial["a"]["score"] == "0.5"
    assert reasons(tmp_path / "out/interrupted")["z2"] is Reason.INTERRUPTED
    assert not list(scratch.iterdir())
    eventually(lambda: not processes_in(scratch))


@pytest.mark.parametrize("fails_on", ["b.html", "grades.csv", "index.html", "results.json"])
def test_a_full_disk_keeps_earlier_results(grade, tmp_path, monkeypatch, fails_on):
    write_class(tmp_path / "class", {"a.py": DECODER, "b.py": DECODER})
    grade("class")
    before, write_bytes = snapshot(tmp_path / "out"), Path.write_bytes
    write_class(tmp_path / "class", {"a.py": ""})

    def write_half(path, data):
        write_bytes(path, data[: len(data) // 2] if fails_on in path.name else data)
        if fails_on in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert "No space left" in grade("class", status=2)
    assert snapshot(tmp_path / "out") == before


@on_linux
def test_a_dead_worker_costs_one_row(run, tmp_path):
    kills_worker = "import os\nos.kill(os.getppid(), 9)\n"
    write_class(tmp_path / "class", {"a.py": kills_worker, "b.py": DECODER, "c.py": DECODER})
    options = "--out", "out", "--assignment", SMALL, "--unconfined"
    run("grade", "class", *options, env={"TMPDIR": str(tmp_path)})
    assert [row["score"] for row in read_grades(tmp_path / "out").values()] == ["", "0.5", "0.5"]
    assert reasons(tmp_path / "out")["a"] is Reason.OWN_FAULT


PROBE = """
import os, socket
def works(action):
    try:
        action()
        return True
    except OSError:
        return False
def funDecode1(msg):
    raise ValueError(REACHED)
def probe():
    tries = dict(
        scratch=lambda: open('mine', 'w'),
        network=lambda: socket.create_connection(('127.0.0.1', {port}), 1).close(),
        other=lambda: open({other!r}),
        home=lambda: open({secret!r}),
        write=lambda: open({target!r}, 'w'),
        grader=lambda: open({grader!r}),
    )
    return ' '.join(n for n in tries if works(tries[n]))
REACHED = probe()
"""


@pytest.mark.parametrize(
    "programs",
    [pytest.param(os.defpath, marks=with_bubblewrap), pytest.param("/none", marks=with_landlock)],
)
def test_confined_code_reaches_only_its_scratch_folder(run, tmp_path, programs):
    write_class(tmp_path / "home", {"secret": ""})
    paths = {"other": "class/other.py", "secret": "home/secret", "target": "written"}
    home = {"HOME": str(tmp_path / "home"), "PATH": programs}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        paths = {name: str(tmp_path / path) for name, path in paths.items()}
        probe = PROBE.format(port=listener.getsockname()[1], grader=cli.__file__, **paths)
        write_class(tmp_path / "class", {"probe.py": probe, "other.py": DECODER})

        def reached(*flags):
            flags += ("--format", "json", "--assignment", SMALL)
            report = run("check", "class/probe.py", *flags, env=home).stdout
            return json.loads(report)["problems"]["funDecode1"]["failure"]["error"]

        assert reached("--confine") == "ValueError: scratch"
        run("grade", "class", "--out", "out", "--assignment", SMALL, env=home)
        grades = read_grades(tmp_path / "out")
        assert grades["probe"]["note"] == "funDecode1: ValueError: scratch."
        assert (grades["other"]["score"], (tmp_path / "written").exists()) == ("0.5", False)
        assert reached() == "ValueError: scratch network other home write grader"
