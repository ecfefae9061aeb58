"""Try mutants on a small sample of the cases, and measure how much nearer they are to right."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ...grading.examiner import CaseResult, Run
from ...running.outcome import error_line
from ..edits.edit import RARE, USUAL
from .candidates import Neighbours, Version, cost_of
from .mutants import Mutant, MutantRunner
from .sampling import even_sample, varied_sample

_FAILING_SAMPLE = 10
_PASSING_SAMPLE = 8
_WIDE_SAMPLE = 30
_MOST_NEARER = 10
"""How many mutants of a batch go on to the sample, of those that still fail a probe."""
_MOST_NEARER_A_LINE = 3
_MOST_LINES = 3
_MOST_PATIENT_RUNS = 3
_PATIENCE = 30
_PAST_AN_ERROR = 0.08
"""How much nearer a case counts as being, if its error has given way to another."""
_FOR_BROKEN_CASES = 2
"""A change that mends some cases by breaking others is most often on a sound line."""
_LEAST_GAIN = 1e-9


class Trials:
    """One search's sample of failing and passing cases."""

    def __init__(self, mutants: MutantRunner, shown: CaseResult, run: Run) -> None:
        """`shown` is the failing case that the learner sees, and `run` is of every case."""
        self._closeness = mutants.closeness
        others = [result for result in run.failures.values() if result.case != shown.case]
        passing = [result for result in mutants.examiner.results_of(run) if not result.failed]
        failing = varied_sample([shown, *others], _FAILING_SAMPLE)
        self._failing_count = len(failing)
        self.wide_sample = even_sample([shown, *others], _WIDE_SAMPLE)
        """A larger and more even one, as the search's own can flatter a change."""
        self._wide_failing_count = len(self.wide_sample)
        self.wide_sample += even_sample(passing, _WIDE_SAMPLE)
        self._mutants = mutants
        self._sample = failing + varied_sample(passing, _PASSING_SAMPLE)
        self._starting_score = self._score(self._sample, len(failing))
        self._texts_seen = {mutants.text}
        self._patient_runs = 0
        self.original = Version.original(mutants.text)._replace(results=tuple(self._sample))
        mutants.allow_for([result for result in self._sample if not result.is_fatal])

    def versions(self, neighbours: Neighbours, batch: list[Mutant]) -> list[Version]:
        """Return the new versions that those of these mutants make which do better on a probe."""
        parent, mutants = neighbours.version, neighbours.mutants
        promising = self._better_on_probes(neighbours, batch)
        all_results = mutants.run_sample(promising, self._sample)
        versions = []
        gains: dict[int, float] = {}
        for mutant, results in zip(promising, all_results, strict=True):
            version = parent.after(mutant)
            if version.text in self._texts_seen or len(version.lines) > _MOST_LINES:
                continue
            self._texts_seen.add(version.text)
            if _may_only_need_longer(results) and self._patient_runs < _MOST_PATIENT_RUNS:
                self._patient_runs += 1
                [results] = mutants.run_sample([mutant], self._sample, _PATIENCE)
            if not results:
                continue
            versions.append(self._with_results(version, _filled(results, len(self._sample))))
            if len(mutant) == 1:
                line = mutant[0].line
                gains[line] = max(gains.get(line, 0), versions[-1].gain - parent.gain)
        neighbours.note_gains(gains)
        return versions

    def refuted(self, version: Version, failure: CaseResult) -> Version:
        """Return a version with a failure from outside the sample, whose case then joins it."""
        if all(failure.case is not result.case for result in self._sample):
            self._sample.append(failure)
        return self._with_results(version, [*version.results, failure])

    def measured_widely(self, versions: list[Version]) -> list[Version]:
        """Return these versions with their results and gains on the `wide_sample`."""
        sample = self.wide_sample
        start = self._score(sample, self._wide_failing_count)
        measured = []
        for version in versions:
            mutants = self._mutants.of_text(version.text)
            if mutants and (results := _filled(mutants.run_sample([()], sample)[0], len(sample))):
                gain = (self._score(results, self._wide_failing_count) - start) / (1 - start)
                had_passed = results[self._wide_failing_count :]
                if had_passed:
                    gain -= _FOR_BROKEN_CASES * fmean(result.failed for result in had_passed)
                measured.append(version._replace(results=tuple(results), gain=gain))
        return measured

    def _better_on_probes(self, neighbours: Neighbours, batch: list[Mutant]) -> list[Mutant]:
        """Keep the mutants that pass every probe, and the best of those that only come nearer."""
        probes = neighbours.probes
        before = sum(map(self._closeness, probes))
        all_results = neighbours.mutants.run_sample(batch, probes)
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
        start = self._starting_score
        gain = (self._score(results, self._failing_count) - start) / (1 - start)
        return version._replace(results=tuple(results), gain=gain)

    def _score(self, results: Sequence[CaseResult], failing_count: int) -> float:
        """Return how near some results are. The failing cases count as much as all the rest."""
        nearness = list(map(self._closeness, results))
        halves = nearness[:failing_count], nearness[failing_count:]
        return fmean(fmean(half) for half in halves if half)


def _filled(results: list[CaseResult], count: int) -> list[CaseResult]:
    """Make up the results that a hang has cut short. The cases after it count as that one does."""
    return results + results[-1:] * (count - len(results))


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
