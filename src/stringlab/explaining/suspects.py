"""Choose the lines to point at: those that a proof changes, or else the best guesses."""

from typing import NamedTuple

from ..grading import Failure
from ..grading.analysis.outline import Outline
from .clues import clues_by_line
from .edits.edit import RARE, Edit
from .mutant_runner import Mutant, MutantRunner
from .search import MOST_PROVEN_LINES, Findings

_STRONG_GUESS = 0.6
_WEAKEST_SHARE_OF_BEST = 0.2
_LEAST_SHARE_OF_EVIDENCE = 0.22
"""If the best lines hold less of all the evidence than this, none of them stands out."""
# By an edit's manner: the words for a proof of one edit, and for one edit of a pair.
_ENOUGH = {
    "": "A change on this line is enough",
    "move": "A change on this line is enough: it has to move, or be indented differently",
    "above": "A change on this line is enough: something is missing just above it",
    "below": "A change on this line is enough: something is missing just below it",
    "import": "A change for this line is enough: it needs an import",
}
_PART = {
    "": "A change on this line",
    "move": "Moving this line",
    "above": "Adding something above this line",
    "below": "Adding something below this line",
    "import": "An import for this line",
}


class Suspect(NamedTuple):
    """A line that may be at fault."""

    line: int
    proven: bool
    """Whether a change to it makes every case pass."""
    why: str
    code: str


def suspects_of(findings: Findings, failure: Failure, mutants: MutantRunner) -> list[Suspect]:
    """List the lines to point at, best first."""
    proven = _proven(findings.proofs, mutants.outline)
    # An unusual added line may only work round the fault, so strong guesses follow it.
    if proven and not any(edit.manner and edit.rarity >= RARE for edit in findings.proofs[0]):
        return proven
    guesses = _guesses(findings, failure, mutants, least_weight=_STRONG_GUESS if proven else 0)
    proven_lines = {suspect.line for suspect in proven}
    others = [guess for guess in guesses if guess.line not in proven_lines]
    return (proven + others)[:MOST_PROVEN_LINES]


def _proven(proofs: list[Mutant], outline: Outline) -> list[Suspect]:
    suspects: dict[int, Suspect] = {}
    for proof in proofs:
        for edit in proof:
            why = _why_proven(edit, proof)
            suspects.setdefault(edit.line, Suspect(edit.line, True, why, outline.quote(edit.line)))
    return list(suspects.values())[:MOST_PROVEN_LINES]


def _why_proven(edit: Edit, proof: Mutant) -> str:
    if others := [other.line for other in proof if other.line != edit.line]:
        return f"{_PART[edit.manner]} is enough, together with a change at line {others[0]}."
    return f"{_ENOUGH[edit.manner]}."


def _guesses(
    findings: Findings, failure: Failure, mutants: MutantRunner, least_weight: float
) -> list[Suspect]:
    """Pick the lines with the most evidence against them, or none if it is spread thin."""
    clues = clues_by_line(findings, failure, mutants)
    if not clues:
        return []
    weights = {line: sum(clue.weight for clue in found) for line, found in clues.items()}
    best = sorted(weights, key=lambda line: (-weights[line], line))[:MOST_PROVEN_LINES]
    heaviest = weights[best[0]]
    weight_of_best = sum(weights[line] for line in best)
    stands_out = weight_of_best >= _LEAST_SHARE_OF_EVIDENCE * sum(weights.values())
    if not stands_out and heaviest < _STRONG_GUESS:
        return []
    suspects = []
    for line in best:
        if weights[line] >= max(least_weight, _WEAKEST_SHARE_OF_BEST * heaviest):
            why = max(clues[line], key=lambda clue: clue.weight).why
            suspects.append(Suspect(line, False, f"A guess: {why}", mutants.outline.quote(line)))
    return suspects
