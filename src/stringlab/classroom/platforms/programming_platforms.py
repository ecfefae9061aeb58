"""The platforms for programming courses, whose downloads are read but that get no gradebook."""

import re
from datetime import datetime, timezone
from functools import partial
from typing import Any

from ...core.errors import InputError
from ...core.text import first_difference
from ..download import Download, FileEntry, FileMatch
from ..records import Identity
from .platform import NamedEntry, Platform, named_like

# Autolab: VERSION_FILE with the learner's email before its last two parts, or in a folder EMAIL/.
#
# So hw.py gives EMAIL_1_hw.py, my_hw.py gives 1_EMAIL_my_hw.py, and week_3_hw.py gives
# 1_week_EMAIL_3_hw.py.

_EMAIL = "[^@]+@[^_]+"
_VERSION = "[0-9]{1,9}"
_EMAIL_FIRST = re.compile(f"(?P<email>{_EMAIL})_(?P<version>{_VERSION})_(?P<file>.+)")
_VERSION_FIRST = re.compile(f"(?P<version>{_VERSION})_(?P<email>{_EMAIL})_(?P<file>.+)")
"""Its `email` starts with the first parts of the file's name, if that has more than two."""
_EITHER = re.compile(f"(?:{_EMAIL}_{_VERSION}|{_VERSION}_{_EMAIL})_.+")
_EMAIL_FOLDER = re.compile(r"[^@\s]+@[^_\s]+")
_NUMBERED_FILE = re.compile(f"(?P<version>{_VERSION})_(?P<file>.+)")


def _match_autolab(download: Download) -> list[FileMatch]:
    return _match_named_files(download) or _match_folders(download)


def _match_named_files(download: Download) -> list[FileMatch]:
    named_entries = named_like(_EITHER, download)
    names = [named.match[0] for named in named_entries]
    start = _start_of_file_name(names, download.homework_file)
    is_version_first = bool(start) or _is_version_first(names)
    matches = []
    for named in named_entries:
        fields = _EMAIL_FIRST.fullmatch(named.match[0])
        if is_version_first or not fields:
            fields = _VERSION_FIRST.fullmatch(named.match[0])
        assert fields
        email = fields["email"].removeprefix(start).lower()
        # If every email does start alike, the roster has the longer form.
        aliases = (fields["email"].lower(),) if start else ()
        learner = Identity(email, email, aliases=aliases, attempt=(int(fields["version"]),))
        matches.append(named.owned_by(learner, start + fields["file"]))
    return matches


def _start_of_file_name(names: list[str], homework_file: str) -> str:
    """Return what stands between every version and its email, such as "week_", or else ""."""
    emails = set()
    endings = set()
    for name in names:
        fields = _VERSION_FIRST.fullmatch(name)
        if not fields or fields["file"].count("_") != 1:
            return ""
        emails.add(fields["email"])
        endings.add(fields["file"])
    if len(endings) != 1:
        return ""

    ending = endings.pop()
    if homework_file == ending:
        return ""
    start = homework_file.removesuffix(ending)
    if start.endswith("_") and all(email.startswith(start) for email in emails):
        return start
    if len(emails) == 1:  # An email may have underscores of its own.
        return ""
    shared = min(emails)[: first_difference(min(emails), max(emails))].partition("@")[0]
    return shared[: shared.rfind("_") + 1]


def _is_version_first(names: list[str]) -> bool:
    """Tell which form a download has. It uses only one, but 2_a@x.edu_3_b.py fits both."""
    for name in names:
        fields = _VERSION_FIRST.fullmatch(name)
        if not fields or "_" not in fields["file"]:
            return False
    return not all(_EMAIL_FIRST.fullmatch(name) for name in names)


def _match_folders(download: Download) -> list[FileMatch]:
    """Match each folder that is named by an email, and holds only versions of one file."""
    by_folder: dict[str, list[NamedEntry]] = {}
    for named in named_like(_EMAIL_FOLDER, download):
        if named.depth < len(named.entry.parts) - 1:
            by_folder.setdefault(named.entry.path_to(named.depth), []).append(named)

    matches = []
    for contents in by_folder.values():
        found = [_NUMBERED_FILE.fullmatch(named.entry.parts[named.depth + 1]) for named in contents]
        versions = [fields for fields in found if fields]
        if len(versions) < len(found) or len({fields["file"] for fields in versions}) > 1:
            continue
        for named, fields in zip(contents, versions, strict=True):
            email = named.match[0].lower().removesuffix(".zip")
            learner = Identity(email, email, attempt=(int(fields["version"]),))
            matches.append(named.owned_by(learner))
    return matches


AUTOLAB = Platform(name="autolab", title="Autolab", match_files=_match_autolab)


# GitHub Classroom, and Classroom 50, its successor: a folder of repositories, PREFIX-LOGIN/.
#
# That folder is PREFIX-submissions in the first, and PREFIX_submissions_TIME in the second.

_GITHUB_FOLDER = re.compile(r"(?P<prefix>.+)-submissions")
_CLASSROOM_50_FOLDER = re.compile(r"(?P<prefix>.+)_submissions_[0-9]{4}[0-9_T]+")
_REPEAT = re.compile(r"(?P<login>.+)-[0-9]{1,2}")
"""Whoever accepts an assignment twice gets a second repository, LOGIN-1."""
_MAY_BE_REPEAT = (
    "This may be a second repository of {0}. If it is, remove the one that should not count, "
    "and give the other the login {0}."
)


def _match_github(class_folder: re.Pattern[str], download: Download) -> list[FileMatch]:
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
    return [
        FileMatch(entry, depth, _repository_owner(login, logins)) for entry, depth, login in found
    ]


