import pytest

from stringlab import cli
from stringlab.classroom import class_run
from tests.classroom.helpers import SMALL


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
