"""Try edits to a program: many at a time on a few cases, or one at a time on them all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, TypeAlias

from ...assignment.loaded import LoadedAssignment
from ...core.cases import Call, Case, Command, Input, NamedTest, Way
from ...core.differences import Aspect, Difference
from ...core.errors import InputError
from ...core.showing import shown
from ...core.values import to_json, value_key
from ...grading.course_rules import broken_own_rules, broken_rules
from ...grading.examiner import CaseResult, Examiner, Run, own_parts
from ...grading.grader import program_of
from ...grading.order import check_other_orders
from ...grading.submission import Submission
from ...running.compiling import compile_code, compile_whole, future_flags
from ...running.outcome import CallError, Outcome
from ...running.protocol import CompiledMutant, CoverageReply
from ...running.runner import Runner
from ...source.listing import Listing
from ...source.nodes import Function, last_line
from ...source.outline import Outline, Part
from ...source.reading import syntax_tree
from ...source.spans import Spans
from ..edits import Edit, edited

Mutant: TypeAlias = tuple[Edit, ...]
"""A program, given as the edits that make it from the original."""

# A mutant may do a few times the work of the original, and always a little.
_FEWEST_LINES = 800
_MOST_LINES = 100_000
_LINES_MARGIN = 4
_FEWEST_STEPS = 200_000
_STEPS_MARGIN = 10
_BATCH = 400
_CATCHES_ALL = re.compile(r"except\s*:|BaseException")
COVERAGE_STEPS = 2000
_WORK_OF_A_MUTANT = 0.6
_WORK_OF_A_CASE = {Call: 0.1, Input: 0.4, NamedTest: 0.6, Command: 20}
_WORK_OF_ANOTHER_CASE = 0.3
_WORK_OF_A_LINE = 0.002


@dataclass
class Effort:
    """What the runners of one search share."""

    done: float = 0
    """About 1 for each mutant that was tried on a few short cases."""
    most_lines: int = _FEWEST_LINES
    """How many lines a mutant may run on one case."""
    judged: dict[tuple[int, object], CaseResult] = field(default_factory=dict)
    """By a case's id and an outcome. Most mutants give what another has given."""
    closeness: dict[int, tuple[CaseResult, float]] = field(default_factory=dict)
    """By a result's id. The result is kept too, so that no other can get that id."""


