"""GitHub Classroom, and Classroom 50, its successor: a folder of repositories, PREFIX-LOGIN/.

That folder is PREFIX-submissions in the first, and PREFIX_submissions_TIME in the second.
"""

import re
from functools import partial

from ...learner import Learner
from ..entry import Download
from ..submission import FileMatch
from .platform import Platform

_GITHUB_FOLDER = re.compile(r"(?P<prefix>.+)-submissions")
_CLASSROOM_50_FOLDER = re.compile(r"(?P<prefix>.+)_submissions_[0-9]{4}[0-9_T]+")
_REPEAT = re.compile(r"(?P<login>.+)-[0-9]{1,2}")
"""Whoever accepts an assignment twice gets a second repository, LOGIN-1."""
_MAY_BE_REPEAT = (
    "This may be a second repository of {0}. If it is, remove the one that should not count, "
    "and give the other the login {0}."
)


def _match_files(class_folder: re.Pattern[str], download: Download) -> list[FileMatch]:
    found = []
    for entry in download.entries:
        folders = entry.parts[:-1] if entry.read else entry.parts
        parent = download.name  # The class's folder may be the very one that was given.
        for depth, folder in enumerate(folders):
            if login := _login_in(class_folder, parent, folder):
                found.append((entry, depth, login))
                break
            parent = folder
    logins = {login.casefold() for _, _, login in found}
    return [FileMatch(entry, depth, _learner(login, logins)) for entry, depth, login in found]


def _learner(login: str, all_logins: set[str]) -> Learner:
    repeat = _REPEAT.fullmatch(login)
    if not repeat or repeat["login"].casefold() not in all_logins:
        return Learner(login, login)
    # Unless the roster has this login too, both repositories then match one person, and so
    # neither's grade is entered.
    first = repeat["login"]
    return Learner(login, login, aliases=(first,), doubt=_MAY_BE_REPEAT.format(first))


def _login_in(class_folder: re.Pattern[str], parent: str, folder: str) -> str:
    """Return the login in the name of a learner's repository, or "" if the folder is not one."""
    parent = parent.removesuffix(".zip")
    fields = class_folder.fullmatch(parent)
    # A zip of the class's folder holds a folder of the same name, which is no repository.
    if fields and folder.startswith(f"{fields['prefix']}-") and folder != parent:
        return folder.removeprefix(f"{fields['prefix']}-")
    return ""


PLATFORM = Platform(
    name="github", title="GitHub Classroom", match_files=partial(_match_files, _GITHUB_FOLDER)
)
CLASSROOM_50 = Platform(
    name="classroom50",
    title="Classroom 50",
    match_files=partial(_match_files, _CLASSROOM_50_FOLDER),
    own_file="scores.csv",
)
