import os
import signal
import subprocess

import pytest
from hypothesis import settings

from tests.helpers import COMMAND

collect_ignore = ["data"]  # It holds a course's tests.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The tests start the command hundreds of times. Without bytecode, each start compiles all of it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Under nohup or `&` these are ignored, which the commands that the tests stop would inherit.
for name in {"SIGINT", "SIGHUP"} & set(dir(signal)):
    if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        signal.signal(getattr(signal, name), lambda number, frame: None)


@pytest.fixture
def run(tmp_path):
    """Run the real command in a scratch folder. Bytes in give bytes out."""

    def run_command(*args, stdin="", env=None):
        return subprocess.run(
            [*COMMAND, *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=300,
        )

    return run_command
