"""A person in the class, as the submissions describe them."""

from typing import NamedTuple


class Learner(NamedTuple):
    """The person who handed something in, and what the names of their files say about it."""

    name: str
    id: str = ""
    platform: str = ""
    """The name of the platform whose download they are in, if any."""
    aliases: tuple[str, ...] = ()
    """Other names and numbers that they go by."""
    section: str = ""
    late: bool = False
    attempt: tuple[int, ...] = ()
    """A version or a time, which is higher for a later attempt. Empty if it is not known."""
    location: str = ""
    """The path, within the submissions, of the file or folder that names them."""
    return_as: str = ""
    """What their feedback page must be called for the platform to hand it to them."""
    doubt: str = ""
    """For the instructor: why this may not be who it seems."""
    team: str = ""
    """The name of a Moodle group, if this is that team and no one person. It then has no id."""

    @property
    def identity(self) -> str:
        """What tells this learner's submission from every other in a download."""
        if self.id:
            return f"{self.platform}/{self.id.casefold()}"
        return f"{self.platform}//{self.section}/{self.name}/{self.location}"

    @property
    def sort_key(self) -> tuple[str, ...]:
        """The key that sorts learners by name, and namesakes always in the same order."""
        return self.name.casefold(), self.id, self.location

    @property
    def label(self) -> str:
        """The name, with the id or the section that tells two people of one name apart."""
        detail = self.id if self.id not in ("", self.name) else self.section
        return f"{self.name} ({detail})" if detail else self.name

    def with_doubt(self, doubt: str) -> "Learner":
        """Return this learner with one more sentence of doubt about who they are."""
        return self._replace(doubt=f"{self.doubt} {doubt}".strip())
