"""Work out which earlier submissions an update or a removal takes the place of.

A grade must never go to the wrong person. So where the owner is not certain, the run stops.
"""

import hashlib
import inspect
import marshal
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from ..assignment import Args, Problem
from ..assignment.loaded import LoadedAssignment
from ..assignment.packs import COMPARISONS
from ..assignment.rules import COSTLY_RULES
from ..core.errors import InputError
from ..core.text import join_words, shortened
from ..core.values import to_json
from ..grading.work import NOTEBOOK
from ..source.listing import Listing
from ..source.reading import decode_leniently
from .choosing import Chooser
from .class_list import Basis, ClassList, Match, name_words
from .download import Download, FileEntry, FileMatch, normalized, with_zips_opened
from .joining import join, team_keys_of
from .platforms.moodle import as_team, team_key
from .records import Identity, Person, Reason, Results, RosterLine, SubmissionResult
from .roster import Roster
from .submissions import (
    FILES,
    NAMES_NOBODY,
    SECTION_NAME,
    DownloadContents,
    FolderMatcher,
    FoundSubmission,
    find_submissions,
    gather,
)


@dataclass
class Replacements:
    """What an update or a removal does to the earlier submissions."""

    replaced: set[str] = field(default_factory=set)
    """The `submission_key` of each that goes."""
    confirmed: dict[str, RosterLine] = field(default_factory=dict)
    """By that key, the member of the roster whose each new submission is."""
    notices: list[str] = field(default_factory=list)
    with_earlier_time: list[str] = field(default_factory=list)
    """Labels of those whose new work came with no time, and keeps any that the earlier had."""


