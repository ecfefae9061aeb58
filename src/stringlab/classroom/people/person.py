"""One person on the class list, with every spelling by which they are known."""

from typing import NamedTuple

from ..learner import Learner
from .roster import Member


class Person(NamedTuple):
    """Someone whom the roster lists, or the submissions name, or both."""

    key: int
    """Their identity in one results folder. It stays when their name or the roster changes."""
    member: Member | None = None
    """Their line of the roster."""
    learner: Learner | None = None
    """What their submission says of them."""
    section: str = ""
    """Their section, by the submissions' name for it if there is one."""
    former_names: tuple[str, ...] = ()
    """From earlier rosters and submissions. Marks may still be written under these."""
    former_ids: tuple[str, ...] = ()
    confirmed: str = ""
    """The `Learner.identity` of the submission that the instructor last said is theirs."""

    @property
    def name(self) -> str:
        """The name to show, which is the roster's if it has one."""
        return self.present_names[0] if self.present_names else self.id

    @property
    def id(self) -> str:
        """The id to show: the platform's, or else the roster's."""
        if self.learner and self.learner.id:
            return self.learner.id
        return self.member.id if self.member else ""

    @property
    def label(self) -> str:
        """The name, with the id or the section that tells two people of one name apart."""
        return Learner(self.name, self.id, section=self.section).label

    @property
    def is_in_team(self) -> bool:
        """Whether they are on the roster, and their submission is their team's."""
        return bool(self.member and self.learner and self.learner.team)

    @property
    def present_names(self) -> list[str]:
        """Their names on today's roster and on their own submission, in that order."""
        names = []
        if self.member:
            names.append(self.member.name)
        if self.learner and not self.is_in_team:
            names.append(self.learner.name)
        return _distinct(names)

    @property
    def present_ids(self) -> list[str]:
        """Their numbers, logins and emails on today's roster and on their submission."""
        ids = [self.id]
        if self.member:
            ids += self.member.ids
        if self.learner:
            ids += self.learner.aliases
        return _distinct(ids)

    @property
    def names(self) -> list[str]:
        """All their names, the best first."""
        return [*self.present_names, *self.former_names]

    @property
    def ids(self) -> list[str]:
        """All their numbers, logins and emails."""
        return [*self.present_ids, *self.former_ids]

    def with_spellings_of(self, before: "Person") -> "Person":
        """Return this person, known also by the names and ids that they had before."""
        names = [name for name in before.names if name not in self.names]
        ids = [id_ for id_ in before.ids if id_ not in self.ids]
        return self._replace(
            former_names=(*self.former_names, *names), former_ids=(*self.former_ids, *ids)
        )


def _distinct(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]
