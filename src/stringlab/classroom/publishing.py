"""Write a run's results into the folder, with a copy of the earlier ones if any would be lost."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from ..core.files import write_whole
from ..core.text import counted, reason
from .class_summary import Summary, grades_csv, index_page
from .feedback import PageMaker, feedback_page, page_paths
from .final_grades import apply_marks
from .joining import join
from .losses import find_losses, keep_earlier_if_needed
from .marks import Marks, marks_csv
from .platforms import PLATFORMS
from .records import (
    GRADES,
    INDEX,
    MARKS,
    STORED,
    UPLOADS,
    Mark,
    Person,
    Results,
    RosterLine,
    labels,
    owners_of,
)
from .remarks import Remarks
from .results_folder import ResultsFolder
from .roster import Gradebook, Roster
from .run_inputs import (
    RunInputs,
    RunScope,
    may_hold_marks,
    path_to_remember,
    read_marks,
    require_not_emptied,
)
from .similarity import find_likenesses
from .uploads import feedback_files, upload_notices

_OTHER_TERMS = (
    "The rest of the class met other cases, points, rules or comparisons than this run's. To grade "
    "all alike, give the earlier --assignment and --seed, or grade everyone again."
)


class Published(NamedTuple):
    """What was written."""

    summary: Summary
    paths: list[Path]
    """The files and folders that the instructor may want to open."""
    notices: list[str]
    """What the instructor may not expect, beyond the summary's notices."""


class Rendered(NamedTuple):
    """A class's results, ready to be written."""

    summary: Summary
    files: Iterator[tuple[str, bytes]]
    """Each file's path in the folder, and its content. Pages are made as they are asked for."""
    people: list[Person]
    """The whole class, in the order to store."""
    successors: dict[int, int]
    """As `join` gives them."""


