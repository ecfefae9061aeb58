#!/usr/bin/env python3
"""Install the project and its test tools into .venv, then run the tests on every core.

Arguments go to pytest. `-n 0` runs the tests in one process.
"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
INSTALL = ["pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[test]"]
# Each core starts on tests that lie together and share fixtures. One that runs out takes some more.
TEST = ["pytest", "--numprocesses", "logical", "--dist", "worksteal"]

if not PYTHON.exists():
    venv.create(ROOT / ".venv", with_pip=True)
for command in INSTALL, TEST + sys.argv[1:]:
    status = subprocess.call([PYTHON, "-m", *command], cwd=ROOT)
    if status != 0:
        sys.exit(status)
