"""Find pairs of input and expected output, such as 1.in and 1.out, and check a program by them."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from ...core.text import first_difference
from .draft import text_of

_INPUT_WORDS = {"in", "input", "inputs", "stdin"}
_OUTPUT_WORDS = set("out output outputs stdout ans answer answers expected res".split())
_SUFFIXES = {"", "txt", *_INPUT_WORDS, *_OUTPUT_WORDS}


class Pair(NamedTuple):
    """What a program is given, and what it must print."""

    files: list[str]
    typed: str
    expected: str


def find_pairs(files: Mapping[str, bytes]) -> tuple[list[Pair], list[str]]:
    """Return the pairs among some files in the order of their numbers, and the odd ones."""
    inputs: dict[tuple[str, ...], str] = {}
    outputs: dict[tuple[str, ...], str] = {}
    alone = []
    for name in files:
        extension = PurePosixPath(name).suffix[1:].lower()
        if extension not in _SUFFIXES and not extension.isdigit():
            continue
        # Two files are a pair if their paths are the same but for words such as "in" and "out".
        words = re.findall(r"[^\W\d_]+|\d+", name.lower())
        roles = [word for word in words if word in _INPUT_WORDS | _OUTPUT_WORDS]
        if roles:
            key = tuple(word for word in words if word not in _SUFFIXES)
            side = inputs if roles[-1] in _INPUT_WORDS else outputs
            if side.setdefault(key, name) != name:
                alone.append(name)
    pairs = []
    for key in sorted(inputs.keys() | outputs.keys(), key=_numbers_in_order):
        names = [side[key] for side in (inputs, outputs) if key in side]
        # A program may read nothing.
        if key in outputs and (key in inputs or not inputs):
            texts = [text_of(files[name], name) for name in names]
            pairs.append(Pair(names, "".join(texts[:-1]), texts[-1]))
        else:
            alone += names
    return pairs, alone


def _numbers_in_order(words: tuple[str, ...]) -> list[tuple[int, str]]:
    """Return a sorting key that puts 2 before 10."""
    return [(len(word) if word.isdigit() else 0, word) for word in words]


def why_output_differs(expected: str, dialogue: list[tuple[str, str]]) -> str:
    """Say where a program's output first differs from what is expected, or return "".

    What is expected may hold the prompts, the typed lines, both or neither.
    """
    wanted = _lines(expected)
    differences = []
    for shown in [], ["prompt"], ["typed"], ["prompt", "typed"]:
        kept = [(who, text) for who, text in dialogue if who in ("printed", *shown)]
        got = _lines("".join(text + "\n" * (who == "typed") for who, text in kept))
        if got == wanted:
            return ""
        index = first_difference(got, wanted)
        words = f"line {index + 1} should be {_shown(wanted, index)}, and is {_shown(got, index)}"
        differences.append((index, words))
    return max(differences, key=lambda difference: difference[0])[1]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _shown(lines: list[str], index: int) -> str:
    return f"{lines[index]!r:.60}" if index < len(lines) else "absent"
