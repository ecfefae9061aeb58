"""Make the class list: join the submissions to the roster, and both to the earlier list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from ..learner import Learner
from ..row import Reason, Row
from ..submissions.platforms.moodle import as_team, team_key
from .class_list import Basis, ClassList, Match
from .names import is_part_of
from .person import Person
from .roster import Member, Roster

# Where several submissions match one person, the one with the strongest claim is theirs.
_BY_NAME, _BY_ID, _CONFIRMED = range(3)
_NO_GRADE = "so the gradebook has no grade from it."


class Joined(NamedTuple):
    """A class list, with a row for each of its people."""

    class_list: ClassList
    rows: list[Row]
    """In the order of the people, and with what the roster knows of them."""
    successors: dict[int, int]
    """For the key of each earlier person who is still there, their key now."""
    unmatched: list[Row]
    """The submissions that are not known to be those of anyone on the roster."""
    to_check: list[Row]
    """Those that were matched by a name that is only similar."""


class _Entry(NamedTuple):
    """A person in the making: their line of the roster, their submission, or both."""

    member: Member | None
    row: Row | None = None
    doubt: str = ""


def join(
    rows: Sequence[Row],
    roster: Roster | None,
    earlier: Sequence[Person] = (),
    confirmed: Mapping[str, Member] | None = None,
) -> Joined:
    """Give each member of the roster their submission, and each other submission its own person.

    People keep the keys and the spellings that they have in `earlier`. `confirmed` has, by
    `Learner.identity`, the submissions whose owner the instructor has just named.
    """
    members = roster.members if roster else []
    platform = roster.platform if roster else ""
    # Until the keys are settled, a person's key is their index among the entries.
    listed = ClassList([Person(index, member) for index, member in enumerate(members)], platform)
    indexes = _find_earlier_members(earlier, listed)
    owners = _confirmed_owners(earlier, indexes, confirmed or {}, members)

    team_keys = team_keys_of(roster, rows)
    rows = [replace(row, learner=as_team(row.learner, team_keys)) for row in rows]
    entries = _match_rows(rows, listed, owners) if roster else [_Entry(None, row) for row in rows]
    people = _people_of(entries, owners)
    indexes |= _find_earlier_others(earlier, indexes, people, platform)
    people = _with_history(people, earlier, indexes)

    shown = [_shown_row(entry, person) for entry, person in zip(entries, people, strict=True)]
    unmatched: list[Row] = []
    to_check: list[Row] = []
    for entry, row in zip(entries, shown, strict=True):
        if entry.row and entry.doubt:
            (to_check if entry.member else unmatched).append(row)
    indexes = _find_earlier_teams(earlier, people) | indexes
    successors = {key: people[index].key for key, index in indexes.items()}
    return Joined(ClassList(people, platform), shown, successors, unmatched, to_check)


def team_keys_of(roster: Roster | None, rows: Sequence[Row]) -> set[str]:
    """Return the `team_key` of each group that the roster lists, or that has a submission."""
    if not roster:
        return set()
    keys = {team_key(member.team) for member in roster.members} - {""}
    if keys and roster.platform == "moodle":
        # Its worksheet has groups only if teams hand in. So a folder that is no participant's is
        # a team's, whose number must not pass for a person's id.
        names = {member.id: member.name for member in roster.members}
        for learner in (row.learner for row in rows if row.learner.platform == roster.platform):
            name = names.get(learner.id)
            if not name or not is_part_of(name, learner.name):
                keys.add(team_key(learner.name))
    return keys


def _find_earlier_members(earlier: Sequence[Person], listed: ClassList) -> dict[int, int]:
    """Return, by their key, the index on today's roster of those who were on the earlier one."""
    same_details: dict[tuple[str, ...], list[int]] = {}
    for person in listed.people:
        assert person.member
        same_details.setdefault(_details(person.member), []).append(person.key)

    indexes = {}
    changed = []
    for person in earlier:
        if person.member and (same := same_details.get(_details(person.member))):
            indexes[person.key] = same.pop(0)
        elif person.member:
            changed.append((person.key, person.member))

    taken = set(indexes.values())
    for key, member in changed:
        who = Learner(member.name, member.id, aliases=member.other_ids, section=member.section)
        match = listed.find(who)
        if match.person and match.is_certain and match.person.key not in taken:
            indexes[key] = match.person.key
            taken.add(match.person.key)
    return indexes


