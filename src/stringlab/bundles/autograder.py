"""Grade one submission on Autolab or Gradescope.

A learner's own mistake always gets a result. A fault of ours or of the machine gets none.
Gradescope then shows an error. Autolab records a 0, so no-result.txt says to ask for a regrade.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import read_source
from ..classroom.choosing import Chooser
from ..classroom.download import open_entries, with_zips_opened
from ..core.errors import InputError, own_fault
from ..core.files import write_whole
from ..core.text import join_words, printable, reason
from ..grading import Report
from ..grading.grader import grade_work
from ..grading.suite import needs_of
from ..reports.autolab_report import autolab_output
from ..reports.gradescope_report import gradescope_results
from ..reports.wording import NotGraded
from ..running.backend import Limits
from ..running.libraries import installed
from ..running.probe import NoSandboxError, with_sandbox
from ..running.process import Launcher
from ..running.runner import Runner
from ..running.sandboxes import Confinement

SETTINGS = "settings.json"
SETTINGS_VERSION = 2
CARRIED = "libraries.zip"
"""The sandbox's library, the decoder's, and the test runner if the assignment has one."""
# A little within the platforms' default limits: 180 seconds, and 600 seconds with 768 MB in all.
_AUTOLAB_LIMITS = Limits(file_seconds=165)
_GRADESCOPE_LIMITS = Limits(file_seconds=570, memory_bytes=384 * 2**20)
_NOBODY = 65534
"""The id of the user `nobody`."""
_AUTOLABS_FILES = "Makefile", "autograde.tar"
"""What Autolab puts beside the learner's file."""


def main(bundle: Path, platform: str) -> int:
    """Grade the submission, give the platform its result, and return the exit status.

    `platform` is autolab or gradescope. Any other word only loads the assignment, as a trial.
    """
    try:
        with tempfile.TemporaryDirectory() as libraries:
            Path(libraries).chmod(0o755)  # Unlike the bundle, the learner's process reads it.
            shutil.unpack_archive(bundle / CARRIED, libraries)
            sys.path.insert(0, libraries)
            settings = json.loads((bundle / SETTINGS).read_text())
            assignment = read_source(bundle / settings["assignment"], settings["seed"]).load()
            installed(needs_of(assignment).libraries)  # If one is missing, there is no score.
            if platform == "autolab":
                _run_on_autolab(assignment, bundle, settings["names"])
            elif platform == "gradescope":
                _run_on_gradescope(assignment)
    except Exception as error:
        cause = reason(error) if isinstance(error, InputError | OSError) else own_fault(error)
        print(printable(cause), file=sys.stderr)
        return 1
    return 0


def _run_on_autolab(
    assignment: LoadedAssignment, bundle: Path, problem_names: dict[str, str]
) -> None:
    """Grade the file in the current folder, and print the scores."""
    result = _grade_folder(
        assignment, Path(), _confined(assignment, None), _AUTOLAB_LIMITS, leave_out=bundle
    )
    sys.stdout.buffer.write(autolab_output(result, problem_names).encode())


def _run_on_gradescope(assignment: LoadedAssignment) -> None:
    """Grade the file in submission/, and write results/results.json."""
    # Gradescope starts us as root, and the learner's code must not run so.
    confinement = _confined(assignment, user=_NOBODY if os.geteuid() == 0 else None)
    result = _grade_folder(assignment, Path("submission"), confinement, _GRADESCOPE_LIMITS)
    write_whole(Path("results/results.json"), gradescope_results(result).encode())


def _confined(assignment: LoadedAssignment, user: int | None) -> Confinement:
    """Use a sandbox if the kernel allows one. If not, the platform's container is all there is."""
    job = Path.cwd()
    shared = [each for each in ("/tmp", "/dev/shm") if not job.is_relative_to(each)]
    if any(problem.hidden for problem in assignment.problems):  # They could carry its inputs.
        shared = [each for each in shared if each in "".join(assignment.test_sources.values())]
    confinement = Confinement(hidden=(job,), user=user, shared=tuple(filter(os.path.isdir, shared)))
    try:
        return with_sandbox(confinement, job)
    except NoSandboxError:
        return confinement


def _grade_folder(
    assignment: LoadedAssignment,
    folder: Path,
    confinement: Confinement,
    limits: Limits,
    leave_out: Path | None = None,
) -> Report | NotGraded:
    """Find the homework among a learner's files, and grade it."""
    try:
        with open_entries(folder, leave_out) as entries:
            files = [entry for entry in entries if entry.path not in _AUTOLABS_FILES]
            files = [entry for entry in with_zips_opened(files) if entry.read]
            # The learner was asked for this name, and sees at once which file was graded.
            named = [entry for entry in files if entry.path == assignment.file]
            chooser = Chooser(assignment)
            entry, note = chooser.choose(named or files)
            if not entry:
                return NotGraded(f"{note}. Hand in {join_words(list(assignment.wanted_files))}")
            with Runner(Launcher(confinement), limits, needs_of(assignment)) as runner:
                return grade_work(assignment, chooser.work_of(entry, files), runner)
    except InputError as refusal:
        return NotGraded(str(refusal))
