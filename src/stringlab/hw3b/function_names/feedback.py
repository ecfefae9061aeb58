"""The known mistakes in topLevelFunctionNames, and the traits that its failing cases may share."""

import re
from collections.abc import Callable
from itertools import permutations

from ...assignment import Mistake, Trait
from ...solutions.function_names import findDefinedNames
from ..answers.function_names import topLevelFunctionNames


def _skipping_names_inside_earlier_ones(code: str) -> str:
    answer = ""
    for name in findDefinedNames(code):
        if name not in answer:
            answer += "." + name
    return answer[1:]


def _listing_last_definitions(code: str) -> str:
    names: list[str] = []
    for name in findDefinedNames(code):
        if name in names:
            names.remove(name)
        names.append(name)
    return ".".join(names)


def _ignoring_strings(code: str) -> str:
    names = re.findall(r"^def (\w+)\(", code, re.MULTILINE)
    return ".".join(dict.fromkeys(names))


MISTAKES = [
    Mistake(
        lambda code: ".".join(findDefinedNames(code)),
        "A function that is defined twice is listed twice. Each name appears once.",
    ),
    Mistake(
        _skipping_names_inside_earlier_ones,
        "A name is skipped when it is part of an earlier name, as f is part of fg.",
    ),
    Mistake(
        _listing_last_definitions,
        "A redefined function is listed where it is last defined, not where it is first.",
    ),
    Mistake(
        lambda code: ".".join(sorted(set(findDefinedNames(code)))),
        "The names are sorted. They should keep the order of the code.",
    ),
    Mistake(
        lambda code: "".join(name + "." for name in dict.fromkeys(findDefinedNames(code))),
        "The last name is followed by a dot. Dots go only between names.",
    ),
    Mistake(
        _ignoring_strings,
        "Every line that starts with def counts, even inside a string of several lines.",
    ),
]


def _has(pattern: str) -> Callable[[str], bool]:
    """Return a test of whether code matches a regular expression, in which ^ starts any line."""
    return lambda code: re.search(pattern, code, re.MULTILINE) is not None


def _has_overlapping_names(code: str) -> bool:
    names = set(findDefinedNames(code))
    return any(name in other for name, other in permutations(names, 2))


def _redefines(code: str) -> bool:
    names = list(findDefinedNames(code))
    return len(set(names)) < len(names)


TRAITS = [
    Trait(_has(r"\\\n"), "a line ends in a backslash"),
    Trait(_has(r"\\"), "the code has a backslash"),
    Trait(_has("#.*['\"]"), "a line has a quote after a #"),
    Trait(lambda code: "'" in code and '"' in code, "the code has both kinds of quote"),
    Trait(_has("'''|\"\"\""), "the code has triple quotes"),
    Trait(_has("['\"]"), "the code has a quote"),
    Trait(_has("#"), "the code has a #"),
    Trait(_has(r"^def [^)\n]*\n"), "a def's parameters run over several lines"),
    Trait(_has("^ +def "), "a def is indented"),
    Trait(_has(r"\wdef|def\w"), "def is part of a longer word"),
    Trait(_redefines, "a function is redefined"),
    Trait(_has_overlapping_names, "one name is part of another"),
    Trait(lambda code: not topLevelFunctionNames(code), "there are no functions"),
    Trait(lambda code: not code.endswith("\n"), "the code does not end in a newline"),
]
