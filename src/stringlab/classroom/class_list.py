"""Find who is meant by a name or an id. Submissions, marks and updates all ask here."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from ..core.text import join_words, shortened
from .platforms import PLATFORMS
from .platforms.moodle import team_key
from .records import Identity, Person
from .table import folded_text

# Compare people's names and ids, which different systems spell differently.

_MOST_WORDS = 8
_NUMBER = re.compile(r"[0-9]+([.,]0+)?|[0-9]{1,3}([,. ][0-9]{3})+")
"""A whole number as a spreadsheet may write it: 1002, 1002.00 or 1,002."""


def name_words(name: str) -> tuple[str, ...]:
    """Return the words that 'Learner One', 'learner_one' and 'One, Learner' have in common."""
    family_name, _, given_name = name.partition(",")
    return tuple(_words_of(given_name) + _words_of(family_name))


def _rotations(name: str) -> list[tuple[str, ...]]:
    """Return a name's words in each order that puts some of the last ones first."""
    words = name_words(name)
    return [words[start:] + words[:start] for start in range(min(len(words), _MOST_WORDS))]


def _break_alike(words: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Tell whether two cuts of the same letters differ only in that one runs words together.

    'onelearner' may be 'One Learner', but 'Ab Cde' is never 'Abc De'.
    """
    breaks = set(accumulate(map(len, words)))
    other_breaks = set(accumulate(map(len, other)))
    return breaks <= other_breaks or other_breaks <= breaks


def is_part_of(name: str, other: str) -> bool:
    """Tell whether each word of a name is in the other, which may add a middle name."""
    return all(word in folded_text(other) for word in _words_of(name))


def _exact_id(text: str) -> str:
    """Return an id without its case, or the sign that keeps it text in a spreadsheet."""
    return text.lstrip("#'").strip().casefold()


def loose_id(text: str) -> str:
    """Return what is left of an id once a spreadsheet has taken it for a number: 7 for 007."""
    text = _exact_id(text)
    if not _NUMBER.fullmatch(text):
        return text
    whole_part = re.sub(r"[.,]0{1,2}$", "", text)
    digits = re.sub(r"[,. ]", "", whole_part)
    return digits.lstrip("0") or "0"


def _mailbox(id_: str) -> str:
    """Return the part of an email before the @, which is often its owner's login, or else ""."""
    login, at_sign, _ = _exact_id(id_).partition("@")
    return login if at_sign and not login.isdigit() else ""


def _words_of(name: str) -> list[str]:
    pieces = re.split(r"[\s,._-]+", unicodedata.normalize("NFC", name))
    words = [folded_text(piece) for piece in pieces]
    return [word for word in words if word]


# Compare the names of sections, which a roster and the submissions' folders spell differently.

_LABELLED = re.compile(
    r"(?i)(?:^|[\W_])(?:section|sect|sec|recitation|rec|tutorial|period|lab|group)"
    r"[\W_]*([a-z]?[0-9]+[a-z]?|[a-z]{1,2})$"
)
_LAST_WORD = re.compile(r"[^\W_]*$")
_BETWEEN_SECTIONS = re.compile(r",? and |, ")
"""Canvas lists a learner's sections in one cell."""
_LONGEST = 200


class Sections:
    """The sections of a class: those that the roster lists, and those that folders name."""

    def __init__(self, on_roster: Iterable[str], of_folders: Iterable[str]) -> None:
        self._on_roster: set[str] = set()
        self._by_short_name: dict[str, set[str]] = {}
        for cell in set(on_roster):
            for section in _parts(cell):
                self._on_roster.add(folded_text(section))
                self._add(_short_name(section), section)
                self._add(_last_word(section), section)  # As in "CS 101-A".
        for section in set(of_folders):
            self._add(_short_name(section), section)

    def meant_by(self, text: str) -> set[str]:
        """Return the keys of the sections that a name may mean. None, if it is no known one."""
        if not folded_text(text):
            return set()
        return (_section_keys(text) & self._on_roster) or self._by_short_name.get(
            _short_name(text), set()
        )

    def _add(self, short_name: str, section: str) -> None:
        self._by_short_name.setdefault(short_name, set()).add(folded_text(section))


def by_section(people: Iterable[Person]) -> dict[str, list[Person]]:
    """Return the people of each section, with Section 2 before Section 10.

    Someone in "Section 1 and Section 2" is under both, but "Arts and Crafts" is one section.
    """
    people = [person for person in people if person.section]
    cells = {person.section for person in people}
    sections: dict[str, list[Person]] = {}
    for person in people:
        parts = _BETWEEN_SECTIONS.split(person.section)
        are_sections = all(each in cells or _LABELLED.search(each[-_LONGEST:]) for each in parts)
        is_list = are_sections or (" and " in person.section and not cells.isdisjoint(parts))
        for section in dict.fromkeys(parts if is_list else [person.section]):
            sections.setdefault(section, []).append(person)
    return {name: sections[name] for name in sorted(sections, key=_natural_order)}


def _natural_order(text: str) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), text.casefold())


