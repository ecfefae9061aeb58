"""Choose the lines to point at: those that a proof changes, or else one guess, or none."""

from typing import NamedTuple

from ..core.text import counted
from ..grading import Failure
from ..source.outline import Outline
from .edits import Edit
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


class Suspect(NamedTuple):
    """A line that may be at fault."""

    line: int
    proven: bool
    """Whether a change to it makes every case pass, and any further inputs."""
    why: str
    code: str
    file: str = ""
    """The file of `line`, if the learner has several."""


def proven_suspects(
    findings: Findings, causes: list[Suspect], original: MutantRunner
) -> list[Suspect]:
    """List the lines of the proof, and then any other `causes` that the run showed."""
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
    return suspects + [cause for cause in causes if cause.line not in edits]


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
    return f"The changed file passes the problem's {cases}; no other input was tried."


def guessed_suspect(findings: Findings, failure: Failure, searcher: Searcher) -> Suspect | None:
    """Return a line that there is strong evidence against, if there is one."""
    return None
