"""The programs that a search reaches, and the edits that are still to be tried on each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, islice, product
from typing import NamedTuple

from ...grading.examiner import CaseResult
from ...running.outcome import error_line
from ..edits import Edit, built_edits_of, edited, edits_of, sites_of, terms_of
from ..edits.edit import COMMON, EVIDENT, FAR_FETCHED, RARE, USUAL
from .mutants import Mutant, MutantRunner
from .sampling import evidence_in

_COST_OF_A_FURTHER_EDIT = 0.5


class Version(NamedTuple):
    """A program's text, how it was made, and how it does on the search's sample."""

    text: str
    origins: list[int]
    """For each of its lines, the line of the learner's file that it came from."""
    edits: tuple[Edit, ...] = ()
    """Those that made it, each on the text that the last left. Their lines are the learner's."""
    cost: float = 0
    """How unlikely they are to be needed, all told."""
    results: tuple[CaseResult, ...] = ()
    gain: float = 0
    """How much of the way it has come from the learner's program (0) to a right one (1)."""

    @classmethod
    def original(cls, text: str) -> "Version":
        """Return the learner's own program."""
        return cls(text, list(range(1, text.count("\n") + 2)))

    @property
    def lines(self) -> frozenset[int]:
        """The lines of the learner's file that its edits are on."""
        return frozenset(edit.line for edit in self.edits)

    def cost_with(self, mutant: Mutant) -> float:
        """Return the cost after some more edits."""
        return self.cost + cost_of(mutant) + _COST_OF_A_FURTHER_EDIT * bool(self.edits)

    def after(self, mutant: Mutant) -> "Version":
        """Return the version that some more edits make, with no results yet."""
        in_order = sorted(mutant, reverse=True)  # So that none moves the text of the next.
        origins = self.origins
        for edit in in_order:
            origins = _origins_after(edit, self.text, origins, self.origins[edit.line - 1])
        made = tuple(edit._replace(line=self.origins[edit.line - 1]) for edit in in_order)
        return Version(
            edited(self.text, mutant), origins, self.edits + made, self.cost_with(mutant)
        )

    def without(self, index: int, original: str) -> "Version | None":
        """Make the version again without one of its edits, unless a later one builds on that."""
        left_out = self.edits[index]
        start, end = left_out.start, left_out.start + len(left_out.text)
        shift = left_out.end - end
        kept = list(self.edits[:index])
        for edit in self.edits[index + 1 :]:
            if edit.start >= end:
                kept.append(edit._replace(start=edit.start + shift, end=edit.end + shift))
            elif edit.end <= start:
                kept.append(edit)
                growth = len(edit.text) - (edit.end - edit.start)
                start, end = start + growth, end + growth
            else:
                return None
        text = reduce(lambda so_far, edit: edited(so_far, [edit]), kept, original)
        return self._replace(text=text, edits=tuple(kept), cost=cost_of(tuple(kept)))


def cost_of(mutant: Mutant) -> float:
    """Return how unlikely it is that all of these edits are needed."""
    return sum(edit.rarity for edit in mutant) + _COST_OF_A_FURTHER_EDIT * (len(mutant) - 1)


def _origins_after(edit: Edit, text: str, origins: list[int], own_origin: int) -> list[int]:
    """Follow each line through an edit. A line that it adds or changes comes from its own."""
    start = text.rfind("\n", 0, edit.start) + 1
    rest_of_line = text[edit.end :].partition("\n")[0]
    old_lines = (text[start : edit.end] + rest_of_line).split("\n")
    new_lines = (text[start : edit.start] + edit.text + rest_of_line).split("\n")
    first = text.count("\n", 0, start)
    end = first + len(old_lines)
    origin_of = dict(zip(map(str.strip, old_lines), origins[first:end], strict=True))
    new_origins = [origin_of.get(line.strip(), own_origin) for line in new_lines]
    return origins[:first] + new_origins + origins[end:]


# List the mutants of one version, the most promising first.

_WATCHED_CASES = 6
# What is known of a line brings its edits forward, by this much rarity.
FOR_AN_ERROR = 0.5
FOR_FAILING_RUNS = 0.6
_WORK_OF_A_VERSION = 40
_WORK_OF_AN_EDIT = 0.2
_WORK_OF_A_BUILT_EDIT = 0.04


