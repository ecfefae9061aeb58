"""A sweep takes what a killed run left, and never the folder of a run that is going on."""

import sys
import tempfile

import pytest

from stringlab.core.files import scratch_folder, sweep


@pytest.mark.parametrize("sweeper_has_locks", [True, False])
@pytest.mark.parametrize("owner_has_locks", [True, False])
def test_a_folder_in_use_is_never_swept(tmp_path, monkeypatch, owner_has_locks, sweeper_has_locks):
    def set_locks(work):
        monkeypatch.setitem(sys.modules, "fcntl", fcntl if work else None)

    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    set_locks(owner_has_locks)
    with scratch_folder() as folder:
        set_locks(sweeper_has_locks)
        sweep()
        assert folder.is_dir()
    assert list(tmp_path.iterdir()) == []