def _section_keys(*cells: str) -> set[str]:
    """Return a key for each section that these cells name."""
    return {folded_text(section) for cell in cells for section in _parts(cell)} - {""}


def _parts(cell: str) -> list[str]:
    return [cell, *_BETWEEN_SECTIONS.split(cell)]


def _short_name(section: str) -> str:
    """Return what 'A', 'secA' and '15-112 Section A' have in common."""
    labelled = _LABELLED.search(section[-_LONGEST:])
    return folded_text(labelled[1] if labelled else section).lstrip("0")


def _last_word(section: str) -> str:
    word = _LAST_WORD.search(section[-_LONGEST:])
    return folded_text(word[0] if word else "").lstrip("0")


# Look people up.

_MOST_CANDIDATES_NAMED = 5


class Basis(Enum):
    """What a match rests on, or why none was made."""

    ID = auto()
    NAME = auto()
    SIMILAR_NAME = auto()
    """The words are in another order or run together. The instructor should check it."""
    NOBODY = auto()
    SEVERAL = auto()
    OTHER_SECTION = auto()
    """The name is that of someone in another section."""
    CONFLICT = auto()
    """The name is one person's, and the id another's."""


class Match(NamedTuple):
    """The answer to who is meant."""

    basis: Basis
    candidates: tuple[Person, ...] = ()

    @property
    def person(self) -> Person | None:
        """The person who is meant, surely or very likely."""
        is_made = self.is_certain or self.basis is Basis.SIMILAR_NAME
        return self.candidates[0] if is_made else None

    @property
    def is_certain(self) -> bool:
        """Whether there is a person, and no need to check."""
        return self.basis in (Basis.ID, Basis.NAME)

    @property
    def doubt(self) -> str:
        """Why it is not certain, as words that follow the name that was looked up."""
        labels = [person.label for person in self.candidates[:_MOST_CANDIDATES_NAMED]]
        if len(self.candidates) > len(labels):
            labels.append("others")
        who = shortened(join_words(labels, "or"), 300)
        if self.basis is Basis.NOBODY:
            return "matches no learner"
        if self.basis is Basis.CONFLICT:
            return "is one learner's name and another's id"
        if self.basis is Basis.OTHER_SECTION:
            return f"is not in the section of {who}"
        return f"may be {who}"