class MutantRunner:
    """Runs mutants of one function of a submission, on a runner that only its like are using."""

    def __init__(
        self,
        assignment: LoadedAssignment,
        submission: Submission,
        examiner: Examiner,
        work: Effort | None = None,
    ) -> None:
        self.examiner = examiner
        self.submission = submission
        self.text = submission.text
        self.outline = submission.outline
        self.parts = examiner.parts_run(self.outline)
        """The top-level statements that the problem's cases can run."""
        self.is_program = Way.PROGRAM in examiner.cases.ways
        self.work = work or Effort()
        self._assignment = assignment
        self._program = program_of(submission, assignment)
        self._runs_afresh = self.is_program or bool(self._program.suite)
        """Whether a case may run a whole file again, and so needs all of a mutant's code."""
        spans = Spans(self.text)
        self._extents = {
            part: (
                spans.line_start(part.first_line),
                spans.line_start((part.node.end_lineno or 0) + 1),
            )
            for part in self.outline.parts
            if part in self.parts
        }
        self._built_from = {
            part: self.outline.reached_from(_names_used_at_once(part)) for part in self._extents
        }
        """What each statement uses as the file is run, as a decorator or a base class is used."""
        self._flags = {
            name: future_flags(part.node for part in file.parts)
            for name, file in self.outline.files.items()
        }
        examiner.runner.use(self._program)

    @property
    def lines_run_at_load(self) -> set[int]:
        """Those of the functions that a top-level statement may call, before any case begins."""
        used = set() if self.is_program else set().union(*self._built_from.values())
        nodes = [part.node for part in used if isinstance(part.node, Function)]
        return {line for node in nodes for line in range(node.lineno, last_line(node) + 1)}

    def of_text(self, text: str) -> "MutantRunner | None":
        """Return a runner for an edited file, or None if Python cannot read it."""
        try:
            return MutantRunner(
                self._assignment, self.submission.edited(text), self.examiner, self.work
            )
        except (SyntaxError, InputError):
            return None

    def cover(self, sample: Sequence[CaseResult], terms: dict[int, list[str]]) -> CoverageReply:
        """Find the lines that each of these cases runs, and the types of the terms there."""
        cases = [result.case for result in sample]
        return self._runner().cover(self.examiner.target, cases, COVERAGE_STEPS, terms)

    def closeness(self, result: CaseResult) -> float:
        """Return how near a result is to being right, from 0 to 1."""
        known = self.work.closeness
        if id(result) not in known:
            known[id(result)] = result, closeness(result, self.examiner)
        return known[id(result)][1]

    def allow_for(self, sample: Sequence[CaseResult]) -> None:
        """Let a mutant run a few times as many lines as the original needs on these cases."""
        cases = [result.case for result in sample]
        original: CompiledMutant = [], {}
        reply = self._runner().run_mutants(self.examiner.target, [original], cases, _MOST_LINES)
        self.work.most_lines = max(self.work.most_lines, _LINES_MARGIN * reply.most_lines)

    def run_sample(
        self, mutants: Sequence[Mutant], sample: Sequence[CaseResult], patience: int = 1
    ) -> list[list[CaseResult]]:
        """Run each mutant on the cases of a sample, for `patience` times the usual lines.

        A mutant's results end early at a hang, and are empty if it does not compile.
        """
        results = []
        for start in range(0, len(mutants), _BATCH):
            results += self._run_batch(mutants[start : start + _BATCH], sample, patience)
        return results

    def parsed(self, mutant: Mutant) -> Submission | None:
        """Return a mutant as a whole file, or None if Python cannot read it."""
        try:
            return self.submission.edited(edited(self.text, mutant))
        except (SyntaxError, InputError):
            return None

    def run_all(self, submission: Submission, usual_steps: int) -> Run:
        """Run an edited file on every case. A call may take a few times the `usual_steps`."""
        examiner = self.examiner
        examiner.runner.use(program_of(submission, self._assignment))
        run = examiner.run(range(len(examiner.cases.calls)), self.steps_for(usual_steps))
        check_other_orders(examiner, run, submission.outline)
        return run

    def run_others(self, others: Sequence[tuple[Case, Any]], usual_steps: int) -> list[CaseResult]:
        """Run this file on cases other than the problem's, each given with its answer."""
        examiner = self.examiner
        examiner.runner.use(self._program)
        cases = [case for case, _ in others]
        longest = max(len(to_json(answer)) for _, answer in others)
        target = examiner.target._replace(longest_expected=longest)
        outcomes, _ = examiner.runner.run(target, cases, self.steps_for(usual_steps))
        return [examiner.judge(*others[index], outcome) for index, outcome in outcomes.items()]

    def steps_for(self, usual_steps: int) -> int:
        """Return the limit on a call, given what all the cases took the original."""
        steps = max(_FEWEST_STEPS, _STEPS_MARGIN * usual_steps)
        return min(steps, self.examiner.runner.limits.call_steps)

    def _runner(self) -> Runner:
        """Return the runner, holding this program."""
        runner = self.examiner.runner
        if runner.program.text != self.text:
            runner.use(self._program)
        return runner

    def breaks_a_new_rule(self, submission: Submission) -> bool:
        """Tell whether an edited file breaks a rule that the original keeps."""
        return bool(self._broken_rules(submission.outline) - self._broken_rules(self.outline))

    def _run_batch(
        self, mutants: Sequence[Mutant], sample: Sequence[CaseResult], patience: int
    ) -> list[list[CaseResult]]:
        examiner = self.examiner
        compiled = {}
        for index, mutant in enumerate(mutants):
            try:
                compiled[index] = self._compiled_mutant(mutant)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
        cases = [result.case for result in sample]
        reply = self._runner().run_mutants(
            examiner.target, list(compiled.values()), cases, patience * self.work.most_lines
        )
        work_of_one = _WORK_OF_A_MUTANT + sum(
            _WORK_OF_A_CASE.get(type(case), _WORK_OF_ANOTHER_CASE) for case in cases
        )
        self.work.done += len(mutants) * work_of_one + _WORK_OF_A_LINE * reply.all_lines
        results: list[list[CaseResult]] = [[] for _ in mutants]
        for index, outcomes in zip(compiled, reply.outcomes, strict=True):
            for original, outcome in zip(sample, outcomes, strict=False):
                results[index].append(self._judged(original, outcome))
        return results

    def _compiled_mutant(self, mutant: Mutant) -> CompiledMutant:
        main = self._assignment.file
        statements = []
        if not self.is_program:  # That is only run whole.
            for name, text in self._changed_statements(mutant):
                statements.append((name or main, self._compiled(text, self._flags[name])))
        files = {}
        if self._runs_afresh:
            before = self.outline.listing.files
            for old, new in zip(before, Listing(edited(self.text, mutant)).files, strict=True):
                if new.text != old.text:
                    files[new.name or main] = new.text.encode(), self._compiled(new.text, 0)
        return statements, files

    def _compiled(self, text: str, flags: int) -> CodeType:
        # The limit on lines stops a mutant only once, so one that catches that needs the meter too.
        if _CATCHES_ALL.search(text):
            return compile_whole(syntax_tree(text))
        return compile_code(text, flags)

    def _judged(self, original: CaseResult, outcome: Outcome) -> CaseResult:
        key = id(original.case), outcome if type(outcome) is CallError else value_key(outcome)
        if key not in self.work.judged:
            self.work.judged[key] = self.examiner.judge(original.case, original.expected, outcome)
        return self.work.judged[key]

    def _changed_statements(self, mutant: Mutant) -> list[tuple[str, str]]:
        """Return the file and the text of each top-level statement that must be run again."""
        texts = []
        changed: set[Part] = set()
        for part, (start, end) in self._extents.items():
            # An edit just past a final newline belongs to the next statement.
            last = end - 1 if self.text[end - 1] == "\n" else end
            inside = [edit for edit in mutant if start <= edit.start <= last]
            if inside or not changed.isdisjoint(self._built_from[part]):
                changed.add(part)
                text = edited(self.text[start:end], inside, offset=start)
                texts.append((self.outline.file_of(part), text))
        return texts

    def _broken_rules(self, outline: Outline) -> Counter[str]:
        examiner = self.examiner
        parts = own_parts(examiner.problem, examiner.cases, examiner.function, outline)
        findings = broken_rules(outline, {examiner.function: parts}, self._assignment.rules)
        findings += broken_own_rules(examiner.problem, parts, outline)
        return Counter(finding.rule + finding.message for finding in findings)


