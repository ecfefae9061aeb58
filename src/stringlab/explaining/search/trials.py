"""Try one version's mutants on a small sample, and measure how much nearer they are to right."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ...grading.examiner import CaseResult
from ...running.outcome import error_line
from ..edits.edit import RARE, USUAL
from .candidates import Version, cost_of
from .mutants import Mutant, MutantRunner
from .sampling import Sample

_MOST_NEARER = 10
"""How many mutants of a batch go on to the sample, of those that still fail a probe."""
_MOST_NEARER_A_LINE = 3
_PROBES = 3
_MOST_LINES = 3
_MOST_PATIENT_RUNS = 2
_PATIENCE = 30
_PAST_AN_ERROR = 0.08
"""How much nearer a case counts as being, if its error has given way to another."""
_LEAST_GAIN = 1e-9


class Trials:
    """The trials of one version's mutants, on the cases whose results that version has."""

    def __init__(self, parent: Version, mutants: MutantRunner, sample: Sample) -> None:
        """`sample` holds the results of the learner's own program, from which gains are counted."""
        self._parent = parent
        self._mutants = mutants
        self._closeness = mutants.closeness
        self._cases = list(parent.results)
        self._probes = [result for result in parent.results if result.failed][:_PROBES]
        """The failing cases on which a mutant must do better, to be tried on any more."""
        self._failing_count = len(sample.failing)
        self._starting_score = self._score([*sample.failing, *sample.passing])
        self._texts_seen = {parent.text}
        self._patient_runs = 0

    def versions(self, batch: list[Mutant]) -> list[Version]:
        """Return the new versions that those of these mutants make which do better on a probe."""
        promising = self._better_on_probes(batch)
        all_results = self._mutants.run_sample(promising, self._cases)
        versions = []
        for mutant, results in zip(promising, all_results, strict=True):
            version = self._parent.after(mutant)
            if version.text in self._texts_seen or len(version.lines) > _MOST_LINES:
                continue
            self._texts_seen.add(version.text)
            if _may_only_need_longer(results) and self._patient_runs < _MOST_PATIENT_RUNS:
                self._patient_runs += 1
                [results] = self._mutants.run_sample([mutant], self._cases, _PATIENCE)
            if results:
                version = self._with_results(version, _filled(results, self._cases))
                pairs = zip(self._cases, results, strict=False)
                if any(_gets_past_error(before, after, mutant) for before, after in pairs):
                    gain = max(version.gain, self._parent.gain + _PAST_AN_ERROR)
                    version = version._replace(gain=gain)
                versions.append(version)
        return versions

    def refuted(self, version: Version, failure: CaseResult) -> Version:
        """Return a version with a failure from outside the sample, whose case then joins it."""
        if all(failure.case is not result.case for result in self._cases):
            self._cases.append(failure)
        return self._with_results(version, [*version.results, failure])

    def _better_on_probes(self, batch: list[Mutant]) -> list[Mutant]:
        """Keep the mutants that pass every probe, and the best of those that only come nearer."""
        probes = self._probes
        before = sum(map(self._closeness, probes))
        all_results = self._mutants.run_sample(batch, probes)
        passing, nearer = [], []
        for mutant, results in zip(batch, all_results, strict=True):
            gain = sum(map(self._closeness, results)) - before
            if results and _gets_past_error(probes[0], results[0], mutant):
                gain += _PAST_AN_ERROR
            if len(results) == len(probes) and not any(result.failed for result in results):
                passing.append(mutant)
            elif gain > _LEAST_GAIN:
                nearer.append((gain / (1 + cost_of(mutant)), mutant))
        nearer.sort(key=lambda pair: -pair[0])
        return passing + _a_few_a_line([mutant for _, mutant in nearer])[:_MOST_NEARER]

    def _with_results(self, version: Version, results: list[CaseResult]) -> Version:
        gain = (self._score(results) - self._starting_score) / (1 - self._starting_score)
        return version._replace(results=tuple(results), gain=gain)

    def _score(self, results: Sequence[CaseResult]) -> float:
        """Return how near some results are. The failing cases count as much as all the rest."""
        nearness = list(map(self._closeness, results))
        halves = nearness[: self._failing_count], nearness[self._failing_count :]
        return fmean(fmean(half) for half in halves if half)


def _filled(results: list[CaseResult], cases: list[CaseResult]) -> list[CaseResult]:
    """Make up the results that a hang has cut short. The cases after it count as that one does."""
    hang = results[-1].outcome
    return results + [case._replace(outcome=hang, failed=True) for case in cases[len(results) :]]


def _may_only_need_longer(results: list[CaseResult]) -> bool:
    """Tell whether a mutant is right until it is stopped. It may do work that was left out."""
    is_stopped = len(results) > 1 and results[-1].is_fatal
    return is_stopped and not any(result.failed for result in results[:-1])


def _gets_past_error(before: CaseResult, after: CaseResult, mutant: Mutant) -> bool:
    """Tell whether a likely edit has ended a case's error, only for it to meet another."""
    old, new = error_line(before.outcome), error_line(after.outcome)
    rarity = mutant[0].rarity
    if not old or not new or after.is_fatal or rarity > RARE:
        return False
    if any(edit.line == old for edit in mutant):
        return new != old or (rarity < USUAL and after.outcome != before.outcome)
    return rarity <= USUAL and new > old and new != mutant[0].line


def _a_few_a_line(mutants: list[Mutant]) -> list[Mutant]:
    """Keep the first few mutants of each line, so that one line does not crowd out the rest."""
    counts: Counter[int] = Counter()
    kept = []
    line_count = len({mutant[0].line for mutant in mutants}) or 1
    most_a_line = max(_MOST_NEARER_A_LINE, _MOST_NEARER // line_count)
    for mutant in mutants:
        counts[mutant[0].line] += 1
        if counts[mutant[0].line] <= most_a_line:
            kept.append(mutant)
    return kept
