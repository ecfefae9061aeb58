"""Look for an edit, or a pair of them, that makes every case pass. Such a mutant is a proof.

Each mutant is first tried on a few failing cases, the probes. One that mends a probe is tried on a
sample of failing and passing cases. One that passes the whole sample is run on every case.
"""

import time
from collections.abc import Sequence
from itertools import combinations, islice
from typing import NamedTuple

from ..grading.examiner import CaseResult, Run
from ..running.outcome import CallError
from .edits import Edit, edits_of
from .edits.edit import COMMON
from .mutant_runner import Mutant, MutantRunner
from .pairing import at_most_two_a_line, compatible_pairs, twin_edits
from .sampling import rewordings, varied_sample

MOST_PROVEN_LINES = 3
_PROBES = 4
_SAMPLE = 14
_MOST_SINGLES = 5000
_MOST_PAIRS = 4000
_MOST_HELPFUL_EDITS = 25
_MOST_FIRST_EDITS = 10
_MOST_UNBLOCKING_EDITS = 3
_MOST_FULL_RUNS = 14
_ROUND = 400
"""How many mutants are tried between looks at the clock."""


class Attempt(NamedTuple):
    """How a mutant did on the sample."""

    mutant: Mutant
    mended: int
    """How many of the failing cases it passes."""
    broken: int
    """How many of the passing cases it fails."""


class Findings(NamedTuple):
    """What a search found."""

    proofs: list[Mutant]
    attempts: list[Attempt]
    """The single edits that mend at least one case."""
    failing: list[CaseResult]
    passing: list[CaseResult]
    """The sample that they were tried on."""


