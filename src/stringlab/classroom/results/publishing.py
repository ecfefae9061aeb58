"""Write a run's results into the folder, with a copy of the earlier ones if any would be lost."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..._support.errors import InputError
from ..._support.text import counted, join_words
from ..row import Row, labels
from .file_names import MARKS, STORED, UPLOADS
from .folder import ResultsFolder
from .inputs import RunInputs, Scope
from .marks_file import create_blank_marks, may_hold_marks, path_to_remember, read_marks
from .model import Results
from .rendering import render_partial_results, render_results
from .summary import Summary

_OTHER_TERMS = (
    "The rest of the class met other cases, points or rules than this run's. To grade all alike, "
    "give the earlier --assignment and --seed, or grade everyone again."
)


class Published(NamedTuple):
    """What was written."""

    summary: Summary
    paths: list[Path]
    """The files and folders that the instructor may want to open."""
    notices: list[str]
    """What the instructor may not expect."""


def publish(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Replace the folder's results. `results` has only the rows that this run graded."""
    notices: list[str] = []
    if inputs.scope is not Scope.EVERYONE:
        results, notices = _merge_with_earlier(inputs, results)

    try:  # Marks may have been added while the class was graded.
        marks = read_marks(inputs.marks_file, results.scheme)
    except InputError as error:
        marks = inputs.marks
        notices.append(f"The marks are as they were when the run began, since now {error}.")
    results = replace(results, marks_path=path_to_remember(folder.path, inputs.marks_file, marks))

    summary, files = render_results(results, inputs.gradebook, marks)
    names = folder.write_draft(results, files)
    if reasons := _reasons_to_keep_earlier(folder, inputs, results.rows):
        copy = folder.keep_earlier_results()
        notices.append(f"The earlier results are kept in {copy}, {', and '.join(reasons)}.")
    folder.swap_in(_earlier_files(folder, inputs))

    own_marks = folder.path / MARKS
    if inputs.marks_file == own_marks:
        create_blank_marks(own_marks, summary.rows)
    elif may_hold_marks(own_marks, results.scheme):
        notices.append(f"{own_marks} was not read, as the marks come from {inputs.marks_file}.")
    paths = [*_paths_to_show(folder.path, names), inputs.marks_file]
    return Published(summary, paths, [*summary.notices, *notices])


def publish_aside(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Write an unfinished run to interrupted/, and leave the folder's results as they are."""
    summary, files = render_partial_results(results, inputs.marks)
    names = folder.write_draft(replace(results, marks_path=""), files)
    return Published(summary, _paths_to_show(folder.set_aside(), names), notices=[])


def _merge_with_earlier(inputs: RunInputs, results: Results) -> tuple[Results, list[str]]:
    """Add to the results the earlier rows that this run did not regrade. Also return notices."""
    base = inputs.base
    rows, notices = inputs.earlier_rows.merge(results.rows)
    skipped = list(dict.fromkeys([*base.skipped, *results.skipped]))
    merged = replace(results, rows=rows, skipped=skipped)
    if len(rows) > len(results.rows):
        # While any earlier row is left, the terms on record are those that it met.
        merged = replace(merged, seed=base.seed, terms=base.terms)
        if results.is_confined:  # That says nothing of how the earlier rows ran.
            merged = replace(merged, is_confined=base.is_confined)
        if base.terms and base.terms != results.terms:
            notices.append(_OTHER_TERMS)
    return merged, notices


def _reasons_to_keep_earlier(
    folder: ResultsFolder, inputs: RunInputs, rows: list[Row]
) -> list[str]:
    """Return a phrase for each thing that replacing the earlier results could lose."""
    reasons = []
    if lost := inputs.earlier_rows.lost_in(rows):
        count = counted(len(lost), "learner")
        reasons.append(f"as this run drops the row or some points of {count} ({labels(lost)})")
    written = inputs.earlier.written if inputs.earlier else {}
    if inputs.has_earlier_run and not written:
        reasons.append("as they do not record whether anyone has edited them")
    elif edited := folder.edited_files(written):
        reasons.append(f"as someone has edited {join_words(edited):.200}")
    return reasons


def _earlier_files(folder: ResultsFolder, inputs: RunInputs) -> list[str]:
    """Return the names of the files that the earlier run wrote."""
    if inputs.earlier:
        return list(inputs.earlier.written)
    if (folder.path / STORED).exists():
        return UPLOADS  # Its record cannot be read, so any upload may be from it.
    return []


def _paths_to_show(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if name != STORED]