def mutants_of(
    version: Version, runner: MutantRunner, costs: tuple[float, float], known: Mapping[int, float]
) -> Iterator[Mutant]:
    """Yield the mutants whose versions would cost more than the first of `costs`, up to the second.

    `known` says how far to bring forward the edits on each of the learner's lines.
    """
    failing = [result for result in version.results if result.failed][:_WATCHED_CASES]
    passing = [result for result in version.results if not result.failed][:_WATCHED_CASES]
    sites = sites_of(runner.outline, runner.parts, runner.is_program)
    failing_runs, types = runner.cover(failing, terms_of(sites))
    lines_run = runner.lines_run_at_load.union(*failing_runs)
    evidence = evidence_in(failing, runner.examiner)._replace(lines_run=lines_run, types=types)
    forward = _suspicion(failing, failing_runs, runner.cover(passing, {}).lines)
    forward.update({line: known.get(origin, 0) for line, origin in enumerate(version.origins, 1)})
    least, most = costs

    def in_order(mutants: list[Mutant]) -> list[Mutant]:
        wanted = [each for each in mutants if least < version.cost_with(each) <= most]
        return sorted(wanted, key=lambda each: cost_of(each) - min(forward[e.line] for e in each))

    edits = edits_of(sites, evidence)
    runner.work.done += _WORK_OF_A_VERSION + _WORK_OF_AN_EDIT * len(edits)
    pairs = [] if version.edits else likely_pairs(edits)
    yield from in_order([*zip(edits), *repeated_edits(edits, version.text), *pairs])
    if version.cost + FAR_FETCHED <= most:  # These are many, and few searches get this far.
        built = built_edits_of(sites, evidence)
        runner.work.done += _WORK_OF_A_BUILT_EDIT * len(built)
        yield from in_order([*zip(built)])


def _suspicion(
    failing: Sequence[CaseResult], failing_runs: list[list[int]], passing_runs: list[list[int]]
) -> Counter[int]:
    """Weigh each line by the errors on it, and by how much more the failing cases run it."""
    weights: Counter[int] = Counter()
    for runs, weight in (failing_runs, FOR_FAILING_RUNS), (passing_runs, -FOR_FAILING_RUNS / 2):
        for lines in runs:
            weights.update(dict.fromkeys(lines, weight / len(runs)))
    weights.update(dict.fromkeys([error_line(each.outcome) for each in failing], FOR_AN_ERROR))
    return weights


# Choose the edits that are tried together, though neither may help by itself.

_MOST_PAIRS = 600
_MOST_ALIKE = 4
"""More edits than this that make one change are a habit of the program, and not one mistake."""


def repeated_edits(edits: list[Edit], text: str) -> Iterator[Mutant]:
    """Yield each two, and all, of the edits that make the same change or its reverse."""
    by_change: dict[frozenset[str], list[Edit]] = {}
    for edit in edits:
        if edit.rarity <= RARE and not edit.manner:
            old = text[edit.start : edit.end]
            by_change.setdefault(_change_between(old, edit.text), []).append(edit)
    for alike in by_change.values():
        if len(alike) > _MOST_ALIKE:
            continue
        groups = [*combinations(alike, 2), *([tuple(alike)] if len(alike) > 2 else [])]
        for group in groups:
            if not any(one.overlaps(other) for one, other in combinations(group, 2)):
                # To need a change again is no less likely than to need it once.
                yield group[0], *(edit._replace(rarity=EVIDENT) for edit in group[1:])


def likely_pairs(edits: list[Edit]) -> list[Mutant]:
    """Pair the likeliest edits, for two mistakes of which each hides the mending of the other."""
    likely = [edit for edit in edits if edit.rarity <= COMMON]
    pairs: list[Mutant] = [*islice(combinations(likely, 2), _MOST_PAIRS)]
    usual = [edit for edit in edits if edit.rarity == USUAL]
    if len(pairs) + len(likely) * len(usual) <= _MOST_PAIRS:  # A short program can afford more.
        pairs += product(likely, usual)
    return [pair for pair in pairs if not pair[0].overlaps(pair[1])]


def _change_between(old: str, new: str) -> frozenset[str]:
    """Return the pieces that differ. They have no direction, so a change equals its reverse."""
    if old and old in new and not old.isdigit():  # It is put inside something.
        return frozenset([new.replace(old, "...", 1)])
    while old and old[:1] == new[:1]:
        old, new = old[1:], new[1:]
    while old and old[-1:] == new[-1:]:
        old, new = old[:-1], new[:-1]
    return frozenset([old, new])
