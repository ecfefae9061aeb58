"""Match the rows of the results to the people on the roster. Where that is unsure, none is made."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from ..._support.text import join_words
from ..learner import Learner
from ..row import Reason, Row
from ..submissions.platforms import PLATFORMS
from .names import exact_id, is_part_of, loose_id, spellings
from .roster import Member, Roster

_MOST_CANDIDATES_NAMED = 5


class RosterMatch(NamedTuple):
    """The rows of a class, joined to its roster."""

    rows: list[Row]
    """With what the roster knows, and a new one for each member who has no submission."""
    row_index: dict[Member, int]
    """Where each member's row is in `rows`."""
    unmatched: list[Row]
    """The submissions that are not surely one member's."""


class _Candidates(NamedTuple):
    """The members that a learner may be."""

    members: set[Member]
    is_by_name: bool = False


def match_to_roster(rows: list[Row], roster: Roster) -> RosterMatch:
    """Match each row to the member whose it surely is, and add rows for the other members."""
    finder = _MemberFinder(roster)
    all_candidates = [finder.candidates(row.learner) for row in rows]
    times_found: Counter[Member] = Counter()
    times_found_by_id: Counter[Member] = Counter()
    for candidates in all_candidates:
        times_found.update(candidates.members)
        if not candidates.is_by_name:
            times_found_by_id.update(candidates.members)

    matched = RosterMatch(rows=[], row_index={}, unmatched=[])
    for row, candidates in zip(rows, all_candidates, strict=True):
        # A match by id is not put in doubt by another submission that has only the same name.
        contenders = times_found if candidates.is_by_name else times_found_by_id
        member = min(candidates.members, default=None)
        if member and len(candidates.members) == 1 and contenders[member] == 1:
            matched.row_index[member] = len(matched.rows)
            row = replace(row, learner=_with_roster_details(row.learner, member))
        else:
            row = replace(row, learner=row.learner.with_doubt(_why_unmatched(candidates.members)))
            matched.unmatched.append(row)
        matched.rows.append(row)

    section_folders = _section_folders(matched)
    for member in roster.members:
        if member not in matched.row_index:
            section = section_folders.get(member.section, member.section)
            matched.row_index[member] = len(matched.rows)
            matched.rows.append(_missing_row(member, section, is_unsure=member in times_found))
    return matched


class _Index:
    """Looks members up by some keys of theirs."""

    def __init__(self, roster: Roster, keys_of: Callable[[Member], Iterable[str]]) -> None:
        self._members: dict[str, set[Member]] = {}
        for member in roster.members:
            for key in keys_of(member):
                if key:
                    self._members.setdefault(key, set()).add(member)

    def find(self, *keys: str) -> set[Member]:
        """Return the members who have any of these keys."""
        found: set[Member] = set()
        for key in keys:
            found.update(self._members.get(key, ()))
        return found


class _IdIndex:
    """Looks members up by id: as it is written, or else as a spreadsheet may have changed it."""

    def __init__(self, roster: Roster, ids_of: Callable[[Member], list[str]]) -> None:
        self._exact = _Index(roster, lambda member: map(exact_id, ids_of(member)))
        self._loose = _Index(roster, lambda member: map(loose_id, ids_of(member)))

    def find(self, id_: str) -> set[Member]:
        """Return the members who have this id."""
        return self._exact.find(exact_id(id_)) or self._loose.find(loose_id(id_))