def _details(member: Member) -> tuple[str, ...]:
    """Return what stays the same for a person, however the roster is sorted."""
    if member.id:
        return "", *member.ids
    return member.name, member.section


def _confirmed_owners(
    earlier: Sequence[Person],
    indexes: dict[int, int],
    confirmed: Mapping[str, Member],
    members: list[Member],
) -> dict[str, int]:
    """Return the roster's index of each submission's owner, where the instructor has named one."""
    index_of = {member: index for index, member in enumerate(members)}
    just_named = {identity: index_of[member] for identity, member in confirmed.items()}
    superseded = set(just_named.values())
    owners = {}
    for person in earlier:
        if person.confirmed and person.key in indexes and indexes[person.key] not in superseded:
            owners[person.confirmed] = indexes[person.key]
    return owners | just_named


def _match_rows(rows: list[Row], listed: ClassList, owners: dict[str, int]) -> list[_Entry]:
    """Return an entry for each member of the roster, and then one for each stray submission."""
    own_rows = [row for row in rows if not row.learner.team]
    claims = [_claim(row.learner, listed, owners) for row in own_rows]
    strengths: dict[int, list[int]] = {}
    for match, strength in claims:
        if match.basis is not Basis.OTHER_SECTION:
            for person in match.candidates:
                strengths.setdefault(person.key, []).append(strength)

    entries = [_Entry(person.member) for person in listed.people]
    strays = []
    for row, (match, strength) in zip(own_rows, claims, strict=True):
        owner = match.person
        if owner and sum(other >= strength for other in strengths[owner.key]) == 1:
            doubt = "" if match.is_certain else _check_the_name(row.learner)
            entries[owner.key] = _Entry(owner.member, row, doubt)
        else:
            strays.append(_Entry(None, row, _why_unmatched(match)))
    strays += _give_out_teams_rows([row for row in rows if row.learner.team], listed, entries)

    for match, _ in claims:
        for person in match.candidates:
            if not entries[person.key].row:
                doubt = "A submission may be theirs: see the others to check."
                entries[person.key] = _Entry(person.member, None, doubt)
    return entries + strays


def _claim(learner: Learner, listed: ClassList, owners: dict[str, int]) -> tuple[Match, int]:
    """Return whose a submission seems to be, and how strong that claim is."""
    if learner.identity in owners:
        return Match(Basis.ID, (listed.people[owners[learner.identity]],)), _CONFIRMED
    match = listed.find(learner)
    return match, _BY_ID if match.basis is Basis.ID else _BY_NAME


def _give_out_teams_rows(rows: list[Row], listed: ClassList, entries: list[_Entry]) -> list[_Entry]:
    """Give a team's row to each member who has none of their own. Return those nobody gets."""
    times_named = Counter(team_key(row.learner.team) for row in rows)
    strays = []
    for row in rows:
        members = listed.team(row.learner.team)
        without_row = [person for person in members if not entries[person.key].row]
        if not members:
            why = "The roster puts nobody in this group,"
        elif times_named[team_key(row.learner.team)] > 1:
            why = "Several submissions have this group's name,"
        elif not without_row:
            why = "Each member of this group has a submission of their own,"
        else:
            for person in without_row:
                entries[person.key] = _Entry(person.member, row)
            continue
        strays.append(_Entry(None, row, f"{why} {_NO_GRADE}"))
    return strays


def _check_the_name(learner: Learner) -> str:
    return f"Handed in as '{learner.name}', which is not quite the roster's name: check it."


def _why_unmatched(match: Match) -> str:
    if not match.candidates:
        return "Matches nobody on the roster, so the gradebook has no grade from this."
    if match.person:
        return f"This is one of several submissions that match {match.person.label}, {_NO_GRADE}"
    return f"This {match.doubt}, {_NO_GRADE}"


