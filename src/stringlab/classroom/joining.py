"""Make the class list: join the submissions to the roster, and both to the earlier list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from .class_list import Basis, ClassList, Match, is_part_of
from .platforms.moodle import as_team, team_key
from .records import Identity, Person, RosterLine, SubmissionResult
from .roster import Roster

# Where several submissions match one person, the one with the strongest claim is theirs.
_BY_NAME, _BY_ID, _CONFIRMED = range(3)
_NO_GRADE = "so the gradebook has no grade from it."
_CHECK_THE_NAME = "Handed in as '{}', which is not quite the roster's name: check it."
_MAY_HAVE_ONE = "A submission may be theirs: see the others to check."
_UNKNOWN = SubmissionResult(remark="no submission is known to be this learner's")


def join(
    results: Sequence[SubmissionResult],
    roster: Roster | None,
    earlier: Sequence[Person] = (),
    confirmed: Mapping[str, RosterLine] | None = None,
) -> tuple[list[Person], dict[int, int]]:
    """Give each member of the roster their submission, and each other submission its own person.

    People keep the keys and the spellings that they have in `earlier`. `confirmed` has, by
    `submission_key`, the submissions whose owner the instructor has just named.

    Returns the people, and for the key of each earlier person who is still there, their key now.
    """
    members = roster.members if roster else []
    platform = roster.platform if roster else ""
    # Until the keys are settled, a person's key is their index.
    listed = ClassList([Person(index, member) for index, member in enumerate(members)], platform)
    indexes = _find_earlier_members(earlier, listed)
    listed = ClassList(_with_former_sections(listed.people, earlier, indexes), platform)
    owners = _confirmed_owners(earlier, indexes, confirmed or {}, members)

    team_keys = team_keys_of(roster, results)
    submitters = [
        Person(
            index,
            submitter=as_team(result.learner, team_keys),
            score=result.scores.total if result.scores else None,
            result=result,
        )
        for index, result in enumerate(results)
    ]
    people = _numbered(_match(submitters, listed, owners) if roster else submitters, owners)
    indexes |= _find_earlier_others(earlier, indexes, people, platform)
    people = _with_handles(_with_history(people, earlier, indexes), earlier)
    indexes = _find_earlier_teams(earlier, people) | indexes
    return people, {key: people[index].key for key, index in indexes.items()}


def team_keys_of(roster: Roster | None, results: Sequence[SubmissionResult]) -> set[str]:
    """Return the `team_key` of each group that the roster lists, or that has a submission."""
    if not roster:
        return set()
    keys = {team_key(member.team) for member in roster.members} - {""}
    if keys and roster.platform == "moodle":
        # Its worksheet has groups only if teams hand in. So a folder that is no participant's is
        # a team's, whose number must not pass for a person's id.
        names = {member.id: member.name for member in roster.members}
        for learner in (
            each.learner for each in results if each.learner.platform == roster.platform
        ):
            name = names.get(learner.id)
            if not name or not is_part_of(name, learner.name):
                keys.add(team_key(learner.name))
    return keys


def _find_earlier_members(earlier: Sequence[Person], listed: ClassList) -> dict[int, int]:
    """Return, by their key, the index on today's roster of those who were on the earlier one."""
    same_details: dict[tuple[str, ...], list[int]] = {}
    for person in listed.people:
        assert person.on_roster
        same_details.setdefault(_details(person.on_roster), []).append(person.key)

    indexes = {}
    changed = []
    for person in earlier:
        if person.on_roster and (same := same_details.get(_details(person.on_roster))):
            indexes[person.key] = same.pop(0)
        elif person.on_roster:
            changed.append((person.key, person.on_roster))

    taken = set(indexes.values())
    earlier_list = ClassList(list(earlier) if changed else [])
    for key, member in changed:
        found = _find_again(member, listed, earlier_list)
        if found and found.key not in taken:
            indexes[key] = found.key
            taken.add(found.key)
    return indexes


def _find_again(who: Identity, today: ClassList, earlier: ClassList) -> Person | None:
    """Find someone of the earlier class. With no namesake then or now, they may have moved."""
    match = today.find(who)
    if match.basis is Basis.OTHER_SECTION:
        anywhere = replace(who, section="")
        if earlier.find(anywhere).is_certain:
            match = today.find(anywhere)
    return match.person if match.is_certain else None


