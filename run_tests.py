#!/usr/bin/env python3
"""Install the project and its test tools into .venv, then run pytest with these arguments."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

if not PYTHON.exists():
    venv.create(ROOT / ".venv", with_pip=True)
for command in ["pip", "install", "--quiet", "--editable", ".[test]"], ["pytest", *sys.argv[1:]]:
    if status := subprocess.call([PYTHON, "-m", *command], cwd=ROOT):
        sys.exit(status)
