"""Put a learner's feedback into the form in which their platform hands it to them."""

import io
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

from ...core.text import printable
from ...reports.terminal_report import as_text, finding_lines, joined_sections, wrap
from ..row import Row
from ..scheme import Scheme
from ..submissions.platforms import PLATFORMS
from .feedback_words import is_style_settled, marks_in_words, why_no_report

_PAGE_ENDINGS = ".html", ".htm"
_TEXT_ENDINGS = ".py", ".txt", ".md", ""


def upload_name(row: Row) -> str:
    """Return the name of a learner's file in feedback.zip, or "" if they cannot be sent one."""
    learner = row.learner
    name = printable(learner.return_as).replace("\\", "_")
    platform = PLATFORMS.get(learner.platform)
    if not (name and platform and platform.renames_feedback):
        return name
    ending = PurePosixPath(learner.location).suffix.lower().strip()
    # A file that was graded is text, whatever it is called.
    if row.report and ending not in (*_PAGE_ENDINGS, *_TEXT_ENDINGS, ".zip"):
        ending = ".txt"
    if ending in (*_PAGE_ENDINGS, *_TEXT_ENDINGS, ".zip"):
        return name.removesuffix(".html") + ending
    return ""  # Nothing that we write would open as a PDF or a picture.


def upload_content(name: str, row: Row, scheme: Scheme, page: bytes) -> bytes:
    """Return the feedback for a file of this name: the page, a zip of the page, or text."""
    if name.endswith(_PAGE_ENDINGS):
        return page
    if name.endswith(".zip"):
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr(zipfile.ZipInfo("feedback.html"), page, zipfile.ZIP_DEFLATED)
        return zipped.getvalue()
    # As comments it reads well in a Python editor, and does nothing if it is run.
    lines = [f"# {printable(line)}".rstrip() for line in _as_text(row, scheme).split("\n")]
    return "\n".join([*lines, ""]).encode()


def _as_text(row: Row, scheme: Scheme) -> str:
    headline, sentences = marks_in_words(row, scheme)
    marks = [wrap(line, "") for line in [headline, *sentences] if line]
    sections = [
        [
            "This is feedback, and not your code. Do not save it over your own file.",
            "",
            f"{scheme.title}: {row.learner.name}",
        ],
        marks,
    ]
    if row.mark.comment:
        comment = [wrap(line, "  ") for line in row.mark.comment.splitlines()]
        sections.append(["From your instructor", *comment])
    if not row.report:
        sections.append([wrap(why_no_report(row), "")])
    elif row.report.style and is_style_settled(row):
        sections.append([as_text(replace(row.report, style=()))])
        sections.append(["Style", *finding_lines(row.report.style)])
    else:
        sections.append([as_text(row.report)])
    return joined_sections(sections)
