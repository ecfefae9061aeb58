"""Set remarks beside the lines of a learner's files, for their page and for the marking page."""

from collections.abc import Mapping
from typing import NamedTuple

from ..grading import Finding, Report
from ..source.listing import Listing
from .records import GivenRemark, Person, Scheme
from .remarks import Placement

_MOST_SOURCE_LINES = 3000


class ShownRemark(NamedTuple):
    """A remark as a page shows it."""

    given: GivenRemark
    points: str
    """Such as "−2 Style", or "" if it has none."""


class ShownFile(NamedTuple):
    """A file as a page shows it."""

    name: str
    prefix: str
    """What the ids of its lines start with."""
    lines: list[str]
    more: int
    """How many further lines are left out."""
    at_fault: set[int]
    """The lines that break a rule, or that a failure points to."""
    remarks: dict[int, list[ShownRemark]]


def signed(points: float) -> str:
    """Write points as −2 or +1."""
    return f"{points:+g}".replace("-", "−")


def code_of(person: Person) -> dict[str, list[str]]:
    """Return the lines of each file that was graded, by its name, which is "" for a lone file."""
    files = Listing(person.result.source).files
    return {name: text.removesuffix("\n").split("\n") for name, _, text in files if text.strip()}


def line_of(placement: Placement, files: Mapping[str, list[str]]) -> int:
    """Return where a remark's line is now, or 0 if it is gone or cannot be told from others."""
    lines = files.get(placement.file, [])
    if not placement.line or lines[placement.line - 1 : placement.line] == [placement.code]:
        return placement.line
    is_plain = placement.code.strip() and lines.count(placement.code) == 1
    return lines.index(placement.code) + 1 if is_plain else 0


def lay_out(
    person: Person, scheme: Scheme, files: Mapping[str, list[str]]
) -> tuple[dict[str, ShownFile], list[ShownRemark]]:
    """Return some files with a person's remarks in place, and the remarks that have no line."""
    shown = {}
    at_fault = _lines_at_fault(person.result.report) if person.result.report else set()
    for number, (name, lines) in enumerate(files.items(), start=1):
        prefix = f"file-{number}-" if name else ""
        more = len(lines) - _MOST_SOURCE_LINES
        faulty = {line for file, line in at_fault if file == name}
        shown[name] = ShownFile(name, prefix, lines[:_MOST_SOURCE_LINES], more, faulty, {})

    apart = []
    counted_remarks = set()
    given_remarks = [each for each in person.mark.remarks if not each.placement.is_dismissed]
    placed = [(line_of(each.placement, files), each) for each in given_remarks]
    placed = [(line if line <= _MOST_SOURCE_LINES else 0, each) for line, each in placed]
    for line, given in sorted(placed, key=lambda each: each[0] > 0):  # In the page's order.
        points = ""
        if given.remark.points and given.placement.remark in counted_remarks:
            points = "counted once"
        elif given.remark.points:
            toward = scheme.parts[given.remark.toward] if given.remark.toward else ""
            points = f"{signed(given.remark.points)} {toward}".strip()
        counted_remarks.add(given.placement.remark)
        if line:
            shown[given.placement.file].remarks.setdefault(line, []).append(
                ShownRemark(given, points)
            )
        else:
            apart.append(ShownRemark(given, points))
    return shown, apart


def open_findings(person: Person, files: Mapping[str, list[str]]) -> list[Finding]:
    """Return the findings on style that no marker has accepted or dismissed."""
    decided = {
        (given.placement.file, line_of(given.placement, files), given.placement.finding)
        for given in person.mark.remarks
    }
    findings = person.result.report.style if person.result.report else ()
    return [each for each in findings if (each.file, each.line, each.message) not in decided]


def _lines_at_fault(report: Report) -> set[tuple[str, int]]:
    """Return the file and line of all that breaks a rule, or that a failure points to."""
    lines = {(finding.file, finding.line) for finding in report.rules}
    for result in report.problems.values():
        if result.failure and result.failure.line:
            lines.add((result.failure.file, result.failure.line))
    return lines
