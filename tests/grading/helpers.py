"""Ask what a hint or a note is about, without depending on its wording."""

import re


def mentions(text, *data):
    """Whether these names, values or line numbers are in a text, each whole and in this order."""
    wholes = [r"\W+".join(map(re.escape, str(each).split())) for each in data]
    return bool(re.search(".*".join(rf"(?<!\w){whole}(?!\w)" for whole in wholes), text))


def causes(notes):
    return [note.cause for note in notes]
