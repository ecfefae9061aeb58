"""Read and extend remarks.jsonl, which holds all that was done on the marking page.

Its first line names the format and the homework. Each further line is a Save, and lines are only
ever added. A save fills some slots, and names the saves whose values it replaces there. So the
files of two markers merge by adding the lines that one lacks, and a slot that both have filled is
left with two values, of which the first counts. Users keep this file: a change to the fields of
these records needs a new VERSION.
"""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import InputError
from ..core.files import write_whole

REMARKS = "remarks.jsonl"
FORMAT = "stringlab remarks"
VERSION = 1
STYLE = "(style)"
"""What a remark on style counts toward. No problem can have this name."""


@dataclass(frozen=True)
class Remark:
    """An item of the rubric. It counts once for a learner, however many lines it stands on."""

    words: str
    points: float = 0
    """Below 0 for a deduction."""
    toward: str = ""
    """STYLE, a problem that a person marks, or "" for the grade as a whole."""
    is_retired: bool = False
    """Whether it is no longer offered. It is never deleted, as another copy may have used it."""


@dataclass(frozen=True)
class Placement:
    """Where a remark stands in one learner's work."""

    remark: str
    """The remark's name in the rubric."""
    file: str = ""
    line: int = 0
    """0 for the work as a whole."""
    code: str = ""
    """The text of that line, by which it is found again in later work."""
    finding: str = ""
    """The words of the style finding that suggested it, which learners see in place of its own."""
    is_dismissed: bool = False
    """Whether that suggestion was turned down."""


class SlotKind(str, Enum):
    """What a slot holds. The file stores these values."""

    RUBRIC = "rubric"
    """A Remark, by its name. It is no one learner's."""
    PLACEMENT = "placement"
    POINTS = "points"
    """What a hand-marked problem earns before its remarks, by the problem's name."""
    DONE = "done"
    """True once a marker has finished with a learner."""
    MERGED = "merged"
    """True for a cell of another copy's marks file that was added to ours. It has no learner."""


class Slot(NamedTuple):
    """A place for one value."""

    who: str
    """A person's handle, or "" for the rubric."""
    kind: SlotKind
    name: str = ""


class Filling(NamedTuple):
    """What a slot holds."""

    value: Any
    """None once it has been emptied."""
    work: str = ""
    """The `work` of the learner's submission at the time."""


class Save(NamedTuple):
    """One line of the file: what one action of a marker changed."""

    id: str
    fillings: dict[Slot, Filling]
    replaces: dict[Slot, list[str]]
    """The ids of the saves whose values the marker had in each slot."""


_VALUE_TYPES = {
    SlotKind.RUBRIC: Remark,
    SlotKind.PLACEMENT: Placement,
    SlotKind.POINTS: float,
    SlotKind.DONE: bool,
    SlotKind.MERGED: bool,
}


