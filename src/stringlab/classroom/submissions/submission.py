"""Gather the files that are matched to one learner into their submission."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ...grading.work import Work
from ..learner import Learner
from ..row import Reason
from .choosing import Chooser
from .entry import Entry

_NAME_IS_GUESSED = "The zip does not say how its names are encoded, so check this name's accents."


class FileMatch(NamedTuple):
    """A file or folder, and the learner whose it is."""

    entry: Entry
    depth: int
    """Which part of its path names the learner."""
    learner: Learner

    @property
    def parents(self) -> tuple[str, ...]:
        """The folders above the one that names the learner."""
        return self.entry.parts[: self.depth]


class Submission(NamedTuple):
    """One learner, and the main file of theirs to grade."""

    learner: Learner
    entry: Entry | None
    note: str = ""
    """Words on why there is no entry, or on how this one was chosen."""
    reason: Reason | None = None
    read: Callable[[], Work] | None = None
    """Reads the entry, and the learner's other files. Raises InputError or OSError."""

    @property
    def file(self) -> str:
        """The path of the file to grade, or "" if there is none."""
        return self.entry.path if self.entry else ""


def gather(
    matches: list[FileMatch], chooser: Chooser, undecided: Mapping[str, str]
) -> list[Submission]:
    """Return one submission for each learner, sorted by name.

    `undecided` has a message for each location that may hold several learners' work.
    """
    by_learner: dict[tuple[str, ...], list[FileMatch]] = {}
    for match in matches:
        by_learner.setdefault(_identity(match.learner), []).append(match)

    submissions = []
    for own_matches in by_learner.values():
        learner = own_matches[0].learner
        if learner.location in undecided:
            message = undecided[learner.location]
            submissions.append(Submission(learner, None, message, Reason.SEVERAL_LEARNERS))
        else:
            submissions.append(_last_attempt(own_matches, chooser))
    return sorted(submissions, key=lambda submission: submission.learner.sort_key)


def _identity(learner: Learner) -> tuple[str, ...]:
    """Return what is the same for all of one learner's files, and differs for a namesake's."""
    if learner.id:
        return learner.platform, learner.id
    if learner.team:
        return learner.platform, learner.return_as  # It holds the group's name and number.
    return learner.platform, learner.name, learner.location


def _last_attempt(matches: list[FileMatch], chooser: Chooser) -> Submission:
    """Choose the file to grade from one learner's last attempt."""
    attempts = {match.learner.attempt for match in matches}
    last_attempt = max(attempts)
    latest = [match for match in matches if match.learner.attempt == last_attempt]
    files = list(dict.fromkeys(match.entry for match in latest if match.entry.read))
    entry, note = chooser.choose(files)
    learner = _learner_for(entry, latest)

    if entry and learner.platform and chooser.is_other_work(entry):
        note = f"{entry.path} is not this homework: it has none of its functions"
        entry = None
    if len(attempts) > 1 and entry:
        note = f"This is the last of {len(attempts)} attempts. {note}".strip()
    elif len(attempts) > 1:
        note += f". Only the last of {len(attempts)} attempts counts"
    if not learner.name.isascii() and any(file.is_name_guessed for file in files):
        learner = learner.with_doubt(_NAME_IS_GUESSED)
    return Submission(learner, entry, note, read=entry and partial(chooser.work_of, entry, files))


def _learner_for(chosen: Entry | None, matches: list[FileMatch]) -> Learner:
    """Return the learner as the chosen file describes them, since each file has its own details."""
    for match in matches:
        if match.entry == chosen:
            return match.learner
    # With no file to grade, they should still get the page that says why.
    for match in matches:
        if match.learner.return_as:
            return match.learner
    return matches[0].learner