def _people_of(entries: list[_Entry], owners: dict[str, int]) -> list[Person]:
    """Return the person of each entry, with its index for a key."""
    folders = _section_folders(entries)
    confirmed = {index: identity for identity, index in owners.items()}
    people = []
    for index, (member, row, _) in enumerate(entries):
        learner = row.learner if row else None
        section = learner.section if learner else ""
        if member and not section:
            section = folders.get(member.section, member.section)
        people.append(Person(index, member, learner, section, confirmed=confirmed.get(index, "")))
    return people


def _section_folders(entries: list[_Entry]) -> dict[str, str]:
    """Return the submissions' name for each of the roster's sections, where they agree on one.

    Section A may have handed in to a folder secA, and must not show as two sections.
    """
    folders: dict[str, set[str]] = {}
    for member, row, _ in entries:
        if member and member.section and row and row.learner.section:
            folders.setdefault(member.section, set()).add(row.learner.section)
    return {section: names.pop() for section, names in folders.items() if len(names) == 1}


def _find_earlier_others(
    earlier: Sequence[Person], found: dict[int, int], people: list[Person], platform: str
) -> dict[int, int]:
    """Return the index of each earlier person who is known today only by their submission."""
    by_submission: dict[str, list[int]] = {}
    for person in people:
        if person.learner:
            by_submission.setdefault(person.learner.identity, []).append(person.key)

    indexes = {}
    left = []
    for person in earlier:
        if person.key in found or not person.learner or person.is_in_team:
            continue
        if same := by_submission.get(person.learner.identity):
            indexes[person.key] = same.pop(0)
        else:
            left.append((person.key, person.learner))
    if not left:
        return indexes

    # A new download may spell them another way. Someone who is accounted for is not them.
    class_list = ClassList(people, platform)
    present = {*found.values(), *indexes.values()}
    for key, learner in left:
        match = class_list.find(learner)
        if match.person and match.is_certain and match.person.key not in present:
            indexes[key] = match.person.key
            present.add(match.person.key)
    return indexes


def _find_earlier_teams(earlier: Sequence[Person], people: list[Person]) -> dict[int, int]:
    """Return the index of a member of each team that had a row of its own, for want of a roster."""
    by_team = {}
    for index, person in enumerate(people):
        if person.learner and person.learner.team:
            by_team[team_key(person.learner.team)] = index
    indexes = {}
    for person in earlier:
        if person.learner and not person.member and team_key(person.learner.name) in by_team:
            indexes[person.key] = by_team[team_key(person.learner.name)]
    return indexes


def _with_history(
    people: list[Person], earlier: Sequence[Person], indexes: dict[int, int]
) -> list[Person]:
    """Give people the keys and the spellings that they had. Newcomers get unused keys."""
    predecessors: dict[int, list[Person]] = {}
    for before in earlier:
        if before.key in indexes:
            predecessors.setdefault(indexes[before.key], []).append(before)

    unused_keys = count(max((person.key for person in earlier), default=0) + 1)
    settled = []
    for person in people:
        befores = predecessors.get(person.key, [])
        person = person._replace(key=befores[0].key if befores else next(unused_keys))
        for before in befores:
            person = person.with_spellings_of(before)
        settled.append(person)
    return settled


def _shown_row(entry: _Entry, person: Person) -> Row:
    """Return a person's row, with what the roster knows of them."""
    row = entry.row
    if row is None:
        remark = (
            "no submission is known to be this learner's" if entry.doubt else "handed in nothing"
        )
        row = Row(Learner(person.name), remark=remark, reason=Reason.NO_SUBMISSION)
    member = person.member
    learner = row.learner._replace(
        name=person.name,
        id=person.id,
        section=person.section,
        late=row.learner.late or bool(member and member.late),
    )
    return replace(
        row,
        learner=learner.with_doubt(entry.doubt),
        person=person.key,
        is_test_student=bool(member and member.is_test_student),
    )
