"""What a learner is told of their marks, on their page and in text. It names nobody else."""

from typing import NamedTuple

from ...core.text import join_words
from ...reports.wording import NotGraded
from ..row import Reason, Row
from ..scheme import Scheme

_UNDECIDED = NotGraded("it is not clear whose work this is. Ask your instructor")


class MarksInWords(NamedTuple):
    """A learner's marks, but for the comment. Both parts are empty if there is nothing to say."""

    headline: str
    sentences: list[str]


def marks_in_words(row: Row, scheme: Scheme) -> MarksInWords:
    """Say what the final grade is and how it came about, or what it is waiting for."""
    sentences = []
    if row.mark.override is not None:
        sentences.append("Your instructor set the final grade.")
    elif row.scores:
        sentences += _adjustments(row, row.scores.total, scheme)

    headline = ""
    if sentences and row.final is not None:
        headline = f"Final grade: {row.final:g} / {scheme.full_marks:g}"
        if row.scores:
            sentences.insert(0, f"The automatic score is {row.scores.total:g}.")
    elif row.scores and row.unmarked:
        headline = "No final grade yet"
        sentences.append(f"Still to be marked by hand: {join_words(list(row.unmarked))}.")
    if row.is_excused:
        sentences.append("The gradebook has you excused from this assignment.")
    return MarksInWords(headline, sentences)


def why_no_report(row: Row) -> str:
    """Say why a learner has no report, or return "" if their being excused says it."""
    if row.reason is Reason.SEVERAL_LEARNERS:  # Its remark names other people's files.
        return _UNDECIDED.words
    if row.carried:
        return row.carried.note
    if row.is_missing and row.is_excused:
        return ""
    return NotGraded(row.remark).words


def is_style_settled(row: Row) -> bool:
    """Tell whether the instructor's marks have taken the place of the estimate for style."""
    return row.mark.style is not None or row.mark.override is not None


def _adjustments(row: Row, score: float, scheme: Scheme) -> list[str]:
    """Return a sentence for each mark, in the order in which they apply."""
    mark = row.mark
    given = dict(mark.by_hand)
    sentences = [
        f"{name}, marked by hand: {given[name]:g} / {most:g}."
        for name, most in scheme.hand_marked
        if name in given
    ]
    if mark.style is not None:
        sentences.append(f"Style: {_deduction(mark.style)}.")
    if mark.has_late_penalty:
        percent = f" ({mark.late_percent:g}%)" if mark.late_percent else ""
        sentences.append(f"Late: {_deduction(mark.late_penalty(score))}{percent}.")
    if mark.appeal is not None:
        sentences.append(f"Appeal: {mark.appeal:+g}.")
    return sentences


def _deduction(points: float) -> str:
    return f"−{points:g}" if points else "nothing off"
