"""Decide which stored rows an update or a removal takes the place of. If unsure, it stops."""

from dataclasses import dataclass, field

from ...core.errors import InputError
from ...core.text import join_words, shortened
from ..learner import Learner
from ..people.class_list import Basis, Match
from ..people.joining import join, team_keys_of
from ..people.person import Person
from ..people.roster import Member, Roster
from ..row import Row, rows_showing
from ..submissions.platforms.moodle import as_team, team_key
from ..submissions.submission import Submission
from .model import Results


@dataclass
class Changes:
    """What an update or a removal does to the earlier rows."""

    replaced: set[str] = field(default_factory=set)
    """The `Learner.identity` of each row that goes."""
    confirmed: dict[str, Member] = field(default_factory=dict)
    """By that identity, the member of the roster whose each new row is."""
    notices: list[str] = field(default_factory=list)


class Replacer:
    """Finds the places of new submissions among the earlier results, and notes the `changes`."""

    def __init__(self, earlier: Results, roster: Roster | None) -> None:
        self.rows = earlier.rows
        joined = join(earlier.rows, roster, earlier.people)
        self.class_list = joined.class_list
        self.rows_in_doubt = rows_showing(joined.unmatched + joined.to_check, earlier.rows)
        """The stored rows that are not surely those of someone on the roster."""
        self.changes = Changes()
        self._has_roster = roster is not None
        self._team_keys = team_keys_of(roster, earlier.rows)
        self._taken: set[int | str] = set()
        """The people and the teams that this update already has a submission for."""
        self._by_location: dict[tuple[str, str], list[Person]] = {}
        for person in self.class_list.people:
            if (own := person.learner) and not person.is_in_team:
                self._by_location.setdefault((own.name, own.location), []).append(person)
        self._teams_rows: dict[str, list[Row]] = {}
        for row in earlier.rows:
            if team := self._team_of(row.learner):
                self._teams_rows.setdefault(team, []).append(row)

    def match(self, learner: Learner) -> Match:
        """Find the person that a submission describes."""
        if not learner.id:
            # The very name and path of an earlier submission tell even namesakes apart.
            same = self._by_location.get((learner.name, learner.location), [])
            if len(same) == 1 and not self._is_elsewhere(same[0], learner):
                return Match(Basis.ID, tuple(same))
        return self.class_list.find(learner)

    def is_known(self, learner: Learner) -> bool:
        """Tell whether a platform or the class list vouches for this being a learner or a team."""
        is_vouched_for = learner.id or learner.team or self._team_of(learner)
        return bool(is_vouched_for or self.match(learner).candidates)

    def place(self, submissions: list[Submission]) -> list[Submission]:
        """Return submissions with their learners as they are to be stored. Raises InputError."""
        placed = []
        added = []
        for submission in submissions:
            learner = submission.learner
            if team := self._team_of(learner):
                learner = self._place_in_team(learner, team)
            elif person := self._owner_of(learner):
                learner = self._place_with(person, learner)
            else:
                added.append(learner.label)
            placed.append(submission._replace(learner=learner))
        if added:
            self.changes.notices.append(
                f"Added, as they were not in the results: {join_words(added):.300}. If that is "
                "someone's other name, take it out with --remove, and give it with --learner."
            )
        return placed

    def place_as(self, who: str, learner: Learner, moved: Row | None) -> Learner:
        """Return the learner to store for a submission that the instructor says is this person's.

        `moved` is the row that this very file has among `rows_in_doubt`, if it has one.
        """
        match = self.class_list.find(Learner(who))
        team = self._team_of(Learner(who))
        if moved and not self._team_of(moved.learner):
            self.changes.replaced.add(moved.learner.identity)
        if team and not match.is_certain:
            return self._place_in_team(Learner(who), team)
        person = match.person
        if not person and not match.candidates and not self._has_roster:
            [added] = self.place([Submission(learner._replace(name=who), None)])
            return added.learner
        if not person or not match.is_certain:
            raise InputError(f"--learner '{shortened(who, 100)}' {match.doubt}: {_advice(match)}")

        if moved and person.member and not (moved.learner.doubt or self._team_of(moved.learner)):
            # It stays as the download names it, so that it is theirs in the next download too.
            self._take_place_of(person, moved.learner)
            stored = moved.learner
        else:
            stored = self._place_with(person, learner)
        if person.member:
            self.changes.confirmed[stored.identity] = person.member
        return stored

    def remove(self, who: str) -> None:
        """Take out the submission of a person or a team, or the one at a path."""
        rows = [row for row in self.rows if who in (row.file, row.learner.location) and who]
        if not rows:
            rows = self._teams_rows.get(team_key(who), [])
        if len(rows) == 1:
            self.changes.replaced.add(rows[0].learner.identity)
            return

        match = self.class_list.find(Learner(who))
        strays = [person for person in match.candidates if not person.member]
        if match.basis is Basis.SEVERAL and len(strays) == 1:
            match = Match(Basis.NAME, tuple(strays))
        person = match.person
        if not person or not match.is_certain:
            raise InputError(
                f"--remove '{shortened(who, 100)}' {match.doubt}: give the row's id or file, as "
                "grades.csv has it"
            )
        if not person.learner or person.is_in_team:
            raise InputError(f"{person.label} is on the roster, and has no submission of their own")
        self.changes.replaced.add(person.learner.identity)

    def _team_of(self, learner: Learner) -> str:
        """Return the key of the team whose submission this is, or "" if it is no team's."""
        if learner.platform:
            return team_key(as_team(learner, self._team_keys).team)
        key = team_key(learner.name)
        return key if key in self._teams_rows else ""

    def _owner_of(self, learner: Learner) -> Person | None:
        """Return whose a submission surely is, or None if it is surely a newcomer's."""
        match = self.match(learner)
        person = match.person
        if person and match.basis is Basis.NAME and self._is_elsewhere(person, learner):
            match = Match(Basis.OTHER_SECTION, match.candidates)
        if match.is_certain:
            return person
        if learner.id and match.basis is Basis.SEVERAL:
            own = [each.learner for each in match.candidates if each.learner]
            if [each.identity for each in own] == [learner.identity] * len(match.candidates):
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

    def _is_elsewhere(self, person: Person, learner: Learner) -> bool:
        """Tell whether a submission comes from another section's folder than the person's did."""
        if not (learner.section and person.learner and person.learner.section):
            return False
        return not self.class_list.is_in(person, learner.section)

    def _place_with(self, person: Person, learner: Learner) -> Learner:
        """Put a submission in the place of a person's, and return the learner to store."""
        self._take_place_of(person, learner)
        before = None if person.is_in_team else person.learner
        if before and learner.id and learner.identity == before.identity:
            # A part of a download may lack the receipt that has the name, and shows no sections.
            name = before.name if learner.name == learner.id else learner.name
            return learner._replace(name=name, section=before.section or learner.section)
        if before and not learner.id:
            return before
        if not learner.id:
            learner = learner._replace(
                name=person.name, id=person.id, section=person.section, doubt=""
            )
        if person.member and not learner.platform:
            self.changes.confirmed[learner.identity] = person.member
        return learner

    def _take_place_of(self, person: Person, learner: Learner) -> None:
        self._require_once(person.key, person.label)
        if person.learner and not person.is_in_team:
            self.changes.replaced.add(person.learner.identity)
            if learner.attempt and learner.attempt < person.learner.attempt:
                words = "is an earlier attempt than the one that it replaces"
                self.changes.notices.append(f"{learner.location} {words}.")

    def _place_in_team(self, learner: Learner, team: str) -> Learner:
        """Put a submission in the place of a team's, and return the learner to store."""
        self._require_once(team, learner.name)
        rows = self._teams_rows.get(team, [])
        if len(rows) > 1:
            raise InputError(f"cannot tell whose this is: several teams are called {learner.name}")
        self.changes.replaced.update(row.learner.identity for row in rows)
        members = self.class_list.team(team)
        if apart := [each.label for each in members if each.learner and not each.is_in_team]:
            self.changes.notices.append(
                f"Not regraded with {learner.name}, as they have a submission of their own, which "
                f"--remove takes out: {join_words(apart):.300}."
            )
        return rows[0].learner if rows and not learner.platform else learner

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
