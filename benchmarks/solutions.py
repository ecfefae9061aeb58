"""The library against ast.parse and per-character loops, and its growth with its input."""

import ast
import string
import sysconfig
import tokenize
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import stringlab

from .measure import Scorecard, seconds, side_by_side

PROSE = "The 5 boxing wizards jump quickly, said Zed.\n"
DECK = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"]


def names_in(tree: ast.Module) -> str:
    """Return topLevelFunctionNames's answer, worked out from a syntax tree."""
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    return ".".join(dict.fromkeys(node.name for node in tree.body if isinstance(node, kinds)))


def against_ast(card: Scorecard) -> None:
    """Compare topLevelFunctionNames's answers and speed with ast's, on the standard library."""
    files = disagreements = 0
    ours = theirs = 0.0
    warnings.simplefilter("ignore")
    for path in sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py")):
        if "site-packages" in path.parts:
            continue
        try:
            with tokenize.open(path) as file:
                code = file.read()
            expected = names_in(ast.parse(code))
        except (SyntaxError, ValueError):
            continue  # The standard library's tests hold files that are invalid on purpose.
        files += 1
        disagreements += stringlab.topLevelFunctionNames(code) != expected
        ours += seconds(partial(stringlab.topLevelFunctionNames, code))
        theirs += seconds(partial(ast.parse, code))
    card.at_most(f"topLevelFunctionNames: disagreements in {files} files", disagreements, 0)
    card.at_least("topLevelFunctionNames: speed / ast.parse", theirs / ours, 15)


def cipher1_by_loop(msg: str, direction: int) -> str:
    """Encode (1) or decode (-1) cipher 1 as a learner would, a character at a time."""
    result = ""
    for c in msg:
        if "a" <= c <= "z":
            c = chr(ord("a") + (ord(c) - ord("a") + direction) % 26)
        result += c
    return result


def cipher2_by_loop(msg: str, direction: int) -> str:
    """Encode (-1) or decode (1) cipher 2 as a learner would, a character at a time."""
    wheel = string.ascii_letters + string.digits
    result = ""
    for i, c in enumerate(msg):
        if c in wheel:
            c = wheel[(wheel.find(c) + direction * i) % len(wheel)]
        result += c
    return result


def against_loops(card: Scorecard) -> None:
    """Compare the speed of ciphers 1 and 2 with that of the plain loops."""
    msg = PROSE * 20_000
    for ours, loop in [
        (stringlab.bonusEncode1, partial(cipher1_by_loop, direction=1)),
        (stringlab.funDecode1, partial(cipher1_by_loop, direction=-1)),
        (stringlab.bonusEncode2, partial(cipher2_by_loop, direction=-1)),
        (stringlab.funDecode2, partial(cipher2_by_loop, direction=1)),
    ]:
        assert ours(msg) == loop(msg)
        fast, slow = side_by_side(partial(ours, msg), partial(loop, msg), rounds=7)
        card.at_least(f"{ours.__name__}: speed / per-character loop", slow / fast, 10)


def workloads(size: int) -> dict[str, Callable[[], object]]:
    """Return a call of each function on an input of about `size` units, by name."""
    msg = PROSE * size
    names = stringlab.topLevelFunctionNames
    alphabet = string.ascii_lowercase
    calls: dict[str, Callable[[], object]] = {
        "mastermindScore": partial(stringlab.mastermindScore, alphabet * size, "ab" * 13 * size),
        # A deck has only 52 cards, so the two sizes become 5 and 50 of them.
        "playPoker": partial(stringlab.playPoker, "-".join(DECK[: size // 400]), size // 800),
        "names, all distinct": partial(names, "".join(f"def f{i}(): 0\n" for i in range(size))),
        "names, one long line": partial(names, "f'{x}def', " * size + "\ndef f(): 0"),
        "names, hidden in a string": partial(names, "'''" + "\ndef f(): 0" * size + "'''"),
        "names, invalid nesting": partial(names, "f'{" * size + "\ndef f(): 0"),
        "funDecode3": partial(stringlab.funDecode3, stringlab.bonusEncode3(msg)),
    }
    for name in "bonusEncode1", "funDecode1", "bonusEncode2", "funDecode2", "bonusEncode3":
        calls[name] = partial(getattr(stringlab, name), msg)
    return calls


def peak_bytes(work: Callable[[], object]) -> int:
    """Return the most memory that Python allocates at once during a call."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(card: Scorecard) -> None:
    """Record how each function's time and memory grow when its input grows tenfold."""
    small, large = workloads(2_000), workloads(20_000)
    for name in small:
        short, long = side_by_side(small[name], large[name], rounds=7)
        card.at_most(f"{name}: time for 10x the input", long / short, 15)
        memory = peak_bytes(large[name]) / peak_bytes(small[name])
        card.at_most(f"{name}: memory for 10x the input", memory, 15)


if __name__ == "__main__":
    scorecard = Scorecard()
    against_ast(scorecard)
    against_loops(scorecard)
    growth(scorecard)
    scorecard.finish()
