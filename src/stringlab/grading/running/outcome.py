"""What came of one call: a plain str if it answered, and otherwise a Mishap."""

from typing import Any, Literal, NamedTuple, TypeAlias


class Mishap(NamedTuple):
    kind: Literal["value", "error", "stuck", "slow", "died", "late"]
    """'slow' is 'stuck' in a function that was already slow on earlier calls."""
    name: str = ""
    """The type of the value or of the exception."""
    text: str = ""
    line: int | None = None

    @property
    def is_fatal(self) -> bool:
        """Whether it is too costly to provoke again."""
        return self.kind not in ("value", "error") or self.name == "MemoryError"

    def describe(self) -> str:
        if self.kind in ("stuck", "slow"):
            return "it did not finish within the time limit"
        if self.kind == "late":
            return "the time for the whole file ran out"
        if self.kind == "died":
            return "it ended the whole Python process"
        return _PLAIN_WORDS.get(self.name) or f"{self.name}: {self.text}".removesuffix(": ")


Outcome: TypeAlias = str | Mishap

_PLAIN_WORDS = {
    "AskedForInput": "it called input()",
    "SystemExit": "it called exit()",
    "MemoryError": "MemoryError: it used up its memory",
}


def outcome_of(result: Any) -> Outcome:
    """Read one of the child's results, whatever the learner's code has done to it."""
    match result:
        case str():
            return result
        case ["value" | "error" as kind, str(name), str(text), int() | None as line]:
            return Mishap(kind, name, text, line)
    return Mishap("died")
