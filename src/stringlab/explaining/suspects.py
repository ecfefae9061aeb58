"""Choose the lines to point at: those that a proof changes, or else one guess, or none."""

import ast
import math
from collections.abc import Iterator
from typing import NamedTuple

from ..core.text import counted
from ..grading import Failure
from ..running.outcome import error_line
from ..source.nodes import Function, called_name
from ..source.outline import Outline
from .edits import Edit
from .edits.edit import EVIDENT, is_literal
from .edits.terms import kind_of_value
from .search.candidates import Version
from .search.searching import Findings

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


def proven_suspects(findings: Findings, causes: list[Suspect], outline: Outline) -> list[Suspect]:
    """List the lines of the proof, and then any other `causes` that the run showed."""
    assert findings.proof
    edits: dict[int, Edit] = {}
    for edit in sorted(findings.proof.edits, key=lambda edit: edit.rarity):
        edits.setdefault(edit.line, edit)
    cause_of = {cause.line: cause.why for cause in causes}
    suspects = []
    for line, edit in edits.items():
        sentences = [cause_of.get(line, ""), _why_proven(edit, list(edits), outline)]
        if line == list(edits)[-1]:
            sentences.append(_evidence(findings))
        suspects.append(Suspect(line, True, " ".join(sentences).strip(), outline.quote(line)))
    return suspects + [cause for cause in causes if cause.line not in edits]


def _why_proven(edit: Edit, lines: list[int], outline: Outline) -> str:
    others = [outline.place(line) for line in sorted(lines) if line != edit.line]
    if not others:
        return f"{_ENOUGH[edit.manner]}."
    changes = "a change at line" if len(others) == 1 else "changes at lines"
    return f"{_PART[edit.manner]} is enough, together with {changes} {' and '.join(others)}."


def _evidence(findings: Findings) -> str:
    """Say what a proof has passed."""
    cases = counted(findings.cases, "case")
    if findings.further_inputs:
        further = counted(findings.further_inputs, "further input")
        return f"The changed file passes the problem's {cases}, and {further}."
    return f"The changed file passes the problem's {cases}; no other input was tried."


def guessed_suspect(findings: Findings, failure: Failure, outline: Outline) -> Suspect | None:
    """Return the line with the most evidence against it, or None if that evidence is weak."""
    clue = likeliest_line(findings, failure, outline)
    if not clue:
        return None
    return Suspect(clue.line, False, f"A guess: {clue.why}", outline.quote(clue.line))


# Weigh the evidence against each line, for when no version of the program is right.
#
# The weights were fitted to the benchmark's tuning half, so that a line's share of the evidence is
# about the chance that it is faulty.

_FOR_PROMISE = 3.2
_FOR_HELPFULNESS = 2.6
_FOR_AN_EVIDENT_SLIP = 1.3
_FOR_BEING_RUN = 2.2
_FOR_FAILING_RUNS = 1.1
_FOR_THE_HINT = 0.5
_FOR_AN_ERROR = -0.7
_FOR_AN_OPERATION = 0.4
_FOR_A_SEARCH = 1.9
_FOR_A_FIRST_VALUE = -1.0
_LEAST_GAIN = 0.1
"""A change that does less good than this is no reason for a guess."""
_LEAST_SHARE = 0.2
"""If the likeliest line has less of the evidence than this, none stands out."""
_DECIDING = ast.Compare, ast.BinOp, ast.Call, ast.Subscript, ast.BoolOp, ast.AugAssign, ast.Break
_SEARCHES = "index", "find", "count", "replace", "remove"
"""Methods that act on the first match, or on every one, where beginners expect another."""


class Clue(NamedTuple):
    """One reason to suspect a line or, if its weight is negative, not to."""

    line: int
    weight: float
    why: str = ""
    """Empty for a clue that is too slight to be given as the reason for a guess."""


def likeliest_line(findings: Findings, failure: Failure, outline: Outline) -> Clue | None:
    """Return the best clue of the line with the most evidence, or None if no line stands out."""
    statements = _statements_in_question(findings, outline)
    clues: dict[int, list[Clue]] = {line: [] for line in statements}
    for clue in (
        *_partial_repairs(findings),
        *_runs(findings, failure, list(statements)),
        *_sorts_of_code(statements, findings),
    ):
        clues.get(clue.line, []).append(clue)
    odds = {line: math.exp(sum(clue.weight for clue in clues[line])) for line in sorted(clues)}
    if not odds:
        return None
    likeliest = max(odds, key=odds.__getitem__)
    reasons = [clue for clue in clues[likeliest] if clue.why and clue.weight > 0]
    if not reasons or odds[likeliest] < _LEAST_SHARE * sum(odds.values()):
        return None
    return max(reasons, key=lambda clue: clue.weight)


