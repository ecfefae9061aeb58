"""Try edits to a program: many at a time on a few cases, or one at a time on them all."""

from collections import Counter
from collections.abc import Sequence
from types import CodeType
from typing import TypeAlias

from .._support.errors import InputError
from ..assignment import Assignment
from ..grading.analysis.outline import Outline
from ..grading.analysis.rules import broken_own_rules, broken_rules
from ..grading.examiner import CaseResult, Examiner, Run
from ..grading.grader import program_of
from ..grading.order import check_other_orders
from ..grading.reach import own_parts
from ..grading.submission import Submission, parse
from ..running.compiling import compile_code, future_flags
from .edits import Edit, edited
from .spans import Spans

Mutant: TypeAlias = tuple[Edit, ...]
"""A program, given as the edits that make it from the original."""

# A mutant may do a few times the work of the original, and always a little.
_FEWEST_LINES = 800
_MOST_LINES = 100_000
_LINES_MARGIN = 4
_FEWEST_STEPS = 200_000
_STEPS_MARGIN = 10
_BATCH = 400


class MutantRunner:
    """Runs mutants of one function of a submission, on a runner that nothing else is using."""

    def __init__(self, assignment: Assignment, submission: Submission, examiner: Examiner) -> None:
        self.examiner = examiner
        self.text = submission.text
        self.outline = submission.outline
        self.parts = examiner.parts_run(self.outline)
        """The top-level statements that the problem's cases can run."""
        self._assignment = assignment
        self._program = program_of(submission, assignment)
        self._flags = future_flags(part.node for part in self.outline.parts)
        self._is_program = "program" in examiner.cases.kinds
        self._most_lines = _FEWEST_LINES
        spans = Spans(self.text)
        self._extents = [
            (spans.line_start(part.first_line), spans.line_start((part.node.end_lineno or 0) + 1))
            for part in self.outline.parts
            if part in self.parts
        ]
        examiner.runner.use(self._program)

    def allow_for(self, sample: Sequence[CaseResult]) -> None:
        """Let a mutant run a few times as many lines as the original needs on these cases."""
        cases = [result.case for result in sample]
        original: list[CodeType] = []
        reply = self.examiner.runner.run_mutants(
            self.examiner.target, [original], cases, _MOST_LINES
        )
        self._most_lines = max(self._most_lines, _LINES_MARGIN * reply.most_lines)

    def run_sample(
        self, mutants: Sequence[Mutant], sample: Sequence[CaseResult]
    ) -> list[list[CaseResult]]:
        """Run each mutant on the cases of a sample.

        A mutant's results end early at a hang, and are empty if it does not compile.
        """
        results = []
        for start in range(0, len(mutants), _BATCH):
            results += self._run_batch(mutants[start : start + _BATCH], sample)
        return results

    def parsed(self, mutant: Mutant) -> Submission | None:
        """Return a mutant as a whole file, or None if Python cannot read it."""
        try:
            return parse(edited(self.text, mutant), "edited")
        except (SyntaxError, InputError):
            return None

    def run_all(self, submission: Submission, usual_steps: int) -> Run:
        """Run an edited file on every case. A call may take a few times the `usual_steps`."""
        runner = self.examiner.runner
        steps = min(max(_FEWEST_STEPS, _STEPS_MARGIN * usual_steps), runner.limits.call_steps)
        runner.use(program_of(submission, self._assignment))
        try:
            run = self.examiner.run(range(len(self.examiner.cases.calls)), steps)
            check_other_orders(self.examiner, run, submission.outline)
            return run
        finally:
            runner.use(self._program)

    def breaks_a_new_rule(self, submission: Submission) -> bool:
        """Tell whether an edited file breaks a rule that the original keeps."""
        return bool(self._broken_rules(submission.outline) - self._broken_rules(self.outline))

    def _run_batch(
        self, mutants: Sequence[Mutant], sample: Sequence[CaseResult]
    ) -> list[list[CaseResult]]:
        examiner = self.examiner
        compiled = {}
        for index, mutant in enumerate(mutants):
            texts = self._changed_statements(mutant)
            try:
                compiled[index] = [compile_code(text, self._flags) for text in texts]
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
        cases = [result.case for result in sample]
        reply = examiner.runner.run_mutants(
            examiner.target, list(compiled.values()), cases, self._most_lines
        )
        results: list[list[CaseResult]] = [[] for _ in mutants]
        for index, outcomes in zip(compiled, reply.outcomes, strict=True):
            for original, outcome in zip(sample, outcomes, strict=False):
                results[index].append(examiner.judge(original.case, original.expected, outcome))
        return results

    def _changed_statements(self, mutant: Mutant) -> list[str]:
        """Return the new text of each top-level statement that a mutant changes."""
        if self._is_program:  # It is run whole.
            return [edited(self.text, mutant)]
        texts = []
        for start, end in self._extents:
            # An edit just past a final newline belongs to the next statement.
            last = end - 1 if self.text[end - 1] == "\n" else end
            inside = [edit for edit in mutant if start <= edit.start <= last]
            if inside:
                texts.append(edited(self.text[start:end], inside, offset=start))
        return texts

    def _broken_rules(self, outline: Outline) -> Counter[str]:
        examiner = self.examiner
        parts = own_parts(examiner.problem, examiner.cases, examiner.function, outline)
        findings = broken_rules(outline, {examiner.function: parts}, self._assignment.rules)
        findings += broken_own_rules(examiner.problem, parts, outline)
        return Counter(finding.rule + finding.message for finding in findings)
