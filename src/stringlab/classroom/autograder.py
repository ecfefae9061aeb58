"""What runs on a platform. It needs only the standard library, and always gives a result."""

import json
import os
import sys
from pathlib import Path

from .._files import write_whole
from .._text import reason
from ..grading import Report
from ..grading.grader import grade
from ..grading.running.confinement import Confinement
from ..grading.running.limits import Limits
from ..reports.autolab import autolab_output
from ..reports.gradescope import gradescope_results
from .pile import open_pile
from .roster import choose

# A little within the platforms' default limits of 180 and 600 seconds.
_AUTOLAB_SECONDS, _GRADESCOPE_SECONDS = 165, 570
_NOBODY = 65534


def run_autolab(bundle: Path) -> None:
    names = json.loads((bundle / "names.json").read_text())
    result = _grade_folder(Path(), Confinement(), _AUTOLAB_SECONDS, leave_out=bundle)
    sys.stdout.buffer.write(autolab_output(result, names).encode())


def run_gradescope() -> None:
    confinement = Confinement(user=_NOBODY if os.geteuid() == 0 else None)
    result = _grade_folder(Path("submission"), confinement, _GRADESCOPE_SECONDS)
    write_whole(Path("results/results.json"), gradescope_results(result).encode())


def _grade_folder(
    folder: Path, confinement: Confinement, seconds: float, leave_out: Path | None = None
) -> Report | str:
    try:
        with open_pile(folder, leave_out) as entries:
            files = [e for e in entries if e.read and e.path not in ("Makefile", "autograde.tar")]
            # The learner was asked for this name, and sees at once which file was graded.
            _, entry, note = choose("", [e for e in files if e.path == "hw3b.py"] or files)
            if not (entry and entry.read):
                return f"{note}. Hand in one file, named hw3b.py"
            return grade(entry.name, entry.read(), confinement, Limits(file_seconds=seconds))
    except (ValueError, OSError) as error:
        return reason(error)