def _statements_in_question(findings: Findings, outline: Outline) -> dict[int, ast.stmt]:
    """Return, by its line, each statement that a failing case runs or that an edit has helped."""
    lines = {line for run in findings.failing_runs for line in run}
    lines.update(line for version in findings.partial for line in version.lines)
    statements: dict[int, ast.stmt] = {}
    for part in outline.parts:
        for node in ast.walk(part.node):
            is_heading = isinstance(node, Function | ast.ClassDef | ast.Import | ast.ImportFrom)
            if isinstance(node, ast.stmt) and not is_heading and node.lineno in lines:
                statements.setdefault(node.lineno, node)
    return statements


def _partial_repairs(findings: Findings) -> Iterator[Clue]:
    """Suspect the lines of the versions that came nearest to being right, with likely edits."""
    # The 1 stands for a fault that no edit has touched.
    total = 1 + sum(version.promise for version in findings.partial)
    for line in {line for version in findings.partial for line in version.lines}:
        versions = [version for version in findings.partial if line in version.lines]
        share = sum(version.promise / len(version.lines) for version in versions) / total
        alone = [version for version in versions if len(version.lines) == 1]
        best = max(alone or versions, key=_helpfulness)
        helpfulness = _helpfulness(best) if alone else 0
        weight = _FOR_PROMISE * share + _FOR_HELPFULNESS * helpfulness
        yield Clue(line, weight, _how_it_helps(best, findings))
        firsts = [version.edits[0] for version in versions]
        if any(edit.rarity == EVIDENT and edit.line == line for edit in firsts):
            yield Clue(
                line, _FOR_AN_EVIDENT_SLIP, "it is written in a way that seldom does what is meant."
            )


def _helpfulness(version: Version) -> float:
    return math.sqrt(max(version.gain, 0)) * (1 - 0.12 * version.cost)


def _how_it_helps(version: Version, findings: Findings) -> str:
    """Say what a version does to the sample, or return '' if it does no good."""
    if version.gain < _LEAST_GAIN:
        return ""
    pairs = list(zip(findings.sample, version.results, strict=False))
    failing = sum(before.failed for before, _ in pairs)
    mended = sum(before.failed and not after.failed for before, after in pairs)
    broken = sum(after.failed and not before.failed for before, after in pairs)
    change = "a small change here" + (", with one elsewhere," if len(version.lines) > 1 else "")
    if not mended:  # To give an answer of the right type is a small gain, and easy on any line.
        is_nearer = version.gain >= 2 * _LEAST_GAIN
        return f"{change} brings the wrong answers nearer to the right ones." if is_nearer else ""
    words = f"{change} mends {mended} of {counted(failing, 'sampled failure')}"
    return words + (f", but breaks {counted(broken, 'case')} that passed." if broken else ".")


def _runs(findings: Findings, failure: Failure, lines: list[int]) -> Iterator[Clue]:
    """Suspect the lines that the failing cases run, and that of a hint."""
    for line in lines:
        in_failing = _share_with(line, findings.failing_runs)
        yield Clue(line, _FOR_BEING_RUN * in_failing)
        if findings.passing_runs:
            in_passing = _share_with(line, findings.passing_runs)
            why = "" if in_passing else "of the cases that were watched, only failing ones run it."
            yield Clue(line, _FOR_FAILING_RUNS * (in_failing - in_passing), why)
    if failure.line and not failure.error:
        yield Clue(failure.line, _FOR_THE_HINT, "the hint is about this line.")
    # An error that no edit on its own line could mend is most often the work of another line.
    yield Clue(error_line(findings.sample[0].outcome), _FOR_AN_ERROR)


def _share_with(line: int, runs: list[list[int]]) -> float:
    return sum(line in lines for lines in runs) / len(runs) if runs else 0


def _sorts_of_code(statements: dict[int, ast.stmt], findings: Findings) -> Iterator[Clue]:
    """Suspect a line that works something out or searches, more than a `count = 0`."""
    for line, statement in statements.items():
        nodes = [node for node in ast.walk(statement) if getattr(node, "lineno", 0) == line]
        operations = sum(isinstance(node, _DECIDING) for node in nodes)
        yield Clue(line, _FOR_AN_OPERATION * min(operations, 4))
        if any(_is_a_search(node, findings.types.get(line, {})) for node in nodes):
            why = "a search such as this one often finds more, or less, than is meant."
            yield Clue(line, _FOR_A_SEARCH, why)
        if isinstance(statement, ast.Assign) and is_literal(statement.value):
            yield Clue(line, _FOR_A_FIRST_VALUE)


def _is_a_search(node: ast.AST, types: dict[str, str]) -> bool:
    match node:
        case ast.Compare(_, [ast.In() | ast.NotIn()], [searched]):  # In a text, it finds any part.
            return kind_of_value(searched, types) == "str"
    return isinstance(node, ast.Call) and called_name(node) in _SEARCHES
