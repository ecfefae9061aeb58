"""What the page's worker calls. Jobs and answers are JSON, in the words of the other reports."""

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
from ..reports.explanation import changed_lines, doubt, explanation_data
from ..reports.json_report import as_data
from ..running.runner import StartBackend
from .worker_backend import Beat, Loss, Worker

_SEARCH_SECONDS = 20


class Session:
    def __init__(self, folder: str, beat: Beat) -> None:
        """`folder` holds a pack, or else an assignment's file with its cases ready made."""
        [file] = Path(folder).glob("assignment.*")
        stored = Path(folder, "cases")
        cases = load_cases(stored.read_bytes()) if stored.exists() else None
        self._assignment = Source(file.name, file.read_bytes()).load(cases)
        self._worker = Worker(beat)

    def run(self, job_text: str) -> str:
        job = json.loads(job_text)
        losses = {loss["request"]: Loss(loss["call"], loss["cause"]) for loss in job["losses"]}
        try:
            return json.dumps({"answer": self._answer(job, self._worker.begin(losses))})
        except InputError as refusal:
            return json.dumps({"error": f"{str(refusal)[:1].upper()}{str(refusal)[1:]}."})
        except Exception as error:
            return json.dumps({"error": f"This is {own_fault(error)}."})

    def _answer(self, job: dict[str, Any], back: StartBackend) -> dict[str, Any]:
        assignment, file = self._assignment, self._assignment.file
        data = read_at_most(BytesIO(job["source"].encode(errors="replace")), SIZE_LIMIT, file)
        if job["kind"] == "check":
            return _report_view(grade(assignment, file, data, back))
        seconds = _SEARCH_SECONDS if job["kind"] == "search" else 0
        problem, call = job.get("problem"), job.get("call")
        return _explanation_view(
            explain(assignment, file, data, back, problem, call, seconds=seconds)
        )


def _report_view(report: Report) -> dict[str, Any]:
    return {
        "report": as_data(report),
        "score": wording.score(report),
        "ok": report.ok,
        "unreadable": wording.cannot_read(report) if report.syntax_error else "",
        "problems": [
            {
                "name": name,
                "status": "forfeit" if result.is_forfeit else result.status,
                "points": wording.points(result),
                "verdict": wording.verdict(result),
                "failure": _failure_view(result),
            }
            for name, result in report.problems.items()
        ],
        "rules": _remarks(report.rules),
        "style": _remarks(report.style),
        "styleTitle": wording.style_title(report),
        "notes": report.notes,
    }


def _remarks(findings: tuple[Finding, ...]) -> list[dict[str, Any]]:
    return [
        {"lines": remark.lines, "words": remark.words, "code": remark.finding.code}
        for remark in wording.remarks(findings)
    ]


def _failure_view(result: ProblemResult) -> dict[str, Any] | None:
    if not (failure := result.failure):
        return None
    label, outcome = wording.outcome(failure)
    return {
        "call": wording.call(result),
        "expected": wording.expected(failure),
        "label": label,
        "outcome": outcome,
        "differsAt": wording.first_difference(failure),
        "printed": "\n".join(wording.printed_lines(failure.printed)),
        "groups": wording.groups(result),
        "hint": failure.hint,
        "line": failure.line,
        "code": failure.code,
    }


def _explanation_view(explanation: Explanation) -> dict[str, Any]:
    data = explanation_data(explanation, reveals=False)
    repaired = explanation.repaired or explanation.source
    failed = ProblemResult("failed", explanation.function or "", failure=explanation.failure)
    return data | {
        "result": repr(data["got"]) if data["got_type"] == "str" else data["got"],
        "failure": _failure_view(failed),
        "doubt": doubt(explanation),
        "changes": list(changed_lines(explanation.source, repaired)),
    }
