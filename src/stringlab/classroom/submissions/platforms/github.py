"""GitHub Classroom: SLUG-submissions/SLUG-LOGIN/."""

from ...learner import Learner
from ..entry import Download
from ..submission import FileMatch
from .platform import Platform

_ENDING = "-submissions"


def _match_files(download: Download) -> list[FileMatch]:
    matches = []
    for entry in download.entries:
        folders = entry.parts[:-1] if entry.read else entry.parts
        parent = download.name  # SLUG-submissions may be the very folder that was given.
        for depth, folder in enumerate(folders):
            if login := _login_in(parent, folder):
                matches.append(FileMatch(entry, depth, Learner(login, login)))
                break
            parent = folder
    return matches


def _login_in(parent: str, folder: str) -> str:
    """Return the login in the name of a learner's repository, or "" if the folder is not one."""
    parent = parent.removesuffix(".zip")
    prefix = parent.removesuffix(_ENDING) + "-"
    # A zip of SLUG-submissions holds a folder of the same name, which is no repository.
    if parent.endswith(_ENDING) and folder.startswith(prefix) and folder != parent:
        return folder.removeprefix(prefix)
    return ""


PLATFORM = Platform(name="github", title="GitHub Classroom", match_files=_match_files)
