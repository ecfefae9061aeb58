"""Put what the grader found into the shapes of page/src/types.ts."""

import re
from dataclasses import replace
from typing import Any

from ..assignment.loaded import LoadedAssignment
from ..core.text import counted, join_words, printable
from ..explaining.explanation import Explanation
from ..grading import Failure, Finding, ProblemResult, Report
from ..reports import wording
from ..reports.explanation_json import explanation_data, step_data
from ..reports.explanation_text import changed_lines, contrast_rows, contrast_words, doubt
from ..reports.failure_view import FailureView, view_of_result
from ..reports.json_report import as_data
from ..running.inside.surroundings import KEPT_PRINT_BYTES
from ..source.listing import Listing
from .limitations import Judgement
from .prompt import PromptReply

_KNOWN_IN_ANY_BROWSER = "dialogue", "code"
"""The rows of a failure that still hold if the browser may have caused it."""


def checked(
    judgement: Judgement, assignment: LoadedAssignment, top_level_printed: str
) -> dict[str, Any]:
    """Return the answer to a check."""
    report, unjudged = judgement
    problems = report.problems.items()
    # With several files, the others may still be graded.
    is_unreadable = report.syntax_error and not any(each.cases for _, each in problems)
    return {
        # The page shows neither of these two. Tests compare them with the terminal's.
        "report": as_data(report),
        "causes": {name: each.failure.cause.name for name, each in problems if each.failure},
        "score": _score(report, unjudged),
        "ok": report.ok and not any(not report.problems[name].bonus for name in unjudged),
        "hasHandMarked": bool(report.hand_marked),
        "unreadable": wording.cannot_read(report) if is_unreadable else "",
        "problems": [
            _problem(name, result, unjudged.get(name, ""), assignment) for name, result in problems
        ],
        "rules": _findings(report.rules, report),
        "style": _findings(report.style, report),
        "styleTitle": wording.style_title(report),
        "styleCost": counted(report.style_deduction, "point") if report.style_deduction else "",
        "notes": [*report.notes, *wording.marked_by_hand(report)],
        "printed": top_level_printed,
        "isPrintedCut": len(top_level_printed.encode()) >= KEPT_PRINT_BYTES,
    }


def explained(explanation: Explanation) -> dict[str, Any]:
    """Return the answer to a trace or a search."""
    contrast = explanation.contrast
    repaired = Listing(explanation.repaired or explanation.source).files
    before = {file.name: file.text for file in Listing(explanation.source).files}
    changes = {name: list(changed_lines(before[name], text)) for name, _, text in repaired}
    return explanation_data(explanation, reveals=False) | {
        "isGuess": explanation.is_guess,
        "doubt": doubt(explanation),
        "comparison": contrast
        and {"words": contrast_words(contrast), "rows": contrast_rows(contrast)},
        "changes": [{"file": name, "lines": lines} for name, lines in changes.items() if lines],
    }


def prompted(reply: PromptReply, listing: Listing) -> dict[str, Any]:
    """Return the answer to an entry at the prompt."""
    pieces = []
    for piece in reply.pieces:
        file, line = listing.locate(piece.line) if piece.line else ("", None)
        pieces.append(piece._asdict() | {"file": file, "line": line})
    return {
        "pieces": pieces,
        "isWaiting": reply.is_waiting,
        "hasEnded": reply.has_ended,
        "steps": [step_data(step.located(listing)) for step in reply.steps],
    }


def _score(report: Report, unjudged: dict[str, str]) -> str:
    """Write the score out of the points that could be judged."""
    if not unjudged:
        return wording.score(report)
    at_best = replace(report, problems=dict(report.problems))
    known = replace(report, problems=dict(report.problems))
    for name in unjudged:
        result = report.problems[name]
        at_best.problems[name] = replace(result, points=result.max_points)
        known.problems[name] = replace(result, points=0)
    open_points = (at_best.score - at_best.bonus) - (known.score - known.bonus)
    judged = replace(known, max_score=round(report.max_score - open_points, 6))
    if not judged.max_score and not judged.score:
        return "Not judged"
    return f"{wording.score(judged)}, with {counted(len(unjudged), 'problem')} not judged"


def _problem(
    name: str, result: ProblemResult, why_unjudged: str, assignment: LoadedAssignment
) -> dict[str, Any]:
    view = view_of_result(result)
    status: str = "forfeit" if result.is_forfeit else result.status
    verdict = wording.verdict(result)
    if why_unjudged:
        status, verdict = "unjudged", "cannot be judged here"
    if view and why_unjudged:
        view = view._replace(rows=[row for row in view.rows if row.kind in _KNOWN_IN_ANY_BROWSER])
    test = _place_in_test(result.failure, assignment) if result.failure else None
    return {
        "name": name,
        "status": status,
        "points": wording.points(result),
        "verdict": verdict,
        "failure": _failure(view) | {"test": test} if view else None,
        "whyUnjudged": why_unjudged,
        "loss": _loss(name, result) if result.is_forfeit else "",
    }


def _loss(name: str, result: ProblemResult) -> str:
    """Say what broken rules take from a problem that is right."""
    lost = round(result.max_points - result.points, 6)
    share = f"{lost:g} of the" if result.points else "all"
    points = f"{result.max_points:g} {'bonus ' * result.bonus}point{'s' * (result.max_points != 1)}"
    return f"{share} {points} of {name}"


def _place_in_test(failure: Failure, assignment: LoadedAssignment) -> dict[str, Any] | None:
    """Return the line at which a test failed, or else that of its `def`, if it can be read."""
    if not failure.test or failure.test[0] not in assignment.given_files:
        return None
    file, name, line = failure.test
    text = assignment.given_files[file].decode(errors="replace")
    position = 0
    for word in name.split("."):
        definition = re.compile(rf"\b(def|class) +{re.escape(word)}\b").search(text, position)
        position = definition.start() if definition else position
    return {"file": file, "line": line or text.count("\n", 0, position) + 1}


def _findings(findings: tuple[Finding, ...], report: Report) -> list[dict[str, Any]]:
    shown = []
    for merged in wording.merged(findings):
        finding = merged.finding
        results = {name: report.problems[name] for name in finding.costs}
        words = merged.words
        if results and all(result.is_forfeit for result in results.values()):
            losses = join_words([_loss(*each) for each in results.items()])
            words = printable(f"{finding.message} This costs {losses}.")
        shown.append(
            {
                "file": finding.file,
                "lines": merged.lines,
                "words": words,
                "code": finding.code,
                "isCostly": bool(finding.costs),
            }
        )
    return shown


def _failure(view: FailureView) -> dict[str, Any]:
    rows = [
        {
            "kind": row.kind,
            "label": row.label,
            "text": row.text,
            "differsAt": row.differs_at,
            "file": row.file,
            "line": row.line,
        }
        for row in view.rows
    ]
    return {"title": view.title, "label": view.label, "call": view.call, "rows": rows}
