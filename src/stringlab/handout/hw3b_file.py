"""The text of hw3b.py: a starter to fill in, or the modules of `solutions/` joined."""

import ast
from importlib import resources

from .examples import EXAMPLES, Example

_WIDTH = 80
_HEADER = """\
# hw3b.py
#
# Your name:
# Your Andrew ID:
# Your section:
"""
_SOLUTION_MODULES = ("mastermind", "poker", "function_names", "ciphers")
_STUBS = {
    "Standard problems: do either one": {
        "mastermindScore(target, guess)": "Describe the exact and partial matches of the guess.",
        "playPoker(deck, players)": "Deal two cards to each player and describe the winner.",
    },
    "Bonus problems": {
        "topLevelFunctionNames(code)": "Join the names of the top-level functions with dots.",
        "bonusEncode1(msg)": "Not graded: room for the first encoder, once you can read it.",
        "funDecode1(msg)": "Undo bonusEncode1.",
        "bonusEncode2(msg)": "Not graded: room for the second encoder.",
        "funDecode2(msg)": "Undo bonusEncode2.",
        "bonusEncode3(msg)": "Not graded: room for the third encoder.",
        "funDecode3(msg)": "Undo bonusEncode3.",
    },
}
_CLOSING = """\
def main():
    testAll()


if __name__ == '__main__':
    main()"""


def starter() -> str:
    parts = [_HEADER.rstrip()]
    for title, stubs in _STUBS.items():
        parts.append(_banner(title))
        parts += [f"def {call}:\n    # {task}\n    return 42" for call, task in stubs.items()]
    return _with_tests(parts, advice="    # Comment out the tests of the problems that you skip.\n")


def solved() -> str:
    imports: set[str] = set()
    parts = []
    for module in _SOLUTION_MODULES:
        source = resources.files("stringlab.solutions").joinpath(f"{module}.py").read_text("utf-8")
        tree = ast.parse(source)
        head = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        imports.update(map(ast.unparse, head))
        body = source.splitlines()[(head or tree.body[:1])[-1].end_lineno :]
        parts += [_banner(ast.get_docstring(tree) or module), "\n".join(body).strip()]
    plain_first = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return _with_tests([_HEADER + "\n" + "\n".join(plain_first), *parts], advice="")


def _banner(text: str) -> str:
    rule = "#" * (_WIDTH - 1)
    return "\n".join([rule, *(f"# {line}".rstrip() for line in text.splitlines()), rule])


def _with_tests(parts: list[str], advice: str) -> str:
    tests = _test_functions()
    calls = "".join(f"    {name}()\n" for name in tests)
    test_all = f"def testAll():\n{advice}{calls}    print('All tests passed.')"
    return "\n\n\n".join([*parts, _banner("Tests"), *tests.values(), test_all, _CLOSING]) + "\n"


def _test_functions() -> dict[str, str]:
    asserts: dict[str, list[str]] = {}
    for function, examples in EXAMPLES.items():
        for example in examples:
            asserts.setdefault(_test_name(function, example), []).append(_assert(function, example))
    return {name: "\n".join([f"def {name}():", *lines]) for name, lines in asserts.items()}


def _test_name(function: str, example: Example) -> str:
    name = "test" + function[0].upper() + function[1:]
    if function != "playPoker":
        return name
    # One function for all the poker examples would pass the style guide's 20 lines.
    deck, players = example.args
    if players == 1:
        return name + "Alone"
    return name + ("ForTwo" if deck.count("-") == 3 else "OtherDecks")


def _assert(function: str, example: Example) -> str:
    call = f"{function}({', '.join(map(repr, example.args))})"
    expected = repr(example.expected)
    for layout in f"    assert({call} == {expected})", f"    assert({call} ==\n{'':11}{expected})":
        if max(map(len, layout.splitlines())) <= _WIDTH:
            return layout
    pieces = f"\n{'':12}".join(map(repr, example.args[0].splitlines(keepends=True)))
    return f"    text = ({pieces})\n    assert({function}(text) == {expected})"
