"""Keep what learners handed in beside their code, such as a PDF, for the person who marks it.

Each file is named by its digest. So runs and their earlier copies share one folder, and no name
of a learner's choosing reaches the disk.
"""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..core.errors import InputError
from ..core.files import make_folder, write_whole
from ..core.text import counted, reason
from ..source.listing import Listing
from ..source.reading import decode_leniently
from .download import FileEntry
from .records import ATTACHMENTS, Attachment

_SIZE_LIMIT = 20_000_000
_MOST_FILES = 50


def keep_attachments(
    results: Path, files: Iterable[FileEntry], location: str, source: str
) -> tuple[Attachment, ...]:
    """Copy one learner's files into the results, but for those that their `source` holds.

    `location` is the learner's file or folder within the submissions.
    """
    graded = {file.text for file in Listing(source).files}
    in_order = sorted(files, key=lambda entry: len(entry.parts))
    attachments: list[Attachment] = []
    for entry in in_order[:_MOST_FILES]:
        is_inside = entry.path.startswith(f"{location}/")
        name = entry.path.removeprefix(f"{location}/") if is_inside else entry.own_name
        if any(each.name == name for each in attachments):
            name = entry.path
        assert entry.read
        try:
            data = entry.read(_SIZE_LIMIT)
        except (InputError, OSError) as error:
            attachments.append(Attachment(name, "", reason(error)))
            continue
        if not _is_among(graded, data):
            attachments.append(Attachment(name, _store(results, data)))
    if rest := in_order[_MOST_FILES:]:
        why = f"only a learner's first {_MOST_FILES} files are kept"
        attachments.append(Attachment(counted(len(rest), "more file"), "", why))
    return tuple(attachments)


def attachment_path(results: Path, digest: str) -> Path | None:
    """Return where an attachment lies, or None if it is gone."""
    if not re.fullmatch("[0-9a-f]+", digest):
        return None
    # An earlier-N folder uses those of the folder that it lies in.
    paths = (folder / ATTACHMENTS / digest for folder in (results, results.resolve().parent))
    return next((path for path in paths if path.is_file()), None)


def _store(results: Path, data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()[:32]
    path = results / ATTACHMENTS / digest
    if not path.exists():
        make_folder(path.parent)
        write_whole(path, data, must_last=True)
    return digest


def _is_among(texts: set[str], data: bytes) -> bool:
    if len(data) <= 4 * max(map(len, texts)) + 4:  # No encoding takes more bytes than this.
        with suppress(InputError):
            return decode_leniently(data, "")[0] in texts
    return False
