"""Gather evidence against lines, for when no edit makes every case pass.

The weights were tuned on the benchmark's tuning sets. Only their proportions matter.
"""

import ast
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .._support.text import counted
from ..grading import Failure
from ..grading.analysis.outline import Part
from ..grading.examiner import CaseResult
from ..running.outcome import CallError
from .edits.edit import is_literal
from .mutant_runner import MutantRunner
from .search import Findings

_COVERAGE_STEPS = 20_000
_INHERITED_SHARE = 0.4
_DECIDING = ast.Compare, ast.BinOp, ast.Call, ast.Subscript, ast.BoolOp, ast.AugAssign, ast.Break


class Clue(NamedTuple):
    """One reason to suspect a line."""

    line: int
    weight: float
    why: str


def clues_by_line(
    findings: Findings, failure: Failure, mutants: MutantRunner
) -> dict[int, list[Clue]]:
    """Collect every kind of clue, by the line that it points to."""
    failing_runs = _lines_run(findings.failing, mutants)
    passing_runs = _lines_run(findings.passing, mutants)
    direct = [
        *_partial_repairs(findings),
        *_errors(findings, failure),
        *_coverage(failing_runs, passing_runs),
        *_intricacy(failing_runs, mutants.parts),
    ]
    clues: dict[int, list[Clue]] = {}
    for clue in direct:
        if clue.weight > 0:
            clues.setdefault(clue.line, []).append(clue)
    for clue in _origins(clues, _lines_in_any(failing_runs), mutants.parts):
        clues.setdefault(clue.line, []).append(clue)
    return clues


def _partial_repairs(findings: Findings) -> list[Clue]:
    """Suspect a line on which one edit mends many failures, and breaks few passes."""
    best: dict[int, Clue] = {}
    failing, passing = len(findings.failing), len(findings.passing)
    for [edit], mended, broken in findings.attempts:
        good = math.sqrt(mended / failing)
        harm = broken / passing if passing else 0
        likelihood = 1.2 - 0.15 * edit.rarity
        weight = (good - 2.5 * harm) * likelihood
        why = f"a small change here mends {mended} of {counted(failing, 'sampled failure')}"
        why += f", but breaks {counted(broken, 'case')} that passed." if broken else "."
        if edit.line not in best or weight > best[edit.line].weight:
            best[edit.line] = Clue(edit.line, weight, why)
    return list(best.values())


def _errors(findings: Findings, failure: Failure) -> Iterator[Clue]:
    """Suspect the line of the failure that is shown, and less so those of other errors."""
    if failure.line:
        if not failure.error:
            why = "the hint is about this line."
        elif findings.failing[0].is_fatal:
            why = "this is the loop that does not end."
        else:
            why = "the error arises here."
        yield Clue(failure.line, 0.8, why)
    outcomes = [result.outcome for result in findings.failing]
    lines = {error.line for error in outcomes if isinstance(error, CallError) and error.line}
    for line in sorted(lines - {failure.line}):
        yield Clue(line, 0.5, "an error arises here on another input.")


def _coverage(failing_runs: list[set[int]], passing_runs: list[set[int]]) -> Iterator[Clue]:
    """Suspect a line that failing cases run more often than passing ones."""
    if not passing_runs:
        return
    for line in sorted(_lines_in_any(failing_runs)):
        in_failing = _share_with(line, failing_runs)
        in_passing = _share_with(line, passing_runs)
        if in_passing:
            why = "failing cases run this line more often."
        else:
            why = "only failing cases run this line."
        yield Clue(line, 0.3 * (in_failing - in_passing), why)


def _intricacy(failing_runs: list[set[int]], parts: set[Part]) -> Iterator[Clue]:
    """Suspect a line that works something out or decides, more than a `return result`."""
    counts = Counter(getattr(node, "lineno", 0) for part in parts for node in part.all(*_DECIDING))
    why = "the failing calls run this line, and it does much of the work."
    for line, count in sorted(counts.items()):
        yield Clue(line, 0.08 * min(count, 3) * _share_with(line, failing_runs), why)


def _origins(clues: dict[int, list[Clue]], lines_run: set[int], parts: set[Part]) -> list[Clue]:
    """Pass some suspicion from a line to those that set its variables."""
    best: dict[int, Clue] = {}
    for part in parts:
        names = [node for node in part.all(ast.Name) if node.lineno in lines_run]
        reads = [node for node in names if isinstance(node.ctx, ast.Load)]
        # A first value, such as 0 or [], is seldom the wrong one.
        starts = {node.lineno for node in part.all(ast.Assign) if is_literal(node.value)}
        stores = [n for n in names if isinstance(n.ctx, ast.Store) and n.lineno not in starts]
        for read in reads:
            weight = _INHERITED_SHARE * sum(clue.weight for clue in clues.get(read.lineno, ()))
            why = f"{read.id} gets its value here, and line {read.lineno} depends on it."
            for line in {store.lineno for store in stores if store.id == read.id} - {read.lineno}:
                if weight > (best[line].weight if line in best else 0):
                    best[line] = Clue(line, weight, why)
    return list(best.values())


def _lines_run(results: list[CaseResult], mutants: MutantRunner) -> list[set[int]]:
    examiner = mutants.examiner
    cases = [result.case for result in results]
    return examiner.runner.lines_run(examiner.target, cases, _COVERAGE_STEPS)


def _lines_in_any(runs: list[set[int]]) -> set[int]:
    return {line for lines in runs for line in lines}


def _share_with(line: int, runs: list[set[int]]) -> float:
    return sum(line in lines for lines in runs) / len(runs) if runs else 0