class _MemberFinder:
    """Finds the members of a roster that a learner may be."""

    def __init__(self, roster: Roster) -> None:
        self._roster_platform = roster.platform
        self._by_main_id = _IdIndex(roster, lambda member: [member.id])
        self._by_any_id = _IdIndex(roster, lambda member: member.ids)
        self._by_name = _Index(roster, lambda member: spellings(member.name))
        self._by_mailbox = _Index(roster, lambda member: map(_mailbox, member.ids))

    def candidates(self, learner: Learner) -> _Candidates:
        """Look a learner up by id, then by name, then by the first part of an email."""
        platform = PLATFORMS.get(learner.platform)
        is_same_platform = learner.platform == self._roster_platform
        if platform and is_same_platform and platform.exports_its_ids and learner.id:
            # Here another id is another person, whatever the name.
            return _Candidates(self._by_main_id.find(learner.id))

        ids = [learner.id or learner.name, *learner.aliases]
        if platform and platform.has_private_ids and self._roster_platform and not is_same_platform:
            ids = []  # One platform's numbers mean nothing in another's gradebook.
        namesakes = self._by_name.find(*spellings(learner.name))
        for id_ in ids:
            members = self._by_any_id.find(id_)
            if learner.id and loose_id(id_).isdigit():  # Two systems' numbers may agree by chance.
                members = {member for member in members if _may_be(learner, member, namesakes)}
            if members:
                return _Candidates(members)

        members = namesakes or self._by_mailbox.find(*map(_mailbox, ids))
        members = {member for member in members if not _has_another_email(learner, member)}
        if learner.section:
            members = {member for member in members if member.section == learner.section} or members
        return _Candidates(members, is_by_name=True)


def _mailbox(id_: str) -> str:
    """Return the part of an email before the @, which is often its owner's login."""
    if loose_id(id_).isdigit():
        return ""
    return exact_id(id_).partition("@")[0]


def _may_be(learner: Learner, member: Member, namesakes: set[Member]) -> bool:
    """Tell whether the emails and names allow that a learner is the member with their number."""
    if _has_another_email(learner, member):
        return False
    if namesakes:
        return member in namesakes
    if not member.name or learner.name == learner.id:  # There are no two names to compare.
        return True
    return is_part_of(learner.name, member.name) or is_part_of(member.name, learner.name)


def _has_another_email(learner: Learner, member: Member) -> bool:
    """Tell whether both have an email, and the learner's is none of the member's."""
    members_emails = {exact_id(id_) for id_ in member.ids if "@" in id_}
    learners_id = exact_id(learner.id or learner.name)
    return "@" in learners_id and bool(members_emails) and learners_id not in members_emails


def _with_roster_details(learner: Learner, member: Member) -> Learner:
    """Add what the roster knows to a learner."""
    name = member.name or learner.name
    aliases = [learner.name, *learner.aliases, member.name, *member.ids]
    return learner._replace(
        name=name,
        id=learner.id or member.id,
        aliases=tuple(alias for alias in aliases if alias),
        section=learner.section or member.section,
        late=learner.late or member.late,
    )


def _why_unmatched(candidates: set[Member]) -> str:
    if not candidates:
        return "Matches nobody on the roster, so the gradebook has no grade from this."
    labels = [member.label for member in sorted(candidates)[:_MOST_CANDIDATES_NAMED]]
    cause = "may be" if len(candidates) > 1 else "is one of several submissions that match"
    return f"This {cause} {join_words(labels, 'or')}, so the gradebook has no grade from it."


def _section_folders(matched: RosterMatch) -> dict[str, str]:
    """Return the submissions' name for each of the roster's sections, where they agree on one.

    Section A may have handed in to a folder secA, and must not show as two sections.
    """
    folders: dict[str, set[str]] = {}
    for member, index in matched.row_index.items():
        if member.section:
            folders.setdefault(member.section, set()).add(matched.rows[index].learner.section)
    return {section: names.pop() for section, names in folders.items() if len(names) == 1}


def _missing_row(member: Member, section: str, is_unsure: bool) -> Row:
    """Return the row of a member with no submission. `is_unsure` says that one may be theirs."""
    name = member.name or member.id
    learner = Learner(name, member.id, aliases=member.other_ids, section=section)
    remark = "handed in nothing"
    if is_unsure:
        learner = learner.with_doubt("A submission may be theirs: see the others to check.")
        remark = "no submission is known to be this learner's"
    return Row(learner, remark=remark, reason=Reason.NO_SUBMISSION)
