"""Look for edits, and pairs of them, that make every case pass."""

import time
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, islice
from typing import NamedTuple

from .._support.plain import leaves
from ..grading.trials import Trial
from ..running.outcome import CallError
from .edits import Edit, edits_of
from .mutant_runner import MutantRunner, Variant

MOST_PROVEN_LINES = 3
_PROBES, _FAILING_SAMPLE, _PASSING_SAMPLE = 4, 14, 14
_MOST_SINGLES, _MOST_PAIRS, _MOST_FIRST_EDITS = 5000, 4000, 10
_MOST_FULL_RUNS = 14
_ROUND = 400


class Attempt(NamedTuple):
    """How a variant did on the sample."""

    variant: Variant
    mended: int
    """How many of the failing cases it passes."""
    broken: int
    """How many of the passing cases it fails."""
    still_failing: list[Trial]


class Findings(NamedTuple):
    proofs: list[Variant]
    attempts: list[Attempt]
    """The single edits that mend at least one case."""
    failing: list[Trial]
    passing: list[Trial]
    """The sample that they were tried on."""


class Search:
    """Its effort is counted in variants, so it is the same on every run, within a time limit."""

    def __init__(
        self,
        bench: MutantRunner,
        shown: Trial,
        trials: Sequence[Trial],
        usual_steps: int,
        deadline: float,
    ) -> None:
        self._bench, self._usual_steps = bench, usual_steps
        self._failing = _varied([shown, *(t for t in trials if t.failed)], _FAILING_SAMPLE)
        self._passing = _varied([t for t in trials if not t.failed], _PASSING_SAMPLE)
        self._refuters: list[Trial] = []
        """Cases outside the sample on which a promising variant has failed."""
        self._proofs: list[Variant] = []
        self._full_runs = 0
        self._deadline = deadline

    def run(self) -> Findings:
        bench = self._bench
        bench.allow_for(_cases(self._passing))
        bench.allow_for(_cases([trial for trial in self._failing if not trial.is_fatal]))
        edits = edits_of(bench.outline, bench.parts, _rewordings(self._failing))[:_MOST_SINGLES]
        attempts, unblocking = self._try([(edit,) for edit in edits], self._failing[:_PROBES])
        if not self._proofs:
            self._try_pairs(edits, attempts, unblocking)
        return Findings(self._proofs, attempts, self._failing, self._passing)

    def _try(
        self, variants: list[Variant], probes: list[Trial]
    ) -> tuple[list[Attempt], list[Variant]]:
        """Those that mend a probe, and those that turn a probe's error into another outcome."""
        attempts: list[Attempt] = []
        unblocking: list[Variant] = []
        for start in range(0, len(variants), _ROUND):
            if time.monotonic() > self._deadline or self._has_enough(variants[start]):
                break
            batch, promising = variants[start : start + _ROUND], []
            for variant, trials in zip(
                batch, self._bench.screen(batch, _cases(probes)), strict=True
            ):
                if any(not trial.failed for trial in trials):
                    promising.append(variant)
                elif trials and _gets_further(probes[0], trials[0], variant):
                    unblocking.append(variant)
            attempts += (new := self._on_the_sample(promising))
            self._prove(
                [
                    a.variant
                    for a in new
                    if not a.still_failing and not a.broken and a.mended == len(self._failing)
                ]
            )
        return attempts, unblocking

    def _has_enough(self, following: Variant) -> bool:
        """After a proof, only edits that are about as likely are still worth trying."""
        return bool(self._proofs) and _rarity(following) > _rarity(self._proofs[0]) + 1

    def _on_the_sample(self, variants: list[Variant]) -> list[Attempt]:
        count = len(self._failing)
        on_failing = self._bench.screen(variants, _cases(self._failing))
        on_passing = self._bench.screen(variants, _cases(self._passing))
        return [
            Attempt(
                variant,
                mended=sum(not trial.failed for trial in bad[:count]),
                broken=len(self._passing) - sum(not trial.failed for trial in good),
                still_failing=[trial for trial in bad if trial.failed],
            )
            for variant, bad, good in zip(variants, on_failing, on_passing, strict=True)
        ]

    def _prove(self, variants: list[Variant]) -> None:
        bench = self._bench
        for variant in sorted(variants, key=_rarity):
            proven = {edit.line for proof in self._proofs for edit in proof}
            lines = {edit.line for edit in variant}
            if lines <= proven or len(lines | proven) > MOST_PROVEN_LINES:
                continue
            if self._full_runs >= _MOST_FULL_RUNS or time.monotonic() > self._deadline:
                return
            [trials] = bench.screen([variant], _cases(self._refuters))
            if any(trial.failed and not trial.is_fatal for trial in trials):
                continue
            if not (submission := bench.parsed(variant)) or bench.breaks_a_new_rule(submission):
                continue
            self._full_runs += 1
            run = bench.run_all(submission, self._usual_steps)
            if run.first_failure:
                self._refuters.append(run.first_failure)
            elif run.is_whole:
                self._proofs.append(variant)

    def _try_pairs(
        self, edits: list[Edit], attempts: list[Attempt], unblocking: list[Variant]
    ) -> None:
        best = sorted(attempts, key=lambda a: (2 * a.broken - a.mended, _rarity(a.variant)))
        helpful = [attempt.variant[0] for attempt in best[:25]]
        self._try(
            [*_twins(edits, self._bench.text), *_pairs(combinations(helpful, 2))],
            self._failing[:_PROBES],
        )
        # Then each promising edit with every other, on a case that the first leaves failing.
        firsts = _spread([v[0] for v in unblocking], 3) + _spread(
            [a.variant[0] for a in best], _MOST_FIRST_EDITS
        )
        firsts.sort(key=lambda edit: not (edit in helpful[:2] or edit.rarity == 1))
        left = _MOST_PAIRS
        for first in firsts:
            if self._proofs or left <= 0:
                return
            known = self._failing + self._passing + self._refuters
            [trials] = self._bench.screen([(first,)], _cases(known))
            probes = [trial for trial in trials if trial.failed][:1]
            variants = list(
                islice(_pairs((first, edit) for edit in edits), min(left, _MOST_PAIRS // 4))
            )
            left -= len(variants)
            self._try(variants if probes else [], probes)


def _cases(trials: Sequence[Trial]) -> list[tuple[tuple[object, ...], object]]:
    return [(trial.args, trial.expected) for trial in trials]


def _rarity(variant: Variant) -> int:
    return sum(edit.rarity for edit in variant)


def _varied(trials: list[Trial], count: int) -> list[Trial]:
    """Small ones of each kind of outcome first, then a spread that leans to the small."""
    kinds: dict[object, int] = {}
    for index, trial in enumerate(trials[:2000]):
        outcome = trial.outcome
        kind = (outcome.name, outcome.line) if isinstance(outcome, CallError) else type(outcome)
        kinds.setdefault((kind, bool(trial.expected)), index)
    shares = (0.3, 0.05, 0.6, *((step / count) ** 2 * 0.8 for step in range(count)))
    places = [
        *list(kinds.values())[:3],
        *(int(share * len(trials)) for share in shares),
        *range(count),
    ]
    return [trials[place] for place in dict.fromkeys(places) if place < len(trials)][:count]


def _gets_further(before: Trial, after: Trial, variant: Variant) -> bool:
    """Whether a call that had no answer now has one, or meets another error."""
    old, new = before.outcome, after.outcome
    if old is None:
        return type(new) is type(before.expected)
    if not isinstance(old, CallError):
        return type(old) is not type(new) is type(before.expected)
    if not isinstance(new, CallError):
        return new is not None
    is_at_error = variant[0].line == old.line and variant[0].rarity == 1
    return is_at_error and not new.is_fatal and (new.name, new.text) != (old.name, old.text)


def _spread(edits: list[Edit], count: int) -> list[Edit]:
    """The first few, but at most two on a line."""
    lines: list[int] = []
    kept = []
    for edit in edits:
        if lines.count(edit.line) < 2:
            lines.append(edit.line)
            kept.append(edit)
    return kept[:count]


def _pairs(candidates: Iterator[tuple[Edit, Edit]]) -> Iterator[Variant]:
    return (pair for pair in candidates if not pair[0].overlaps(pair[1]))


def _twins(edits: list[Edit], text: str) -> Iterator[Variant]:
    """One mistake made twice, or two things that changed places."""
    alike: dict[frozenset[object], list[Edit]] = {}
    for edit in edits:
        old = text[edit.start : edit.end]
        if old and edit.text and (edit.rarity == 1 or old in ("True", "False") or edit.is_mutation):
            matcher = SequenceMatcher(None, old, edit.text, autojunk=False)
            changes = [
                (old[a:b], edit.text[c:d])
                for tag, a, b, c, d in matcher.get_opcodes()
                if tag != "equal"
            ]
            alike.setdefault(frozenset(map(frozenset, changes)), []).append(edit)
    pairs = (pair for group in alike.values() if len(group) <= 5 for pair in combinations(group, 2))
    return islice(_pairs(pairs), _ROUND)


def _rewordings(failing: list[Trial]) -> Iterator[tuple[str, str]]:
    """Small differences between wrong texts and the right ones, each with a little context."""
    seen = set()
    for trial in failing[:6]:
        if isinstance(trial.outcome, CallError):
            continue
        for got, right in zip(leaves(trial.outcome), leaves(trial.expected), strict=False):
            if type(got) is type(right) is str and len(got) + len(right) < 300:
                matcher = SequenceMatcher(None, got, right, autojunk=False)
                for tag, a, b, c, d in matcher.get_opcodes() if matcher.ratio() > 0.6 else ():
                    for before, after in (2, 0), (0, 2), (1, 0), (0, 1):
                        lead, tail = got[max(a - before, 0) : a], got[b : b + after]
                        old = lead + got[a:b] + tail
                        if (
                            tag != "equal"
                            and old
                            and (pair := (old, lead + right[c:d] + tail)) not in seen
                        ):
                            seen.add(pair)
                            yield pair