def _with_former_sections(
    members: list[Person], earlier: Sequence[Person], indexes: dict[int, int]
) -> list[Person]:
    """Let those who have moved be found in their old section, where their work may lie."""
    sections = {indexes[each.key]: each.all_sections for each in earlier if each.key in indexes}
    return [replace(each, former_sections=tuple(sections.get(each.key, ()))) for each in members]


def _details(member: RosterLine) -> tuple[str, ...]:
    """Return what stays the same for a person, however the roster is sorted."""
    if member.id:
        return "", member.id, *member.aliases
    return member.name, member.section


def _confirmed_owners(
    earlier: Sequence[Person],
    indexes: dict[int, int],
    confirmed: Mapping[str, RosterLine],
    members: list[RosterLine],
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


def _match(submitters: list[Person], listed: ClassList, owners: dict[str, int]) -> list[Person]:
    """Return each member of the roster with their submission, and then each stray submitter."""
    claims = [
        (person, *_claim(person.submitter, listed, owners))
        for person in submitters
        if person.submitter and not person.submitter.team
    ]
    strengths: dict[int, list[int]] = {}
    for _, match, strength in claims:
        if match.basis is not Basis.OTHER_SECTION:
            for candidate in match.candidates:
                strengths.setdefault(candidate.key, []).append(strength)

    members = list(listed.people)
    strays = []
    for person, match, strength in claims:
        owner = match.person
        if owner and sum(other >= strength for other in strengths[owner.key]) == 1:
            doubt = "" if match.is_certain else _CHECK_THE_NAME.format(person.name)
            members[owner.key] = replace(person, on_roster=owner.on_roster, match_doubt=doubt)
        else:
            strays.append(replace(person, match_doubt=_why_unmatched(match)))
    strays += _give_out_teams_work(submitters, listed, members)

    for _, match, _ in claims:
        for candidate in match.candidates:
            if not members[candidate.key].submitter:
                members[candidate.key] = replace(
                    candidate, result=_UNKNOWN, match_doubt=_MAY_HAVE_ONE
                )
    return members + strays


def _claim(learner: Identity, listed: ClassList, owners: dict[str, int]) -> tuple[Match, int]:
    """Return whose a submission seems to be, and how strong that claim is."""
    if learner.submission_key in owners:
        return Match(Basis.ID, (listed.people[owners[learner.submission_key]],)), _CONFIRMED
    match = listed.find(learner)
    return match, _BY_ID if match.basis is Basis.ID else _BY_NAME


def _give_out_teams_work(
    submitters: list[Person], listed: ClassList, members: list[Person]
) -> list[Person]:
    """Give a team's submission to each member who has none. Return the teams that nobody is in."""
    teams = [team for team in submitters if team.submitter and team.submitter.team]
    times_named = Counter(team_key(team.name) for team in teams)
    strays = []
    for team in teams:
        in_team = listed.team(team.name)
        without_work = [person for person in in_team if not members[person.key].submitter]
        if not in_team:
            why = "The roster puts nobody in this group,"
        elif times_named[team_key(team.name)] > 1:
            why = "Several submissions have this group's name,"
        elif not without_work:
            why = "Each member of this group has a submission of their own,"
        else:
            for person in without_work:
                members[person.key] = replace(team, on_roster=person.on_roster)
            continue
        strays.append(replace(team, match_doubt=f"{why} {_NO_GRADE}"))
    return strays


def _why_unmatched(match: Match) -> str:
    if not match.candidates:
        return "Matches nobody on the roster, so the gradebook has no grade from this."
    if match.person:
        return f"This is one of several submissions that match {match.person.label}, {_NO_GRADE}"
    return f"This {match.doubt}, {_NO_GRADE}"


def _numbered(people: list[Person], owners: dict[str, int]) -> list[Person]:
    """Give each person their index for a key, their section, and their confirmed submission."""
    # Section A may have handed in to a folder secA, and must not show as two sections.
    folders: dict[str, set[str]] = {}
    for person in people:
        if person.on_roster and person.on_roster.section and person.result.learner.section:
            folders.setdefault(person.on_roster.section, set()).add(person.result.learner.section)
    agreed = {section: names.pop() for section, names in folders.items() if len(names) == 1}

    confirmed = {index: submission for submission, index in owners.items()}
    numbered = []
    for index, person in enumerate(people):
        section = person.result.learner.section
        if person.on_roster and not section:
            section = agreed.get(person.on_roster.section, person.on_roster.section)
        numbered.append(
            replace(person, key=index, section=section, confirmed=confirmed.get(index, ""))
        )
    return numbered


def _find_earlier_others(
    earlier: Sequence[Person], found: dict[int, int], people: list[Person], platform: str
) -> dict[int, int]:
    """Return the index of each earlier person who is known today only by their submission."""
    by_submission: dict[str, list[int]] = {}
    for person in people:
        if person.submitter:
            by_submission.setdefault(person.submitter.submission_key, []).append(person.key)

    indexes = {}
    left = []
    for person in earlier:
        if person.key in found or not person.submitter or person.is_in_team:
            continue
        if same := by_submission.get(person.submitter.submission_key):
            indexes[person.key] = same.pop(0)
        else:
            left.append((person.key, person.submitter))
    if not left:
        return indexes

    # A new download may spell them another way. Someone who is accounted for is not them.
    class_list = ClassList(people, platform)
    earlier_list = ClassList(list(earlier))
    present = {*found.values(), *indexes.values()}
    for key, learner in left:
        again = _find_again(learner, class_list, earlier_list)
        if again and again.key not in present:
            indexes[key] = again.key
            present.add(again.key)
    return indexes


def _find_earlier_teams(earlier: Sequence[Person], people: list[Person]) -> dict[int, int]:
    """Return the index of a member of each team that had a row of its own, for want of a roster."""
    by_team = {}
    for index, person in enumerate(people):
        if person.submitter and person.submitter.team:
            by_team[team_key(person.submitter.team)] = index
    indexes = {}
    for person in earlier:
        if person.submitter and not person.on_roster and team_key(person.submitter.name) in by_team:
            indexes[person.key] = by_team[team_key(person.submitter.name)]
    return indexes


def _with_history(
    people: list[Person], earlier: Sequence[Person], indexes: dict[int, int]
) -> list[Person]:
    """Give people the keys, spellings, handles and pages that they had. Newcomers get new keys."""
    predecessors: dict[int, list[Person]] = {}
    for before in earlier:
        if before.key in indexes:
            predecessors.setdefault(indexes[before.key], []).append(before)

    unused_keys = count(max((person.key for person in earlier), default=0) + 1)
    settled = []
    for person in people:
        befores = predecessors.get(person.key, [])
        key = befores[0].key if befores else next(unused_keys)
        person = replace(person, key=key, former_sections=())
        for before in befores:
            person = person.with_spellings_of(before)
        if befores:
            # If a stray submission is now theirs, that is the work that the results showed.
            before = next((each for each in befores if each.submitter), befores[0])
            # A team's handle is shared among its members, so it must be nobody's first.
            own = [each for each in befores if not (person.on_roster and _is_teams_row(each))]
            person = replace(
                person,
                typed=before.typed,
                marked_work=before.marked_work,
                earlier_work=before.work,
                handles=tuple(dict.fromkeys(h for each in own for h in each.handles)),
                page=before.page,
            )
        settled.append(person)
    return settled


def _is_teams_row(person: Person) -> bool:
    return bool(person.submitter and person.submitter.team and not person.on_roster)


def _with_handles(people: list[Person], earlier: Sequence[Person]) -> list[Person]:
    """Give each newcomer a handle, and a team's members that of the team's own row.

    A handle is made of what tells someone apart, so that two markers who have each graded one
    download agree on it, and someone who is dropped and comes back finds their remarks.
    """
    taken = {handle for person in people for handle in person.handles}
    of_teams = {
        team_key(each.submitter.name): each.handles
        for each in earlier
        if each.submitter and not each.on_roster
    }
    named = []
    for person in people:
        handles = person.handles
        if not handles:
            detail = person.id or person.identity.location or person.section
            base = f"{person.name} ({detail})" if detail else person.name
            numbered = (f"{base} {number}" for number in count(2))
            handles = (next(each for each in chain([base], numbered) if each not in taken),)
            taken.update(handles)
        if person.submitter and person.is_in_team:
            inherited = of_teams.get(team_key(person.submitter.team), ())
            handles = tuple(dict.fromkeys(handles + inherited))
        named.append(replace(person, handles=handles))
    return named