def draft(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Write all that is to replace the folder's results, and change nothing yet.

    `results` has only the submissions that this run graded.
    """
    results, notices = _with_earlier_submissions(inputs, results)
    try:  # Marks may have been added while the class was graded.
        marks = read_marks(inputs.marks_file, results)
        if inputs.marks and inputs.marks.lines:
            require_not_emptied(inputs.marks_file, marks, results.people)
    except InputError as error:
        marks = inputs.marks
        notices.append(f"The marks are as they were when the run began, since now {error}.")

    rendered = render_results(
        results, inputs.gradebook, marks, inputs.remarks, inputs.changes.confirmed
    )
    marks_path = path_to_remember(folder.path, inputs.marks_file, marks)
    results = replace(
        results, marks_path=marks_path, people=rendered.people, last_save=inputs.remarks.last_save
    )
    names = folder.write_draft(results, rendered.files)
    if earlier := inputs.earlier:
        losses = find_losses(earlier.people, rendered.people, rendered.successors)
        notices += keep_earlier_if_needed(folder, earlier, losses)
    notices += _moves(results.people, inputs.base.people)

    for unread in folder.path / MARKS, (folder.path / MARKS).with_suffix(".xlsx"):
        if unread.resolve() != inputs.marks_file.resolve() and may_hold_marks(unread, results):
            notices.append(
                f"{unread} was not read, as the marks come from {inputs.marks_file}. To use it, "
                "name it with --marks."
            )
    paths = [*_paths_to_show(folder.path, names), inputs.marks_file]
    return Published(rendered.summary, paths, notices)


def put_in_place(folder: ResultsFolder, inputs: RunInputs, drafted: Published) -> Published:
    """Replace the folder's results with the draft, and give newcomers a line in its marks file."""
    folder.swap_in(_earlier_files(inputs))
    if inputs.marks_file != folder.path / MARKS:
        return drafted
    known_keys = {person.key for person in inputs.base.people}
    notices = _keep_marks_up_to_date(inputs.marks_file, drafted.summary, known_keys)
    return drafted._replace(notices=drafted.notices + notices)


def publish_aside(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Write an unfinished run to interrupted/, and leave the folder's results as they are.

    It has nothing to upload, as grades are lacking.
    """
    # Without the whole class, a mark could go to a namesake.
    whole_class, _ = _with_earlier_submissions(inputs, results)
    people, _ = join_class(whole_class, inputs.gradebook, inputs.changes.confirmed)
    people, _ = apply_marks(people, results, inputs.marks, inputs.remarks)
    summary = _summarise(whole_class, owners_of(results.submissions, people), notices=[])
    folder.clear_draft()
    # With no roster, a later run on that folder cannot fill a gradebook from part of a class.
    partial = replace(results, marks_path="", roster=None, people=[], last_save="")
    names = folder.write_draft(partial, _files(summary, gradebook_files={}, with_zip=False))
    return Published(summary, _paths_to_show(folder.set_aside(), names), notices=[])


def _with_earlier_submissions(inputs: RunInputs, results: Results) -> tuple[Results, list[str]]:
    """Add the earlier submissions that this run does not replace. Also return notices."""
    notices = list(inputs.changes.notices)
    if inputs.scope is RunScope.EVERYONE or not inputs.earlier:
        return results, notices
    base = inputs.base
    has_new_roster = base.roster != inputs.earlier.roster
    if base.deadline and inputs.changes.with_earlier_time and not has_new_roster:
        notices.append(
            "This work came with no hand-in time, so any time is the platform's earlier one. If "
            f"it was later, give Moodle's newer worksheet as --roster, or type a late_penalty: "
            f"{'; '.join(inputs.changes.with_earlier_time)}."
        )
    replaced = inputs.changes.replaced
    kept = [
        each for each in inputs.earlier.submissions if each.learner.submission_key not in replaced
    ]
    submissions = sorted([*results.submissions, *kept], key=lambda each: each.learner.sort_key)
    skipped = list(dict.fromkeys([*base.skipped, *results.skipped]))
    merged = replace(results, submissions=submissions, skipped=skipped)
    if kept:
        # While any earlier one is left, the terms on record are those that it met.
        merged = replace(merged, seed=base.seed, terms=base.terms, judging=base.judging)
        if results.is_confined:  # That says nothing of how the earlier ones ran.
            merged = replace(merged, is_confined=base.is_confined)
        # A digest that an earlier version did not store is empty.
        if base.terms not in ("", results.terms) or base.judging not in ("", results.judging):
            notices.append(_OTHER_TERMS)
    return merged, notices


def _earlier_files(inputs: RunInputs) -> list[str]:
    """Return the names of the files that the earlier run wrote."""
    if inputs.is_damaged:
        return UPLOADS  # Its record cannot be trusted, so any upload may be from it.
    return list(inputs.earlier.written) if inputs.earlier else []


def _moves(people: list[Person], earlier: list[Person]) -> list[str]:
    """Name those with no id who are taken to have changed section, as they may be namesakes."""
    before = {person.key: person.section for person in earlier if person.section}
    moved = [
        each for each in people if not each.id and before.get(each.key) in each.former_sections
    ]
    words = "Taken to have changed section, so their marks stay with them"
    return [f"{words}: {labels(moved)}."] if moved else []


def _paths_to_show(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if name != STORED]


def _keep_marks_up_to_date(path: Path, summary: Summary, known_keys: set[int]) -> list[str]:
    """Make the marks file, or add lines for those who are new to the class. Return any notice.

    `known_keys` are the earlier run's people. If they have no line, the instructor wants none.
    """
    try:
        marks = read_marks(path, Results(summary.scheme, deadline=summary.deadline))
        if marks is None or marks.is_empty:
            content = marks_csv(
                [replace(each, typed=Mark()) for each in summary.people], summary.scheme
            )
        else:
            newcomers = [each.identity for each in summary.people if each.key not in known_keys]
            content = marks.extended(newcomers) or b""
        if content:
            write_whole(path.resolve(), content, must_last=True)
    except (InputError, OSError) as error:
        return [f"{path.name} may lack a line or a column, as it was not written: {reason(error)}."]
    return []


# Make the files of a results folder from the results, the roster and the marks.


def render_results(
    results: Results,
    gradebook: Gradebook | None,
    marks: Marks | None,
    remarks: Remarks,
    confirmed: Mapping[str, RosterLine] | None = None,
) -> Rendered:
    """Apply the roster and the marks to a whole class, and make all its files.

    `confirmed` is as for `join`.
    """
    people, successors = join_class(results, gradebook, confirmed)
    people, notices = apply_marks(people, results, marks, remarks)
    return Rendered(*render_class(results, people, gradebook, notices), people, successors)


def render_class(
    results: Results,
    people: list[Person],
    gradebook: Gradebook | None,
    notices: list[str],
    page_of: PageMaker = feedback_page,
) -> tuple[Summary, Iterator[tuple[str, bytes]]]:
    """Sum up people who have their final grades, and make the files of their class."""
    gradebook_files: dict[str, bytes] = {}
    if gradebook:
        grades = {p.on_roster: p.final for p in people if p.on_roster and p.final is not None}
        gradebook_files, cautions = gradebook.filled(grades)
        notices = [*_matching_notices(people, gradebook.roster), *notices, *cautions]
    notices = notices + _download_notices(results, gradebook.roster.platform if gradebook else "")
    summary = _summarise(results, people, notices)
    return summary, _files(summary, gradebook_files, with_zip=True, page_of=page_of)


def join_class(
    results: Results, gradebook: Gradebook | None, confirmed: Mapping[str, RosterLine] | None
) -> tuple[list[Person], dict[int, int]]:
    """Do as `join` does, give everyone a page, and note whom the gradebook excuses."""
    roster = gradebook.roster if gradebook else None
    people, successors = join(results.submissions, roster, results.people, confirmed)
    excused = gradebook.excused_lines() if gradebook else set()
    in_order = sorted(people, key=lambda person: person.identity.sort_key)
    pages = page_paths(in_order, taken=[person.page for person in results.people])
    for index, person in enumerate(people):
        is_excused = bool(person.on_roster and person.on_roster.line in excused)
        people[index] = replace(person, is_excused=is_excused, page=pages[person.key])
    return people, successors


def _summarise(results: Results, people: list[Person], notices: list[str]) -> Summary:
    """Sort the people, and look for solutions that are alike."""
    people = sorted(people, key=lambda person: person.identity.sort_key)
    return Summary(
        scheme=results.scheme,
        people=people,
        skipped=results.skipped,
        deadline=results.deadline,
        ran_unconfined=results.is_confined is False,
        notices=notices + upload_notices(people),
        likenesses=find_likenesses(people, results.model_fingerprints),
    )


def _files(
    summary: Summary,
    gradebook_files: dict[str, bytes],
    with_zip: bool,
    page_of: PageMaker = feedback_page,
) -> Iterator[tuple[str, bytes]]:
    yield from feedback_files(summary.people, summary.scheme, with_zip, page_of)
    yield from gradebook_files.items()
    yield INDEX, index_page(summary)
    yield GRADES, grades_csv(summary)


def _matching_notices(people: list[Person], roster: Roster) -> list[str]:
    notices = []
    in_doubt = [person for person in people if person.submitter and person.match_doubt]
    if unmatched := [person for person in in_doubt if not person.on_roster]:
        notices.append(
            f"{counted(len(unmatched), 'submission')} could not be matched to one person on the "
            f"roster: {labels(unmatched)}. To say whose one is, give it with --update --learner."
        )
        if not any(member.name for member in roster.members):
            notices.append("The roster has no names to match by: export it with them.")
    if to_check := [person for person in in_doubt if person.on_roster]:
        notices.append(
            "Matched by a name that is not quite the roster's, so check who this is: "
            f"{labels(to_check)}."
        )
    return notices


def _download_notices(results: Results, roster_platform: str) -> list[str]:
    """Say what each platform's download leaves out, unless the roster is from there too."""
    names = {each.learner.platform for each in results.submissions} - {roster_platform}
    notices = [platform.without_gradebook for name, platform in PLATFORMS.items() if name in names]
    return [notice for notice in notices if notice]
