"""The sandbox changes no verdict, keeps the machine hidden, and says why it cannot start."""

import json
import os
from pathlib import Path

import pytest

from stringlab.grading.grader import grade
from stringlab.hw3b import assignment as hw3b
from stringlab.running import confinement
from stringlab.running.confinement import SHARED_MEMORY_BYTES, Confinement, why_no_bubblewrap
from stringlab.running.process import Launcher
from stringlab.running.sandbox_advice import Machine, this_machine
from tests.classroom.helpers import write_class
from tests.helpers import DECODER, on_linux, with_bubblewrap

pytestmark = [on_linux, pytest.mark.varies]


def value_of(expression, modules, is_confined):
    """Evaluate an expression as a learner's code, which gives it as a wrong answer."""
    source = f"import {modules}\nVALUE = ({expression})\ndef funDecode1(msg): return str(VALUE)"
    backend = Launcher(Confinement(bubblewrap=is_confined))
    report = grade(hw3b, "hw3b.py", source.encode(), backend)
    failure = report.problems["funDecode1"].failure
    assert failure.error is None, report.rules
    return failure.got


@with_bubblewrap
@pytest.mark.parametrize(
    ("modules", "expression"),
    [
        ("zoneinfo, time", "zoneinfo.ZoneInfo('Europe/Paris'), time.tzname"),
        (
            "multiprocessing as m",
            "m.Lock().acquire(), m.Pool(2).map(abs, [-1]), m.Value('i').value",
        ),
        ("locale", "locale.setlocale(locale.LC_ALL, ''), 'あ'.encode('cp932')"),
        ("tempfile, os", "tempfile.TemporaryFile().write(b'a'), os.cpu_count(), os.listdir()"),
        ("getpass, pathlib", "getpass.getuser(), bool(pathlib.Path().owner())"),
        ("mimetypes", "mimetypes.guess_type('a.docx'), mimetypes.guess_type('a.md')"),
        ("subprocess, sys", "subprocess.check_output([sys.executable, '-c', 'print(1)'])"),
        ("os", "os.system('exit 3'), open('/dev/stdout', 'w').write('a')"),
        ("sqlite3", "sqlite3.connect('a.db').execute('select 1').fetchall()"),
        ("hashlib, uuid", "hashlib.sha256().hexdigest(), uuid.uuid4(), uuid.uuid1().version"),
    ],
)
def test_the_standard_library_works_alike_confined_and_not(modules, expression):
    assert value_of(expression, modules, True) == value_of(expression, modules, False)


@with_bubblewrap
def test_the_sandbox_hides_files_and_accounts(tmp_path):
    other = tmp_path / "other.py"
    other.write_text("")
    seen = f"os.path.exists({str(other)!r}), os.path.exists({__file__!r})"
    seen += ", len(pwd.getpwall()), os.access('/etc/passwd', os.W_OK)"
    assert value_of(seen, "os, pwd", True) == "(False, False, 1, False)"


@with_bubblewrap
@pytest.mark.parametrize("folder", ["/dev/shm", "/tmp"])
@pytest.mark.parametrize("has_size_option", [True, False])
def test_shared_folders_are_private_and_bounded(monkeypatch, has_size_option, folder):
    if has_size_option and not confinement._can_bound_a_tmpfs("bwrap"):
        pytest.skip("this bubblewrap has no --size")
    monkeypatch.setattr(confinement, "_can_bound_a_tmpfs", lambda program: has_size_option)
    name = f"{folder}/stringlab-test-{os.getpid()}"
    expression = f"open({name!r}, 'w').write('a'), os.path.samefile({folder!r}, '..')"
    assert value_of(expression, "os", True) == str((1, not has_size_option))
    assert not Path(name).exists()
    if has_size_option:
        size = value_of(f"shutil.disk_usage({folder!r}).total", "shutil", True)
        assert int(size) == SHARED_MEMORY_BYTES


def fake_bubblewrap(folder, said):
    """Write a bwrap that fails with these words, and return a PATH that finds it."""
    (folder / "said").write_text(f"bwrap: {said}\n")
    (folder / "bwrap").write_text(f"#!/bin/sh\ncat '{folder}/said' >&2\nexit 1\n")
    (folder / "bwrap").chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


NO_PERMISSION = "No permissions to create new namespace, likely because the kernel does not allow"
NO_SPACE = "Creating new namespace failed: No space left on device"
LOOPBACK = "loopback: Failed RTM_NEWADDR: Operation not permitted"
DOCKER = Machine(is_container=True, has_seccomp_filter=True)
UBUNTU = Machine(has_apparmor_restriction=True)


@pytest.mark.parametrize(
    ("said", "machine", "wanted", "unwanted"),
    [
        (NO_PERMISSION, DOCKER, "--security-opt seccomp=unconfined", "kernel"),
        (NO_PERMISSION, DOCKER._replace(has_apparmor_restriction=True), "seccomp profile", "apt"),
        (NO_SPACE, Machine(has_no_user_namespaces=True), "max_user_namespaces=15000", "No space"),
        (NO_SPACE, DOCKER._replace(has_no_user_namespaces=True), "container's host", "seccomp"),
        (NO_PERMISSION, Machine(has_namespaces_only_for_root=True), "userns_clone=1", "seccomp"),
        (LOOPBACK, UBUNTU, "apt install apparmor-profiles", "seccomp"),
        ("setting up uid map: Permission denied", UBUNTU, "extra-profiles/bwrap-", "seccomp"),
        (LOOPBACK, Machine(), LOOPBACK, "AppArmor"),
        ("execvp python: No such file", UBUNTU, "execvp python", "AppArmor"),
    ],
)
def test_a_sandbox_that_cannot_start_says_why(
    monkeypatch, tmp_path, said, machine, wanted, unwanted
):
    monkeypatch.setenv("PATH", fake_bubblewrap(tmp_path, said))
    monkeypatch.setattr(confinement, "this_machine", lambda: machine)
    assert wanted in why_no_bubblewrap()
    assert unwanted not in why_no_bubblewrap()


def test_the_machines_settings_are_read(tmp_path):
    assert this_machine(tmp_path) == Machine()
    files = {
        ".dockerenv": "",
        "proc/self/status": "Name:\tpython\nSeccomp:\t2\n",
        "proc/sys/user/max_user_namespaces": "0\n",
        "proc/sys/kernel/unprivileged_userns_clone": "0\n",
        "proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n",
    }
    write_class(tmp_path, files)
    assert all(this_machine(tmp_path))


@with_bubblewrap
def test_results_record_an_unconfined_run_until_all_are_graded_again(run, tmp_path):
    def recorded(*arguments, env=None):
        assert run("grade", *arguments, "--out", "out", env=env).returncode == 0
        is_confined = json.loads((tmp_path / "out/results.json").read_text())["confined"]
        return is_confined, "ran unconfined" in (tmp_path / "out/index.html").read_text("utf-8")

    write_class(tmp_path / "class", {"one.py": DECODER, "two.py": DECODER})
    assert recorded("class", env={"PATH": fake_bubblewrap(tmp_path, LOOPBACK)}) == (False, True)
    assert recorded() == (False, True)
    assert recorded("class/one.py", "--update") == (False, True)
    assert recorded("class") == (True, False)
