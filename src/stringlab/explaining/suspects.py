"""Choose the lines to point at: those that a proof changes, or else one guess, or none."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ..core.text import counted
from ..grading import Failure
from ..grading.examiner import CaseResult
from ..grading.report import Cause
from ..running.outcome import error_line
from ..source.outline import Outline
from .edits import Edit
from .edits.edit import EVIDENT
from .search.candidates import Version
from .search.mutants import MutantRunner
from .search.searching import Findings, Searcher

# By an edit's manner: the words for a proof on one line, and for one line of several.
_ENOUGH = {
    "": "A change on this line is enough",
    "move": "A change on this line is enough: it has to move, or be indented differently",
    "guard": "A change on this line is enough: it should not always run",
    "above": "Something is missing just above this line, and adding it is enough",
    "below": "Something is missing just below this line, and adding it is enough",
    "import": "A change for this line is enough: it needs an import",
}
_PART = {
    "": "A change on this line",
    "move": "Moving this line",
    "guard": "A condition for this line",
    "above": "Adding something just above this line",
    "below": "Adding something just below this line",
    "import": "An import for this line",
}
_FEW_CASES = 10


class Suspect(NamedTuple):
    """A line that may be at fault."""

    line: int
    proven: bool
    """Whether a change to it makes every case pass, and any further inputs."""
    why: str
    code: str
    file: str = ""
    """The file of `line`, if the learner has several."""
    guessed_from: str = ""
    """For a guess, the kind of evidence."""


def proven_suspects(
    findings: Findings, causes: list[Suspect], original: MutantRunner
) -> list[Suspect]:
    """List the lines of the proof. Any of the `causes` that the run showed there are told too."""
    assert findings.proof
    outline = original.outline
    edits: dict[int, Edit] = {}
    for edit in sorted(findings.proof.edits, key=lambda edit: edit.rarity):
        edits.setdefault(edit.line, edit)
    cause_of = {cause.line: cause.why for cause in causes}
    suspects = []
    for line, edit in edits.items():
        sentences = [cause_of.get(line, ""), _why_proven(edit, list(edits), outline)]
        if line == list(edits)[-1]:
            sentences.append(_evidence(findings, len(original.examiner.cases.calls)))
        suspects.append(Suspect(line, True, " ".join(sentences).strip(), outline.quote(line)))
    return suspects


def _why_proven(edit: Edit, lines: list[int], outline: Outline) -> str:
    others = [outline.place(line) for line in sorted(lines) if line != edit.line]
    if not others:
        return f"{_ENOUGH[edit.manner]}."
    changes = "a change at line" if len(others) == 1 else "changes at lines"
    return f"{_PART[edit.manner]} is enough, together with {changes} {' and '.join(others)}."


def _evidence(findings: Findings, case_count: int) -> str:
    """Say what a proof has passed."""
    cases = counted(case_count, "case")
    if findings.further_inputs:
        further = counted(findings.further_inputs, "further input")
        return f"The changed file passes the problem's {cases}, and {further}."
    luck = " With so few, a change can pass by luck." * (case_count < _FEW_CASES)
    return f"The changed file passes the problem's {cases}; no other input was tried.{luck}"


# Without a proof, a line is named only on evidence that has been right four times in five.
# docs/benchmarks.md has the rate of each kind.

_ERRORS_OF_THEIR_OWN_LINE = "NameError", "TypeError"
"""Others, such as an IndexError, are too often the work of an earlier line."""


def guessed_suspect(findings: Findings, failure: Failure, searcher: Searcher) -> Suspect | None:
    """Return a line that there is strong evidence against, if there is one."""
    outline = searcher.original.outline
    versions = [version for version in findings.nearer if len(version.edits) == 1]
    kinds = {
        "a stray return": _stray_returns(searcher),
        "a plain slip": _evident_slips(versions),
        "an error": _errors(failure, searcher.brief.sample.failing[0]),
    }
    for kind, clues in kinds.items():
        for line, why in clues:
            if line not in searcher.brief.vouched:
                return Suspect(line, False, f"A guess: {why}", outline.quote(line), "", kind)
    return None


def _stray_returns(searcher: Searcher) -> Iterator[tuple[int, str]]:
    """Yield each return that a failing case runs, and that keeps its loop from going round."""
    original = searcher.original
    runs = original.cover(searcher.brief.sample.failing, {}).lines
    for part in (part for part in original.outline.parts if part in original.parts):
        loops: list[ast.For | ast.While] = [*part.all(ast.For), *part.all(ast.While)]
        for loop in loops:
            can_go_round = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            for node in () if can_go_round else loop.body:
                if isinstance(node, ast.Return) and any(node.lineno in lines for lines in runs):
                    place = original.outline.place(loop.lineno)
                    why = f"this return ends the loop on line {place} in its first round."
                    yield node.lineno, f"{why} Should it come after the loop, or under an if?"


def _evident_slips(versions: list[Version]) -> Iterator[tuple[int, str]]:
    for version in versions:
        if version.cost == EVIDENT:
            why = "as it is written, this line seldom does what its writer means."
            yield version.edits[0].line, f"{why} Check its spelling, and where its result goes."


def _errors(failure: Failure, shown: CaseResult) -> Iterator[tuple[int, str]]:
    if not failure.line:
        return
    if failure.cause is Cause.PRINTS_INSTEAD:
        yield failure.line, "this prints the result, where it should be returned."
    elif failure.exception in _ERRORS_OF_THEIR_OWN_LINE and failure.line == error_line(
        shown.outcome
    ):
        why = f"the {failure.exception} is raised here."
        yield failure.line, f"{why} Check each name on this line, and what it holds by then."
