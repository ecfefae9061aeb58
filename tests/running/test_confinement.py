"""Each sandbox changes no verdict, keeps the machine hidden, and is used only if it holds."""

import json
import os
from contextlib import suppress
from pathlib import Path

import pytest

from stringlab import cli
from stringlab._default import assignment as hw3b
from stringlab.grading.grader import grade
from stringlab.running import launching, probe, sandboxes, usage
from stringlab.running.process import Launcher
from stringlab.running.sandboxes import Confinement
from tests.authoring.courses import imported
from tests.classroom.helpers import column, write_class
from tests.helpers import (
    DECODER,
    decoder_after,
    eventually,
    on_linux,
    processes_in,
    with_bubblewrap,
    with_landlock,
)

pytestmark = [on_linux, pytest.mark.varies]
in_each_sandbox = pytest.mark.parametrize(
    "sandbox",
    [
        pytest.param("bubblewrap", marks=with_bubblewrap),
        pytest.param("Landlock", marks=with_landlock),
    ],
)


def failure_of(source, sandbox):
    report = grade(hw3b, "hw3b.py", source.encode(), Launcher(Confinement(sandbox)))
    return report.problems["funDecode1"].failure


def value_of(expression, modules, sandbox):
    """Evaluate an expression as a learner's code, which gives it as a wrong answer."""
    source = f"import {modules}\nVALUE = ({expression})\ndef funDecode1(msg): return str(VALUE)"
    failure = failure_of(source, sandbox)
    assert failure.error is None
    return failure.got


@in_each_sandbox
@pytest.mark.parametrize(
    ("modules", "expression"),
    [
        ("zoneinfo, time", "zoneinfo.ZoneInfo('Europe/Paris'), time.tzname"),
        ("locale", "locale.setlocale(locale.LC_ALL, ''), 'あ'.encode('cp932')"),
        ("tempfile, os", "tempfile.TemporaryFile().write(b'a'), os.cpu_count(), os.listdir()"),
        ("getpass, pathlib", "getpass.getuser(), pathlib.Path.home().exists()"),
        ("mimetypes", "mimetypes.guess_type('a.docx'), mimetypes.guess_type('a.md')"),
        ("subprocess, sys", "subprocess.check_output([sys.executable, '-c', 'print(1)'])"),
        ("os", "os.system('exit 3'), open('/dev/stdout', 'w').write('a')"),
        ("sqlite3", "sqlite3.connect('a.db').execute('select 1').fetchall()"),
        ("hashlib, uuid", "hashlib.sha256().hexdigest(), uuid.uuid4(), uuid.uuid1().version"),
        ("asyncio, os", "asyncio.run(asyncio.sleep(0, 1)), os.environ['PATH']"),
        ("os", "os.makedirs('a/b'), open('c', 'w').close(), os.rename('c', 'a/b/c')"),
    ],
)
def test_the_standard_library_works_alike_confined_and_not(modules, expression, sandbox):
    assert value_of(expression, modules, sandbox) == value_of(expression, modules, None)


@with_bubblewrap
def test_bubblewrap_hides_files_and_accounts(tmp_path):
    seen = f"os.path.exists({str(tmp_path)!r}), os.path.exists({__file__!r})"
    seen += ", len(pwd.getpwall()), os.access('/etc/passwd', os.W_OK)"
    assert value_of(seen, "os, pwd", "bubblewrap") == "(False, False, 1, False)"


@with_bubblewrap
@pytest.mark.parametrize("folder", ["/dev/shm", "/tmp"])
@pytest.mark.parametrize("has_size_option", [True, False])
def test_bubblewraps_shared_folders_are_private_and_bounded(monkeypatch, has_size_option, folder):
    if has_size_option and not sandboxes._can_bound_a_tmpfs("bwrap"):
        pytest.skip("this bubblewrap has no --size")
    monkeypatch.setattr(sandboxes, "_can_bound_a_tmpfs", lambda program: has_size_option)
    name = f"{folder}/stringlab-test-{os.getpid()}"
    expression = f"open({name!r}, 'w').write('a'), os.path.samefile({folder!r}, '..')"
    assert value_of(expression, "os", "bubblewrap") == str((1, not has_size_option))
    assert not Path(name).exists()
    if has_size_option:
        size = value_of(f"shutil.disk_usage({folder!r}).total", "shutil", "bubblewrap")
        assert int(size) == sandboxes.SHARED_MEMORY_BYTES


@in_each_sandbox
def test_a_hidden_folder_among_the_libraries_cannot_be_read(tmp_path, monkeypatch, sandbox):
    write_class(tmp_path, {"library.txt": "open", "class/other.py": "secret"})
    readable = [*launching.readable_paths([]), str(tmp_path)]
    monkeypatch.setattr(launching, "readable_paths", lambda packages: readable)
    source = decoder_after(f"return open({str(tmp_path)!r} + '/NAME').read()")
    launcher = Launcher(Confinement(sandbox, hidden=(tmp_path / "class",)))
    reports = [
        grade(hw3b, "hw3b.py", source.replace("NAME", name).encode(), launcher)
        for name in ("library.txt", "class/other.py")
    ]
    assert [each.problems["funDecode1"].failure.got for each in reports] == ["open", None]


