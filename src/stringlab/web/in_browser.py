"""What the page's worker calls. Jobs and answers are JSON, in the shapes of page/src/types.ts."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from ..assignment.answers import load_cases
from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import Source
from ..core.errors import InputError, own_fault
from ..core.files import read_at_most
from ..explaining.explanation import explain
from ..grading import Report
from ..grading.grader import grade_submission
from ..grading.problems import not_attempted
from ..grading.submission import SIZE_LIMIT, Submission, Unreadable, parse_submission
from ..grading.suite import needs_of
from ..grading.work import with_own_modules
from ..running.backend import Limits
from ..running.runner import Runner
from ..source.listing import Listing
from .limitations import Judgement, judged
from .page_answers import checked, explained, prompted
from .prompt import PromptEntry, PromptReply, run_entries
from .screen import Piece
from .worker_backend import Heartbeat, Loss, Worker

SHORTFALL = "shortfall.json"
_SEARCH_SECONDS = 20


class Shortfall(NamedTuple):
    """What a browser cannot do of one assignment, as was found when its site was built."""

    unjudged: dict[str, str] = {}
    """Why, for each problem that is not even run."""
    libraries: dict[str, list[str]] = {}
    """The libraries that cannot be imported, each with its modules."""
    compiled: list[str] = []
    """The modules that are missing from the other libraries."""


class PageSession:
    """One assignment, loaded once for all the jobs that the page sends."""

    def __init__(self, folder: str, heartbeat: Heartbeat, tell: Callable[[str], None]) -> None:
        """`folder` holds a pack, or else an assignment's file with its cases ready made.

        `tell` is given the news of a long job.
        """
        [file] = Path(folder).glob("assignment.*")
        stored = Path(folder, "cases")
        cases = load_cases(stored.read_bytes()) if stored.exists() else None
        assignment = Source(file.name, file.read_bytes()).load(cases)
        self._shortfall = shortfall = Shortfall(*json.loads(Path(folder, SHORTFALL).read_bytes()))
        if shortfall.libraries:
            libraries = [name for name in assignment.libraries if name not in shortfall.libraries]
            assignment = assignment.replace(libraries=libraries, cases=assignment.cases)
        self._assignment = assignment
        self._judged = _without(shortfall.unjudged, assignment)
        self._tell = tell
        lacking = [module for modules in shortfall.libraries.values() for module in modules]
        self._worker = Worker(heartbeat, needs_of(assignment), lacking + shortfall.compiled)
        self.place_address = self._worker.place.buffer_info()[0]
        """Where in memory the running request and call are, as two 32-bit numbers."""

    def run(self, job_text: str) -> str:
        """Do a job, and return its answer, or an error in words for the learner."""
        job = json.loads(job_text)
        self._worker.begin(
            {
                loss["request"]: Loss(loss["call"], loss["cause"], tuple(loss["lines"]))
                for loss in job["losses"]
            }
        )
        ending: dict[str, object]
        try:
            ending = {"answer": self._answer(job)}
        except InputError as refusal:
            words = str(refusal)
            ending = {"error": f"{words[:1].upper()}{words[1:]}."}
        except Exception as error:
            self._worker.is_spent = True
            ending = {"error": f"This is {own_fault(error)}."}
        return json.dumps(ending | {"isSpent": self._worker.is_spent})

    def _answer(self, job: dict[str, Any]) -> dict[str, Any]:
        file = self._assignment.file
        files = self._handed_in(job["source"])
        if job["kind"] == "check":
            return self._check(parse_submission(file, files))
        if job["kind"] == "prompt":
            return self._prompt(parse_submission(file, files), job)
        assert self._judged  # There is a failure to explain.
        explanation = explain(
            self._judged,
            file,
            files,
            self._worker.start_backend,
            job["problem"],
            seconds=_SEARCH_SECONDS if job["kind"] == "search" else 0,
            on_traced=lambda so_far: self._tell(json.dumps({"traced": explained(so_far)})),
            on_progress=lambda share: self._tell(json.dumps({"share": share})),
        )
        return explained(explanation)

    def _handed_in(self, listing: str) -> bytes | dict[str, bytes]:
        """Return what `check` would take of the files that the page downloads."""
        main = self._assignment.file
        files = {
            name or main: read_at_most(
                BytesIO(text.encode(errors="replace")), SIZE_LIMIT, name or main
            )
            for name, _, text in Listing(listing).files
            if text or name.endswith(".py") or not name
        }
        work = with_own_modules(self._assignment, main, files, files.get).files
        return work if isinstance(work, bytes) else dict(work)

    def _check(self, submission: Submission | Unreadable) -> dict[str, Any]:
        assignment, worker = self._assignment, self._worker
        judgement = Judgement(Report(assignment.file, {}, python=sys.version.split()[0]), {})
        if self._judged:
            with Runner(worker.start_backend, Limits()) as runner:
                judgement = Judgement(grade_submission(self._judged, submission, runner), {})
            if isinstance(submission, Submission):
                judgement = judged(
                    judgement.report,
                    self._judged,
                    submission.outline,
                    runner.top_level_errors,
                    worker.limitations,
                    worker.lacking,
                )
        results = judgement.report.problems
        whole = replace(
            judgement.report,
            problems={e.name: results.get(e.name) or not_attempted(e) for e in assignment.problems},
            max_score=float(assignment.most_points(bonus=False)),
            max_bonus=float(assignment.most_points(bonus=True)),
        )
        unjudged = judgement.unjudged | self._shortfall.unjudged
        return checked(Judgement(whole, unjudged), assignment, worker.top_level_printed or "")

    def _prompt(self, submission: Submission | Unreadable, job: dict[str, Any]) -> dict[str, Any]:
        listing = Listing(submission.text)
        if errors := [submission] if isinstance(submission, Unreadable) else submission.errors:
            error = errors[0].error
            file = listing.locate(error.line)[0] or submission.file
            nothing_ran = Piece("note", f"Nothing ran, as Python cannot read {file}:")
            where = Piece("where", error.code, error.line)
            return prompted(
                PromptReply([nothing_ran, where, Piece("error", error.message)]), listing
            )
        assert isinstance(submission, Submission)
        entries = [PromptEntry(entry["code"], entry["typed"]) for entry in job["entries"]]
        file = job["file"] if job["file"] in submission.code else self._assignment.file
        reply = run_entries(
            self._assignment, submission, file, entries, job["seed"], self._worker, job["withSteps"]
        )
        return prompted(reply, listing)


def _without(problems: dict[str, str], assignment: LoadedAssignment) -> LoadedAssignment | None:
    """Leave some problems out of an assignment. Return None if no other is left."""
    if not problems:
        return assignment
    kept = [problem for problem in assignment.problems if problem.name not in problems]
    if not kept:
        return None
    other_files = assignment.wanted_files[1:]
    return assignment.replace(problems=kept, other_files=other_files, cases=assignment.cases)
