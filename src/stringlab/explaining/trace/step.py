"""One step of a trace, as the text, the JSON and the page show it."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from ...source.listing import Listing, place

StepKind: TypeAlias = Literal[
    "case", "call", "line", "return", "yield", "resume", "raise", "end", "fold"
]
ENTERING = "call", "resume"
LEAVING = "return", "yield", "raise", "end"


class Branch(NamedTuple):
    """An `else:` or a `finally:`, which Python passes without a step."""

    line: int
    code: str
    indent: int


class TraceStep(NamedTuple):
    """One row of a trace. docs/trace.md says what each field holds for each kind."""

    kind: StepKind
    depth: int
    line: int
    function: str
    code: str
    """The statement's text or, for a fold, what is left out."""
    changed: dict[str, str] = {}
    """A call's arguments, or the variables to which a line gave a new value."""
    result: str | None = None
    printed: str = ""
    words: str = ""
    """What happens, unless the step's code says it."""
    last_line: int = 0
    indent: int = 0
    under: Branch | None = None
    details: dict[str, list[str]] = {}
    shared: dict[str, str] = {}
    typed: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()
    """The prompt of each line that was typed. They are in `printed` too."""
    raised: str | None = None
    caught: str | None = None
    inside: "tuple[TraceStep, ...]" = ()
    """The steps that a fold hides."""
    file: str = ""
    """The file of `line`, if the learner has several."""

    @property
    def place(self) -> str:
        """What follows the word "line", as in "3" or "3 of shapes.py"."""
        return place(self.file, self.line)

    def located(self, listing: Listing) -> "TraceStep":
        """Turn the step's lines in a listing into those of their own file."""
        name, offset, _ = listing.file_at(self.line)
        if not name:
            return self
        return self._replace(
            file=name if self.line else "",
            line=max(self.line - offset, 0),
            last_line=max(self.last_line - offset, 0),
            under=self.under and self.under._replace(line=self.under.line - offset),
            inside=tuple(step.located(listing) for step in self.inside),
        )

    @property
    def output(self) -> str:
        """What the step printed, without its prompts."""
        text = self.printed
        for prompt in self.prompts:
            text = text.replace(prompt, "", 1)
        return text


def unfolded(steps: Iterable[TraceStep]) -> Iterator[TraceStep]:
    """Yield every step that was recorded, with each fold opened."""
    for step in steps:
        if step.inside:
            yield from unfolded(step.inside)
        else:
            yield step


def as_they_end(steps: Iterable[TraceStep]) -> Iterator[tuple[TraceStep, bool]]:
    """Yield each step as it begins, with False, and when it has had its effects, with True.

    A line that calls a helper comes before the helper's steps, but has its effects after them.
    """
    waiting: list[TraceStep] = []
    for step in steps:
        while waiting and _ends_before(waiting[-1], step):
            yield waiting.pop(), True
        yield step, False
        if step.kind in ("line", "resume", "case"):
            waiting.append(step)
        else:
            yield step, True
    for step in reversed(waiting):
        yield step, True


def _ends_before(running: TraceStep, step: TraceStep) -> bool:
    if running.kind == "case":  # Its calls have no depth of their own.
        return step.kind == "case"
    return step.kind == "case" or step.depth <= running.depth
