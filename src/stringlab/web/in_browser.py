"""What the page's worker calls. Jobs and answers are JSON, in the shapes of page/src/types.ts."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

from .._support.errors import InputError, own_fault
from .._support.files import read_at_most
from ..assignment.cases import load_cases
from ..assignment.loading import Source
from ..explaining.explanation import explain
from ..grading.grader import grade_submission
from ..grading.submission import SIZE_LIMIT, Submission, Unreadable
from ..running.limits import Limits
from ..running.runner import Runner
from . import answers
from .limitations import Judgement, judged
from .older_python import parse_as
from .prompt import Entry, Reply, run_entries
from .terminal import Piece
from .worker_backend import Heartbeat, Loss, Worker

_SEARCH_SECONDS = 20


class Session:
    """One assignment, loaded once for all the jobs that the page sends."""

    def __init__(
        self, folder: str, python: str, heartbeat: Heartbeat, tell: Callable[[str], None]
    ) -> None:
        """`folder` holds a pack, or else an assignment's file with its cases ready made.

        `python` is the grader's version, as in '3.11'. `tell` is given the news of a long job.
        """
        [file] = Path(folder).glob("assignment.*")
        stored = Path(folder, "cases")
        cases = load_cases(stored.read_bytes()) if stored.exists() else None
        self._assignment = Source(file.name, file.read_bytes()).load(cases)
        self._tell = tell
        major, minor = map(int, python.split("."))
        self._worker = Worker(heartbeat, min((major, minor), sys.version_info[:2]))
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
        data = read_at_most(BytesIO(job["source"].encode(errors="replace")), SIZE_LIMIT, file)
        if job["kind"] == "check":
            return self._check(parse_as(self._worker.python, file, data))
        if job["kind"] == "prompt":
            return self._prompt(parse_as(self._worker.python, file, data), job)
        explanation = explain(
            self._assignment,
            file,
            data,
            self._worker.start_backend,
            job["problem"],
            seconds=_SEARCH_SECONDS if job["kind"] == "search" else 0,
            on_traced=lambda so_far: self._tell(json.dumps({"traced": answers.explained(so_far)})),
            on_progress=lambda share: self._tell(json.dumps({"share": share})),
        )
        return answers.explained(explanation)

    def _check(self, submission: Submission | Unreadable) -> dict[str, Any]:
        assignment, worker = self._assignment, self._worker
        with Runner(worker.start_backend, Limits()) as runner:
            report = grade_submission(assignment, submission, runner)
        report = replace(report, python="{}.{}".format(*worker.python))
        if isinstance(submission, Unreadable):
            return answers.checked(Judgement(report, {}), "")
        errors = runner.top_level_errors
        judgement = judged(report, assignment, submission.outline, errors, worker.limitations)
        return answers.checked(judgement, worker.top_level_printed or "")

    def _prompt(self, submission: Submission | Unreadable, job: dict[str, Any]) -> dict[str, Any]:
        if isinstance(submission, Unreadable):
            error = submission.error
            nothing_ran = Piece("note", f"Nothing ran, as Python cannot read {submission.file}:")
            where = Piece("where", error.code, error.line)
            reply = Reply([nothing_ran, where, Piece("error", error.message)])
        else:
            entries = [Entry(entry["code"], entry["typed"]) for entry in job["entries"]]
            reply = run_entries(
                self._assignment, submission, entries, job["seed"], self._worker, job["withSteps"]
            )
        return answers.prompted(reply)
