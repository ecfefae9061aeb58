"""What the page's worker calls. Jobs and answers are JSON, in the shapes of page/src/types.ts."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

from ..assignment.answers import load_cases
from ..assignment.loading import Source
from ..core.errors import InputError, own_fault
from ..core.files import read_at_most
from ..core.text import counted
from ..explaining.explanation import Explanation, explain
from ..grading import Finding, ProblemResult, Report
from ..grading.grader import grade_submission
from ..grading.submission import SIZE_LIMIT, Submission, Unreadable
from ..grading.suite import needs_of
from ..reports import wording
from ..reports.explanation_json import explanation_data, step_data
from ..reports.explanation_text import changed_lines, contrast_rows, contrast_words, doubt
from ..reports.failure_view import FailureView, view_of_result
from ..reports.json_report import as_data
from ..running.backend import Limits
from ..running.inside.surroundings import KEPT_PRINT_BYTES
from ..running.runner import Runner
from .limitations import Judgement, judged
from .older_python import parse_as
from .prompt import PromptEntry, PromptReply, run_entries
from .screen import Piece
from .worker_backend import Heartbeat, Loss, Worker

_SEARCH_SECONDS = 20


class PageSession:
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
        version = min((major, minor), sys.version_info[:2])
        self._worker = Worker(heartbeat, version, needs_of(self._assignment))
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
            on_traced=lambda so_far: self._tell(json.dumps({"traced": explained(so_far)})),
            on_progress=lambda share: self._tell(json.dumps({"share": share})),
        )
        return explained(explanation)

    def _check(self, submission: Submission | Unreadable) -> dict[str, Any]:
        assignment, worker = self._assignment, self._worker
        with Runner(worker.start_backend, Limits()) as runner:
            report = grade_submission(assignment, submission, runner)
        report = replace(report, python="{}.{}".format(*worker.python))
        if isinstance(submission, Unreadable):
            return checked(Judgement(report, {}), "")
        errors = runner.top_level_errors
        judgement = judged(report, assignment, submission.outline, errors, worker.limitations)
        return checked(judgement, worker.top_level_printed or "")

    def _prompt(self, submission: Submission | Unreadable, job: dict[str, Any]) -> dict[str, Any]:
        if isinstance(submission, Unreadable):
            error = submission.error
            nothing_ran = Piece("note", f"Nothing ran, as Python cannot read {submission.file}:")
            where = Piece("where", error.code, error.line)
            reply = PromptReply([nothing_ran, where, Piece("error", error.message)])
        else:
            entries = [PromptEntry(entry["code"], entry["typed"]) for entry in job["entries"]]
            reply = run_entries(
                self._assignment, submission, entries, job["seed"], self._worker, job["withSteps"]
            )
        return prompted(reply)


# Put what the grader found into the shapes of page/src/types.ts.

_KNOWN_IN_ANY_BROWSER = "dialogue", "code"
"""The rows of a failure that still hold if the browser may have caused it."""


def checked(judgement: Judgement, top_level_printed: str) -> dict[str, Any]:
    """Return the answer to a check."""
    report, unjudged = judgement
    problems = report.problems.items()
    return {
        # The page shows neither of these two. Tests compare them with the terminal's.
        "report": as_data(report),
        "causes": {name: each.failure.cause.name for name, each in problems if each.failure},
        "score": _score(report, unjudged),
        "ok": report.ok,
        "hasHandMarked": bool(report.hand_marked),
        "unreadable": wording.cannot_read(report) if report.syntax_error else "",
        "problems": [_problem(name, result, unjudged.get(name, "")) for name, result in problems],
        "rules": _remarks(report.rules),
        "style": _remarks(report.style),
        "styleTitle": wording.style_title(report),
        "notes": [*report.notes, *wording.marked_by_hand(report)],
        "printed": top_level_printed,
        "isPrintedCut": len(top_level_printed.encode()) >= KEPT_PRINT_BYTES,
    }


def explained(explanation: Explanation) -> dict[str, Any]:
    """Return the answer to a trace or a search."""
    repaired, contrast = explanation.repaired or explanation.source, explanation.contrast
    return explanation_data(explanation, reveals=False) | {
        "isGuess": explanation.is_guess,
        "doubt": doubt(explanation),
        "comparison": contrast
        and {"words": contrast_words(contrast), "rows": contrast_rows(contrast)},
        "changes": list(changed_lines(explanation.source, repaired)),
    }


def prompted(reply: PromptReply) -> dict[str, Any]:
    """Return the answer to an entry at the prompt."""
    return {
        "pieces": [piece._asdict() for piece in reply.pieces],
        "isWaiting": reply.is_waiting,
        "hasEnded": reply.has_ended,
        "steps": [step_data(step) for step in reply.steps],
    }


def _score(report: Report, unjudged: dict[str, str]) -> str:
    """Write the score out of the points that could be judged."""
    if not unjudged:
        return wording.score(report)
    at_best = replace(report, problems=dict(report.problems))
    for name in unjudged:
        result = report.problems[name]
        at_best.problems[name] = replace(result, points=result.max_points)
    open_points = (at_best.score - at_best.bonus) - (report.score - report.bonus)
    judged = replace(report, max_score=round(report.max_score - open_points, 6))
    if not judged.max_score and not judged.score:
        return "Not judged"
    return f"{wording.score(judged)}, with {counted(len(unjudged), 'problem')} not judged"


def _problem(name: str, result: ProblemResult, why_unjudged: str) -> dict[str, Any]:
    view = view_of_result(result)
    status: str = "forfeit" if result.is_forfeit else result.status
    verdict = wording.verdict(result)
    if view and why_unjudged:
        status, verdict = "unjudged", "cannot be judged here"
        rows = [row for row in view.rows if row.kind in _KNOWN_IN_ANY_BROWSER]
        view = view._replace(title=f"Why {name} is not judged", rows=rows)
    return {
        "name": name,
        "status": status,
        "points": wording.points(result),
        "verdict": verdict,
        "failure": _failure(view) if view else None,
        "whyUnjudged": why_unjudged,
    }


def _remarks(findings: tuple[Finding, ...]) -> list[dict[str, Any]]:
    return [
        {"lines": remark.lines, "words": remark.words, "code": remark.finding.code}
        for remark in wording.merged(findings)
    ]


def _failure(view: FailureView) -> dict[str, Any]:
    rows = [
        {
            "kind": row.kind,
            "label": row.label,
            "text": row.text,
            "differsAt": row.differs_at,
            "line": row.line,
        }
        for row in view.rows
    ]
    return {"title": view.title, "label": view.label, "call": view.call, "rows": rows}