@in_each_sandbox
def test_a_process_that_leaves_its_group_ends_too(tmp_path, monkeypatch, sandbox):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    start = "subprocess.Popen(['sleep', '987.6'], start_new_session=True).returncode"
    assert value_of(start, "subprocess", sandbox) == "None"

    def sleepers():
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # It may end as we look.
                if b"987.6" in (process / "cmdline").read_bytes():
                    yield process

    eventually(lambda: not any(sleepers()) and not processes_in(tmp_path))


@in_each_sandbox
@pytest.mark.parametrize(
    ("flood", "words"),
    [
        ("for n in range(70): subprocess.Popen(['sleep', '9'])", "more than 64 processes"),
        ("for n in range(300): open(str(n), 'w').close()", "more than 200 files"),
        ("for n in range(9): open(str(n), 'w').truncate(40_000_000)", "more than 256 MB"),
    ],
)
def test_processes_files_and_disk_are_limited(monkeypatch, flood, words, sandbox):
    monkeypatch.setattr(usage, "MOST_FILES", 200)
    source = decoder_after("import subprocess, time", flood, "time.sleep(5)")
    assert words in failure_of(source, sandbox).error


def test_a_sandbox_that_lets_code_out_is_not_used(tmp_path, monkeypatch):
    write_class(tmp_path, {"bwrap": '#!/bin/sh\nwhile [ "$1" != -- ] && shift; do :; done\n'})
    with (tmp_path / "bwrap").open("a") as fake:
        fake.write('[ $# = 0 ] || { shift; exec "$@"; }\n')
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OSError, match="reach files outside"):
        probe.require_to_hold(Confinement("bubblewrap"))


@with_landlock
def test_a_sandbox_with_a_network_is_not_used(monkeypatch):
    monkeypatch.setattr(sandboxes, "filter_of_system_calls", lambda: b"")
    with pytest.raises(OSError, match="reach the network"):
        probe.require_to_hold(Confinement("Landlock"))


def test_without_a_sandbox_nothing_runs_unless_that_is_asked_for(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(probe, "_SANDBOXES", {})
    monkeypatch.setattr(cli, "_drop_unwritten_output", lambda: None)
    monkeypatch.chdir(tmp_path)
    write_class(tmp_path / "class", {"one.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n{DECODER}"})
    assert cli._run(["grade", "class", "--out", "out"]) == 2
    refusal = capsys.readouterr().err
    assert all(way in refusal for way in ("WSL", "bundle", "--unconfined"))
    assert [path.name for path in tmp_path.iterdir()] == ["class"]
    cli._run(["grade", "class", "--out", "out", "--unconfined"])
    assert (tmp_path / "ran").exists()


@with_landlock
def test_work_that_needs_what_landlock_lacks_is_held(run, tmp_path):
    files = {
        "locks.py": decoder_after("import multiprocessing", "multiprocessing.Lock()"),
        "plain.py": DECODER,
    }
    write_class(tmp_path / "class", files)
    run("grade", "class", "--out", "results", env={"PATH": "/none"})
    assert column(tmp_path / "results", "score") == {"locks": "", "plain": "0.5"}
    assert "bubblewrap" in column(tmp_path / "results", "note")["locks"]


@with_landlock
@with_bubblewrap
def test_tests_that_need_what_landlock_lacks_stop_the_run(run, tmp_path):
    tests = "import hw, os\ndef test(): assert hw.f() == os.system('touch /tmp/x && rm /tmp/x')"
    imported(tmp_path, {"hw.py": "def f(): return 0", "test_hw.py": tests}, tests="test_hw.py")
    write_class(tmp_path / "class", {"one.py": "def f(): return 0"})
    options = "--out", "results", "--assignment", "out/assignment.py"
    assert "nobody was graded" in run("grade", "class", *options, env={"PATH": "/none"}).stderr


@with_bubblewrap
def test_results_record_an_unconfined_run_until_all_are_graded_again(run, tmp_path):
    def recorded(*arguments):
        assert run("grade", *arguments, "--out", "out").returncode == 0
        is_confined = json.loads((tmp_path / "out/results.json").read_text())["confined"]
        return is_confined, "ran unconfined" in (tmp_path / "out/index.html").read_text("utf-8")

    write_class(tmp_path / "class", {"one.py": DECODER, "two.py": DECODER})
    assert recorded("class", "--unconfined") == (False, True)
    assert recorded() == (False, True)
    assert recorded("class/one.py", "--update") == (False, True)
    assert recorded("class") == (True, False)
