"""The errors that beginners meet most, in plain words."""

import ast
import builtins
import re
import sys

from ...running.outcome import CallError
from ..analysis.outline import Outline

_KINDS = {"str": "a string", "int": "a whole number", "float": "a float", "NoneType": "None"}
# The error's name, a pattern for its message, and the words; {0} is a group, and {a0} its type.
_CAUSES = [
    ("AskedForInput", "", "Nobody is there to type. Work only from the function's parameters."),
    ("Breakpoint", "", "breakpoint() waits for you in the debugger. Delete it before handing in."),
    ("SystemExit", "", "Hand the answer back with return; exit() ends the whole program."),
    ("MemoryError", "", "A string or a list keeps growing, most likely in a loop that never ends."),
    ("RecursionError", "", "The calls go deeper than Python allows. Either they never get to one "
        "that returns, or this input is so large that it needs a loop."),
    ("ModuleNotFoundError", "", "This line needs a module that could not be imported."),
    ("ImportError", "stringlab", "Write the answer in your own file."),
    ("IndexError", "pop from empty", "There is nothing left to pop: the list is empty here."),
    ("IndexError", "assignment", "A list cannot be given an item past its end; append() adds one."),
    ("IndexError", "", "An index on this line is past the end. The last is len(...) - 1, and "
        "something empty has no index at all."),
    ("KeyError", "(.*)", "The key {0} is not there when this line looks it up."),
    ("ZeroDivisionError", "", "With this input, the number after a /, // or % on this line is 0."),
    ("UnboundLocalError", r"variable '(\w+)'", "With this input, no line has given {0} a value "
        "before this one reads it."),
    ("AttributeError", r"'(\w+)' object has no attribute '(\w+)'", "The value before .{1} is "
        "{a0} here, and that has no {1}."),
    ("TypeError", r"'(str|tuple)' object does not support item", "{A0} cannot be changed in "
        "place. Build a new one."),
    ("TypeError", r"'(\w+)' object is not subscriptable", "The value before [ is {a0} here, and "
        "that cannot be indexed."),
    ("TypeError", r"'(\w+)' object is not iterable", "This line loops over {a0}, which has no "
        "items."),
    ("TypeError", r"cannot unpack non-iterable (\w+)", "The left of the = names several values, "
        "but the right gives {a0}."),
    ("TypeError", r"'(\w+)' object is not callable", "The value before ( is {a0} here, and not a "
        "function."),
    ("TypeError", r"object of type '(\w+)' has no len", "len() is given {a0} here, which has no "
        "length."),
    ("TypeError", r"indices must be integers.*not '?(\w+)", "An index must be a whole number, and "
        "here it is {a0}."),
    ("TypeError", r"indices must be integers", "An index on this line is not a whole number."),
    ("TypeError", r"'(\w+)' object cannot be interpreted as an integer", "A whole number is needed "
        "here, and it is {a0}."),
    ("TypeError", r'can only concatenate (\w+) \(not "(\w+)"', "+ cannot join {a0} and {a1}."),
    ("TypeError", r"unsupported operand type\(s\) for (\S+).*: '(\w+)' and '(\w+)'", "{0} does not "
        "work between {a1} and {a2}."),
    ("TypeError", r"'(.+)' not supported between instances of '(\w+)' and '(\w+)'", "{0} cannot "
        "compare {a1} with {a2}."),
    ("TypeError", r"'in <string>' requires string as left operand, not (\w+)", "Only a string can "
        "be looked for in a string, and here it is {a0}."),
    ("TypeError", r"(\w+)\(\) (?:missing|takes) ", "{0} is called with another number of "
        "arguments than it takes."),
    ("TypeError", r"ord\(\) expected", "ord() takes exactly one character."),
    ("ValueError", r"invalid literal for int\(\) with base 10: (.*)", "int() is given {0}, which "
        "is not a whole number."),
    ("ValueError", r"substring not found|not in (list|tuple)", "What this line looks for is not "
        "there."),
    ("ValueError", r"values to unpack", "The left of the = names another number of values than "
        "the right gives."),
    ("ValueError", r"(min|max)\(\).* empty", "{0}() is given nothing to choose from."),
    ("ValueError", r"chr\(\) arg", "chr() is given a number that is no character's code."),
]  # fmt: skip
_OTHER_LANGUAGES = {"true": "True", "false": "False", "none": "None", "null": "None"}