class Replacer:
    """Finds the places of new submissions among the earlier results, and notes the `changes`."""

    def __init__(self, earlier: Results, roster: Roster | None, changes: Replacements) -> None:
        self.earlier = earlier.submissions
        people, _ = join(earlier.submissions, roster, earlier.people)
        self.class_list = ClassList(people, roster.platform if roster else "")
        self._changes = changes
        self._has_roster = roster is not None
        self._team_keys = team_keys_of(roster, earlier.submissions)
        self.last_replaced: SubmissionResult | None = None
        """The earlier work of whoever was placed last."""
        self._taken: set[int | str] = set()
        """The people and the teams that this update already has a submission for."""
        self._by_location: dict[tuple[str, str], list[Person]] = {}
        for person in people:
            if (own := person.submitter) and not person.is_in_team:
                self._by_location.setdefault((own.name, own.location), []).append(person)
        self._by_team: dict[str, list[Identity]] = {}
        self._teams_that_hand_in: set[str] = set()
        """The roster's groups, unless those may be no more than sections."""
        for result in earlier.submissions:
            if team := self._team_of(result.learner):
                self._by_team.setdefault(team, []).append(result.learner)
        if self._by_team or (roster and roster.platform == "moodle"):
            self._teams_that_hand_in = self._team_keys

    def match(self, learner: Identity) -> Match:
        """Find the person that a submission describes."""
        if not learner.id:
            # The very name and path of an earlier submission tell even namesakes apart.
            same = self._by_location.get((learner.name, learner.location), [])
            if len(same) == 1 and not self._is_elsewhere(same[0], learner):
                return Match(Basis.ID, tuple(same))
        return self.class_list.find(learner)

    def is_known(self, learner: Identity) -> bool:
        """Tell whether a platform or the class list vouches for this being a learner or a team."""
        is_vouched_for = learner.id or learner.team or self._team_of(learner)
        return bool(is_vouched_for or self.match(learner).candidates)

    def possible_owners(self, learner: Identity) -> set[Person]:
        """Return everyone whom a submission's name or id may mean. A team means its members."""
        if members := self.class_list.team(self._team_of(learner)):
            return set(members)
        return set(self.match(learner).candidates)

    def place(self, submissions: list[FoundSubmission]) -> list[FoundSubmission]:
        """Return submissions with their learners as they are to be stored. Raises InputError."""
        placed = []
        added = []
        for submission in submissions:
            learner = submission.learner
            if learner.doubt == NAMES_NOBODY:
                raise InputError(
                    f"cannot tell whose {learner.location} is, as its name is nobody's. Nothing "
                    "was changed. Give it alone, with --learner and a name or an id"
                )
            if team := self._team_of(learner):
                learner = self._place_in_team(learner, team)
            elif person := self._owner_of(learner):
                learner = self._place_with(person, learner)
            else:
                added.append(learner.label)
            placed.append(submission._replace(learner=learner))
        if added:
            self._changes.notices.append(
                f"Added, as they were not in the results: {join_words(added)}. If that is "
                "someone's other name, take it out with --remove, and give it with --learner."
            )
        return placed

    def place_as(self, who: Identity, moved: Identity | None) -> Identity:
        """Return the learner to store for a submission that the instructor says is this person's.

        `moved` is the learner of an earlier submission of this very file, whose owner is in doubt.
        """
        match = self.class_list.find(who)
        team = self._team_of(who)
        if moved and self._team_of(moved):
            moved = None
        if moved:
            self._changes.replaced.add(moved.submission_key)
        if team and not match.is_certain:
            return self._place_in_team(who, team)
        if not match.candidates and not self._has_roster:
            [added] = self.place([FoundSubmission(who, None)])
            return added.learner
        person = match.person
        if not person or not match.is_certain:
            words = f"--learner '{shortened(who.name, 100)}' {match.doubt}: {_advice(match)}"
            raise InputError(words)

        if moved and person.on_roster and not moved.doubt:
            # It stays as the download names it, so that it is theirs in the next download too.
            self._take_place_of(person, moved)
            stored = moved
        else:
            stored = self._place_with(person, who)
        if person.on_roster:
            self._changes.confirmed[stored.submission_key] = person.on_roster
        return stored

    def remove(self, who: str) -> None:
        """Take out the submission of a person or a team, or the one at a path."""
        at_path = [each.learner for each in self.earlier if who and who in each.origin]
        found = at_path or self._by_team.get(team_key(who), [])
        if len(found) == 1:
            self._changes.replaced.add(found[0].submission_key)
            return

        match = self.class_list.find(Identity(who))
        strays = [person for person in match.candidates if not person.on_roster]
        if match.basis is Basis.SEVERAL and len(strays) == 1:
            match = Match(Basis.NAME, tuple(strays))
        person = match.person
        if not person or not match.is_certain:
            raise InputError(
                f"--remove '{shortened(who, 100)}' {match.doubt}: give the row's id or file, as "
                "grades.csv has it"
            )
        if not person.submitter or person.is_in_team:
            raise InputError(f"{person.label} is on the roster, and has no submission of their own")
        self._changes.replaced.add(person.submitter.submission_key)

    def _team_of(self, learner: Identity) -> str:
        """Return the key of the team whose submission this is, or "" if it is no team's."""
        if learner.platform or learner.team:
            return team_key(as_team(learner, self._team_keys).team)
        key = team_key(learner.name)
        return key if key in self._by_team or key in self._teams_that_hand_in else ""

    def _owner_of(self, learner: Identity) -> Person | None:
        """Return whose a submission surely is, or None if it is surely a newcomer's."""
        match = self.match(learner)
        person = match.person
        if person and match.basis is Basis.NAME and self._is_elsewhere(person, learner):
            match = Match(Basis.OTHER_SECTION, match.candidates)
        if match.is_certain:
            return person
        if learner.id and match.basis is Basis.SEVERAL:
            own = [each.submitter for each in match.candidates if each.submitter]
            if [each.submission_key for each in own] == [learner.submission_key] * len(
                match.candidates
            ):
                return match.candidates[0]  # Version 1 gave each of one learner's files a row.

        is_unknown_name = match.basis is Basis.NOBODY and not learner.id
        if is_unknown_name and (resembling := self.class_list.resembling(learner.name)):
            match = Match(Basis.SEVERAL, tuple(resembling))
        is_nobody = match.basis in (Basis.NOBODY, Basis.OTHER_SECTION)
        if is_nobody and (learner.id or not self._has_roster):
            return None
        raise InputError(
            f"cannot tell whose {learner.location} is: '{shortened(learner.name, 100)}' "
            f"{match.doubt}. Nothing was changed. Give it alone, with --learner and a name or an id"
        )

    def _is_elsewhere(self, person: Person, learner: Identity) -> bool:
        """Tell whether a submission comes from another section's folder than the person's did."""
        if not (learner.section and person.submitter and person.submitter.section):
            return False
        return not self.class_list.is_in(person, learner.section)

    def _place_with(self, person: Person, learner: Identity) -> Identity:
        """Put a submission in the place of a person's, and return the learner to store."""
        self._take_place_of(person, learner)
        before = None if person.is_in_team else person.submitter
        if before and learner.id and learner.submission_key == before.submission_key:
            # A part of a download may lack the receipt that has the name, and shows no sections.
            name = before.name if learner.name == learner.id else learner.name
            return replace(learner, name=name, section=before.section or learner.section)
        if before and not learner.id:
            return before
        if not learner.id:
            learner = replace(
                learner, name=person.name, id=person.id, section=person.section, doubt=""
            )
        if person.on_roster and not learner.platform:
            self._changes.confirmed[learner.submission_key] = person.on_roster
        return learner

    def _take_place_of(self, person: Person, learner: Identity) -> None:
        self._require_once(person.key, person.label)
        self.last_replaced = person.result
        if not learner.attempt and not learner.late:
            self._changes.with_earlier_time.append(person.label)
        if person.submitter and not person.is_in_team:
            self._changes.replaced.add(person.submitter.submission_key)
            if learner.attempt and learner.attempt < person.submitter.attempt:
                words = "is an earlier attempt than the one that it replaces"
                self._changes.notices.append(f"{learner.location} {words}.")

    def _place_in_team(self, learner: Identity, team: str) -> Identity:
        """Put a submission in the place of a team's, and return the learner to store."""
        self._require_once(team, learner.name)
        self._changes.with_earlier_time.append(learner.name)
        before = self._by_team.get(team, [])
        if len(before) > 1:
            raise InputError(f"cannot tell whose this is: several teams are called {learner.name}")
        self._changes.replaced.update(each.submission_key for each in before)
        self.last_replaced = next((each for each in self.earlier if each.learner in before), None)
        members = self.class_list.team(team)
        if apart := [each.label for each in members if each.submitter and not each.is_in_team]:
            self._changes.notices.append(
                f"Not regraded with {learner.name}, as they have a submission of their own, which "
                f"--remove takes out: {join_words(apart)}."
            )
        if learner.platform:
            return learner
        return before[0] if before else replace(learner, team=learner.name)

    def _require_once(self, owner: int | str, label: str) -> None:
        if owner in self._taken:
            raise InputError(
                f"cannot tell whose is which: several of these submissions are those of {label}. "
                "Nothing was changed. Give only the one that counts"
            )
        self._taken.add(owner)


