"""Put what the grader found into the shapes of page/src/types.ts."""

from dataclasses import replace
from typing import Any

from .._support.text import counted
from ..explaining.explanation import Explanation
from ..grading import Finding, ProblemResult, Report
from ..reports import wording
from ..reports.explanation import changed_lines, doubt
from ..reports.explanation_json import explanation_data
from ..reports.failure_view import FailureView, view_of_result
from ..reports.json_report import as_data
from ..reports.steps_json import step_data
from ..running.inside.surroundings import KEPT_PRINT_BYTES
from .limitations import Judgement
from .prompt import Reply

_KNOWN_IN_ANY_BROWSER = "dialogue", "code"
"""The rows of a failure that still hold if the browser may have caused it."""


def checked(judgement: Judgement, top_level_printed: str) -> dict[str, Any]:
    """Return the answer to a check."""
    report, unjudged = judgement
    problems = report.problems.items()
    return {
        "report": as_data(report),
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
    repaired = explanation.repaired or explanation.source
    return explanation_data(explanation, reveals=False) | {
        "isGuess": explanation.is_guess,
        "doubt": doubt(explanation),
        "changes": list(changed_lines(explanation.source, repaired)),
    }


def prompted(reply: Reply) -> dict[str, Any]:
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
    return {"title": view.title, "label": view.label, "call": view.call, "rows": rows}
