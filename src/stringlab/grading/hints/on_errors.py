"""Explain the exceptions that beginners meet most, in plain words."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from enum import Enum
from typing import NamedTuple

from ...core.observing import SKIPPED
from ...running.outcome import CallError
from ...source.outline import Outline, Part
from ..report import Cause, Diagnosis

_TYPES = {"str": "a string", "int": "a whole number", "float": "a float", "NoneType": "None"}
_OTHER_LANGUAGES = {"true": "True", "false": "False", "none": "None", "null": "None"}
_NOT_CALLABLE = "object is not callable"


class ErrorCause(Enum):
    """What an exception means, where its name and its message are enough to tell.

    Each has the exception's name, a pattern for its message, and the hint. The first match wins.
    In a hint, {0} is the pattern's first group. If that is a type's name, {a0} is the type in
    words, and {A0} is that with a capital.
    """

    def __init__(self, exception: str, pattern: str, words: str) -> None:
        self.exception, self.pattern, self.words = exception, pattern, words

    # fmt: off
    ASKS_FOR_INPUT = ("AskedForInput", "",
        "Nobody is there to type. Work only from the function's parameters.")
    END_OF_INPUT = ("EOFError", "",
        "This asks for another line of input, and all that was typed has been read.")
    TOO_MUCH_INPUT = ("OutOfInput", "",
        "Your code asks for more input than this test gives. Read only what the statement says, "
        "and see that each loop stops in time.")
    SKIPS = SKIPPED, "", "The solution is not skipped here, so a skip earns nothing."
    BREAKPOINT = ("Breakpoint", "",
        "breakpoint() waits for you in the debugger. Delete it before handing in.")
    OUT_OF_MEMORY = ("MemoryError", "",
        "A string or a list gets too large, as in a loop that never ends.")
    TOO_DEEP = ("RecursionError", "",
        "The calls go deeper than Python allows. Either they never get to one that returns, or "
        "this input is so large that it needs a loop.")
    NO_MODULE = "ModuleNotFoundError", "", "This line needs a module that could not be imported."
    BORROWS_OURS = "ImportError", "stringlab", "Write the answer in your own file."
    NO_FILE = ("FileNotFoundError", "",
        "When grading, the folder has only the course's files, those that you are asked for, and "
        "the modules that they import.")
    EMPTY_POP = ("IndexError", "pop from empty",
        "There is nothing left to pop: the list is empty here.")
    ASSIGNS_PAST_THE_END = ("IndexError", "assignment",
        "A list cannot be given an item past its end; append() adds one.")
    PAST_THE_END = ("IndexError", "",
        "An index on this line is past the end. The last is len(...) - 1, and something empty has "
        "no index at all.")
    NO_KEY = "KeyError", "(.*)", "The key {0} is not there when this line looks it up."
    DIVIDES_BY_ZERO = ("ZeroDivisionError", "",
        "With this input, the number after a /, // or % on this line is 0.")
    READ_BEFORE_SET = ("UnboundLocalError", r"variable '(\w+)'",
        "With this input, no line has given {0} a value before this one reads it.")
    NO_ATTRIBUTE = ("AttributeError", r"'(\w+)' object has no attribute '(\w+)'",
        "The value before .{1} is {a0} here, and that has no {1}.")
    IMMUTABLE = ("TypeError", r"'(str|tuple)' object does not support item",
        "{A0} cannot be changed in place. Build a new one.")
    NOT_INDEXABLE = ("TypeError", r"'(\w+)' object is not subscriptable",
        "The value before [ is {a0} here, and that cannot be indexed.")
    NOT_ITERABLE = ("TypeError", r"'(\w+)' object is not iterable",
        "This line loops over {a0}, which has no items.")
    NOT_UNPACKABLE = ("TypeError", r"cannot unpack non-iterable (\w+)",
        "The left of the = names several values, but the right gives {a0}.")
    NOT_CALLABLE = ("TypeError", r"'(\w+)' object is not callable",
        "The value before ( is {a0} here, and not a function.")
    NO_LENGTH = ("TypeError", r"object of type '(\w+)' has no len",
        "len() is given {a0} here, which has no length.")
    INDEX_OF_WRONG_TYPE = ("TypeError", r"indices must be integers.*not '?(\w+)",
        "An index must be a whole number, and here it is {a0}.")
    INDEX_NOT_WHOLE = ("TypeError", r"indices must be integers",
        "An index on this line is not a whole number.")
    NOT_WHOLE = ("TypeError", r"'(\w+)' object cannot be interpreted as an integer",
        "A whole number is needed here, and it is {a0}.")
    CANNOT_JOIN = ("TypeError", r'can only concatenate (\w+) \(not "(\w+)"',
        "+ cannot join {a0} and {a1}.")
    WRONG_OPERANDS = ("TypeError",
        r"unsupported operand type\(s\) for (\S+).*: '(\w+)' and '(\w+)'",
        "{0} does not work between {a1} and {a2}.")
    CANNOT_COMPARE = ("TypeError", r"'(.+)' not supported between instances of '(\w+)' and '(\w+)'",
        "{0} cannot compare {a1} with {a2}.")
    NOT_A_SUBSTRING = ("TypeError", r"'in <string>' requires string as left operand, not (\w+)",
        "Only a string can be looked for in a string, and here it is {a0}.")
    ARGUMENT_COUNT = ("TypeError", r"(\w+)\(\) (?:missing|takes) ",
        "{0} is called with another number of arguments than it takes.")
    NOT_ONE_CHARACTER = "TypeError", r"ord\(\) expected", "ord() takes exactly one character."
    NOT_A_NUMBER = ("ValueError", r"invalid literal for int\(\) with base 10: (.*)",
        "int() is given {0}, which is not a whole number.")
    NOT_FOUND = ("ValueError", r"substring not found|not in (list|tuple)",
        "What this line looks for is not there.")
    UNPACK_COUNT = ("ValueError", r"values to unpack",
        "The left of the = names another number of values than the right gives.")
    NOTHING_TO_CHOOSE = ("ValueError", r"(min|max)\(\).* empty",
        "{0}() is given nothing to choose from.")
    NO_SUCH_CHARACTER = ("ValueError", r"chr\(\) arg",
        "chr() is given a number that is no character's code.")
    # fmt: on


def error_hint(error: CallError, outline: Outline) -> Diagnosis:
    """Say what an exception means. The text is empty for one that is not known here."""
    is_about_arguments = error.name == "TypeError" and "argument" in error.text
    if is_about_arguments and error.line is None:  # None of the learner's lines ran.
        return _arguments_hint(error.text, outline)
    line = error.line or 0
    if re.match(rf"raise {re.escape(error.name)}\b", outline.quote(line)):
        return Diagnosis(Cause.EXCEPTION, "")  # The learner's own raise has none of these causes.
    if error.name == "NameError" and (quoted := re.search(r"'(\w+)'", error.text)):
        why = _why_undefined(quoted[1], line, outline)
        return why._replace(text=f"Nothing is named {quoted[1]} at this point. {why.text}".strip())
    if hiding := hiding_variable(error.text, error.line, outline):
        return Diagnosis(Cause.HIDDEN_NAME, hiding.text)
    for cause in ErrorCause:
        if cause.exception == error.name and (found := re.search(cause.pattern, error.text)):
            return Diagnosis(cause, _filled_in(cause.words, found.groups()))
    return Diagnosis(Cause.EXCEPTION, "")


def type_in_words(type_name: str) -> str:
    """Name a type as a beginner would, such as 'a whole number' for int."""
    if "function" in type_name or "method" in type_name:
        return "a function that is not called"
    article = "an" if type_name[:1] in "aeiou" else "a"
    return _TYPES.get(type_name) or f"{article} {type_name}"


def _filled_in(words: str, groups: tuple[str | None, ...]) -> str:
    """Fill a hint of `ErrorCause` with the groups of its pattern."""
    types = {}
    for number, group in enumerate(groups):
        in_words = type_in_words(group or "")
        types[f"a{number}"] = in_words
        types[f"A{number}"] = in_words[:1].upper() + in_words[1:]
    return words.format(*groups, **types)


def _arguments_hint(message: str, outline: Outline) -> Diagnosis:
    """Say why a function, a class or a method could not be called as the case calls it."""
    if found := re.match(r"(\w+)\(\) takes no arguments", message):
        text = f"{found[1]} has no __init__. That name has two underscores on each side."
        return Diagnosis(Cause.NO_INIT, text)
    if found := re.search(r"(\w+)\(\) takes", message):
        classes = [part.node for part in outline.parts if isinstance(part.node, ast.ClassDef)]
        for method in (statement for each in classes for statement in each.body):
            if not isinstance(method, ast.FunctionDef) or method.name != found[1]:
                continue
            if not method.decorator_list and "self" not in ast.unparse(method.args):
                text = f"A method's first parameter is the object: def {found[1]}(self, ...)."
                return Diagnosis(Cause.NO_SELF, text)
    text = "The function must take the arguments that the statement gives it."
    return Diagnosis(Cause.WRONG_PARAMETERS, text)


# Names that are not defined.


def _why_undefined(name: str, line: int, outline: Outline) -> Diagnosis:
    """Suggest why a name that a line uses is not defined."""
    if name in _OTHER_LANGUAGES:
        return Diagnosis(Cause.FOREIGN_NAME, f"Python writes {_OTHER_LANGUAGES[name]}.")
    here = outline.part_at(line)
    if here and _is_used_as_module(name, here):
        text = f"To use that module, put `import {name}` at the top of the file."
        return Diagnosis(Cause.MISSING_IMPORT, text)
    for part in outline.parts:
        is_local_there = any(name in scope.binds for scope in part.scopes[1:])
        if part is not here and part.name and is_local_there:
            text = f"The {name} in {part.name} exists only inside that function."
            return Diagnosis(Cause.LOCAL_ELSEWHERE, text)
    return _misspelling(name, here, outline)


def _misspelling(name: str, here: Part | None, outline: Outline) -> Diagnosis:
    visible = {part.name for part in outline.parts} | set(dir(builtins))
    if here:
        visible |= {bound for scope in here.scopes for bound in scope.binds}
    matches = get_close_matches(name, sorted(visible - {name}), n=1, cutoff=0.8)
    if not matches:
        return Diagnosis(Cause.UNDEFINED_NAME, "")
    [close] = matches
    uses = [node for node in here.all(ast.Name) if node.id == close] if here else []
    # If nothing reads the close name, the misspelling may as well be where that is set.
    if uses and all(isinstance(node.ctx, ast.Store) for node in uses):
        first = min(node.lineno for node in uses)
        text = f"Line {outline.place(first)} sets {close}, which nothing reads: one is misspelt."
        return Diagnosis(Cause.MISSPELT_HERE_OR_WHERE_SET, text)
    return Diagnosis(Cause.MISSPELT_NAME, f"Did you mean {close}?")


def _is_used_as_module(name: str, part: Part) -> bool:
    """Tell a missing import from a missing variable that is named `string` or `code`."""
    if name not in sys.stdlib_module_names:
        return False
    attributes = [
        node.attr
        for node in part.all(ast.Attribute)
        if isinstance(node.value, ast.Name) and node.value.id == name
    ]
    module = sys.modules.get(name)
    for attribute in attributes:
        is_method = hasattr("", attribute) or hasattr([], attribute)
        if is_method or (module and not hasattr(module, attribute)):
            return False
    return bool(attributes)


# Variables that have taken the name of a function, a method or a module.


class Hiding(NamedTuple):
    """The line that makes a variable which hides another name, and what to say of it."""

    line: int
    text: str


def hiding_variable(message: str, line: int | None, outline: Outline) -> Hiding | None:
    """Return the variable that explains an error's message, if one does."""
    part = outline.part_at(line) if line else None
    if part and line:
        for name, hidden in _misused_names(message, line, part):
            is_builtin = hidden == "function" and hasattr(builtins, name)
            was_defined = is_builtin or _defines(name, outline)
            if was_defined and (found := _variable(name, hidden, line, part, outline)):
                return found
    return _hiding_attribute(line, outline) if _NOT_CALLABLE in message else None