def error_hint(mishap: CallError, outline: Outline) -> str:
    """Empty for an error that is not known here."""
    if mishap.name == "TypeError" and mishap.line is None:
        return "The function must take the arguments that the statement gives it."
    if mishap.name == "NameError" and (found := re.search(r"'(\w+)'", mishap.text)):
        return _undefined(found[1], mishap.line or 0, outline)
    if "is not callable" in mishap.text and (hidden := _hidden_function(mishap.line or 0, outline)):
        return f"Your variable {hidden} hides the function of that name. Rename the variable."
    for name, pattern, words in _CAUSES:
        if name == mishap.name and (found := re.search(pattern, mishap.text)):
            kinds = {f"a{i}": kind_of(group or "") for i, group in enumerate(found.groups())}
            capitals = {key.upper(): kind[:1].upper() + kind[1:] for key, kind in kinds.items()}
            return words.format(*found.groups(), **kinds, **capitals)
    return ""


def kind_of(type_name: str) -> str:
    """A type as a beginner would say it."""
    if "function" in type_name or "method" in type_name:
        return "a function that is not called"
    return _KINDS.get(type_name) or f"{'an' if type_name[:1] in 'aeiou' else 'a'} {type_name}"


def _hidden_function(line: int, outline: Outline) -> str | None:
    if not (part := outline.part_at(line)):
        return None
    variables = {name for scope in part.scopes[1:] for name, f in scope.binds.items() if not f}
    called = (getattr(call.func, "id", "") for call in part.all(ast.Call) if call.lineno == line)
    hidden = (n for n in called if hasattr(builtins, n) or outline.definition(n))
    return next(filter(variables.__contains__, hidden), None)


def _undefined(name: str, line: int, outline: Outline) -> str:
    from difflib import get_close_matches

    unknown = f"Nothing is named {name} at this point."
    if name in _OTHER_LANGUAGES:
        return f"{unknown} Python writes {_OTHER_LANGUAGES[name]}."
    here = outline.part_at(line)
    if (
        here
        and name in sys.stdlib_module_names
        and _is_used_as_module(name, here.all(ast.Attribute))
    ):
        return f"{unknown} To use that module, put `import {name}` at the top of the file."
    for part in outline.parts:
        if part is not here and part.name and any(name in s.binds for s in part.scopes[1:]):
            return f"{unknown} The {name} in {part.name} exists only inside that function."
    visible = {bound for scope in (here.scopes if here else ()) for bound in scope.binds}
    visible |= {part.name for part in outline.parts} | set(dir(builtins))
    close = get_close_matches(name, sorted(visible - {name}), n=1, cutoff=0.8)
    names = here.all(ast.Name) if here and close else []
    uses = [node for node in names if node.id == close[0]]
    if uses and all(isinstance(node.ctx, ast.Store) for node in uses):
        first = min(node.lineno for node in uses)
        return f"{unknown} Line {first} sets {close[0]}, which nothing reads: one is misspelt."
    return f"{unknown} Did you mean {close[0]}?" if close else unknown


def _is_used_as_module(name: str, attributes: list[ast.Attribute]) -> bool:
    module = sys.modules.get(name)
    used = [a.attr for a in attributes if isinstance(a.value, ast.Name) and a.value.id == name]
    # A missing variable named `string` or `code` is no missing import.
    return bool(used) and not any(
        hasattr("", each) or hasattr([], each) or (module and not hasattr(module, each))
        for each in used
    )
