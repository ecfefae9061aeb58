"""What the page's worker calls. Jobs and answers are JSON, in the shapes of page/src/types.ts."""

import json
from io import BytesIO
from pathlib import Path
from typing import Any

from .._support.errors import InputError, own_fault
from .._support.files import read_at_most
from ..assignment.cases import load_cases
from ..assignment.loading import Source
from ..explaining.explanation import Explanation, explain
from ..grading import Finding, ProblemResult, Report
from ..grading.grader import grade
from ..grading.submission import SIZE_LIMIT
from ..reports import wording
from ..reports.explanation import changed_lines, doubt
from ..reports.explanation_json import explanation_data
from ..reports.failure_view import FailureView, view_of_failure, view_of_result
from ..reports.json_report import as_data
from ..running.backend import StartBackend
from .worker_backend import Heartbeat, Loss, Worker

_SEARCH_SECONDS = 20


class Session:
    """One assignment, loaded once for all the jobs that the page sends."""

    def __init__(self, folder: str, heartbeat: Heartbeat) -> None:
        """`folder` holds a pack, or else an assignment's file with its cases ready made."""
        [file] = Path(folder).glob("assignment.*")
        stored = Path(folder, "cases")
        cases = load_cases(stored.read_bytes()) if stored.exists() else None
        self._assignment = Source(file.name, file.read_bytes()).load(cases)
        self._worker = Worker(heartbeat)

    def run(self, job_text: str) -> str:
        """Do a job, and return its answer, or an error in words for the learner."""
        job = json.loads(job_text)
        losses = {loss["request"]: Loss(loss["call"], loss["cause"]) for loss in job["losses"]}
        try:
            return json.dumps({"answer": self._answer(job, self._worker.begin(losses))})
        except InputError as refusal:
            words = str(refusal)
            return json.dumps({"error": f"{words[:1].upper()}{words[1:]}."})
        except Exception as error:
            return json.dumps({"error": f"This is {own_fault(error)}."})

    def _answer(self, job: dict[str, Any], backend: StartBackend) -> dict[str, Any]:
        assignment = self._assignment
        file = assignment.file
        data = read_at_most(BytesIO(job["source"].encode(errors="replace")), SIZE_LIMIT, file)
        if job["kind"] == "check":
            return _checked(grade(assignment, file, data, backend))
        seconds = _SEARCH_SECONDS if job["kind"] == "search" else 0
        problem, call = job.get("problem"), job.get("call")
        return _explained(explain(assignment, file, data, backend, problem, call, seconds=seconds))


def _checked(report: Report) -> dict[str, Any]:
    return {
        "report": as_data(report),
        "score": wording.score(report),
        "ok": report.ok,
        "hasHandMarked": bool(report.hand_marked),
        "unreadable": wording.cannot_read(report) if report.syntax_error else "",
        "problems": [_problem(name, result) for name, result in report.problems.items()],
        "rules": _remarks(report.rules),
        "style": _remarks(report.style),
        "styleTitle": wording.style_title(report),
        "notes": [*report.notes, *wording.marked_by_hand(report)],
    }


def _problem(name: str, result: ProblemResult) -> dict[str, Any]:
    view = view_of_result(result)
    return {
        "name": name,
        "status": "forfeit" if result.is_forfeit else result.status,
        "points": wording.points(result),
        "verdict": wording.verdict(result),
        "failure": _failure(view) if view else None,
    }


def _remarks(findings: tuple[Finding, ...]) -> list[dict[str, Any]]:
    return [
        {"lines": remark.lines, "words": remark.words, "code": remark.finding.code}
        for remark in wording.remarks(findings)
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
    return {"title": view.title, "call": view.call, "rows": rows}


def _explained(explanation: Explanation) -> dict[str, Any]:
    got, got_type, _ = explanation.shown_outcome
    failure = None
    if explanation.function and explanation.failure:
        failure = _failure(view_of_failure(explanation.function, explanation.failure))
    repaired = explanation.repaired or explanation.source
    return explanation_data(explanation, reveals=False) | {
        "result": repr(got) if got_type == "str" else got,
        "failure": failure,
        "doubt": doubt(explanation),
        "changes": list(changed_lines(explanation.source, repaired)),
    }