def _misused_names(message: str, line: int, part: Part) -> Iterator[tuple[str, str]]:
    """Yield the names on a line that an error may be about, each with what it is used as."""
    for node in part.all(ast.Call, ast.Attribute):
        match node:
            case ast.Call(ast.Name(name)) if node.lineno == line:
                if _NOT_CALLABLE in message or f"local variable '{name}'" in message:
                    yield name, "function"
            case ast.Attribute(ast.Name(name), attribute) if node.lineno == line:
                lacks_it = f"object has no attribute '{attribute}'" in message
                if lacks_it or f"local variable '{name}'" in message:
                    yield name, "module"


def _defines(name: str, outline: Outline) -> bool:
    """Tell whether the top level has a def, a class or an import of this name."""
    return any(
        part.name == name or (part.imports and name in part.top.binds) for part in outline.parts
    )


def _variable(name: str, hidden: str, line: int, part: Part, outline: Outline) -> Hiding | None:
    """Find where a name that a line uses is made a variable, in the scope that the line sees."""
    owners = [
        scope.owner_of(name)
        for scope in part.scopes
        if any(read.id == name and read.lineno == line for read in scope.reads)
    ]
    scopes = [owners[0]] if owners and owners[0] else [each.top for each in outline.parts]
    binders = [node for scope in scopes for node in scope.binders.get(name, [])]
    variables = [node for node in binders if isinstance(node, ast.Name | ast.arg)]
    if not variables:
        return None
    first = min(variables, key=lambda node: node.lineno)
    noun = "parameter" if isinstance(first, ast.arg) else "variable"
    text = f"Your {noun} {name} hides the {hidden} of that name."
    return Hiding(
        first.lineno, f"{text} Rename the {noun}, which line {outline.place(first.lineno)} makes."
    )


def _hiding_attribute(line: int | None, outline: Outline) -> Hiding | None:
    """Find a `self.size = ...` in a class that also has a method named size."""
    for part in outline.parts:
        if not isinstance(part.node, ast.ClassDef):
            continue
        defs = [node for node in part.node.body if isinstance(node, ast.FunctionDef)]
        methods = {node.name for node in defs if not node.decorator_list}
        for node in sorted(part.all(ast.Attribute), key=lambda node: node.lineno):
            is_own = isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
            is_called = not line or f".{node.attr}(" in outline.quote(line)
            if is_own and node.attr in methods and is_called:
                text = f"Your attribute self.{node.attr} hides the method of that name. Rename the"
                return Hiding(
                    node.lineno, f"{text} attribute, which line {outline.place(node.lineno)} makes."
                )
    return None