def _advice(match: Match) -> str:
    if match.candidates:
        return "give an id, or the name as grades.csv has it"
    return "check the spelling, or give a newer --roster"


# Work out whose the files given to --update are.
#
# They are only a part of a download, and may lack the folders and files that named their learners.
# So an owner comes from an id, a path that the earlier results have, a name, or --learner.


class UpdateFinder:
    """Finds the submissions to regrade, and raises InputError unless their owners are certain.

    `folder` holds the entries. It is the path that was `given`, unless that is a lone file.
    """

    def __init__(
        self,
        given: Path,
        folder: Path,
        entries: list[FileEntry],
        assignment: LoadedAssignment,
        replacer: Replacer,
    ) -> None:
        self._given = given
        self._is_lone_file = given != folder
        self._folder = folder.resolve()
        self._parts = normalized(self._folder.parts)
        self._entries = entries
        self._replacer = replacer
        self._chooser = Chooser(assignment)
        self._names_someone = FolderMatcher(self._chooser, layout=None).names_someone

    def find(self, layout: str | None) -> DownloadContents:
        """Find whose the entries are."""
        found = (
            self._find_by_names(layout)
            if layout
            else self._find_by_earlier_path() or self._find_by_id_or_name()
        )
        if not layout and len(found.submissions) == 1:
            self._require_nobody_elses_folder(found.submissions[0].learner)
        placed = self._replacer.place(found.submissions)
        return found._replace(submissions=list(map(self._with_earlier_attachments, placed)))

    def find_for(self, who: str) -> DownloadContents:
        """Take all the entries for the work of the learner or the team that `who` names."""
        owner = Identity(who)
        [submission] = self._as_work_of([owner], above=())
        learner = self._replacer.place_as(owner, self._earlier_in_doubt(submission.entry))
        self._require_only_work_of([owner])
        if submission.entry is None:
            raise InputError(f"nothing was changed for {who}: {submission.note}")
        submission = self._with_earlier_attachments(submission._replace(learner=learner))
        return DownloadContents([submission], [], "one learner's work")

    def _with_earlier_attachments(self, submission: FoundSubmission) -> FoundSubmission:
        """Keep an essay or a picture when a lone file takes the place of the code."""
        earlier = self._replacer.last_replaced
        if not (self._is_lone_file and earlier and submission.entry):
            return submission
        kept = (e for e in earlier.attachments or () if not e.name.endswith((".py", NOTEBOOK)))
        return submission._replace(attachments=tuple(kept))

    def _find_by_earlier_path(self) -> DownloadContents | None:
        """Find the owners of a file or a folder whose path ends as an earlier submission's did."""
        name = self._entries[0].parts if self._is_lone_file else ()
        is_nameless = name and not self._names_someone(Path(*name).stem)
        owners: dict[str, list[Identity]] = {}
        for result in self._replacer.earlier:
            location = result.learner.location
            # An undecided folder may be a whole section, and these files one learner's in it.
            if location and result.reason is not Reason.SEVERAL_LEARNERS:
                paths = {location}
                if result.file.startswith(f"{location}/"):
                    paths.add(result.file)
                if is_nameless:
                    paths.add("/".join([location, *name]))
                for path in paths:
                    owners.setdefault(path, []).append(result.learner)

        for start in range(len(self._parts) + len(name)):  # The longest ending says the most.
            if learners := owners.get("/".join((self._parts + name)[start:])):
                self._require_only_work_of(learners)
                submissions = self._as_work_of(learners, above=self._parts[start:])
                return DownloadContents(submissions, [], "work at a path that was graded before")
        return None

    def _find_by_id_or_name(self) -> DownloadContents:
        """Find the owners by the names of the entries, or else by the name of their folder."""
        found = self._find_by_names(layout=None)
        learners = [submission.learner for submission in found.submissions]
        if any(map(self._replacer.is_known, learners)):
            return found

        download = Download(self._folder.parent.name, _below(self._parts[-1:], self._entries))
        by_platform = find_submissions(download, self._chooser.assignment)
        if by_platform.submissions and all(each.learner.id for each in by_platform.submissions):
            return by_platform._replace(submissions=self._with_sections(by_platform.submissions))

        names_someone = any(self._names_someone(learner.name) for learner in learners)
        owner = self._named_by_folder()
        # A lone file's folder was not given, and may be anyone's, such as a home folder.
        if self._replacer.is_known(owner) and not (self._is_lone_file and names_someone):
            self._require_only_work_of([owner])
            submissions = self._with_sections(self._as_work_of([owner], above=self._parts[-1:]))
            return DownloadContents(submissions, [], "one learner's folder")
        if not names_someone:
            raise InputError(
                f"cannot tell whose {self._given} is, as no name in it is a learner's. Nothing was "
                "changed. Say who with --learner and a name or an id"
            )
        return found

    def _find_by_names(self, layout: str | None) -> DownloadContents:
        download = Download(self._folder.name, self._entries)
        found = find_submissions(download, self._chooser.assignment, layout)
        return found._replace(submissions=self._with_sections(found.submissions))

    def _named_by_folder(self) -> Identity:
        return Identity(self._folder.name.removesuffix(".zip"), location=self._folder.name)

    def _as_work_of(self, owners: list[Identity], above: tuple[str, ...]) -> list[FoundSubmission]:
        """Give all the entries to each of these owners, with some folders before their paths."""
        entries = with_zips_opened(_below(above, self._entries))
        matches = [FileMatch(entry, 0, owner) for owner in owners for entry in entries]
        return gather(matches, self._chooser, undecided={})

    def _require_only_work_of(self, owners: list[Identity]) -> None:
        """Refuse a folder or a zip that holds homework under someone else's name or id."""
        if self._is_lone_file:  # Partners may share a file, whichever of them it is named for.
            return
        meant_by = self._replacer.possible_owners
        people = {person for owner in owners for person in meant_by(owner)}
        names = {name_words(owner.name) for owner in owners}
        for layout in None, FILES:  # A name may be that of a folder, or of a file at any depth.
            named = [
                each.learner
                for each in self._find_by_names(layout).submissions
                if each.entry and self._chooser.is_homework(each.entry)
                if each.learner.id or self._names_someone(each.learner.name)
            ]
            others = [
                each
                for each in named
                if name_words(each.name) not in names and not people & meant_by(each)
            ]
            for other in others:
                is_in_class = any(
                    each.on_roster or not each.match_doubt for each in meant_by(other)
                )
                # Beside the owner's name, or with an id, even a name that is unknown is a person's.
                if is_in_class or len(others) < len(named) or (other.id and len(named) > 1):
                    raise InputError(
                        f"cannot tell whose {self._given} is: it holds {other.location}, which "
                        f"does not seem to be the work of {owners[0].label}. Nothing was changed. "
                        "Give only one learner's work, or one file, with --learner"
                    )

    def _require_nobody_elses_folder(self, learner: Identity) -> None:
        """Refuse a submission that has one learner's name, and lies in another's folder."""
        path = "/".join(["", *self._parts, ""])
        people = self._replacer.class_list.people
        hosts = [
            person
            for person in people
            if person.result.learner.location and f"/{person.result.learner.location}/" in path
            if person.result.reason is not Reason.SEVERAL_LEARNERS
        ]
        meant = self._replacer.possible_owners(learner)
        if meant and not self._is_lone_file and not hosts:
            hosts += filter(None, [self._replacer.match(self._named_by_folder()).person])
        if hosts and meant.isdisjoint(hosts):
            raise InputError(
                f"cannot tell whose {self._given} is: it may be {hosts[0].label} or "
                f"{learner.label}. Nothing was changed. Say who with --learner"
            )

    def _earlier_in_doubt(self, entry: FileEntry | None) -> Identity | None:
        """Find the one earlier submission of this file's path and text, if it is in doubt."""
        if not entry or not entry.read:
            return None
        path = "/" + "/".join(self._parts + entry.parts)
        source, _ = decode_leniently(entry.read(), entry.name)
        same = [
            result
            for result in self._replacer.earlier
            if result.file and path.endswith(f"/{result.file}")
            if source in (each.text for each in Listing(result.source).files)
        ]
        # One that is surely someone's stays theirs, since partners may share a file.
        in_doubt = {each.result for each in self._replacer.class_list.people if each.match_doubt}
        return same[0].learner if len(same) == 1 and same[0] in in_doubt else None

    def _with_sections(self, submissions: list[FoundSubmission]) -> list[FoundSubmission]:
        """Give learners without a section the nearest folder above them that names one."""
        known = {person.section for person in self._replacer.class_list.people} - {""}
        if not known:
            return submissions
        with_sections = []
        for submission in submissions:
            learner = submission.learner
            above = [*self._folder.parts[-2:], *learner.location.split("/")[:-1]]
            sections = [name for name in above if name in known or SECTION_NAME.fullmatch(name)]
            if sections and not learner.section:
                learner = replace(learner, section=sections[-1])
            with_sections.append(submission._replace(learner=learner))
        return with_sections


