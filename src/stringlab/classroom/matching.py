"""Which row of the results is which member of the class. Where that is unsure, neither is."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from .._support.text import join_words
from ..reports.row import Learner, Row
from .names import exact_id, is_part_of, loose_id, spellings
from .platforms import PLATFORMS
from .roster import Member, Roster


class Matched(NamedTuple):
    rows: list[Row]
    """With what the roster knows, and one more for each member who handed in nothing."""
    places: dict[Member, int]
    """Each member's row, where that is sure."""
    unmatched: list[Row]


class _Candidates(NamedTuple):
    members: set[Member]
    is_by_name: bool = False


def match(rows: list[Row], roster: Roster) -> Matched:
    finder = _Finder(roster)
    found = [finder.candidates(row.learner) for row in rows]
    wanted = Counter(member for each in found for member in each.members)
    wanted_by_id = Counter(m for each in found if not each.is_by_name for m in each.members)
    matched = Matched([], {}, [])
    for row, (members, is_by_name) in zip(rows, found, strict=True):
        member = min(members, default=None)
        rivals = wanted if is_by_name else wanted_by_id
        if member and len(members) == 1 and rivals[member] == 1:
            matched.places[member] = len(matched.rows)
            matched.rows.append(replace(row, learner=_known_as(row.learner, member)))
        else:
            doubt = f"{row.learner.doubt} {_why_unmatched(members)}".strip()
            matched.rows.append(replace(row, learner=row.learner._replace(doubt=doubt)))
            matched.unmatched.append(matched.rows[-1])
    folders: dict[str, set[str]] = {}
    for member, place in matched.places.items():
        folders.setdefault(member.section, set()).add(matched.rows[place].learner.section)
    for member in roster.members:
        if member not in matched.places:
            # The pile's folders may have another name for a section, and it must not become two.
            names = folders.get(member.section, set()) if member.section else set()
            section = min(names) if len(names) == 1 else member.section
            matched.places[member] = len(matched.rows)
            matched.rows.append(_missing(member, section, is_unsure=member in wanted))
    return matched


class _Finder:
    def __init__(self, roster: Roster) -> None:
        self._platform = roster.platform

        def index(keys: Callable[[Member], Iterable[str]]) -> dict[str, set[Member]]:
            members: dict[str, set[Member]] = {}
            for member in roster.members:
                for key in filter(None, keys(member)):
                    members.setdefault(key, set()).add(member)
            return members

        self._by_key = index(lambda m: [exact_id(m.id)]), index(lambda m: [loose_id(m.id)])
        self._by_id = (
            index(lambda m: map(exact_id, [m.id, *m.other_ids])),
            index(lambda m: map(loose_id, [m.id, *m.other_ids])),
        )
        self._by_name = index(lambda m: spellings(m.name))
        self._by_mailbox = index(lambda m: map(_mailbox, [m.id, *m.other_ids]))

    def candidates(self, learner: Learner) -> _Candidates:
        platform = PLATFORMS.get(learner.platform)
        is_home = learner.platform == self._platform
        if platform and is_home and platform.exports_its_ids and learner.id:
            # Here another id is another person, whatever the name.
            return _Candidates(_look_up(learner.id, *self._by_key))
        namesakes = {m for key in spellings(learner.name) for m in self._by_name.get(key, ())}
        is_foreign = platform and platform.has_private_ids and self._platform and not is_home
        ids = [] if is_foreign else [learner.id or learner.name, *learner.aliases]
        for id_ in ids:
            members = _look_up(id_, *self._by_id)
            if learner.id and loose_id(id_).isdigit():  # Two systems' numbers may agree by chance.
                members = {m for m in members if _may_be(learner, m, namesakes)}
            if members:
                return _Candidates(members)
        members = namesakes or {m for id_ in ids for m in self._by_mailbox.get(_mailbox(id_), ())}
        members = {member for member in members if not _has_another_email(learner, member)}
        alike = {m for m in members if learner.section and m.section == learner.section}
        return _Candidates(alike or members, is_by_name=True)


def _look_up(id_: str, exact: dict[str, set[Member]], loose: dict[str, set[Member]]) -> set[Member]:
    return exact.get(exact_id(id_)) or loose.get(loose_id(id_), set())


def _mailbox(id_: str) -> str:
    """An email's first part is often its owner's login."""
    return "" if loose_id(id_).isdigit() else exact_id(id_).partition("@")[0]


def _may_be(learner: Learner, member: Member, namesakes: set[Member]) -> bool:
    if _has_another_email(learner, member):
        return False
    if namesakes or not member.name or learner.name == learner.id:
        return member in namesakes or not namesakes
    return is_part_of(learner.name, member.name) or is_part_of(member.name, learner.name)


def _has_another_email(learner: Learner, member: Member) -> bool:
    emails = {exact_id(id_) for id_ in [member.id, *member.other_ids] if "@" in id_}
    own = exact_id(learner.id or learner.name)
    return "@" in own and bool(emails) and own not in emails


def _known_as(learner: Learner, member: Member) -> Learner:
    names = [learner.name, *learner.aliases, member.name, member.id, *member.other_ids]
    return learner._replace(
        name=(learner.id and member.name) or learner.name,
        id=learner.id or member.id,
        aliases=tuple(filter(None, names)),
        section=learner.section or member.section,
        late=learner.late or member.late,
    )


def _why_unmatched(members: set[Member]) -> str:
    labels = [member.label for member in sorted(members)[:5]]
    if not members:
        return "Matches nobody on the roster, so the gradebook has no grade from this."
    cause = "may be" if len(members) > 1 else "is one of several submissions that match"
    return f"This {cause} {join_words(labels, 'or')}, so the gradebook has no grade from it."


def _missing(member: Member, section: str, is_unsure: bool) -> Row:
    learner = Learner(
        member.name or member.id,
        member.id,
        aliases=member.other_ids,
        section=section,
        doubt="A submission may be theirs: see the others to check." if is_unsure else "",
    )
    remark = "no submission is known to be this learner's" if is_unsure else "handed in nothing"
    return Row(learner, remark=remark, is_missing=True)
