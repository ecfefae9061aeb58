"""Work out who handed in which file: by a platform's names, or else by plain names."""

from pathlib import Path
from typing import NamedTuple

from ...assignment.loaded import LoadedAssignment
from ...core.errors import InputError
from ...core.text import join_words
from .choosing import Chooser
from .download import open_entries
from .entry import Download, Entry
from .folders import FILES, FOLDERS, SECTIONS, FolderMatcher
from .platforms import PLATFORMS
from .platforms.platform import Platform
from .submission import FileMatch, Submission, gather
from .zips import with_zips_opened

LAYOUTS = [*sorted(PLATFORMS), FILES, FOLDERS, SECTIONS]
"""The values of --layout."""
_SHARED_ID = "The submissions give the id {} to more than one name, so it is not used."


class FoundSubmissions(NamedTuple):
    """What a download turned out to hold."""

    submissions: list[Submission]
    skipped: list[str]
    """Files that belong to nobody, such as the course's linter or a class list."""
    description: str
    """Words such as "a download from Canvas"."""


def find_submissions(
    download: Download, assignment: LoadedAssignment, layout: str | None = None
) -> FoundSubmissions:
    """Find each learner in a download, and the file of theirs to grade."""
    chooser = Chooser(assignment)
    folders = FolderMatcher(chooser, None if layout in PLATFORMS else layout)
    download = Download(download.name, with_zips_opened(download.entries), assignment.file)

    matches = _match_by_platforms(download, chooser, layout)
    platform_names = dict.fromkeys(match.learner.platform for match in matches)
    platforms = [PLATFORMS[name] for name in platform_names]
    if matches:
        matches += _match_strays(download.entries, matches, folders)
    elif layout in PLATFORMS:
        title = PLATFORMS[layout].title
        raise InputError(f"nothing in {download.name} is named as {title} names it")
    else:
        matches = folders.match(download.entries)

    matches = _without_shared_ids(_with_sections(matches))
    submissions = gather(matches, chooser, folders.undecided)
    platforms_own_files = {platform.own_file for platform in platforms}
    skipped = [
        entry.path
        for entry in _unmatched(download.entries, matches)
        if entry.read and entry.name not in platforms_own_files
    ]
    return FoundSubmissions(submissions, skipped, _describe(platforms, submissions))


def require_no_homework_in(out: Path, submissions: Path, assignment: LoadedAssignment) -> None:
    """Refuse a results folder that may be a learner's, since it is left out of the submissions."""
    if out.resolve() == submissions.resolve():
        raise InputError("--out must not be the folder of submissions itself")
    if not out.is_dir() or submissions.resolve() not in out.resolve().parents:
        return
    chooser = Chooser(assignment)
    with open_entries(out) as entries:
        files = [entry for entry in entries if entry.read]
        holds_results = any(entry.path.endswith("grades.csv") for entry in files)
        for entry in files:
            if not holds_results or (entry.name.endswith(".py") and chooser.is_homework(entry)):
                raise InputError(
                    f"{out} lies among the submissions and holds {entry.path}, so it may be "
                    "a learner's: choose another --out"
                )


def _describe(platforms: list[Platform], submissions: list[Submission]) -> str:
    if platforms:
        description = f"a download from {join_words([platform.title for platform in platforms])}"
    else:
        description = "a file or a folder for each learner"
    sections = {submission.learner.section for submission in submissions} - {""}
    if len(sections) > 1:
        description += f", in {len(sections):,} sections"
    return description


def _match_by_platforms(
    download: Download, chooser: Chooser, layout: str | None
) -> list[FileMatch]:
    """Match the files that some platform has named.

    Sections may come from different platforms. So the platform that knows the most files takes
    them, and the others are tried again on what is left.
    """
    remaining = [name for name in PLATFORMS if layout in (None, name)]
    matches: list[FileMatch] = []
    while remaining and download.entries:
        candidates = {}
        for name in remaining:
            proposed = _match_by_platform(PLATFORMS[name], download, chooser)
            if proposed and (layout or _is_convincing(proposed, download.entries, chooser)):
                candidates[name] = proposed
        if not candidates:
            break
        best = max(candidates, key=lambda name: len(_matched_paths(candidates[name])))
        matches += candidates[best]
        remaining.remove(best)
        download = download._replace(entries=_unmatched(download.entries, candidates[best]))
    return matches


