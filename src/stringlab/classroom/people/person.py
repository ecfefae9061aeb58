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
    confirmed: tuple[str, ...] = ()
    """The `Learner.identity` of each submission that the instructor said is theirs."""

    @property
    def name(self) -> str:
        """The name to show, which is the roster's if it has one."""
        return self.names[0] if self.names else self.id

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
    def names(self) -> list[str]:
        """All their names, the best first."""
        names = []
        if self.member:
            names.append(self.member.name)
        if self.learner:
            names.append(self.learner.name)
        return _distinct([*names, *self.former_names])

    @property
    def ids(self) -> list[str]:
        """All their numbers, logins and emails."""
        ids = [self.id]
        if self.member:
            ids += self.member.ids
        if self.learner:
            ids += self.learner.aliases
        return _distinct([*ids, *self.former_ids])


def _distinct(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]
