"""Small helpers for text that people read."""

# Spaces and joiners that real names hold, though Python does not count them as printable.
_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters, so that users' text cannot steer a terminal."""
    if text.isprintable():
        return text
    keep += _HARMLESS
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 case' or '2,000 cases'."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def join_words(words: list[str], last: str = "and") -> str:
    """'a', 'a and b' or 'a, b and c'."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def shared_start(one: str, other: str) -> int:
    """How many characters are the same before the first difference."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def reason(error: BaseException) -> str:
    """An error as a phrase, without Python's '[Errno 2]'."""
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}" if path else error.strerror
    return str(error)