def _match_by_platform(platform: Platform, download: Download, chooser: Chooser) -> list[FileMatch]:
    """Return one platform's matches, with each learner's platform and location filled in."""
    matches = []
    for entry, depth, learner in platform.match_files(download):
        # hw4_2024_10_final.py is nobody's name and id.
        if learner.id.isdigit() and chooser.homework_name.loose.match(learner.name):
            continue
        learner = learner._replace(platform=platform.name, location=entry.path_to(depth))
        matches.append(FileMatch(entry, depth, learner))
    return matches


def _is_convincing(matches: list[FileMatch], entries: list[Entry], chooser: Chooser) -> bool:
    """Tell a platform's download from a few such names, by chance, in learners' own folders."""
    homework = [match for match in matches if match.entry.read and chooser.is_homework(match.entry)]
    if any(match.depth == 0 for match in homework):
        return True
    folders_with_other_homework = {
        entry.parts[:-1]
        for entry in _unmatched(entries, matches)
        if entry.read and chooser.is_homework(entry) and chooser.looks_handed_in(entry)
    }
    if not folders_with_other_homework:
        return True
    learners = {match.learner.id or match.learner.name for match in matches}
    if homework and len(learners) > len(folders_with_other_homework):
        return True
    return _one_folder_names_several(matches)


def _one_folder_names_several(matches: list[FileMatch]) -> bool:
    """Tell whether any one folder holds code that is matched to several learners."""
    names_by_folder: dict[tuple[str, ...], set[str]] = {}
    for match in matches:
        if match.entry.name.lower().endswith(".py"):
            names_by_folder.setdefault(match.parents, set()).add(match.learner.name)
    return any(len(names) > 1 for names in names_by_folder.values())


def _matched_paths(matches: list[FileMatch]) -> set[tuple[str, ...]]:
    return {match.entry.parts for match in matches}


def _unmatched(entries: list[Entry], matches: list[FileMatch]) -> list[Entry]:
    matched = _matched_paths(matches)
    return [entry for entry in entries if entry.parts not in matched]


def _match_strays(
    entries: list[Entry], matches: list[FileMatch], folders: FolderMatcher
) -> list[FileMatch]:
    """Match by plain names the homework that lies beside a platform's files."""
    platform_folders = set()
    for match in matches:
        for depth in range(match.depth + 1):
            platform_folders.add(match.entry.parts[:depth])

    by_nearest_folder: dict[tuple[str, ...], list[Entry]] = {}
    for entry in _unmatched(entries, matches):
        if entry.read:
            folder = entry.parts[:-1]
            while folder not in platform_folders:  # The top, which is (), is always among them.
                folder = folder[:-1]
            by_nearest_folder.setdefault(folder, []).append(entry)

    strays = []
    for folder, inside in by_nearest_folder.items():
        strays += folders.match_strays(inside, depth=len(folder))
    return strays


def _with_sections(matches: list[FileMatch]) -> list[FileMatch]:
    """Give each learner a section: the first folder above them that not everyone shares."""
    all_parents = {match.parents for match in matches}
    if len(all_parents) <= 1:
        return matches
    shared = 0
    while len({parents[: shared + 1] for parents in all_parents}) == 1:
        shared += 1

    with_sections = []
    for match in matches:
        section = match.parents[shared].removesuffix(".zip") if match.depth > shared else ""
        with_sections.append(match._replace(learner=match.learner._replace(section=section)))
    return with_sections


def _without_shared_ids(matches: list[FileMatch]) -> list[FileMatch]:
    """Drop a platform's number where several names have it, lest it make two people one."""
    names_by_id: dict[tuple[str, str], set[str]] = {}
    for _, _, learner in matches:
        names_by_id.setdefault((learner.platform, learner.id), set()).add(learner.name)

    checked = []
    for entry, depth, learner in matches:
        is_private_id = learner.platform and PLATFORMS[learner.platform].has_private_ids
        if is_private_id and learner.id and len(names_by_id[learner.platform, learner.id]) > 1:
            learner = learner._replace(id="", location="", doubt=_SHARED_ID.format(learner.id))
        checked.append(FileMatch(entry, depth, learner))
    return checked