class ClassList:
    """The people of a class, looked up by any of their spellings.

    `platform` is the one that exported the roster, if any.
    """

    def __init__(self, people: list[Person], platform: str = "") -> None:
        self.people = people
        self._platform = platform
        self._has_teams = any(person.on_roster and person.on_roster.team for person in people)
        self._sections = Sections(
            on_roster=(person.on_roster.section for person in people if person.on_roster),
            of_folders=(
                each for person in people for each in (person.section, *person.former_sections)
            ),
        )
        self._by_identity = _Index(people, _platform_identities)
        self._by_shown_id = _Index(people, lambda person: [_exact_id(person.id)])
        self._by_roster_id = _IdIndex(
            people, lambda person: [person.on_roster.id] if person.on_roster else []
        )
        self._by_id = _IdIndex(people, _present_ids)
        self._by_former_id = _IdIndex(people, lambda person: list(person.former_ids))
        self._by_mailbox = _Index(people, lambda person: map(_mailbox, _present_ids(person)))
        self._by_name = _Index(people, lambda person: map(name_words, person.present_names))
        self._by_former_name = _Index(people, lambda person: map(name_words, person.former_names))
        self._by_letters = _Index(people, _letters_of_names)
        self._by_word = _Index(people, _words_of_spellings)
        self._by_team = _Index(people, _team_keys)

    def find(self, who: Identity) -> Match:
        """Find the person that a submission, a line of marks or the instructor's words describe."""
        if match := self._find_by_platforms_id(who):
            return match
        namesakes = self._named(who.name)
        if match := self._find_by_id(who, namesakes):
            return match

        basis = Basis.NAME
        found = self._allowed(who, namesakes or self._with_login(who))
        if not found and not namesakes:
            basis = Basis.SIMILAR_NAME
            found = self._allowed(who, self._named_alike(who.name or who.id))
        in_section = [person for person in found if not self._is_elsewhere(person, who.section)]
        if found and not in_section:
            return Match(Basis.OTHER_SECTION, tuple(found))
        found = [person for person in in_section if self.is_in(person, who.section)] or in_section
        return _match(basis, _spelt_exactly(found, who.name) or found)

    def team(self, name: str) -> list[Person]:
        """Return the people whom the roster puts in this group."""
        return self._by_team.find(team_key(name))

    def resembling(self, name: str) -> list[Person]:
        """Return those whose name or login is part of this name, or holds all of it."""
        words = set(name_words(_mailbox(name) or name))
        found = []
        for person in self._by_word.find(*words):
            spellings = [set(spelling) for spelling in _spellings(person) if spelling]
            if any(spelling <= words or words <= spelling for spelling in spellings):
                found.append(person)
        return found

    def is_in(self, person: Person, section: str) -> bool:
        """Tell whether a person is known to be in a section."""
        return bool(self._sections.meant_by(section) & _sections_of(person))

    def _is_elsewhere(self, person: Person, section: str) -> bool:
        """Tell whether this is one of the class's sections, and the person is in another."""
        are_both_known = self._sections.meant_by(section) and _sections_of(person)
        return bool(are_both_known) and not self.is_in(person, section)

    def _find_by_platforms_id(self, who: Identity) -> Match | None:
        """Look up a platform's own id. Return None if that does not settle it."""
        platform = PLATFORMS.get(who.platform)
        if not platform or not who.id:
            return None
        if found := self._by_identity.find(who.submission_key):
            return _match(Basis.ID, found)
        if who.platform != self._platform or not platform.exports_its_ids:
            return None
        # Here another id is another person, whatever the name.
        found = self._by_roster_id.find(who.id)
        if self._has_teams:  # The number may be a group's, so the name has to agree.
            found = [person for person in found if _names_agree(who, person)]
        return _match(Basis.ID, found)

    def _find_by_id(self, who: Identity, namesakes: list[Person]) -> Match | None:
        """Look up a number, a login or an email. Return None if nobody has it."""
        for id_ in self._usable_ids(who):
            found = self._with_id(id_, is_as_shown=bool(who.id) and not who.platform)
            if (
                who.platform and loose_id(id_).isdigit()
            ):  # Two systems' numbers may agree by chance.
                found = [person for person in found if _may_be(who, person, namesakes)]
            if not found:
                continue
            if who.platform:
                return _match(Basis.ID, found)
            if not who.id:  # It is one text, which may be one person's login and another's name.
                return _match(Basis.ID, _in_order({*found, *namesakes}))
            if namesakes:
                both = [person for person in found if person in namesakes]
                return _match(Basis.ID, both) if both else Match(Basis.CONFLICT, tuple(found))
            if all(_is_strange_name(who, person) for person in found):
                return _match(Basis.SIMILAR_NAME, found)
            return _match(Basis.ID, found)
        return None

    def _usable_ids(self, who: Identity) -> list[str]:
        platform = PLATFORMS.get(who.platform)
        is_foreign = self._platform not in ("", who.platform)
        if platform and platform.has_private_ids and is_foreign:
            # One platform's numbers mean nothing in another's gradebook.
            return [alias for alias in who.aliases if not loose_id(alias).isdigit()]
        return [who.id or who.name, *who.aliases]

    def _with_id(self, id_: str, is_as_shown: bool) -> list[Person]:
        """Return those with an id. `is_as_shown` says that it was likely copied from our files."""
        if is_as_shown and (found := self._by_shown_id.find(_exact_id(id_))):
            return found
        return self._by_id.find(id_) or self._by_former_id.find(id_)

    def _named(self, name: str) -> list[Person]:
        words = name_words(name)
        return self._by_name.find(words) or self._by_former_name.find(words)

    def _with_login(self, who: Identity) -> list[Person]:
        """Match a login to an email that begins with it, or the reverse."""
        for text in self._usable_ids(who):
            login = _mailbox(text)
            found = self._by_id.find(login) if login else self._by_mailbox.find(_exact_id(text))
            # Without a roster, a login may be all the name that someone has.
            login = login or _exact_id(text)
            found = found or [each for each in self._named(login) if _exact_id(each.name) == login]
            if found:
                return found
        return []

    def _named_alike(self, name: str) -> list[Person]:
        found = set()
        for words in _rotations(_mailbox(name) or name):
            letters = "".join(words)
            for person in self._by_letters.find(letters):
                cuts = [cut for cut in _rotated_names(person) if "".join(cut) == letters]
                if any(_break_alike(words, cut) for cut in cuts):
                    found.add(person)
        return _in_order(found)

    def _allowed(self, who: Identity, people: list[Person]) -> list[Person]:
        """Leave out those whose own ids show them to be someone else."""
        allowed = []
        for person in people:
            if who.platform:
                own = person.submitter or Identity("")
                has_other_id = bool(who.id and own.id) and own.platform == who.platform
            else:
                has_other_id = bool(who.id and who.name and person.id)
            if not has_other_id and not _has_another_email(who, person):
                allowed.append(person)
        return allowed