def _repository_owner(login: str, all_logins: set[str]) -> Identity:
    repeat = _REPEAT.fullmatch(login)
    if not repeat or repeat["login"].casefold() not in all_logins:
        return Identity(login, login)
    # Unless the roster has this login too, both repositories then match one person, and so
    # neither's grade is entered.
    first = repeat["login"]
    return Identity(login, login, aliases=(first,), doubt=_MAY_BE_REPEAT.format(first))


def _login_in(class_folder: re.Pattern[str], parent: str, folder: str) -> str:
    """Return the login in the name of a learner's repository, or "" if the folder is not one."""
    parent = parent.removesuffix(".zip")
    fields = class_folder.fullmatch(parent)
    # A zip of the class's folder holds a folder of the same name, which is no repository.
    if fields and folder.startswith(f"{fields['prefix']}-") and folder != parent:
        return folder.removeprefix(f"{fields['prefix']}-")
    return ""


GITHUB = Platform(
    name="github", title="GitHub Classroom", match_files=partial(_match_github, _GITHUB_FOLDER)
)
CLASSROOM_50 = Platform(
    name="classroom50",
    title="Classroom 50",
    match_files=partial(_match_github, _CLASSROOM_50_FOLDER),
    own_file="scores.csv",
)


# Gradescope: submission_ID folders, and beside them a file that says whose each is.

_SUBMISSION_FOLDER = re.compile(r"submission_[0-9]{1,18}")
_EXPORT = re.compile(r"assignment_[0-9]+_export")
_TIME = re.compile(r"(.{10})[ T](.{8})(?:\.[0-9]*)? *(?:Z|([+-][0-9]{2}):?([0-9]{2}))?")
_METADATA = "submission_metadata.yml"
_METADATA_SIZE_LIMIT = 200_000_000
_DEEPEST_NESTING = 100
_UNNAMED = f"No {_METADATA} says whose this is: keep that file beside the folders."


def _match_gradescope(download: Download) -> list[FileMatch]:
    matches = []
    owners: dict[tuple[str, ...], list[Identity]] = {}
    for entry in filter(_is_metadata, download.entries):
        for folder_name, details in _load_metadata(entry).items():
            folder = (*entry.parts[:-1], folder_name)
            owners[folder] = _submitters(details)
            # Someone whose folder is missing still gets a row.
            for learner in owners[folder]:
                matches.append(FileMatch(FileEntry(folder, None), len(folder) - 1, learner))

    for named in named_like(_SUBMISSION_FOLDER, download):
        folder = named.entry.parts[: named.depth + 1]
        # Anyone may call a folder submission_1, so that alone is no sign of Gradescope.
        if owners or _EXPORT.search("/".join([download.name, *folder])):
            learners = owners.get(folder) or [Identity(named.match[0], doubt=_UNNAMED)]
            matches += [named.owned_by(learner) for learner in learners]
    return matches


def _is_metadata(entry: FileEntry) -> bool:
    """Tell whether this is Gradescope's own file, and not one that a learner handed in."""
    if entry.name != _METADATA or not entry.read:
        return False
    return not any(_SUBMISSION_FOLDER.fullmatch(part) for part in entry.parts)


def _load_metadata(entry: FileEntry) -> dict[str, Any]:
    """Return the details of each submission, by the name of its folder."""
    import yaml  # Not at the top, as it is slow to load.

    assert entry.read
    data = entry.read(_METADATA_SIZE_LIMIT)
    # The base loader builds no objects, and keeps an id such as 007 as text.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(data, loader):  # The fast loader crashes on very deep nesting.
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > _DEEPEST_NESTING:
                raise yaml.YAMLError("it is nested too deeply")
        content = yaml.load(data, loader)
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())[:150]
        raise InputError(f"{entry.path} is damaged ({cause}): export it again") from None
    return content if isinstance(content, dict) else {}


def _submitters(details: object) -> list[Identity]:
    """Return the learner who made a submission, or each member of their group."""
    attempt = _sortable_time(_field(details, "created_at", str))
    learners = []
    for person in _field(details, "submitters", list):
        name = _field(person, "name", str).strip()
        student_id = _field(person, "sid", str).strip()
        email = _field(person, "email", str).strip()
        id_ = email.lower() or student_id
        aliases = (student_id,) if student_id else ()
        if name or id_:
            learners.append(Identity(name or id_, id_, aliases=aliases, attempt=attempt))
    return learners


def _field(mapping: object, name: str, expected_type: type) -> Any:
    """Return a field, or an empty value of its type if it is absent, null or of another type."""
    if not isinstance(mapping, dict):
        return expected_type()
    value = mapping.get(f":{name}", mapping.get(name))  # Ruby writes its keys with a colon.
    if isinstance(value, expected_type) and value not in ("~", "null"):
        return value
    return expected_type()


def _sortable_time(text: str) -> tuple[int, ...]:
    """Return a time as its seconds since 1970, or nothing if it cannot be read."""
    fields = _TIME.fullmatch(text)
    if not fields:
        return ()
    day, clock, offset_hours, offset_minutes = fields.groups()
    offset = f"{offset_hours or '+00'}:{offset_minutes or '00'}"
    try:
        moment = datetime.fromisoformat(f"{day}T{clock}{offset}")
    except ValueError:
        return ()
    return (int(moment.timestamp()),)


def _hand_in_time(learner: Identity) -> str:
    if not learner.attempt:
        return ""
    return datetime.fromtimestamp(learner.attempt[0], timezone.utc).isoformat()


GRADESCOPE = Platform(
    name="gradescope",
    title="Gradescope",
    match_files=_match_gradescope,
    own_file=_METADATA,
    hand_in_time=_hand_in_time,
)
