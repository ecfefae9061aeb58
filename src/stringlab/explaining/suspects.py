"""Which lines to point at: those that a proof changes, or else the best guesses."""

import ast
import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .._support.text import counted
from ..grading import Failure
from ..grading.analysis.outline import Outline
from ..grading.trials import Trial
from ..running.outcome import CallError
from .edits.edit import RARE, Edit, is_literal
from .mutant_runner import MutantRunner, Variant
from .search import MOST_PROVEN_LINES, Findings

_COVERAGE_STEPS = 20_000
_STRONG_GUESS = 0.6
_WEAKEST_SHARE_OF_BEST = 0.2
_INHERITED_SHARE = 0.4
_LEAST_SHARE_OF_EVIDENCE = 0.22
"""If the best lines hold less of all the evidence than this, none of them stands out."""
_CHANGEABLE = ast.List | ast.Dict | ast.Set | ast.Call
_DECIDING = ast.Compare, ast.BinOp, ast.Call, ast.Subscript, ast.BoolOp, ast.AugAssign, ast.Break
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


def suspects_of(findings: Findings, failure: Failure, bench: MutantRunner) -> list[Suspect]:
    """Best first. An added line may only work round the fault, so strong guesses follow it."""
    proven = _proven(findings.proofs, bench.outline)
    if proven and not any(edit.manner and edit.rarity >= RARE for edit in findings.proofs[0]):
        return proven
    lines = [suspect.line for suspect in proven]
    least = _STRONG_GUESS if proven else 0
    guesses = [s for s in _guesses(findings, failure, bench, least) if s.line not in lines]
    return (proven + guesses)[:MOST_PROVEN_LINES]


def lasting_values(outline: Outline, function: str) -> list[Suspect]:
    """For a function that is wrong only after other calls: what it can keep between them."""
    lines = set()
    for part in outline.reached_from([function]):
        values = [d for arguments in part.all(ast.arguments) for d in arguments.defaults]
        values += [part.node.value] if isinstance(part.node, ast.Assign) else []
        is_changed = bool(part.name) or any(p.changes_in_place(part) for p in outline.parts)
        lines |= {v.lineno for v in values if is_changed and isinstance(v, _CHANGEABLE)}
        lines |= {node.lineno for node in part.all(ast.Global)}
    why = "A guess: the value on this line lasts from one call to the next."
    return [Suspect(n, False, why, outline.quote(n)) for n in sorted(lines)[:MOST_PROVEN_LINES]]


def _proven(proofs: list[Variant], outline: Outline) -> list[Suspect]:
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


def _guesses(
    findings: Findings, failure: Failure, bench: MutantRunner, least: float
) -> list[Suspect]:
    """None, if the evidence is spread thin."""
    failing, passing = (_lines_run(runs, bench) for runs in (findings.failing, findings.passing))
    clues: dict[int, list[Clue]] = {}
    for clue in chain(
        _partial_repairs(findings),
        _errors(findings, failure),
        _coverage(failing, passing),
        _intricacy(failing, bench),
    ):
        if clue.weight > 0:
            clues.setdefault(clue.line, []).append(clue)
    for clue in list(_origins(clues, set[int]().union(*failing), bench)):
        clues.setdefault(clue.line, []).append(clue)
    weights = {line: sum(clue.weight for clue in found) for line, found in clues.items()}
    best = sorted(weights, key=lambda line: (-weights[line], line))[:MOST_PROVEN_LINES]
    stands_out = sum(map(weights.__getitem__, best)) >= _LEAST_SHARE_OF_EVIDENCE * sum(
        weights.values()
    )
    if not best or not (stands_out or weights[best[0]] >= _STRONG_GUESS):
        return []
    least = max(least, _WEAKEST_SHARE_OF_BEST * weights[best[0]])
    reasons = {line: max(clues[line], key=lambda clue: clue.weight).why for line in best}
    return [
        Suspect(line, False, f"A guess: {reasons[line]}", bench.outline.quote(line))
        for line in best
        if weights[line] >= least
    ]


def _partial_repairs(findings: Findings) -> Iterator[Clue]:
    best: dict[int, Clue] = {}
    failing, passing = len(findings.failing), len(findings.passing)
    for variant, mended, broken, _ in findings.attempts:
        [edit] = variant
        harm = broken / passing if passing else 0
        weight = (math.sqrt(mended / failing) - 2.5 * harm) * (1.2 - 0.15 * edit.rarity)
        why = f"a small change here mends {mended} of {counted(failing, 'sampled failure')}"
        why += f", but breaks {counted(broken, 'case')} that passed." if broken else "."
        if edit.line not in best or weight > best[edit.line].weight:
            best[edit.line] = Clue(edit.line, weight, why)
    return iter(best.values())


def _errors(findings: Findings, failure: Failure) -> Iterator[Clue]:
    if failure.line:
        is_stuck = findings.failing[0].is_fatal
        why = "this is the loop that does not end." if is_stuck else "the error arises here."
        yield Clue(failure.line, 0.8, why if failure.error else "the hint is about this line.")
    others = {t.outcome.line for t in findings.failing if isinstance(t.outcome, CallError)}
    for line in sorted(filter(None, others - {failure.line})):
        yield Clue(line, 0.5, "an error arises here on another input.")


def _coverage(failing: list[set[int]], passing: list[set[int]]) -> Iterator[Clue]:
    for line in sorted(set[int]().union(*failing)) if passing else ():
        bad, good = (sum(line in run for run in runs) / len(runs) for runs in (failing, passing))
        why = (
            "failing cases run this line more often."
            if good
            else "only failing cases run this line."
        )
        yield Clue(line, 0.3 * (bad - good), why)


def _intricacy(failing: list[set[int]], bench: MutantRunner) -> Iterator[Clue]:
    """Mistakes lie where something is worked out or decided, and seldom in `return result`."""
    counts = Counter(getattr(n, "lineno", 0) for part in bench.parts for n in part.all(*_DECIDING))
    for line, count in sorted(counts.items()):
        share = sum(line in run for run in failing) / max(len(failing), 1)
        why = "the failing calls run this line, and it does much of the work."
        yield Clue(line, 0.08 * min(count, 3) * share, why)


def _origins(clues: dict[int, list[Clue]], run: set[int], bench: MutantRunner) -> Iterator[Clue]:
    """A line that goes wrong may only have been handed a wrong value."""
    best: dict[int, Clue] = {}
    for part in bench.parts:
        names = [node for node in part.all(ast.Name) if node.lineno in run]
        # A first value, such as 0 or [], is seldom the wrong one.
        starts = {node.lineno for node in part.all(ast.Assign) if is_literal(node.value)}
        stores = [n for n in names if isinstance(n.ctx, ast.Store) and n.lineno not in starts]
        for read in (node for node in names if isinstance(node.ctx, ast.Load)):
            weight = _INHERITED_SHARE * sum(clue.weight for clue in clues.get(read.lineno, ()))
            for line in {s.lineno for s in stores if s.id == read.id} - {read.lineno}:
                if weight > (best[line].weight if line in best else 0):
                    why = f"{read.id} gets its value here, and line {read.lineno} depends on it."
                    best[line] = Clue(line, weight, why)
    return iter(best.values())


def _lines_run(trials: list[Trial], bench: MutantRunner) -> list[set[int]]:
    examiner = bench.examiner
    runs = examiner.runner.cover(
        examiner.target, [trial.args for trial in trials], _COVERAGE_STEPS
    ).details
    return (
        [{n for n in lines if type(n) is int} for lines in runs if type(lines) is set]
        if type(runs) is list
        else []
    )
