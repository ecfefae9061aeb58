"""Make a learner's files ready to be read: in colour, and without their name if that is hidden."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pygments import format as format_tokens
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, String

from ...core.text import decode_text, printable
from ..annotating import code_of
from ..attachments import attachment_path
from ..records import Attachment, Person

Mask = Callable[[str], str]
PDF = "application/pdf"
_LONGEST_TEXT = 300_000
# A browser shows these without running anything of theirs. It would run an SVG's script.
_TYPES_BY_SIGNATURE = {
    b"%PDF-": PDF,
    b"\x89PNG\r\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
}
_TYPED_ON_A_PLATFORM = re.compile(r"(^|[/_])(online)?text\.html$")
_HIDDEN = "•••"


def media_type(path: Path) -> str:
    """Return the type of a PDF or a picture, by its content, and "" for any other file."""
    with path.open("rb") as file:
        start = file.read(8)
    return next((kind for sign, kind in _TYPES_BY_SIGNATURE.items() if start.startswith(sign)), "")


def texts_of(person: Person, results: Path) -> dict[str, list[str]]:
    """Return the lines of each file that can take remarks: the code, and attachments of text."""
    texts = code_of(person)
    for attachment in person.result.attachments or ():
        path = attachment_path(results, attachment.digest)
        if path and (lines := _lines_of(path)):
            if _TYPED_ON_A_PLATFORM.search(attachment.name):
                lines = _paragraphs_of("\n".join(lines))
            texts[name_among_texts(attachment, person)] = lines
    return texts


def name_among_texts(attachment: Attachment, person: Person) -> str:
    """Return an attachment's key in `texts_of`, which is never that of a graded file."""
    return attachment.name + " (not graded)" * (attachment.name in code_of(person))


@lru_cache(maxsize=256)
def _lines_of(path: Path) -> list[str]:
    if path.stat().st_size > _LONGEST_TEXT or media_type(path):
        return []
    decoded = decode_text(path.read_bytes())
    return decoded.text.splitlines() if decoded else []


def _paragraphs_of(html: str) -> list[str]:
    blocks = re.split(r"(?i)<br ?/?>|</(?:p|div|li|h[1-6]|tr)>", html)
    return [text for block in blocks if (text := Markup(block).striptags())] or [""]


def mask_of(people: Iterable[Person]) -> Mask:
    """Return a function that blots out these people's names and ids in a text."""
    words: set[str] = set()
    for person in people:
        words.update(word for name in person.names for word in re.findall(r"[^\W_]{2,}", name))
        words.update(each for id_ in person.ids for each in (id_, id_.partition("@")[0]) if each)
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<![^\W_])({choices})(?![^\W_])", re.IGNORECASE)
    return lambda text: pattern.sub(_HIDDEN, text)


def coloured(lines: list[str], mask: Mask) -> list[str]:
    """Return each line of Python as HTML. The mask is for its comments and strings."""
    tokens = (
        (kind, mask(text) if kind in Comment or kind in String else text)
        for kind, text in _tokens("\n".join(printable(line, keep="\t") for line in lines) + "\n")
    )
    html = format_tokens(tokens, HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.split("\n")[: len(lines)]]


@lru_cache(maxsize=32)
def _tokens(code: str) -> list[tuple[Any, str]]:
    return list(PythonLexer(stripnl=False).get_tokens(code))
