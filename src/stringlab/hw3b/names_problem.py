"""The bonus problem topLevelFunctionNames, with its known mistakes and its shrinking."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import permutations

from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions.function_names import findDefinedNames
from .examples import example_inputs
from .names_cases import programs
from .ta_function_names import topLevelFunctionNames

# The known mistakes in topLevelFunctionNames, and the traits that its failing cases may share.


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


# How to simplify a program on which topLevelFunctionNames fails, and keep it a fair case.

_LONGEST_SHORT_PROGRAM = 12
_MOST_LINES_CUT = 5
# Within a line, whole strings and single marks go, so that the rest still reads as code.
_REMOVABLE = [r"x = ", r"#.*", r"\\.", "'{6}|\"{6}", "'''|\"\"\"", "''|\"\"", r"['\"#+]|\ba\b"]


def is_within_handout(code: str) -> bool:
    """Return whether code is valid, and of the plain kind that a learner may assume."""
    if not (code.isascii() and code.replace("\n", "").isprintable()):
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Such as those about an unknown escape.
            tree = ast.parse(code)
            compile(tree, "", "exec", dont_inherit=True)  # This finds errors that parsing misses.
    except SyntaxError:
        return False
    lines = code.split("\n")
    if _has_lone_backslash(lines, tree):
        return False  # It can put a nested def at the margin, and Pythons disagree about that.
    return all(_is_plain(statement, lines) for statement in tree.body)


def _has_lone_backslash(lines: list[str], tree: ast.Module) -> bool:
    """Return whether a line outside the strings holds nothing but a backslash."""
    inside_strings: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            inside_strings.update(range(node.lineno + 1, node.end_lineno or 0))
    for number, line in enumerate(lines, start=1):
        if line.strip() == "\\" and number not in inside_strings:
            return True
    return False


def _is_plain(statement: ast.stmt, lines: list[str]) -> bool:
    """Return whether it is beyond doubt which function a top-level statement defines, if any."""
    if isinstance(statement, ast.FunctionDef):
        return lines[statement.lineno - 1].startswith(f"def {statement.name}(")
    if isinstance(statement, ast.ClassDef):
        return True
    # Whether a def under an `if` is top-level is open to argument.
    return not any(isinstance(node, ast.FunctionDef) for node in ast.walk(statement))


def smaller(code: str) -> Iterator[Args]:
    """Yield simpler programs, the biggest cuts first. Not all of them are valid."""
    for shorter in _without_some_lines(code):
        yield (shorter,)
    if not code.endswith("\n"):
        yield (code + "\n",)
    for match in re.finditer(r"(?m)^(def \w+)\(.*\): .*", code):
        plain_def = f"{match[1]}(): pass"
        if match[0] != plain_def:
            yield (code[: match.start()] + plain_def + code[match.end() :],)
    if "{" in code:
        return  # Taking marks out of an f-string could leave one that needs Python 3.12.
    for pattern in _REMOVABLE:
        for match in re.finditer(pattern, code):
            yield (code[: match.start()] + code[match.end() :],)


def _without_some_lines(code: str) -> Iterator[str]:
    lines = code.splitlines(keepends=True)
    if len(lines) > _LONGEST_SHORT_PROGRAM:
        for start, end in cuts(len(lines)):
            yield "".join(lines[:start] + lines[end:])
    for count in range(min(len(lines), _MOST_LINES_CUT), 0, -1):
        for start in range(len(lines) - count + 1):
            yield "".join(lines[:start] + lines[start + count :])


# The bonus problem topLevelFunctionNames.

__all__ = ["FUNCTION_NAMES", "is_within_handout"]

_STATEMENT = r"""
    Join the names of the top-level functions in some Python code with dots.

    `code` is a string of one or more lines, or an empty one. Give the names in
    the order in which they are first defined, each only once, as in `'f.g'`. If
    there are none, return `''`. Names that merely look alike, such as `f`, `F`
    and `fg`, are different names.

    You may assume that the code is valid Python, in printable ASCII and
    newlines, and that each top-level function starts at the left margin with
    `def`, one space, its name and then at once `(`. Its parameters may run over
    several lines. An indented `def` is not top-level, a word such as `default`
    is no `def`, and the last line need not end in a newline.

    A `def` inside a string or a comment defines nothing, so you must know where
    those start and end:

    - A comment runs from `#` to the end of its line. A quote inside a comment
      starts no string, and a `#` inside a string starts no comment.
    - A string opens with `'` or `"`, or with three of either, and ends at the
      next of the very same. Three quotes let it run over several lines.
    - Inside a string, a backslash makes the next character ordinary, be it a
      quote, a backslash or the end of the line. That holds whatever letters come
      before the string, such as `r`, `b` or `f`, so you can ignore those. At the
      end of a comment, a backslash does nothing.
"""


FUNCTION_NAMES = Problem(
    topLevelFunctionNames,
    points=1.5,
    bonus=True,
    statement=_STATEMENT,
    aliases=["bonusTopLevelFunctionNames"],
    examples=example_inputs("topLevelFunctionNames"),
    cases=lambda rng: ((code,) for code in programs(rng)),
    # Backslashes are the exotic part, so a learner meets them last.
    size=lambda code: ("\\" in code, len(code)),
    valid=is_within_handout,
    smaller=smaller,
    mistakes=MISTAKES,
    traits=TRAITS,
)