def _below(folders: tuple[str, ...], entries: list[FileEntry]) -> list[FileEntry]:
    return [entry._replace(parts=folders + entry.parts) for entry in entries]


# Digests of what a class was graded on. An update compares them with the stored ones.
#
# Each is the same for an assignment's file and its pack, and must not change between releases.

_MARSHAL_VERSION = 2
_MARSHAL_SET_MARK = b"<"


def terms_of(assignment: LoadedAssignment) -> str:
    """Return a digest of the cases, points and rules."""
    rules = assignment.rules
    costs = [float(rules.cost_of(rule)) for rule in COSTLY_RULES]
    terms: list[Args] = [(rules.allow_lists, rules.allow_recursion, sorted(rules.bans), costs)]
    for problem in assignment.problems:
        cases = assignment.cases[problem.name]
        group_points = [float(group.points) for group in problem.groups]
        terms.append((float(problem.points), *group_points, cases.groups, problem.tolerance))
        terms += zip((case.data for case in cases.calls), cases.answers, strict=True)
    return _digest(terms)


def judging_of(assignment: LoadedAssignment) -> str:
    """Return a digest of how answers are compared, and of which calls must finish how soon.

    It is apart from `terms_of`, since results of version 2 have only that.
    """
    terms: list[Args] = []
    for problem in assignment.problems:
        required = assignment.cases[problem.name].required
        terms.append((_comparison(problem.compare), problem.allow_slow, problem.steps, required))
        terms += _further_terms(problem, assignment)
    # The test files are among each problem's own terms.
    files = [
        each for each in assignment.course_files.items() if each[0] not in assignment.test_sources
    ]
    if files or not assignment.forgiving:
        terms.append((assignment.forgiving, [(n, hashlib.sha256(d).hexdigest()) for n, d in files]))
    return _digest(terms)


