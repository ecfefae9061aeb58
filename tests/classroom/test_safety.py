"""No submission is imported by the grader, and no accident leaves a mix of two runs."""

import os
import shutil
import signal
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from stringlab import cli
from stringlab.classroom.records import Reason
from stringlab.classroom.results_folder import ResultsFolder
from stringlab.running import other_python
from tests.classroom.helpers import SMALL, WRONG, grade_small, read_grades, reasons, write_class
from tests.classroom.test_grade import HANGS, wait_for_the_quick_one
from tests.helpers import COMMAND, DECODER, ROOT, eventually, on_linux, processes_in

GRADE = ["grade", "class", "--out", "out", "--assignment", SMALL]
MOVES = 12
"""Six names move out, one of them for good, and six in, one of them the earlier results."""

SIGNAL_AT_MOVE = """
import os, pathlib, sys
from stringlab.cli import main
replace, done = pathlib.Path.replace, []
def move(self, target):
    if sys._getframe(1).f_code.co_name == "finish_swap":
        done.append(self)
        if len(done) == {step} + 1:
            os.kill(os.getpid(), {signal})
    moved = replace(self, target)
    if len(done) == {step} == {moves}:
        os.kill(os.getpid(), {signal})
    return moved
pathlib.Path.replace = move
main()
"""


def stopped_at(step, stop, folder):
    """Run the command, which is sent a signal once it has moved so many names."""
    code = SIGNAL_AT_MOVE.format(step=step, signal=int(stop), moves=MOVES)
    return subprocess.run([sys.executable, "-c", code, *GRADE], cwd=folder, capture_output=True)


def visible(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path: (folder / path).read_bytes() for path in paths if not path.parts[0].startswith(".")
    }


@pytest.fixture(scope="module")
def graded_twice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two_runs")
    write_class(folder / "class", {"a.py": WRONG})
    write_class(folder / "before", {"a.py": DECODER, "b_1001_50001_hw3b.py": DECODER})
    (folder / "list.csv").write_text("a\nc\n")
    grade_small(folder / "before", folder / "out", roster=folder / "list.csv")
    shutil.copytree(folder / "out", folder / "wanted")
    grade_small(folder / "class", folder / "wanted")
    return folder


@pytest.fixture
def two_runs(graded_twice, tmp_path):
    """Give the files of the old run, which is in `out`, and of the new one that `class` gives."""
    for name in "class", "out":
        shutil.copytree(graded_twice / name, tmp_path / name)
    return visible(graded_twice / "out"), visible(graded_twice / "wanted")


@pytest.mark.varies
@pytest.mark.parametrize("way", ["module", "script"])
def test_a_submission_named_as_a_module_is_only_a_submission(tmp_path, way):
    names = "math re struct signal pickle json threading subprocess sitecustomize click".split()
    escape = f"open({str(tmp_path / 'escaped')!r}, 'a').write(__name__ + ' ')\n"
    marker = "if __name__ != 'homework':\n    " + escape
    write_class(tmp_path / "download", {f"{name}.py": marker + DECODER for name in names})
    script = [sys.executable, "-I", "-c", "from stringlab.cli import main; main()"]
    command = [*(COMMAND if way == "module" else script), "grade", ".", "--out", "../out"]
    command += ["--assignment", SMALL]
    subprocess.run(command, cwd=tmp_path / "download", check=True, capture_output=True)
    assert not (tmp_path / "escaped").exists()
    assert [row["score"] for row in read_grades(tmp_path / "out").values()] == ["0.5"] * len(names)


@pytest.mark.varies
def test_a_program_whose_argument_is_stringlab_keeps_its_path(tmp_path):
    (tmp_path / "tool").mkdir()
    (tmp_path / "tool/__init__.py").write_text("import stringlab")
    (tmp_path / "tool/__main__.py").write_text("import sys; print(sys.path[0])")
    command = [sys.executable, "-m", "tool", "stringlab"]
    assert Path(subprocess.check_output(command, cwd=tmp_path, text=True).strip()) == tmp_path


@on_linux
@pytest.mark.parametrize("step", range(MOVES + 1))
def test_a_swap_cut_off_at_any_step_is_no_mix_and_is_finished_later(tmp_path, two_runs, step):
    old, new = two_runs
    assert stopped_at(step, signal.SIGKILL, tmp_path).returncode == -9
    left = visible(tmp_path / "out")
    assert left.items() <= old.items() or left.items() <= new.items()
    assert Path("grades.csv") not in left or left in (old, new)
    [work] = (tmp_path / "out").glob(".draft-*")
    with ResultsFolder(tmp_path / "out"):
        pass
    assert (visible(tmp_path / "out"), work.exists()) == (new, False)


