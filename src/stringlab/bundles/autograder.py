"""What runs on a platform. It needs only the standard library.

A learner's own mistake always gets a result. A fault of ours or of the machine gets none, so that
the platform shows an error, and records no 0.
"""

import json
import os
import sys
from functools import partial
from pathlib import Path

from .._support.errors import InputError, own_fault
from .._support.files import write_whole
from .._support.text import printable, reason
from ..assignment import Assignment
from ..assignment.loading import Source
from ..classroom.choosing import Chooser
from ..classroom.pile import open_pile
from ..grading import Report
from ..grading.grader import grade
from ..reports.autolab import autolab_output
from ..reports.gradescope import gradescope_results
from ..reports.wording import NotGraded
from ..running.confinement import Confinement
from ..running.limits import Limits
from ..running.process import ChildProcess

SETTINGS, SETTINGS_VERSION = "settings.json", 1
# A little within the platforms' default limits: 180 seconds, and 600 seconds with 768 MB in all.
_AUTOLAB = Limits(file_seconds=165)
_GRADESCOPE = Limits(file_seconds=570, memory_bytes=384 * 2**20)
_NOBODY = 65534


def main(bundle: Path, platform: str) -> int:
    """`platform` is autolab or gradescope; any other word only loads the assignment."""
    try:
        settings = json.loads((bundle / SETTINGS).read_text())
        name = settings["assignment"]
        assignment = Source(name, (bundle / name).read_bytes(), settings["seed"]).load()
        if platform == "autolab":
            result = _grade_folder(assignment, Path(), Confinement(), _AUTOLAB, leave_out=bundle)
            sys.stdout.buffer.write(autolab_output(result, settings["names"]).encode())
        elif platform == "gradescope":
            confinement = Confinement(user=_NOBODY if os.geteuid() == 0 else None)
            result = _grade_folder(assignment, Path("submission"), confinement, _GRADESCOPE)
            write_whole(Path("results/results.json"), gradescope_results(result).encode())
    except Exception as error:
        cause = reason(error) if isinstance(error, InputError | OSError) else own_fault(error)
        print(printable(cause), file=sys.stderr)
        return 1
    return 0


def _grade_folder(
    assignment: Assignment,
    folder: Path,
    confinement: Confinement,
    limits: Limits,
    leave_out: Path | None = None,
) -> Report | NotGraded:
    try:
        with open_pile(folder, leave_out) as entries:
            files = [e for e in entries if e.read and e.path not in ("Makefile", "autograde.tar")]
            # The learner was asked for this name, and sees at once which file was graded.
            named = [entry for entry in files if entry.path == assignment.file]
            entry, note = Chooser(assignment).choose(named or files)
            if not (entry and entry.read):
                return NotGraded(f"{note}. Hand in one file, named {assignment.file}")
            back = partial(ChildProcess, confinement)
            return grade(assignment, entry.name, entry.read(), back, limits)
    except InputError as refusal:
        return NotGraded(str(refusal))
