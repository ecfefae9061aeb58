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
    """Return a count with its noun, as in '1 case' or '2,000 cases'."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def join_words(words: list[str], last: str = "and") -> str:
    """Join words as a sentence does: 'a', 'a and b' or 'a, b and c'."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def shortened(text: str, limit: int) -> str:
    """Return the text, cut to `limit` characters that end with '...' if it is longer."""
    return text if len(text) <= limit else text[: limit - 3] + "..."


def shared_start(one: str, other: str) -> int:
    """Count the characters that two strings share before their first difference."""
    shorter_length = min(len(one), len(other))
    for index in range(shorter_length):
        if one[index] != other[index]:
            return index
    return shorter_length


def reason(error: BaseException) -> str:
    """Return an error's message as a phrase, without Python's '[Errno 2]'."""
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}" if path else error.strerror
    return str(error)
