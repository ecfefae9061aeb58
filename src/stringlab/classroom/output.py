"""The output folder. A run is written aside, and replaces the earlier one only when it is whole."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .._files import make_folder, write_whole
from ..reports.pages import GENERATOR_TAG, feedback_page, index_page
from ..reports.row import Row
from ..reports.spreadsheet import COLUMNS, as_csv
from .workers import deaf_to_ctrl_c

GRADES, INDEX, FEEDBACK, INTERRUPTED = "grades.csv", "index.html", "feedback", "interrupted"
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def page_names(learners: Iterable[str]) -> Iterator[str]:
    """A safe and distinct path for each learner, also where file names ignore case."""
    taken: set[str] = set()
    for learner in learners:
        letters = (
            c for c in unicodedata.normalize("NFKD", learner) if not unicodedata.combining(c)
        )
        stem = re.sub(r"[^\w@.-]+", "-", "".join(letters))[:50].strip(".-") or "learner"
        name = stem = "_" + stem if _WINDOWS_DEVICE.match(stem) else stem
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        yield f"{FEEDBACK}/{name}.html"


class Output:
    def __init__(self, folder: Path) -> None:
        for name, mark in (GRADES, ",".join(COLUMNS[:3]).encode()), (INDEX, GENERATOR_TAG):
            if (folder / name).exists() and not _has_mark(folder / name, mark):
                raise ValueError(f"{folder / name} is not from stringlab: choose another --out")
        make_folder(folder)
        self._folder = folder
        self._draft = Path(tempfile.mkdtemp(prefix=".draft-", dir=folder))

    def __enter__(self) -> "Output":
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)

    def add_page(self, row: Row, source: str) -> None:
        make_folder(self._draft / FEEDBACK)
        write_whole(self._draft / row.page, feedback_page(row, source))

    def publish(self, rows: Sequence[Row], skipped: Sequence[str], is_complete: bool) -> Path:
        """Move the run into place; an unfinished one goes beside the earlier results."""
        target = self._folder if is_complete else self._folder / INTERRUPTED
        write_whole(self._draft / GRADES, as_csv(rows))
        write_whole(self._draft / INDEX, index_page(rows, skipped))
        make_folder(target / FEEDBACK)
        with deaf_to_ctrl_c():
            _remove_pages(target)
            for name in *(row.page for row in rows), INDEX, GRADES:
                (self._draft / name).replace(target / name)
            if is_complete:
                _remove_run(self._folder / INTERRUPTED)
        return target


def _has_mark(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return mark in file.read(200)


def _remove_pages(folder: Path) -> None:
    """Only our own: an instructor may keep other files there."""
    for page in (folder / FEEDBACK).glob("*.html"):
        if _has_mark(page, GENERATOR_TAG):
            page.unlink()


def _remove_run(folder: Path) -> None:
    if (folder / INDEX).is_file() and _has_mark(folder / INDEX, GENERATOR_TAG):
        _remove_pages(folder)
        for name in INDEX, GRADES:
            (folder / name).unlink(missing_ok=True)
        for emptied in folder / FEEDBACK, folder:
            with suppress(OSError):
                emptied.rmdir()
