"""Which lines to point at: those that a proof changes, or else the best guesses."""

import ast
import math
from collections.abc import Iterator
from typing import NamedTuple

from ..grading import Failure
from ..grading.analysis.outline import Outline
from ..grading.running.outcome import Mishap
from ..grading.trials import Trial
from .bench import Bench, Variant
from .edits import Edit
from .search import MOST_PROVEN_LINES, Findings

_COVERAGE_STEPS = 20_000
_WEAKEST_GUESS = 0.3
_WEAKEST_SHARE_OF_BEST = 0.35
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
    line: int
    proven: bool
    why: str
    code: str


class Clue(NamedTuple):
    line: int
    weight: float
    why: str


def proven_suspects(proofs: list[Variant], outline: Outline) -> list[Suspect]:
    suspects: dict[int, Suspect] = {}
    for proof in proofs:
        for edit in proof:
            why = _why_proven(edit, proof)
            suspects.setdefault(edit.line, Suspect(edit.line, True, why, outline.quote(edit.line)))
    return list(suspects.values())[:MOST_PROVEN_LINES]


def _why_proven(edit: Edit, proof: Variant) -> str:
    if others := [other.line for other in proof if other.line != edit.line]:
        return f"{_PART[edit.manner]} is enough, together with a change at line {others[0]}."
    return f"{_ENOUGH[edit.manner]}."


def guessed_suspects(findings: Findings, failure: Failure, bench: Bench) -> list[Suspect]:
    """None, if the evidence is weak."""
    clues: dict[int, list[Clue]] = {}
    for clue in (
        *_partial_repairs(findings),
        *_errors(findings, failure, bench),
        *_coverage(findings, bench),
    ):
        if clue.weight > 0:
            clues.setdefault(clue.line, []).append(clue)
    weights = {line: sum(clue.weight for clue in found) for line, found in clues.items()}
    least = max(_WEAKEST_GUESS, _WEAKEST_SHARE_OF_BEST * max(weights.values(), default=0))
    ranked = sorted(
        (line for line in weights if weights[line] >= least), key=lambda n: (-weights[n], n)
    )
    return [
        Suspect(
            line,
            False,
            f"A guess: {max(clues[line], key=lambda c: c.weight).why}",
            bench.outline.quote(line),
        )
        for line in ranked[:MOST_PROVEN_LINES]
    ]


def _partial_repairs(findings: Findings) -> Iterator[Clue]:
    best: dict[int, Clue] = {}
    failing, passing = len(findings.failing), len(findings.passing)
    for variant, mended, broken, _ in findings.attempts:
        [edit] = variant
        harm = broken / passing if passing else 0
        weight = (math.sqrt(mended / failing) - 1.5 * harm) * (1.2 - 0.15 * edit.rarity)
        share = "most" if mended > failing / 2 else "some"
        why = f"a small change here mends {share} of the failures, but not all of them."
        if edit.line not in best or weight > best[edit.line].weight:
            best[edit.line] = Clue(edit.line, weight, why)
    return iter(best.values())


def _errors(findings: Findings, failure: Failure, bench: Bench) -> Iterator[Clue]:
    if failure.line:
        is_stuck = findings.failing[0].is_fatal
        why = "this is the loop that does not end." if is_stuck else "the error arises here."
        yield Clue(failure.line, 0.8, why if failure.error else "the hint is about this line.")
    others = {t.outcome.line for t in findings.failing if isinstance(t.outcome, Mishap)}
    for line in sorted(filter(None, others - {failure.line})):
        yield Clue(line, 0.5, "an error arises here on another input.")


def _coverage(findings: Findings, bench: Bench) -> Iterator[Clue]:
    failing, passing = (
        _lines_run(trials, bench) for trials in (findings.failing, findings.passing)
    )
    if not failing or not passing:
        return
    trivial = {n.lineno for part in bench.parts for n in part.all(ast.Pass, ast.FunctionDef)}
    for line in sorted(set().union(*failing) - trivial):
        bad, good = (
            sum(line in lines for lines in runs) / len(runs) for runs in (failing, passing)
        )
        why = (
            "only failing cases run this line."
            if not good
            else "failing cases run this line more often."
        )
        yield Clue(line, 0.5 * (bad - good), why)


def _lines_run(trials: list[Trial], bench: Bench) -> list[set[int]]:
    examiner = bench.examiner
    runs = examiner.runner.cover(
        examiner.target, [trial.args for trial in trials], _COVERAGE_STEPS
    ).details
    return (
        [{n for n in lines if type(n) is int} for lines in runs if type(lines) is set]
        if type(runs) is list
        else []
    )