def _names_used_at_once(part: Part) -> set[str]:
    """Return the names that a statement reads when it runs, and not only when it is called."""
    scopes = [scope for scope in part.scopes if not isinstance(scope.node, Function)]
    return {read.id for scope in scopes for read in scope.reads}


# Measure how near a wrong outcome is to the right one, so that a search can tell its way.

# An error is at 0, and the right answer at 1.
_NO_VALUE = 0.05
_WRONG_TYPE = 0.1
_RIGHT_TYPE = 0.2
_NEAREST = 0.65
"""The most that a wrong answer gets."""
_LONGEST_COMPARED = 300


def closeness(result: CaseResult, examiner: Examiner) -> float:
    """Return 1 for a right outcome, 0 for an error, and for a wrong answer something between."""
    if not result.failed:
        return 1
    if isinstance(result.outcome, CallError):
        return _NO_VALUE if result.outcome.has_returned else 0
    problem = examiner.problem
    if result.case.is_bare(problem.effects):
        return _of_values(result.outcome, result.expected)
    try:
        found = examiner.differences(result)
        share = sum(map(_of_difference, found)) / len(found) ** 2
    except (TypeError, ValueError, LookupError, AttributeError, ZeroDivisionError):
        return 0  # The learner's code has meddled with the observation.
    # A script is nearer for each statement that it gets right.
    return (found[0].statement * _NEAREST + share) / len(result.expected)


def _of_difference(difference: Difference) -> float:
    got, expected = difference.got, difference.expected
    if difference.aspect is Aspect.TEST:
        expected, got = got.expected, got.got
        return 0 if got is None or expected is None else _of_values(got, expected)
    if difference.aspect is not Aspect.RESULT:
        return _of_values(got, expected)
    if "raised" in got or "raised" in expected:
        return 0
    return _of_values(got["returned"], expected["returned"])


def _of_values(got: Any, expected: Any) -> float:
    if got is None:
        return _NO_VALUE
    likeness: float
    are_numbers = {type(got), type(expected)} <= {int, float}
    if are_numbers and max(abs(got), abs(expected)) < 10**100:
        likeness = 1 / (1 + 4 * abs(got - expected) / (abs(expected) + 1))
    else:
        likeness = _likeness(shown(got, _LONGEST_COMPARED), shown(expected, _LONGEST_COMPARED))
    if likeness != likeness:  # One of them is a NaN.
        likeness = 0
    if type(got) is not type(expected) and not are_numbers:
        return _WRONG_TYPE + (_NEAREST - _RIGHT_TYPE) * likeness**2
    return _RIGHT_TYPE + (_NEAREST - _RIGHT_TYPE) * likeness


def _likeness(one: str, other: str) -> float:
    """Return the share of their characters, and pairs of characters, that two texts both have."""
    pieces = [Counter([*text, *zip(text, text[1:], strict=False)]) for text in (one, other)]
    return 2 * (pieces[0] & pieces[1]).total() / (pieces[0].total() + pieces[1].total())
