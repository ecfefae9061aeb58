"""Work out whose the files given to --update are.

They are only a part of a download, and may lack the folders and files that named their learners.
So the folders above them and the earlier results are used too.
"""

import os
from pathlib import Path

from ...assignment.loaded import LoadedAssignment
from ...core.errors import InputError
from ...source.listing import Listing
from ...source.reading import decode_leniently
from ..learner import Learner
from ..row import Reason, Row
from ..submissions.choosing import Chooser
from ..submissions.entry import Download, Entry, normalized
from ..submissions.finding import FoundSubmissions, find_submissions
from ..submissions.folders import SECTION_NAME, FolderMatcher
from ..submissions.submission import FileMatch, Submission, gather
from ..submissions.zips import with_zips_opened
from .replacing import Replacer

_MOST_FOLDERS_ABOVE = 6


class UpdateFinder:
    """Finds the submissions to regrade."""

    def __init__(self, assignment: LoadedAssignment, layout: str | None, earlier: Replacer) -> None:
        self._assignment = assignment
        self._layout = layout
        self._earlier = earlier
        self._chooser = Chooser(assignment)

    def find(self, given: Path, folder: Path, entries: list[Entry]) -> FoundSubmissions:
        """Find whose the entries are. Raises InputError if that is not certain.

        `folder` holds the entries. It is the path that was `given`, unless that is a lone file.
        """
        is_lone_file = given != folder
        folder = folder.resolve()
        if not self._layout and (submissions := self._find_in_graded_download(folder, entries)):
            submissions = self._earlier.place(submissions)
            return FoundSubmissions(submissions, [], "work from the submissions that were graded")

        found = find_submissions(Download(folder.name, entries), self._assignment, self._layout)
        learners = [submission.learner for submission in found.submissions]
        if not self._layout and not any(self._earlier.is_known(learner) for learner in learners):
            matcher = FolderMatcher(self._chooser, layout=None)
            names_someone = any(matcher.names_someone(learner.name) for learner in learners)
            by_folder = self._find_by_platforms_folder(folder, entries)
            # A lone file's folder was not given, and may be anyone's, such as a home folder.
            if not by_folder and not (is_lone_file and names_someone):
                by_folder = self._find_by_learners_folder(folder, entries)
            if by_folder:
                found = by_folder
            elif not names_someone:
                raise InputError(
                    f"cannot tell whose {given} is, as no name in it is a learner's. Nothing was "
                    "changed. Say who with --learner and a name or an id"
                )
        elif not self._layout and not is_lone_file and len(learners) == 1:
            self._require_one_owner(folder, learners[0])

        submissions = self._with_sections(found.submissions, folder)
        return found._replace(submissions=self._earlier.place(submissions))

    def find_for(self, who: str, folder: Path, entries: list[Entry]) -> FoundSubmissions:
        """Take all the entries for the work of the learner or the team that `who` names."""
        owner = Learner(who)
        matches = [FileMatch(entry, 0, owner) for entry in with_zips_opened(entries)]
        [submission] = gather(matches, self._chooser, undecided={})
        if submission.entry is None:
            raise InputError(f"nothing was changed for {who}: {submission.note}")
        moved = self._row_of_same_file(folder.resolve(), submission.entry)
        learner = self._earlier.place_as(who, owner, moved)
        return FoundSubmissions([submission._replace(learner=learner)], [], "one learner's work")

    def _row_of_same_file(self, folder: Path, entry: Entry) -> Row | None:
        """Return the one row in doubt that was graded from a file of this path and this text."""
        # A row that is surely someone's stays theirs, since partners may share a file.
        assert entry.read
        path = "/" + "/".join(normalized(folder.parts) + entry.parts)
        source, _ = decode_leniently(entry.read(), entry.name)
        rows = [
            row
            for row in self._earlier.rows_in_doubt
            if row.file
            and path.endswith(f"/{row.file}")
            and source in (each.text for each in Listing(row.source).files)
        ]
        return rows[0] if len(rows) == 1 else None

    def _require_one_owner(self, folder: Path, learner: Learner) -> None:
        """Refuse a folder that has one learner's name, if the file in it has another's."""
        by_folder = self._earlier.match(Learner(folder.name.removesuffix(".zip"))).person
        by_file = self._earlier.match(learner).person
        if by_folder and by_file and by_folder != by_file:
            raise InputError(
                f"cannot tell whose {learner.location} is: it may be {by_folder.label} or "
                f"{by_file.label}. Nothing was changed. Say who with --learner"
            )

    def _find_in_graded_download(self, folder: Path, entries: list[Entry]) -> list[Submission]:
        """Find the owners of entries that still lie in the download that was graded."""
        for root in [folder, *folder.parents][:_MOST_FOLDERS_ABOVE]:
            submissions = self._find_by_location(_seen_from(root, folder, entries))
            if submissions and self._is_graded_download(root, submissions[0].learner):
                return submissions
        return []

    def _find_by_location(self, entries: list[Entry]) -> list[Submission]:
        """Find the learner, or the team, whose earlier submission lay where all these files lie."""
        paths = [f"{entry.path}/" for entry in entries if entry.read]
        if not paths:
            return []
        owners = []
        for row in self._earlier.rows:
            holds_all = all(path.startswith(f"{row.learner.location}/") for path in paths)
            # An undecided folder may be a whole section, and these files one learner's in it.
            if holds_all and row.reason is not Reason.SEVERAL_LEARNERS:
                owners.append(row.learner)
        if not owners:
            return []
        opened = with_zips_opened(entries)
        matches = []
        for owner in owners:
            depth = owner.location.count("/")
            matches += [FileMatch(entry, depth, owner) for entry in opened]
        return gather(matches, self._chooser, undecided={})

    def _is_graded_download(self, root: Path, learner: Learner) -> bool:
        """Tell the graded download from a folder that holds the learner's name by chance."""
        if learner.platform:
            return True
        # A home folder may have a learner's name, but does not lie beside the others' work.
        others = {row.learner.location for row in self._earlier.rows} - {learner.location, ""}
        return any(os.path.lexists(root / location) for location in others)

    def _find_by_platforms_folder(
        self, folder: Path, entries: list[Entry]
    ) -> FoundSubmissions | None:
        """Find the learner from the folder's own name, if a platform gave it that."""
        download = Download(folder.parent.name, _seen_from(folder.parent, folder, entries))
        found = find_submissions(download, self._assignment)
        if found.submissions and all(submission.learner.id for submission in found.submissions):
            return found
        return None

    def _find_by_learners_folder(
        self, folder: Path, entries: list[Entry]
    ) -> FoundSubmissions | None:
        """Find the learner from the folder's own name, if the earlier results have that name."""
        owner = Learner(folder.name.removesuffix(".zip"), location=folder.name)
        if not self._earlier.is_known(owner):
            return None
        opened = with_zips_opened(_seen_from(folder.parent, folder, entries))
        matches = [FileMatch(entry, 0, owner) for entry in opened]
        submissions = gather(matches, self._chooser, undecided={})
        return FoundSubmissions(submissions, [], "one learner's folder")

    def _with_sections(self, submissions: list[Submission], folder: Path) -> list[Submission]:
        """Give learners without a section the nearest folder above them that names one."""
        known = {person.section for person in self._earlier.class_list.people} - {""}
        if not known:
            return submissions
        with_sections = []
        for submission in submissions:
            learner = submission.learner
            above = [*folder.parts[-2:], *learner.location.split("/")[:-1]]
            sections = [name for name in above if name in known or SECTION_NAME.fullmatch(name)]
            if sections and not learner.section:
                learner = learner._replace(section=sections[-1])
            with_sections.append(submission._replace(learner=learner))
        return with_sections


def _seen_from(root: Path, folder: Path, entries: list[Entry]) -> list[Entry]:
    """Return a folder's entries with paths that start at `root`, a folder above it."""
    between = normalized(folder.relative_to(root).parts)
    return [entry._replace(parts=between + entry.parts) for entry in entries]