@on_linux
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("step", [1, MOVES // 2, MOVES - 1])
def test_a_signal_during_the_swap_leaves_the_new_run_whole(tmp_path, two_runs, step, stop):
    assert b"had already replaced" in stopped_at(step, getattr(signal, stop), tmp_path).stderr
    assert not list((tmp_path / "out").glob(".draft-*"))
    assert visible(tmp_path / "out") == two_runs[1]


@pytest.mark.parametrize("step", range(MOVES))
def test_a_name_that_cannot_move_keeps_both_runs(grade, tmp_path, two_runs, monkeypatch, step):
    replace, moves = Path.replace, []

    def move(self, target):
        if sys._getframe(1).f_code.co_name == "finish_swap":
            moves.append(self)
            if len(moves) == step + 1:
                raise PermissionError(13, "Access is denied", str(self))
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", move)
    assert "open in another program" in grade("class", status=2)
    old, new = two_runs
    own = (path for path in new if path.parts[0] not in ("earlier-1", "marks.csv"))
    assert visible(tmp_path / "out") == old | {"interrupted" / path: new[path] for path in own}


@on_linux
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_second_run_is_refused_and_a_stopped_one_leaves_nothing(run, tmp_path, stop):
    in_c = HANGS.replace("while True: pass", "sum(range(10**13))")
    write_class(tmp_path / "class", {"a.py": DECODER, **{f"z{n}.py": in_c for n in range(40)}})
    (scratch := tmp_path / "scratch").mkdir()
    command = [*COMMAND, *GRADE]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL
    ) as first:
        wait_for_the_quick_one(scratch)
        second = run(*GRADE)
        assert (second.returncode, "another run" in second.stderr) == (2, True)
        eventually(lambda: list(scratch.glob("*/work/began")))
        first.send_signal(getattr(signal, stop))
    eventually(lambda: not processes_in(tmp_path))
    if stop == "SIGKILL":
        write_class(tmp_path / "next", {"a.py": DECODER})
        run("grade", "next", "--out", "out", "--assignment", SMALL, env={"TMPDIR": str(scratch)})
    else:
        assert read_grades(tmp_path / "out/interrupted")["a"]["score"] == "0.5"
    assert list(scratch.iterdir()) + list(tmp_path.glob("out/.draft-*")) == []


def test_a_fault_of_ours_is_no_zero_and_replaces_nothing(grade, tmp_path, two_runs, monkeypatch):
    bug = "from stringlab.grading import grader; grader.style_findings = lambda *a: int('x'); "
    bootstrap = other_python._BOOTSTRAP.replace("from ", bug + "from ")
    monkeypatch.setattr(other_python, "_BOOTSTRAP", bootstrap)
    grade("class", status=70)
    assert reasons(tmp_path / "out/interrupted") == {"a": Reason.OWN_FAULT}
    assert visible(tmp_path / "out").items() >= two_runs[0].items()
    assert {row["score"] for row in read_grades(tmp_path / "out/interrupted").values()} == {""}
    assert not (tmp_path / "out/interrupted/gradebook.csv").exists()


def test_a_stray_value_error_is_not_called_bad_input(monkeypatch, capsys):
    monkeypatch.setattr("stringlab.grading.grader.style_findings", lambda *args: int("x"))
    assert cli._run(["check", str(ROOT / "examples/hw3b.py")]) == 70
    assert "a fault in stringlab itself" in capsys.readouterr().err


def test_an_output_folder_in_the_download_neither_adds_nor_drops_a_learner(grade, tmp_path):
    write_class(tmp_path / "in", {"a.py": DECODER})
    write_class(tmp_path / "in/b", {"hw3b.py": DECODER})
    for _ in range(2):
        grade("in", out="in/x/y")
        assert list(read_grades(tmp_path / "in/x/y")) == ["a", "b"]
    assert "may be a learner's" in grade("in", out="in/b", status=2)


@pytest.mark.varies
@pytest.mark.parametrize("has_field", [True, False])
def test_a_zip_name_in_another_code_page(grade, tmp_path, has_field):
    stored = "søren.py".encode("cp850")
    member = zipfile.ZipInfo("sXren.py")
    if has_field:
        field = struct.pack("<BI", 1, zlib.crc32(stored)) + "søren.py".encode()
        member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as archive:
        archive.writestr(member, DECODER)
    path.write_bytes(path.read_bytes().replace(b"sXren.py", stored))
    grade("class.zip")
    [(learner, row)] = read_grades(tmp_path / "out").items()
    assert (learner == "søren", "check this name" in row["note"]) == (has_field, not has_field)
