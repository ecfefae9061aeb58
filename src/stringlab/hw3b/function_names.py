"""topLevelFunctionNames: its statement, its simpler inputs and its known mistakes."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator

from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions.function_names import findDefinedNames
from .answers.function_names import topLevelFunctionNames
from .examples import example_inputs
from .programs import programs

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


def is_within_handout(code: str) -> bool:
    """Whether this is valid code of the plain kind that a learner may assume."""
    if not (code.isascii() and code.replace("\n", "").isprintable()):
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code)
            compile(tree, "", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    lines = code.split("\n")
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    for number, line in enumerate(lines, start=1):
        # A lone backslash can put a nested def at the margin, and Pythons disagree about it.
        if line.strip() == "\\" and not any(
            s.lineno < number < (s.end_lineno or 0) for s in strings
        ):
            return False
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            if not lines[node.lineno - 1].startswith(f"def {node.name}("):
                return False
        elif not isinstance(node, ast.ClassDef) and any(
            isinstance(part, ast.FunctionDef) for part in ast.walk(node)
        ):
            return False  # Whether a def under an `if` is top-level is open to argument.
    return True


def _smaller(code: str) -> Iterator[Args]:
    return ((candidate,) for candidate in _simplifications(code))


def _simplifications(code: str) -> Iterator[str]:
    lines = code.splitlines(keepends=True)
    if len(lines) > 12:
        yield from ("".join(lines[:start] + lines[end:]) for start, end in cuts(len(lines)))
    for width in range(min(len(lines), 5), 0, -1):
        for start in range(len(lines) - width + 1):
            yield "".join(lines[:start] + lines[start + width :])
    if not code.endswith("\n"):
        yield code + "\n"
    for match in re.finditer(r"(?m)^(def \w+)\(.*\): .*", code):
        if match[0] != (plain := f"{match[1]}(): pass"):
            yield code[: match.start()] + plain + code[match.end() :]
    if "{" in code:
        return  # Taking marks out of an f-string could leave one that needs Python 3.12.
    # Within a line, whole strings and single marks go, so that the rest still reads as code.
    for pattern in r"x = ", r"#.*", r"\\.", "'{6}|\"{6}", "'''|\"\"\"", "''|\"\"", r"['\"#+]|\ba\b":
        for match in re.finditer(pattern, code):
            yield code[: match.start()] + code[match.end() :]


def _skipping_names_inside_earlier_ones(code: str) -> str:
    answer = ""
    for name in findDefinedNames(code):
        if name not in answer:
            answer += "." + name
    return answer[1:]


def _unique_matches(pattern: str) -> Callable[[str], str]:
    return lambda code: ".".join(dict.fromkeys(re.findall(pattern, code, re.MULTILINE)))


_MISTAKES = [
    Mistake(
        lambda code: ".".join(findDefinedNames(code)),
        "A function that is defined twice is listed twice. Each name appears once.",
    ),
    Mistake(
        _skipping_names_inside_earlier_ones,
        "A name is skipped when it is part of an earlier name, as f is part of fg.",
    ),
    Mistake(
        lambda code: ".".join(list(dict.fromkeys(list(findDefinedNames(code))[::-1]))[::-1]),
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
        _unique_matches(r"^def (\w+)\("),
        "Every line that starts with def counts, even inside a string of several lines.",
    ),
]


def _has(pattern: str) -> Callable[[str], bool]:
    return lambda code: re.search(pattern, code, re.MULTILINE) is not None


def _has_overlapping_names(code: str) -> bool:
    names = set(findDefinedNames(code))
    return any(a != b and a in b for a in names for b in names)


def _redefines(code: str) -> bool:
    names = list(findDefinedNames(code))
    return len(set(names)) < len(names)


_TRAITS = [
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
    smaller=_smaller,
    mistakes=_MISTAKES,
    traits=_TRAITS,
)