class Search:
    """One search. Its effort is counted in mutants, so within its time it is always the same."""

    def __init__(self, mutants: MutantRunner, shown: CaseResult, run: Run, deadline: float) -> None:
        """`shown` is the failing case that the learner sees, and `run` is of every case."""
        self._mutants = mutants
        self._deadline = deadline
        # The steps of a run that ended in a hang say nothing of what a right answer needs.
        self._usual_steps = 0 if shown.is_fatal else run.steps
        passing = [result for result in mutants.examiner.results_of(run) if not result.failed]
        self._failing = varied_sample([shown, *run.failures.values()], _SAMPLE)
        self._passing = varied_sample(passing, _SAMPLE)
        self._refuters: list[CaseResult] = []
        """Cases outside the sample on which a promising mutant has failed."""
        self._proofs: list[Mutant] = []
        self._full_runs = 0

    def run(self) -> Findings:
        """Try single edits and, if none is a proof, pairs."""
        mutants = self._mutants
        mutants.allow_for(self._passing)
        mutants.allow_for([result for result in self._failing if not result.is_fatal])
        edits = edits_of(mutants.outline, mutants.parts, rewordings(self._failing))[:_MOST_SINGLES]
        attempts, unblocking = self._try([(edit,) for edit in edits], self._failing[:_PROBES])
        if not self._proofs:
            self._try_pairs(edits, attempts, unblocking)
        return Findings(self._proofs, attempts, self._failing, self._passing)

    def _try(
        self, mutants: list[Mutant], probes: list[CaseResult]
    ) -> tuple[list[Attempt], list[Mutant]]:
        """Try mutants, keeping any proofs.

        Returns those that mend a probe, and those that only get the first probe past its error.
        """
        attempts: list[Attempt] = []
        unblocking: list[Mutant] = []
        for start in range(0, len(mutants), _ROUND):
            if self._is_out_of_time() or self._has_enough(mutants[start]):
                break
            batch = mutants[start : start + _ROUND]
            promising = []
            for mutant, results in zip(batch, self._mutants.run_sample(batch, probes), strict=True):
                if _count_passes(results):
                    promising.append(mutant)
                elif results and _gets_further(probes[0], results[0], mutant):
                    unblocking.append(mutant)
            tried = self._try_on_sample(promising)
            attempts += tried
            self._prove([each.mutant for each in tried if self._passes_sample(each)])
        return attempts, unblocking

    def _is_out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def _has_enough(self, following: Mutant) -> bool:
        """Tell whether to stop: after a proof, only edits about as likely are worth trying."""
        return bool(self._proofs) and _rarity(following) > _rarity(self._proofs[0]) + 1

    def _try_on_sample(self, mutants: list[Mutant]) -> list[Attempt]:
        on_failing = self._mutants.run_sample(mutants, self._failing)
        on_passing = self._mutants.run_sample(mutants, self._passing)
        attempts = []
        for mutant, failing, passing in zip(mutants, on_failing, on_passing, strict=True):
            broken = len(self._passing) - _count_passes(passing)
            attempts.append(Attempt(mutant, _count_passes(failing), broken))
        return attempts

    def _passes_sample(self, attempt: Attempt) -> bool:
        return attempt.mended == len(self._failing) and not attempt.broken

    def _prove(self, mutants: list[Mutant]) -> None:
        """Run mutants on every case, likeliest first, if they would point to a new line."""
        for mutant in sorted(mutants, key=_rarity):
            proven = {edit.line for proof in self._proofs for edit in proof}
            lines = {edit.line for edit in mutant}
            if lines <= proven or len(lines | proven) > MOST_PROVEN_LINES:
                continue
            if self._full_runs >= _MOST_FULL_RUNS or self._is_out_of_time():
                return
            if self._is_proof(mutant):
                self._proofs.append(mutant)

    def _is_proof(self, mutant: Mutant) -> bool:
        # What refuted one mutant often refutes the next, at far less cost than a full run.
        [results] = self._mutants.run_sample([mutant], self._refuters)
        if any(result.failed and not result.is_fatal for result in results):
            return False
        submission = self._mutants.parsed(mutant)
        if not submission or self._mutants.breaks_a_new_rule(submission):
            return False
        self._full_runs += 1
        run = self._mutants.run_all(submission, self._usual_steps)
        if run.first_failure:
            self._refuters.append(run.first_failure)
            return False
        return len(run.outcomes) == len(self._mutants.examiner.cases.calls)

    def _try_pairs(
        self, edits: list[Edit], attempts: list[Attempt], unblocking: list[Mutant]
    ) -> None:
        """Try the pairs that are likeliest in themselves, then each promising edit with all."""
        attempts = sorted(attempts, key=lambda a: (2 * a.broken - a.mended, _rarity(a.mutant)))
        helpful = [attempt.mutant[0] for attempt in attempts]
        twins = islice(twin_edits(edits, self._mutants.text), _ROUND)
        both_helpful = compatible_pairs(combinations(helpful[:_MOST_HELPFUL_EDITS], 2))
        self._try([*twins, *both_helpful], self._failing[:_PROBES])

        firsts = at_most_two_a_line([edit for [edit] in unblocking])[:_MOST_UNBLOCKING_EDITS]
        firsts += at_most_two_a_line(helpful)[:_MOST_FIRST_EDITS]
        firsts.sort(key=lambda edit: not (edit in helpful[:2] or edit.rarity == COMMON))
        pairs_left = _MOST_PAIRS
        for first in firsts:
            if self._proofs or pairs_left <= 0:
                return
            # The second edit has to mend a case that the first leaves failing.
            known = self._failing + self._passing + self._refuters
            [results] = self._mutants.run_sample([(first,)], known)
            probes = [result for result in results if result.failed][:1]
            with_first = compatible_pairs((first, second) for second in edits)
            pairs = list(islice(with_first, min(pairs_left, _MOST_PAIRS // 4)))
            pairs_left -= len(pairs)
            if probes:
                self._try(pairs, probes)


def _count_passes(results: Sequence[CaseResult]) -> int:
    return sum(not result.failed for result in results)


def _rarity(mutant: Mutant) -> int:
    return sum(edit.rarity for edit in mutant)


def _gets_further(before: CaseResult, after: CaseResult, mutant: Mutant) -> bool:
    """Tell whether a call that had no fit answer now has one, or meets another error."""
    old, new = before.outcome, after.outcome
    has_right_type = type(new) is type(before.expected)
    if old is None:
        return has_right_type
    if not isinstance(old, CallError):
        return has_right_type and type(old) is not type(new)
    if not isinstance(new, CallError):
        return new is not None
    is_at_error = mutant[0].line == old.line and mutant[0].rarity == COMMON
    return is_at_error and not new.is_fatal and (new.name, new.text) != (old.name, old.text)
