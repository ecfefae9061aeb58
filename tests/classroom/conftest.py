import shutil
import subprocess

import pytest

from stringlab import cli
from stringlab.classroom import class_run
from tests.classroom.helpers import SMALL
from tests.classroom.markers import write_lab
from tests.helpers import COMMAND


@pytest.fixture(autouse=True)
def trust_the_assignment(monkeypatch):
    """Spare each run the five Pythons that make the cases again. A subprocess still has them."""
    monkeypatch.setattr(class_run, "require_stable", lambda *args: None)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Run `stringlab grade` in this process and in tmp_path, and return all that it printed.

    It uses the small assignment unless told of another. With None, it uses Homework 3b.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "_drop_unwritten_output", lambda: None)

    def run_grade(*args, assignment=SMALL, out="out", status=0):
        flags = ["--assignment", assignment] if assignment else []
        actual = cli._run(["grade", *map(str, [*args, *flags, "--out", out])])
        printed = "".join(capsys.readouterr())
        assert actual == status, printed
        return printed

    return run_grade


@pytest.fixture(scope="session")
def graded_lab(tmp_path_factory):
    write_lab(folder := tmp_path_factory.mktemp("lab"))
    flags = "--assignment", "lab.py", "--roster", "list.csv", "--out", "out"
    subprocess.run([*COMMAND, "grade", "download", *flags], cwd=folder, check=True)
    return folder


@pytest.fixture
def lab(graded_lab, tmp_path):
    """The results of markers.py's class, beside its download, its roster and lab.py."""
    shutil.copytree(graded_lab, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out"
