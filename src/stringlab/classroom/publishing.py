"""Write a run's results into the folder, with a copy of the earlier ones if any would be lost."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from ..core.files import write_whole
from ..core.text import counted, join_words, printable, reason, shortened
from .class_summary import Summary, grades_csv, index_page
from .feedback import feedback_files, page_paths, upload_notices
from .joining import join
from .marks import Marks, apply_marks, marks_csv
from .platforms import PLATFORMS
from .records import (
    GRADES,
    INDEX,
    MARKS,
    STORED,
    UPLOADS,
    WHY_KEPT,
    Mark,
    Person,
    Results,
    RosterLine,
    labels,
    owners_of,
)
from .results_folder import ResultsFolder
from .roster import Gradebook, Roster
from .run_inputs import RunInputs, RunScope, may_hold_marks, path_to_remember, read_marks
from .similarity import find_likenesses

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
        marks = read_marks(inputs.marks_file, results.scheme)
    except InputError as error:
        marks = inputs.marks
        notices.append(f"The marks are as they were when the run began, since now {error}.")

    rendered = render_results(results, inputs.gradebook, marks, inputs.changes.confirmed)
    marks_path = path_to_remember(folder.path, inputs.marks_file, marks)
    results = replace(results, marks_path=marks_path, people=rendered.people)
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
    notices = _keep_marks_up_to_date(inputs.marks_file, drafted.summary, known_keys)
    return drafted._replace(notices=drafted.notices + notices)


def publish_aside(folder: ResultsFolder, inputs: RunInputs, results: Results) -> Published:
    """Write an unfinished run to interrupted/, and leave the folder's results as they are.

    It has nothing to upload, as grades are lacking.
    """
    # Without the whole class, a mark could go to a namesake.
    whole_class, _ = _with_earlier_submissions(inputs, results)
    people, _ = _join(whole_class, inputs.gradebook, inputs.changes.confirmed)
    people, _ = apply_marks(people, inputs.marks, results.scheme)
    summary = _summarise(whole_class, owners_of(results.submissions, people), notices=[])
    folder.clear_draft()
    # With no roster, a later run on that folder cannot fill a gradebook from part of a class.
    partial = replace(results, marks_path="", roster=None, people=[])
    names = folder.write_draft(partial, _files(summary, gradebook_files={}, with_zip=False))
    return Published(summary, _paths_to_show(folder.set_aside(), names), notices=[])


def _with_earlier_submissions(inputs: RunInputs, results: Results) -> tuple[Results, list[str]]:
    """Add the earlier submissions that this run does not replace. Also return notices."""
    notices = list(inputs.changes.notices)
    if inputs.scope is RunScope.EVERYONE or not inputs.earlier:
        return results, notices
    base = inputs.base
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


def _paths_to_show(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if name != STORED]


def _keep_marks_up_to_date(path: Path, summary: Summary, known_keys: set[int]) -> list[str]:
    """Make the marks file, or add lines for those who are new to the class. Return any notice.

    `known_keys` are the earlier run's people. If they have no line, the instructor wants none.
    """
    try:
        marks = read_marks(path, summary.scheme)
        if marks is None or marks.is_empty:
            content = marks_csv(
                [replace(each, mark=Mark()) for each in summary.people], summary.scheme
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
    confirmed: Mapping[str, RosterLine] | None = None,
) -> Rendered:
    """Apply the roster and the marks to a whole class, and make all its files.

    `confirmed` is as for `join`.
    """
    people, successors = _join(results, gradebook, confirmed)
    people, notices = apply_marks(people, marks, results.scheme)
    gradebook_files = {}
    if gradebook:
        grades = {p.on_roster: p.final for p in people if p.on_roster and p.final is not None}
        gradebook_files[gradebook.file], cautions = gradebook.filled(grades)
        notices = [*_matching_notices(people, gradebook.roster), *notices, *cautions]
    notices += _download_notices(results, gradebook.roster.platform if gradebook else "")
    summary = _summarise(results, people, notices)
    return Rendered(summary, _files(summary, gradebook_files, with_zip=True), people, successors)


def _join(
    results: Results, gradebook: Gradebook | None, confirmed: Mapping[str, RosterLine] | None
) -> tuple[list[Person], dict[int, int]]:
    """Do as `join` does, and note whom the gradebook excuses."""
    roster = gradebook.roster if gradebook else None
    people, successors = join(results.submissions, roster, results.people, confirmed)
    excused = gradebook.excused_lines() if gradebook else set()
    for index, person in enumerate(people):
        if person.on_roster and person.on_roster.line in excused:
            people[index] = replace(person, is_excused=True)
    return people, successors


def _summarise(results: Results, people: list[Person], notices: list[str]) -> Summary:
    """Sort the people, give each a page, and look for solutions that are alike."""
    people = sorted(people, key=lambda person: person.identity.sort_key)
    paths = page_paths(person.name for person in people)
    people = [replace(person, page=path) for person, path in zip(people, paths, strict=True)]
    return Summary(
        scheme=results.scheme,
        people=people,
        skipped=results.skipped,
        ran_unconfined=results.is_confined is False,
        notices=notices + upload_notices(people),
        likenesses=find_likenesses(people, results.model_fingerprints),
    )


def _files(
    summary: Summary, gradebook_files: dict[str, bytes], with_zip: bool
) -> Iterator[tuple[str, bytes]]:
    yield from feedback_files(summary.people, summary.scheme, with_zip)
    yield from gradebook_files.items()
    yield INDEX, index_page(summary)
    yield GRADES, grades_csv(summary.people, summary.scheme)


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


# Tell what a run takes away from what the earlier one gave.


def _keep_earlier_if_needed(
    folder: ResultsFolder, inputs: RunInputs, rendered: Rendered
) -> list[str]:
    """Add a copy of the earlier results to the draft if this run loses anything, and say what."""
    earlier = inputs.earlier
    if not earlier:
        return []
    notices = []
    whole_lists = []
    for kind, who in _find_losses(earlier.people, rendered).items():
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
    if marked := [person for person in earlier.people if person.mark != Mark()]:
        files[MARKS] = marks_csv(marked, earlier.scheme)
    copy = folder.keep_earlier_results(files)
    what = "The earlier results and marks" if marked else "The earlier results"
    return [*notices, *edits, f"{what} are kept in {copy}, where {WHY_KEPT} has the whole list."]


def _find_losses(earlier: list[Person], rendered: Rendered) -> dict[str, list[str]]:
    """Return each kind of loss, with words on each of the earlier people who suffers it."""
    by_key = {person.key: person for person in rendered.people}
    successors = {old_key: by_key[key] for old_key, key in rendered.successors.items()}
    losses: dict[str, list[str]] = {}
    for old in earlier:
        for kind, detail in _losses(old, successors.get(old.key, Person(old.key))):
            losses.setdefault(kind, []).append(old.label + (f", {detail}" if detail else ""))
    return losses


def _losses(old: Person, new: Person) -> list[tuple[str, str]]:
    """Return the kind and the details of each thing that one person loses."""
    losses = []
    if old.submitter and not new.submitter:
        losses.append(("drops the submission of", ""))
    if _is_lower(new.final, old.final):
        losses.append(("lowers the final grade of", _change(old.final, new.final)))
    elif new.submitter and _is_lower(new.score, old.score):
        losses.append(("lowers the score of", _change(old.score, new.score)))
    if old.has_unknown_marks:
        if new.final != old.final:
            losses.append(("may drop marks of", _change(old.final, new.final)))
    elif dropped := [name for name in _given(old.mark) if name not in _given(new.mark)]:
        losses.append(("drops marks of", join_words(dropped)))
    if old.is_in_gradebook and not new.is_in_gradebook:
        losses.append(("no longer fills the gradebook's cell of", ""))
    return losses


def _is_lower(new: float | None, old: float | None) -> bool:
    return old is not None and (new is None or new < old)


def _change(old: float | None, new: float | None) -> str:
    return "from " + " to ".join(
        "none" if points is None else f"{points:g}" for points in (old, new)
    )


def _given(mark: Mark) -> list[str]:
    """Name each mark that is given."""
    is_given = {
        "style": mark.style is not None,
        "late penalty": mark.has_late_penalty,
        "override": mark.override is not None,
        "appeal": mark.appeal is not None,
        "comment": bool(mark.comment),
    }
    by_hand = [f"'{name}'" for name in mark.by_hand]
    return [name for name in is_given if is_given[name]] + by_hand
