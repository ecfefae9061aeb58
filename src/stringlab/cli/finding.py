"""Find which assignment a command is about, and which file is the learner's."""

import glob
from pathlib import Path

from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import PACK_SUFFIX, Source, read_source
from ..core.errors import InputError
from ..grading.work import Work, places_of, read_work
from .terminal import complain

# Homework 3b is an assignment file of one line, so that the commands treat it like any other.
_DEFAULT = Source(
    "Homework 3b.py", b"from stringlab._default import assignment\n", is_built_in=True
)
DEFAULT_FILE = "hw3b.py"
DEFAULT_FOLDER = "week3"


def source_of(file: Path | None, seed: int | None = None) -> Source:
    """Read the assignment in a file or, given none, Homework 3b."""
    return read_source(file, seed) if file else _DEFAULT._replace(seed=seed)


def start_folder(assignment: LoadedAssignment) -> Path:
    """Return where `new` writes, unless it is told."""
    is_default = assignment.file == DEFAULT_FILE
    return Path(DEFAULT_FOLDER if is_default else Path(assignment.file).stem)


def learners_assignment(work: Path | None, named: Path | None, seed: int | None = None) -> Source:
    """Read the assignment that is `named`, or else the pack that `new` left beside the `work`.

    Only a pack is ever picked up unasked, since it holds no code.
    """
    pack = None if named else _pack_for(work)
    if not pack:
        return source_of(named, seed)
    complain(f"using {pack}")
    return read_source(pack, seed)


def learners_work(
    work: Path | None, named: Path | None, seed: int | None = None
) -> tuple[LoadedAssignment, Path]:
    """Return the assignment and the learner's file, given the file, its folder, or neither."""
    return work_for(learners_assignment(work, named, seed), work, named)


def work_for(
    source: Source, work: Path | None, named: Path | None
) -> tuple[LoadedAssignment, Path]:
    """Do the same, for an assignment that has been found."""
    assignment = source.load()
    if work and not work.is_dir():
        candidates = [work]
    else:
        folder = work or Path()
        folders = [folder, folder / start_folder(assignment)]
        if source.is_pack and not work:
            folders.append(Path(source.name).parent)
        wanted = [file for file in assignment.wanted_files if file.endswith(".py")]
        places = [place for file in wanted for place in places_of(file, assignment)]
        candidates = [each / place for each in folders for place in places]
    existing = [path for path in candidates if path.exists()]
    for path in existing:
        if not (named and path.samefile(named)):
            return assignment.without_hidden(), path
    if existing:
        raise InputError(f"{existing[0]} is the assignment itself: name the learner's file")
    advice = "Name your file, or start one with 'stringlab new'"
    if not (named or source.is_pack):
        advice += "; for another homework, add --assignment"
    raise InputError(f"{candidates[0]}: No such file. {advice}")


def work_at(assignment: LoadedAssignment, path: Path, seen: list[Path] | None = None) -> Work:
    """Read a learner's file as `read_work` does, or their zip as `grade` does."""
    if path.suffix.lower() != ".zip":
        return read_work(assignment, path, seen)
    from ..classroom.choosing import Chooser  # These are slow to load.
    from ..classroom.download import open_entries

    chooser = Chooser(assignment)
    with open_entries(path) as entries:
        files = [entry for entry in entries if entry.read]
        chosen, why = chooser.choose(files)
        if not chosen:
            raise InputError(f"{path}: {why}")
        return chooser.work_of(chosen, files)


def _pack_for(work: Path | None) -> Path | None:
    """Find the pack that belongs with a file or a folder. Homework 3b has none."""
    if work and not work.is_dir():
        own_pack = work.with_suffix(PACK_SUFFIX)
        if own_pack.is_file():
            return own_pack
        if work.name == DEFAULT_FILE:
            return None
        # The learner's file may lie in a folder such as src, below the pack.
        above = [pack for each in work.absolute().parents[1:3] for pack in each.glob(own_pack.name)]
        return _only(_started_packs(work.parent) or above[:1])
    folder = work or Path()
    for each in folder, folder / DEFAULT_FOLDER:
        if (each / DEFAULT_FILE).is_file():
            return _pack_for(each / DEFAULT_FILE)
        if packs := _started_packs(each):
            return _only(packs)
    # `new` puts hw4.py and hw4.pack into hw4/.
    below = folder.glob(f"*/*{PACK_SUFFIX}")
    return _only([pack for pack in below if pack.stem == pack.parent.name])


def _started_packs(folder: Path) -> list[Path]:
    """List the packs that have a learner's file beside them, or a little below."""
    return [
        pack
        for pack in folder.glob(f"*{PACK_SUFFIX}")
        if any(
            any(folder.glob(f"{depth}{glob.escape(pack.stem)}.py")) for depth in ("", "*/", "*/*/")
        )
    ]


def _only(packs: list[Path]) -> Path | None:
    if len(packs) > 1:
        names = ", ".join(sorted(map(str, packs)))
        raise InputError(f"there are several assignments here ({names}): use --assignment")
    return packs[0] if packs else None
