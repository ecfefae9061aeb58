"""Add the marks in other markers' copies of a results folder to this one."""

from pathlib import Path

from ...core.errors import InputError
from ...core.files import write_whole
from ...core.text import counted
from ..marks import Marks, marks_csv
from ..records import MARKS, STORED
from ..remarks import REMARKS, Filling, Remarks, Slot, SlotKind
from ..results_json import stored_results
from ..run_inputs import read_marks
from .open_class import OpenClass


def merge(open_class: OpenClass, copies: list[Path]) -> list[str]:
    """Add what each copy has and this class lacks, and return a sentence on each.

    A copy is a results folder, or only its remarks file. Raises InputError before it changes
    anything. What conflicts is left for the results' notices to name.
    """
    read = [(copy, *_read_copy(copy, open_class)) for copy in copies]
    sentences = []
    marks = open_class.marks
    if marks is None or marks.is_empty:
        marks = _parsed(marks_csv([], open_class.scheme), open_class)
    merged = None
    before = {slot.name for slot in open_class.remarks.of([""]) if slot.kind is SlotKind.MERGED}
    added_keys: set[str] = set()
    for copy, _, their_marks in read:
        content, keys = marks.merged(their_marks, before) if their_marks else (None, set())
        if content:
            merged, marks = content, _parsed(content, open_class)
            added_keys |= keys
            added = f"{counted(len(keys), 'mark')} in its {MARKS}"
            sentences.append(f"{copy}: added {added} to the end of {open_class.marks_file}.")
    if merged:
        write_whole(open_class.marks_file.resolve(), merged, must_last=True)
        open_class.remarks.save(
            {Slot("", SlotKind.MERGED, key): Filling(True) for key in sorted(added_keys)}
        )
    for copy, their_remarks, _ in read:
        count = open_class.remarks.merge(their_remarks)
        sentences.append(f"{copy}: added {counted(count, 'change')} from the marking page.")
    open_class.read_marks()
    open_class.work_out(list(open_class.people.values()))
    return sentences


def _parsed(content: bytes, open_class: OpenClass) -> Marks:
    name = open_class.marks_file.name
    return Marks(content, name, open_class.scheme, open_class.results.deadline)


def _read_copy(copy: Path, open_class: OpenClass) -> tuple[Remarks, Marks | None]:
    scheme = open_class.scheme
    copy.stat()  # Say so if it is not there.
    if not copy.is_dir():
        if copy.suffix.lower() != Path(REMARKS).suffix:
            raise InputError(f"{copy} is neither a copy of the results folder nor its {REMARKS}")
        return Remarks(copy, scheme.title), None
    stored = stored_results(copy)
    if stored is None:
        raise InputError(f"{copy} has no {STORED}, so it is no copy of the results folder")
    if not stored.scheme.is_same_homework(scheme):
        raise InputError(f"{copy} has results of {stored.scheme.title}, not of {scheme.title}")
    try:
        marks = read_marks(copy / MARKS, open_class.results)
    except InputError as error:
        raise InputError(f"in {copy}, {error}") from None
    return Remarks(copy / REMARKS, scheme.title), marks