def _further_terms(problem: Problem, assignment: LoadedAssignment) -> Iterator[Args]:
    """Yield a problem's effects, tests, own rules and hidden cases, if it has any."""
    sources = assignment.cases[problem.name].test_sources
    if problem.effects or problem.each_case or sources:
        yield tuple(problem.effects), problem.each_case, sources
    if problem.output:
        yield astuple(problem.output)
    if rules := problem.rules:
        yield rules.allow_lists, rules.allow_recursion, rules.require_recursion, sorted(rules.bans)
    for key, hidden in problem.hidden_problems.items():
        cases = assignment.cases[key]
        calls = [case.data for case in cases.calls]
        yield float(hidden.points), calls, cases.answers, cases.test_sources


def _comparison(compare: Callable[..., object] | None) -> str:
    """Return the name of one of our comparisons, or else the text of the author's own."""
    for name, known in COMPARISONS.items():
        if compare is known:
            return name
    assert compare
    try:
        return " ".join(inspect.getsource(compare).split())
    except (OSError, TypeError):  # It is a built-in function, or an object.
        return getattr(compare, "__qualname__", type(compare).__qualname__)


def _digest(terms: list[Args]) -> str:
    return hashlib.sha256(b"".join(map(_as_bytes, terms))).hexdigest()


def _as_bytes(term: Args) -> bytes:
    """Encode a term as stored digests have it. `value_key` is alike, but is free to change."""
    encoded = marshal.dumps(term, _MARSHAL_VERSION)
    # Python 3.10 writes equal sets in any order.
    return to_json(term).encode() if _MARSHAL_SET_MARK in encoded else encoded