class _Index:
    """Looks people up by some keys of theirs."""

    def __init__(
        self, people: list[Person], keys_of: Callable[[Person], Iterable[Hashable]]
    ) -> None:
        self._people: dict[Hashable, list[Person]] = {}
        for person in people:
            for key in set(keys_of(person)):
                if key:
                    self._people.setdefault(key, []).append(person)

    def find(self, *keys: Hashable) -> list[Person]:
        """Return the people who have any of these keys."""
        return _in_order({person for key in keys for person in self._people.get(key, ())})


class _IdIndex:
    """Looks people up by id: as it is written, or else as a spreadsheet may have changed it."""

    def __init__(self, people: list[Person], ids_of: Callable[[Person], list[str]]) -> None:
        self._exact = _Index(people, lambda person: map(_exact_id, ids_of(person)))
        self._loose = _Index(people, lambda person: map(loose_id, ids_of(person)))

    def find(self, id_: str) -> list[Person]:
        """Return the people who have this id."""
        return self._exact.find(_exact_id(id_)) or self._loose.find(loose_id(id_))


def _match(basis: Basis, found: list[Person]) -> Match:
    """Return a match on this basis if exactly one person was found."""
    if len(found) == 1:
        return Match(basis, tuple(found))
    return Match(Basis.SEVERAL if found else Basis.NOBODY, tuple(found))


def _in_order(people: set[Person]) -> list[Person]:
    return sorted(people, key=lambda person: person.key)


def _spelt_exactly(people: list[Person], name: str) -> list[Person]:
    """Tell Zoë from Zoe, or ab_cd from Ab Cd, where the class has both."""
    return [person for person in people if person.name == name]


def _platform_identities(person: Person) -> list[str]:
    learner = person.submitter
    return [learner.submission_key] if learner and learner.platform and learner.id else []


def _present_ids(person: Person) -> list[str]:
    """Return a person's ids of today, counting a name that is a number or an email."""
    names = [name for name in person.present_names if "@" in name or loose_id(name).isdigit()]
    return [*person.present_ids, *names]


def _rotated_names(person: Person) -> list[tuple[str, ...]]:
    return [words for name in person.names for words in _rotations(name)]


def _letters_of_names(person: Person) -> list[str]:
    return ["".join(words) for words in _rotated_names(person)]


def _spellings(person: Person) -> list[tuple[str, ...]]:
    return [name_words(_mailbox(text) or text) for text in [*person.names, *person.ids]]


def _words_of_spellings(person: Person) -> list[str]:
    return [word for spelling in _spellings(person) for word in spelling]


def _team_keys(person: Person) -> list[str]:
    return [team_key(person.on_roster.team)] if person.on_roster else []


def _sections_of(person: Person) -> set[str]:
    return _section_keys(*person.all_sections)


def _names_agree(who: Identity, person: Person) -> bool:
    """Tell whether one's name is the other's, perhaps with more words."""
    return any(is_part_of(who.name, name) or is_part_of(name, who.name) for name in person.names)


def _is_strange_name(who: Identity, person: Person) -> bool:
    """Tell whether the name that came with a person's id is nothing like theirs."""
    is_only_an_id = _exact_id(who.name) in map(_exact_id, person.ids)
    has_real_name = bool(person.on_roster and person.on_roster.name)
    return has_real_name and not is_only_an_id and not _names_agree(who, person)


def _may_be(who: Identity, person: Person, namesakes: list[Person]) -> bool:
    """Tell whether the emails and names allow that a learner is the person with their number."""
    if _has_another_email(who, person):
        return False
    if namesakes:
        return person in namesakes
    if not person.names or who.name == who.id:  # There are no two names to compare.
        return True
    return _names_agree(who, person)


def _has_another_email(who: Identity, person: Person) -> bool:
    """Tell whether both have an email, and the learner's is none of the person's."""
    emails = {_exact_id(id_) for id_ in _present_ids(person) if "@" in id_}
    own = _exact_id(who.id or who.name)
    return "@" in own and bool(emails) and own not in emails