class Remarks:
    """The contents of a remarks file, which may not exist yet. Raises InputError if it is damaged.

    `homework` is the title that the file must have. Only whoever has locked the results folder may
    call a method that writes.
    """

    def __init__(self, path: Path, homework: str) -> None:
        self.path = path
        self.saves: dict[str, Save] = {}
        self._current: dict[str, dict[Slot, dict[str, Filling]]] = {}
        """By handle and slot, the values that no save has replaced, by the id of their save."""
        self._on_disk = path.read_bytes() if path.exists() else b""
        self._header = {"format": FORMAT, "version": VERSION, "homework": homework}
        lines = self._on_disk.splitlines()
        for number, line in enumerate(lines, start=1):
            try:
                if number == 1:
                    self._require_header(json.loads(line))
                elif line.strip():
                    self._apply(_load_save(json.loads(line)))
            except InputError:
                raise
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                raise InputError(
                    f"{path} is damaged on line {number} ({error!s:.80}): put back a copy, or take "
                    "that line out"
                ) from None

    @property
    def last_save(self) -> str:
        """The id of the latest save, or "" if there is none."""
        return next(reversed(self.saves), "")

    @property
    def handles(self) -> list[str]:
        """The handles of all for whom anything was ever saved."""
        return [who for who in self._current if who]

    @property
    def rubric(self) -> dict[str, Remark]:
        """Every remark by its name, the oldest first."""
        filled = self.of([""]).items()
        return {slot.name: each.value for slot, each in filled if slot.kind is SlotKind.RUBRIC}

    def named(self, name: str) -> Remark | None:
        """Return the remark of this name, if the rubric has it."""
        remark: Remark | None = self.get(Slot("", SlotKind.RUBRIC, name)).value
        return remark

    def get(self, slot: Slot) -> Filling:
        """Return the value that counts in a slot."""
        return next(iter(self._values(slot).values()), Filling(None))

    def of(self, handles: Iterable[str]) -> dict[Slot, Filling]:
        """Return the filled slots of one person. Where their handles differ, the first counts."""
        found: dict[tuple[SlotKind, str], tuple[Slot, Filling]] = {}
        for who in handles:
            for slot in self._current.get(who, ()):
                found.setdefault(slot[1:], (slot, self.get(slot)))
        return {slot: filling for slot, filling in found.values() if filling.value is not None}

    def conflicts(self, handles: Iterable[str]) -> Iterator[tuple[Slot, list[Any]]]:
        """Yield each slot that two markers have filled differently, with their values.

        Two who have both finished a learner are in conflict too, since their remarks add up.
        """
        for who in handles:
            for slot, fillings in self._current.get(who, {}).items():
                values = [filling.value for filling in fillings.values()]
                if len(set(values)) > 1 or (slot.kind is SlotKind.DONE and values.count(True) > 1):
                    yield slot, list(dict.fromkeys(values))

    def save(self, fillings: Mapping[Slot, Filling]) -> Save:
        """Fill some slots, all or none, and have that on the disk before returning."""
        replaces = {slot: list(self._values(slot)) for slot in fillings}
        save = Save(secrets.token_hex(8), dict(fillings), replaces)
        self._add([save])
        return save

    def merge(self, other: "Remarks") -> int:
        """Add the saves that another copy has and this one lacks, and return how many."""
        saves = [save for save in other.saves.values() if save.id not in self.saves]
        if saves:
            self._add(saves)
        return len(saves)

    def _values(self, slot: Slot) -> dict[str, Filling]:
        return self._current.get(slot.who, {}).get(slot, {})

    def _add(self, saves: list[Save]) -> None:
        # A sync program may have put another marker's file here, which must not be written over.
        if (self.path.read_bytes() if self.path.exists() else b"") != self._on_disk:
            raise InputError(f"another program has changed {self.path}: start 'mark' again")
        start = self._on_disk.rstrip() or json.dumps(self._header).encode()
        lines = [json.dumps(_dump_save(save)).encode() for save in saves]
        content = b"\n".join([start, *lines, b""])
        write_whole(self.path, content, must_last=True)
        self._on_disk = content
        for save in saves:
            self._apply(save)

    def _apply(self, save: Save) -> None:
        self.saves[save.id] = save
        for slot, filling in save.fillings.items():
            values = self._current.setdefault(slot.who, {}).setdefault(slot, {})
            for replaced in save.replaces[slot]:
                values.pop(replaced, None)
            values[save.id] = filling

    def _require_header(self, header: dict[str, Any]) -> None:
        if header["format"] != FORMAT:
            raise ValueError(f"its format is not '{FORMAT}'")
        if header["version"] > VERSION:
            raise InputError(f"{self.path} is from a newer stringlab: update this one to open it")
        if header["homework"] != self._header["homework"]:
            raise InputError(
                f"{self.path} has remarks on {header['homework']}, not on "
                f"{self._header['homework']}"
            )


def _dump_save(save: Save) -> dict[str, Any]:
    slots = []
    for slot, (value, work) in save.fillings.items():
        stored = asdict(value) if isinstance(value, Remark | Placement) else value
        slots.append(
            {**slot._asdict(), "value": stored, "work": work, "replaces": save.replaces[slot]}
        )
    return {"id": save.id, "slots": slots}


def _load_save(data: dict[str, Any]) -> Save:
    save = Save(str(data["id"]), {}, {})
    for each in data["slots"]:
        slot = Slot(str(each["who"]), SlotKind(each["kind"]), str(each["name"]))
        value = each["value"]
        if value is not None:
            value = _structured(value, _VALUE_TYPES[slot.kind])
        save.fillings[slot] = Filling(value, str(each["work"]))
        save.replaces[slot] = list(each["replaces"])
    return save


def _structured(value: object, value_type: type) -> object:
    import cattrs  # It is slow to load, and the bundles import this module without it.

    try:
        return cattrs.structure(value, value_type)
    except cattrs.BaseValidationError as error:
        raise ValueError("; ".join(cattrs.transform_error(error))) from None
