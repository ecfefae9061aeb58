"""Which assignment a command is about, and which file is the learner's."""

from pathlib import Path

from .._support.errors import InputError
from ..assignment import Assignment
from ..assignment.loading import PACK_SUFFIX, Source, read_source
from .terminal import complain

_DEFAULT = Source("Homework 3b.py", b"from stringlab._default import assignment\n")
DEFAULT_FILE, DEFAULT_FOLDER = "hw3b.py", "week3"


def source_of(file: Path | None, seed: int | None = None) -> Source:
    """Homework 3b is an assignment file of one line, so all that follows treats the two alike."""
    return read_source(file, seed) if file else _DEFAULT._replace(seed=seed)


def start_folder(assignment: Assignment) -> Path:
    """Where `new` writes, unless it is told."""
    is_default = assignment.file == DEFAULT_FILE
    return Path(DEFAULT_FOLDER if is_default else assignment.file.removesuffix(".py"))


def learners_assignment(place: Path | None, named: Path | None, seed: int | None = None) -> Source:
    """The one named, or else the pack that `new` left beside the work. Code is never picked up."""
    if named or not (pack := _pack_for(place)):
        return source_of(named, seed)
    complain(f"using {pack}")
    return read_source(pack, seed)


def learners_work(
    place: Path | None, named: Path | None, seed: int | None = None
) -> tuple[Assignment | None, Path]:
    """`place` is the learner's file or its folder, if they gave one. None is the default's."""
    source = learners_assignment(place, named, seed)
    if source == _DEFAULT and place and place.is_file():
        return None, place
    assignment = source.load()
    if place and not place.is_dir():
        candidates = [place]
    else:
        folder = place or Path()
        candidates = [folder / assignment.file, folder / start_folder(assignment) / assignment.file]
        if source.is_pack and not place:
            candidates.append(Path(source.name).with_name(assignment.file))
    existing = [path for path in candidates if path.exists()]
    file = next((path for path in existing if not (named and path.samefile(named))), None)
    if file:
        return assignment, file
    if existing:
        raise InputError(f"{existing[0]} is the assignment itself: name the learner's file")
    raise InputError(
        f"{candidates[0]}: No such file. Name your file, or start one with 'stringlab new'"
        + ("" if named or source.is_pack else "; for another homework, add --assignment")
    )


def _pack_for(place: Path | None) -> Path | None:
    if place and not place.is_dir():
        if (twin := place.with_suffix(PACK_SUFFIX)).is_file():
            return twin
        return None if place.name == DEFAULT_FILE else _only(_started_in(place.parent))
    folder = place or Path()
    for each in folder, folder / DEFAULT_FOLDER:
        if (each / DEFAULT_FILE).is_file():
            return _pack_for(each / DEFAULT_FILE)
        if packs := _started_in(each):
            return _only(packs)
    # `new` puts hw4.py and hw4.pack into hw4/.
    return _only([p for p in folder.glob(f"*/*{PACK_SUFFIX}") if p.stem == p.parent.name])


def _started_in(folder: Path) -> list[Path]:
    return [pack for pack in folder.glob(f"*{PACK_SUFFIX}") if pack.with_suffix(".py").is_file()]


def _only(packs: list[Path]) -> Path | None:
    if len(packs) > 1:
        names = ", ".join(sorted(map(str, packs)))
        raise InputError(f"there are several assignments here ({names}): use --assignment")
    return packs[0] if packs else None
