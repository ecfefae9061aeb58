"""Where edits are tried: many at a time on a few cases, and one at a time on them all."""

from collections import Counter
from collections.abc import Sequence

from .._support.errors import InputError
from ..assignment import Assignment
from ..assignment.problem import Args
from ..grading.analysis.outline import Outline
from ..grading.analysis.rules import broken_rules
from ..grading.grader import program_of
from ..grading.submission import Submission, parse
from ..grading.trials import Examiner, Run, Trial
from .edits import Edit, edited
from .spans import Spans

Variant = tuple[Edit, ...]
_FEWEST_LINES, _MOST_LINES, _LINES_MARGIN = 800, 100_000, 4
_FEWEST_STEPS, _STEPS_MARGIN = 200_000, 10
_BATCH = 400


class MutantRunner:
    """One function of a submission, on a runner that nothing else is using."""

    def __init__(self, assignment: Assignment, submission: Submission, examiner: Examiner) -> None:
        self.examiner, self.text = examiner, submission.text
        self.outline = submission.outline
        self.parts = self.outline.reached_from([examiner.target.name])
        self._assignment = assignment
        self._program = program_of(submission, assignment)
        spans = Spans(self.text)
        self._extents = [
            (spans.line_start(part.first_line), spans.line_start((part.node.end_lineno or 0) + 1))
            for part in self.outline.parts
            if part in self.parts
        ]
        self._most_lines = _FEWEST_LINES
        examiner.runner.use(self._program)

    def allow_for(self, cases: Sequence[tuple[Args, object]]) -> None:
        """Let a variant run a few times as many lines as the program itself needs on these."""
        runner, target = self.examiner.runner, self.examiner.target
        lines = runner.screen(target, [[]], [args for args, _ in cases], _MOST_LINES).details
        self._most_lines = max(self._most_lines, _LINES_MARGIN * lines)

    def screen(
        self, variants: Sequence[Variant], cases: Sequence[tuple[Args, object]]
    ) -> list[list[Trial]]:
        """Each variant's trials, which end early at a hang, and are none if it does not compile."""
        examiner, calls = self.examiner, [args for args, _ in cases]
        trials = []
        for start in range(0, len(variants), _BATCH):
            sources = list(map(self._sources, variants[start : start + _BATCH]))
            for outcomes in examiner.runner.screen(
                examiner.target, sources, calls, self._most_lines
            ).outcomes:
                trials.append(
                    [examiner.trial(*case, o) for case, o in zip(cases, outcomes, strict=False)]
                )
        return trials

    def parsed(self, variant: Variant) -> Submission | None:
        try:
            return parse(edited(self.text, variant), "edited")
        except (SyntaxError, InputError):
            return None

    def run_all(self, submission: Submission, usual_steps: int) -> Run:
        """An edited file's trials on every case, where a call may take a few times the usual."""
        runner = self.examiner.runner
        steps = min(max(_FEWEST_STEPS, _STEPS_MARGIN * usual_steps), runner.limits.call_steps)
        runner.use(program_of(submission, self._assignment))
        try:
            return self.examiner.run_cases(steps=steps, skips=False)
        finally:
            runner.use(self._program)

    def breaks_a_new_rule(self, submission: Submission) -> bool:
        return bool(self._broken(submission.outline) - self._broken(self.outline))

    def _broken(self, outline: Outline) -> Counter[str]:
        name = self.examiner.target.name
        findings = broken_rules(
            outline, {name: outline.reached_from([name])}, self._assignment.rules
        )
        return Counter(finding.rule + finding.message for finding in findings)

    def _sources(self, variant: Variant) -> list[str]:
        """The text of each top-level statement that a variant changes."""
        return [
            edited(self.text[start:end], inside, offset=start)
            for start, end in self._extents
            if (
                inside := [
                    edit
                    for edit in variant
                    if start <= edit.start <= end - (self.text[end - 1] == "\n")
                ]
            )
        ]
