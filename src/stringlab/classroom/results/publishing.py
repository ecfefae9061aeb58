"""Write a run's results into the folder, with a copy of the earlier ones if any would be lost."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.text import counted, join_words, printable, shortened
from ..learner import Learner
from ..mark import Mark
from ..people.marks import marks_csv
from .file_names import MARKS, STORED, UPLOADS, WHY_KEPT
from .folder import ResultsFolder
from .inputs import RunInputs, Scope
from .marks_file import keep_up_to_date, may_hold_marks, path_to_remember, read_marks
from .model import Results
from .outcome import find_losses
from .rendering import Rendered, render_partial_results, render_results
from .summary import Summary

_OTHER_TERMS = (
    "The rest of the class met other cases, points, rules or comparisons than this run's. To grade "
    "all alike, give the earlier --assignment and --seed, or grade everyone again."
)
_LONGEST_LIST = 400


class Published(NamedTuple):
    """What was written."""

    summary: Summary
    paths: list[Path]
    """The files and folders that the instructor may want to open."""
    notices: list[str]
    """What the instructor may not expect."""


def draft(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Write all that is to replace the folder's results, and change nothing yet.

    `results` has only the rows that this run graded.
    """
    results, notices = _with_earlier_rows(inputs, results)
    try:  # Marks may have been added while the class was graded.
        marks = read_marks(inputs.marks_file, results.scheme)
    except InputError as error:
        marks = inputs.marks
        notices.append(f"The marks are as they were when the run began, since now {error}.")

    rendered = render_results(results, inputs.gradebook, marks, inputs.changes.confirmed)
    results = replace(
        results,
        marks_path=path_to_remember(folder.path, inputs.marks_file, marks),
        people=rendered.joined.class_list.people,
        outcomes=rendered.outcomes(),
    )
    names = folder.write_draft(results, rendered.files)
    notices += _keep_earlier_if_needed(folder, inputs, rendered)

    own_marks = folder.path / MARKS
    if inputs.marks_file != own_marks and may_hold_marks(own_marks, results.scheme):
        notices.append(f"{own_marks} was not read, as the marks come from {inputs.marks_file}.")
    paths = [*_paths_to_show(folder.path, names), inputs.marks_file]
    return Published(rendered.summary, paths, [*rendered.summary.notices, *notices])


def put_in_place(folder: ResultsFolder, inputs: RunInputs, drafted: Published) -> Published:
    """Replace the folder's results with the draft, and give newcomers a line in its marks file."""
    folder.swap_in(_earlier_files(inputs))
    if inputs.marks_file != folder.path / MARKS:
        return drafted
    known_keys = {person.key for person in inputs.base.people}
    notices = keep_up_to_date(inputs.marks_file, drafted.summary, known_keys)
    return drafted._replace(notices=drafted.notices + notices)


def publish_aside(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Write an unfinished run to interrupted/, and leave the folder's results as they are."""
    whole_class, _ = _with_earlier_rows(inputs, results)
    rendered = render_partial_results(
        whole_class, results.rows, inputs.gradebook, inputs.marks, inputs.changes.confirmed
    )
    folder.clear_draft()
    # With no roster, a later run on that folder cannot fill a gradebook from part of a class.
    partial = replace(results, marks_path="", roster=None, people=[], outcomes={})
    names = folder.write_draft(partial, rendered.files)
    return Published(rendered.summary, _paths_to_show(folder.set_aside(), names), notices=[])


def _with_earlier_rows(inputs: RunInputs, results: Results) -> tuple[Results, list[str]]:
    """Add to the results the earlier rows that this run does not replace. Also return notices."""
    notices = list(inputs.changes.notices)
    if inputs.scope is Scope.EVERYONE or not inputs.earlier:
        return results, notices
    base = inputs.base
    replaced = inputs.changes.replaced
    kept = [row for row in inputs.earlier.rows if row.learner.identity not in replaced]
    rows = sorted([*results.rows, *kept], key=lambda row: row.learner.sort_key)
    skipped = list(dict.fromkeys([*base.skipped, *results.skipped]))
    merged = replace(results, rows=rows, skipped=skipped)
    if kept:
        # While any earlier row is left, the terms on record are those that it met.
        merged = replace(merged, seed=base.seed, terms=base.terms, judging=base.judging)
        if results.is_confined:  # That says nothing of how the earlier rows ran.
            merged = replace(merged, is_confined=base.is_confined)
        # A digest that an earlier version did not store is empty.
        if base.terms not in ("", results.terms) or base.judging not in ("", results.judging):
            notices.append(_OTHER_TERMS)
    return merged, notices


def _keep_earlier_if_needed(
    folder: ResultsFolder, inputs: RunInputs, rendered: Rendered
) -> list[str]:
    """Add a copy of the earlier results to the draft if this run loses anything, and say what."""
    earlier = inputs.earlier
    if not earlier:
        return []
    successors = rendered.joined.successors
    outcomes = rendered.outcomes()
    after = {old_key: outcomes[key] for old_key, key in successors.items()}
    notices = []
    whole_lists = []
    for kind, who in find_losses(earlier.people, earlier.outcomes, after).items():
        opening = f"This run {kind} {counted(len(who), 'learner')}"
        notices.append(f"{opening}: {shortened('; '.join(who), _LONGEST_LIST)}.")
        whole_lists += [f"{opening}:", *(f"  {printable(each)}" for each in who)]

    if not earlier.written:
        edits = ["The earlier results do not record whether anyone has edited them."]
    elif edited := folder.edited_files(earlier.written):
        edits = [f"Someone has edited {join_words(edited):.200}, which this run replaces."]
    else:
        edits = []
    if not notices and not edits:
        return []

    why = "\n".join(["These results were replaced by a later run.", *whole_lists, *edits, ""])
    files = {WHY_KEPT: why.encode(errors="replace")}
    if marks := _marks_that_were_applied(earlier):
        files[MARKS] = marks_csv(marks, earlier.scheme)
    copy = folder.keep_earlier_results(files)
    what = "The earlier results and marks" if marks else "The earlier results"
    return [*notices, *edits, f"{what} are kept in {copy}, where {WHY_KEPT} has the whole list."]


def _marks_that_were_applied(results: Results) -> list[tuple[Learner, Mark]]:
    marks = []
    for person in results.people:
        mark = results.outcomes[person.key].mark
        if mark and mark != Mark():
            marks.append((Learner(person.name, person.id, section=person.section), mark))
    return marks


def _earlier_files(inputs: RunInputs) -> list[str]:
    """Return the names of the files that the earlier run wrote."""
    if inputs.is_damaged:
        return UPLOADS  # Its record cannot be trusted, so any upload may be from it.
    return list(inputs.earlier.written) if inputs.earlier else []


def _paths_to_show(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if name != STORED]
