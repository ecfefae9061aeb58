"""What a learner's process is kept from, and the little that it may see.

sandboxes.py enforces this, and probe.py finds a sandbox that works on this machine.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

# Outside any virtual environment, so that the child sees none of its packages.
PYTHON = str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())
USER_NAME = "learner"
"""What a learner's code is told that its user is called, confined or not."""

_SYSTEM_FILES = """
    /usr/lib /usr/lib64 /lib /lib64 /etc/ld.so.cache
    /usr/share/zoneinfo /usr/share/lib/zoneinfo /etc/zoneinfo /etc/localtime
    /usr/share/locale /usr/share/terminfo /etc/mime.types /etc/services /etc/protocols
    /bin /usr/bin /usr/local/bin /etc/alternatives /sbin/ldconfig /sbin/ldconfig.real
""".split()
"""The system's libraries, programs and public tables. None is about a person."""

Sandbox = Literal["bubblewrap", "Landlock", "sandbox-exec"]


class Confinement(NamedTuple):
    """What a child process is kept from. By default, nothing."""

    sandbox: Sandbox | None = None
    hidden: tuple[Path, ...] = ()
    """Folders that it must not read, even if they lie among Python's libraries."""
    user: int | None = None
    """The id of another user to run as."""
    shared: tuple[str, ...] = ()
    """Folders such as /tmp that Landlock lets it write, on a machine that serves only this job."""

    @property
    def secrets(self) -> list[Path]:
        """The hidden folders, and this package, which holds answers."""
        return [folder.resolve() for folder in (Path(__file__).parents[1], *self.hidden)]


def readable_paths(packages: Sequence[str]) -> list[str]:
    """List what a confined process may read: the system, Python, and these folders of packages."""
    own = [f"{sys.base_prefix}/lib", str(Path(PYTHON).parents[1] / "lib")]
    own.append(f"{sys.base_prefix}/share/zoneinfo")  # A Python from conda brings its own.
    standard_library = str(Path(os.__file__).parent)
    paths = {*_SYSTEM_FILES, *own, standard_library, *packages}
    if not any(Path(PYTHON).is_relative_to(Path(path).resolve()) for path in paths):
        paths.add(PYTHON)
    return sorted(path for path in paths if Path(path).exists())
