"""One learner's line in the results of a class."""

from typing import NamedTuple

from ..grading import Report
from ..grading.report import TOP_LEVEL_FAILURE
from .wording import NotGraded


class Row(NamedTuple):
    learner: str
    file: str
    page: str
    """The feedback page, relative to the output folder."""
    report: Report | None
    remark: str = ""
    """Why there is no report, or how the file was chosen."""

    @property
    def note(self) -> str:
        """What an instructor should know beyond the numbers."""
        if self.report is None:
            return NotGraded(self.remark).words
        notes = [self.remark, *self.report.notes]
        if error := self.report.syntax_error:
            return " ".join([*notes, f"Syntax error on line {error.line}."]).strip()
        for name, result in self.report.problems.items():
            if result.failure and result.failure.error:
                notes.append(f"{name}: {result.failure.error}.")
            elif result.is_forfeit:
                notes.append(f"{name} is right, but breaks a rule.")
        lines = [str(f.line) for f in self.report.rules if f.rule == TOP_LEVEL_FAILURE]
        if lines:
            notes.append(f"Top-level code fails on line {lines[0]}.")
        if all(result.status == "not_attempted" for result in self.report.problems.values()):
            notes.append("Nothing was attempted.")
        return " ".join(filter(None, notes))
