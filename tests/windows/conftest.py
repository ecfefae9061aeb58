"""These tests need Windows. `.ci/windows` runs them under Wine."""

import sys

import pytest

if sys.platform != "win32":
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(autouse=True)
def temp(tmp_path, monkeypatch):
    """Commands start in the test's own folder, and this is their temporary one."""
    (folder := tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder
