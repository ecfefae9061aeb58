"""Every command and public function, on a usual input and on one ten times as large.

Usage: python -m benchmarks.everything [NAME...], where a name is the start of some rows' names.

A row has two parts. A maker takes a seeded generator and a size, and returns the arguments of a
call or a command. `calls` or `runs` turns it into the trials that are timed.
"""

import ast
import math
import re
import subprocess
import sys
import sysconfig
import tempfile
import time
import tokenize
import tracemalloc
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any, NamedTuple

import stringlab
from stringlab import grading
from stringlab.games import mastermind, poker
from tests.web.browser import served

from . import peers
from .check import pytest_run
from .classroom import write_class
from .measure import STRINGLAB, Scorecard, command, cpu_seconds, peak_megabytes, seconds

SEED = 1913
MOST_ROUNDS = 7
SECONDS_A_ROW = 3
"""After two rounds, a row starts no more once it has taken this long."""
LINEAR = 15
"""The most that ten times the input may cost."""
QUADRATIC = 150
"""The same for the codebreaker, which tries every guess against every code."""
EXAMPLES = Path(__file__).parents[1] / "examples"
SCRATCH = tempfile.TemporaryDirectory()
BARE_START = command([sys.executable, "-c", ""])

Work = Callable[[], object]
Maker = Callable[[Random, int], Sequence[Any]]


class Trial(NamedTuple):
    """The work for one size of input."""

    ours: Work
    peer: Work | None = None
    """The same work by a fair peer, if there is one."""
    call_count: int = 1
    """How many calls each of them makes."""
    megabytes: Callable[[], float] | None = None


class Row(NamedTuple):
    """One line of the table."""

    name: str
    """A command or a public name, and after a comma what sets this row apart."""
    trial: Callable[[int], AbstractContextManager[Trial]]
    sizes: tuple[int, ...] = (1,)
    """The usual size and, if the input can grow, the large one."""
    returns: str = ""
    """The public types that are made only as its results."""
    most_growth: float = LINEAR
    clock: Callable[[Work], float] = cpu_seconds


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def saved(text: str, name: str = "input.txt") -> Path:
    path = new_folder() / name
    path.write_text(text, "utf-8")
    return path


# Inputs for the functions.


@cache
def library_modules() -> list[str]:
    """Return the text of the standard library's valid modules, those of its packages aside."""
    modules = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        with suppress(SyntaxError), tokenize.open(path) as file:
            ast.parse(code := file.read())
            modules.append(code)
    return modules


def modules(rng: Random, count: int) -> tuple[str]:
    return ("\n".join(rng.sample(library_modules(), count)),)


def awkward_code(rng: Random, count: int) -> tuple[str]:
    """Return code with each shape that could make a scanner quadratic, the last one invalid."""
    distinct = "".join(f"def f{i}(): 0\n" for i in range(count))
    hidden = "'''" + "\ndef f(): 0" * count + "'''\n"
    long_line = "f'{x}def', " * count + "\ndef f(): 0\n"
    return (distinct + hidden + long_line + "f'{" * count + "\ndef g(): 0",)


def message(rng: Random, length: int) -> tuple[str]:
    """Return a stretch of the standard library: prose and code."""
    text = rng.choice(library_modules())
    while len(text) < 2 * length:
        text += rng.choice(library_modules())
    start = rng.randrange(length)
    return (text[start : start + length],)


def accented_message(rng: Random, length: int) -> tuple[str]:
    return (message(rng, length)[0].replace("e ", "é ").replace("'", "’"),)


def cipher_3_text(rng: Random, length: int) -> tuple[str]:
    return (peers.encode_3(*message(rng, length)),)


def code(rng: Random, board: mastermind.Board) -> str:
    return "".join(rng.choices(board.letters, k=board.pegs))


def two_codes(rng: Random, length: int) -> list[str]:
    return ["".join(rng.choices(ascii_lowercase[:6], k=length)) for _ in range(2)]


def cards(rng: Random, count: int) -> tuple[str]:
    return ("-".join(rng.sample(peers.CARDS, count)),)


def deal(rng: Random, players: int) -> tuple[str, int]:
    return *cards(rng, 2 * players + 1), players


def seat(rng: Random, players: int) -> tuple[str, int, int]:
    return deal(rng, players)[0], rng.randrange(players), players


def game_so_far(rng: Random, colors: int) -> tuple[list[tuple[str, int, int]], mastermind.Board]:
    """Return two turns of a game, and its board."""
    board = mastermind.Board(4, colors)
    secret = code(rng, board)
    guesses = [code(rng, board) for _ in range(2)]
    return [(guess, *peers.matches(secret, guess)) for guess in guesses], board


def strategy(rng: Random, colors: int) -> tuple[str, mastermind.Board]:
    return "knuth", mastermind.Board(4, colors)


def whole_game(board: mastermind.Board, seed: int) -> None:
    """Play a game by following its hints."""
    game = mastermind.Game(board, seed)
    while not game.is_won:
        game.guess(game.hint().guess)
    game.codebreaker_guesses()


def peak_python_megabytes(work: Work) -> float:
    """Return the most memory that Python allocates at once during a call."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def calls(
    function: Callable[..., object],
    make: Maker,
    count: int,
    peer: Callable[..., object] | None = None,
    *,
    memory: bool = False,
) -> Callable[[int], AbstractContextManager[Trial]]:
    """Return the trial of a function on `count` inputs. A peer must give the same answers."""

    @contextmanager
    def trial(size: int) -> Iterator[Trial]:
        rng = Random(SEED)
        inputs = [make(rng, size) for _ in range(count)]

        def on_all(called: Callable[..., object]) -> Work:
            return lambda: [called(*args) for args in inputs]

        assert not peer or on_all(function)() == on_all(peer)(), "the peer's answers differ"
        megabytes = partial(peak_python_megabytes, partial(function, *inputs[0]))
        yield Trial(on_all(function), peer and on_all(peer), count, megabytes if memory else None)

    return trial


def cipher_rows() -> Iterator[Row]:
    ciphers: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (stringlab.bonusEncode1, partial(peers.cipher_1, direction=1)),
        (stringlab.funDecode1, partial(peers.cipher_1, direction=-1)),
        (stringlab.bonusEncode2, partial(peers.cipher_2, direction=-1)),
        (stringlab.funDecode2, partial(peers.cipher_2, direction=1)),
        (stringlab.bonusEncode3, peers.encode_3),
        (stringlab.funDecode3, peers.decode_3),
    ]
    for ours, peer in ciphers:
        name = ours.__name__
        make = cipher_3_text if ours is stringlab.funDecode3 else message
        yield Row(name, calls(ours, make, 100, peer), (200, 2_000))
        yield Row(f"{name}, a file", calls(ours, make, 1, peer, memory=True), (30_000, 300_000))
        if make is message:
            yield Row(f"{name}, accents", calls(ours, accented_message, 100, peer), (200, 2_000))


def solution_rows() -> Iterator[Row]:
    score, names = stringlab.mastermindScore, stringlab.topLevelFunctionNames
    yield Row("mastermindScore", calls(score, two_codes, 3_000, peers.mastermind_score), (4, 40))
    yield Row("playPoker", calls(stringlab.playPoker, deal, 1_000, peers.poker_winner), (2, 20))
    yield Row("getHand", calls(stringlab.getHand, seat, 3_000, peers.hand_of), (2, 20))
    yield Row("evalHand", calls(stringlab.evalHand, cards, 3_000, peers.hand_value), (2,))
    indexes = calls(stringlab.getRankAndSuitIndexes, cards, 3_000, peers.card_indexes)
    yield Row("getRankAndSuitIndexes", indexes)
    yield Row("topLevelFunctionNames", calls(names, modules, 10, peers.function_names), (1, 10))
    awkward = calls(names, awkward_code, 1, memory=True)
    yield Row("topLevelFunctionNames, awkward", awkward, (2_000, 20_000))
    yield from cipher_rows()


def game_rows() -> Iterator[Row]:
    def seed(rng: Random, size: int) -> tuple[int]:
        return (rng.randrange(10**6),)

    def hinted_guess(rows: list[tuple[str, int, int]], board: mastermind.Board) -> str:
        return mastermind.hint(rows, board).guess

    def knuth_guess(rows: list[tuple[str, int, int]], board: mastermind.Board) -> str:
        return peers.knuth_guess(rows, board.letters, board.pegs)

    colors = 6, 11  # With four pegs, that is 1,296 and 14,641 codes.
    codebreaking = partial(Row, sizes=colors, most_growth=QUADRATIC)
    yield Row("Board", calls(mastermind.Board, lambda rng, size: (4, rng.randint(2, 26)), 3_000))
    yield codebreaking(
        "Game", calls(whole_game, lambda rng, n: (mastermind.Board(4, n), *seed(rng, n)), 5)
    )
    yield codebreaking("hint", calls(mastermind.hint, game_so_far, 10), returns="Hint")
    yield Row("hint, against a loop", calls(hinted_guess, game_so_far, 3, knuth_guess), (6,))
    trees = calls(mastermind.decision_tree, strategy, 1)
    yield codebreaking("decision_tree", trees, returns="Tree")
    lengths = calls(
        mastermind.game_lengths, lambda rng, n: [mastermind.decision_tree(*strategy(rng, n))], 1
    )
    yield Row("game_lengths", lengths, colors, most_growth=2 * LINEAR)  # It is deeper too.

    yield Row("shuffled_deck", calls(poker.shuffled_deck, seed, 1_000, peers.shuffled_deck))
    yield Row("ranked_hands", calls(poker.ranked_hands, deal, 500), (2, 20), returns="Seat")
    reasons = calls(poker.why_it_wins, lambda rng, n: [poker.ranked_hands(*deal(rng, n))], 3_000)
    yield Row("why_it_wins", reasons, (2, 20))
    odds = calls(poker.win_chance, lambda rng, n: (*cards(rng, 2), n), 3, memory=True)
    yield Row("win_chance", odds, (2, 20), most_growth=math.inf)  # A table has at most 26.
    duels = calls(partial(poker.win_chance, players=2), cards, 10, peers.chance_against_one)
    yield Row("win_chance, against a loop", duels, (2,))


# Inputs for the commands.

PROBLEM = '''
def count_{number}(values):
    """Return how many of a list's ints leave {rest} when divided by {divisor}."""
    count = 0
    for value in values:
        if value % {divisor} == {rest}:
            count += 1
    return count

'''
ASSIGNMENT = """\
from stringlab.assignment import Assignment, Problem

{models}
def lists(rng):
    for _ in range(200):
        yield ([rng.randint(-50, 50) for _ in range(rng.randint(0, 9))],)


models = [{names}]
problems = [Problem(model, points=1, examples=[([1, 2, 3],)], cases=lists) for model in models]
assignment = Assignment("Counting", "counting.py", problems)
"""


class Course(NamedTuple):
    """The files of an assignment with any number of problems."""

    assignment: Path
    right: Path
    wrong: Path
    """Its last function counts from 1."""
    tests: Path


@cache
def course(problems: int) -> Course:
    rng = Random(SEED)
    models = "".join(
        PROBLEM.format(number=number, divisor=rng.randint(3, 9), rest=rng.randrange(3))
        for number in range(problems)
    )
    names = [f"count_{number}" for number in range(problems)]
    tests = [f"def test_{name}():\n    assert counting.{name}([]) == 0\n" for name in names]
    right = saved(models, "counting.py")
    right.with_name("test_counting.py").write_text("\n".join(["import counting", *tests]))
    return Course(
        saved(ASSIGNMENT.format(models=models, names=", ".join(names)), "assignment.py"),
        right,
        saved("count = 1".join(models.rsplit("count = 0", 1)), "counting.py"),
        right.with_name("test_counting.py"),
    )


def own(rng: Random, problems: int) -> list[object]:
    return ["--assignment", course(problems).assignment]


def submissions(rng: Random, count: int) -> list[object]:
    write_class(folder := new_folder() / "class", count)
    return [folder]


def hint_arguments(rng: Random, colors: int) -> list[str]:
    rows, _ = game_so_far(rng, colors)
    return [f"--colors={colors}", *("{}={},{}".format(*row) for row in rows)]


@cache
def pytest_on_examples() -> Work:
    return pytest_run(new_folder() / "pytest")


@cache
def solved_file() -> Path:
    command([*STRINGLAB, "new", folder := new_folder(), "--solved"])()
    return folder / "hw3b.py"


def runs(
    words: str,
    make: Maker = lambda rng, size: [],
    peer: Work | None = None,
    *,
    status: int = 0,
    typed: str = "",
    memory: bool = False,
    folder: Callable[[int], Path] | None = None,
) -> Callable[[int], AbstractContextManager[Trial]]:
    """Return the trial of a command, in which OUT stands for a new path at each run."""

    @contextmanager
    def trial(size: int) -> Iterator[Trial]:
        made = make(Random(SEED), size)

        def args() -> list[str]:
            fixed = [new_folder() / "out" if word == "OUT" else word for word in words.split()]
            return [*STRINGLAB, *map(str, [*fixed, *made])]

        def run() -> None:
            cwd = folder(size) if folder else SCRATCH.name
            done = subprocess.run(args(), input=typed.encode(), capture_output=True, cwd=cwd)
            assert done.returncode == status, done

        yield Trial(run, peer, megabytes=(lambda: peak_megabytes(args())) if memory else None)

    return trial


@contextmanager
def watching(size: int) -> Iterator[Trial]:
    """Keep `check --watch` running. The work is to save its file and wait for the next report."""
    source = solved_file().read_text("utf-8")
    file = saved(source, "hw3b.py")
    args = [*STRINGLAB, "check", str(file), "--watch", "--format", "json"]
    with subprocess.Popen(args, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:

        def until_reported() -> None:
            assert process.stderr
            assert any(b"Watching" in line for line in process.stderr), "it ended"

        def save() -> None:
            file.write_text(f"{source}# Saved at {time.time()}\n", "utf-8")
            until_reported()

        try:
            until_reported()
            yield Trial(save, pytest_on_examples())
        finally:
            process.terminate()


@contextmanager
def marking(size: int) -> Iterator[Trial]:
    """Grade a class. The work is to start `mark` on it, up to where it gives its address."""
    results = new_folder() / "results"
    [folder] = submissions(Random(SEED), size)
    command([*STRINGLAB, "grade", str(folder), "--out", str(results)])()

    def start() -> None:
        with served(results, STRINGLAB) as (_, process):
            process.kill()

    yield Trial(start)


def course_rows() -> Iterator[Row]:
    """Yield the rows that work on an assignment: Homework 3b, and then one that can grow."""

    def pytest() -> None:
        pytest_on_examples()()

    def check_own(assignment: Path, file: Path) -> None:
        assert grading.check(file, assignment=assignment).ok

    problems = 2, 20
    for name, words in [
        ("new", "new OUT"),
        ("show", "show"),
        ("web", "web --out OUT"),
        ("bundle autolab", "bundle autolab --out OUT"),
        ("bundle gradescope", "bundle gradescope --out OUT"),
    ]:
        yield Row(name, runs(words))
        yield Row(f"{name}, more problems", runs(words, own), problems)

    yield Row("check", runs("check", lambda rng, n: [solved_file()], pytest, memory=True))
    right = runs("check", lambda rng, n: [course(n).right, *own(rng, n)], memory=True)
    yield Row("check, more problems", right, problems)
    # A learner waits for the watcher to notice the save, which takes no processor time.
    yield Row("check, --watch's second", watching, clock=seconds)
    yield Row("explain", runs("explain", lambda rng, n: [EXAMPLES / "hw3b.py"], status=1))
    wrong = runs("explain", lambda rng, n: [course(n).wrong, *own(rng, n)], status=1)
    yield Row("explain, more problems", wrong, problems)
    # It uses every core, so what counts is how long an instructor waits.
    yield Row("grade", runs("grade --out OUT", submissions, memory=True), (4, 40), clock=seconds)
    yield Row("mark", marking, (4, 40), clock=seconds)

    yield Row("assignment new", runs("assignment new OUT"))
    imported = runs(
        "assignment new OUT --from counting.py --tests test_counting.py",
        folder=lambda n: course(n).right.parent,
    )
    yield Row("assignment new, --from", imported, problems)
    for name, words in ("assignment test", ""), ("assignment pack", "--out OUT"):
        yield Row(name, runs(f"{name} {words}", lambda rng, n: [course(n).assignment]), problems)

    reports = "Report ProblemResult Failure Finding"
    wrong_file = calls(grading.check, lambda rng, n: [EXAMPLES / "hw3b.py"], 1)
    yield Row("grading.check", wrong_file, returns=reports)
    growing = calls(check_own, lambda rng, n: course(n)[:2], 1)
    yield Row("grading.check, more problems", growing, problems)


def plain_command_rows() -> Iterator[Row]:
    def file_of(make: Maker) -> Maker:
        return lambda rng, size: [saved(*make(rng, size))]

    def colors(rng: Random, count: int) -> list[str]:
        return [f"--colors={count}"]

    codebreaking = partial(Row, sizes=(6, 11), most_growth=QUADRATIC)
    yield Row("--help", runs("--help"))
    yield Row("mastermind score", runs("mastermind score", two_codes), (4, 40))
    yield codebreaking("mastermind hint", runs("mastermind hint", hint_arguments, memory=True))
    yield codebreaking("mastermind tree", runs("mastermind tree", colors, memory=True))
    game = runs(f"mastermind play --seed {SEED}", colors, typed="abcd\n?\nffee\n?\n!\n")
    yield codebreaking("mastermind play", game)
    table = runs(f"poker deal --seed {SEED} --show --players", lambda rng, n: [n])
    yield Row("poker deal", table, (2, 20))
    odds = runs("poker odds --players", lambda rng, n: [n, *cards(rng, 2)], memory=True)
    yield Row("poker odds", odds, (2, 20))
    yield Row("functions", runs("functions", file_of(modules)), (1, 10))
    for cipher in "123":
        for name in "encode", "decode":
            make = cipher_3_text if (name, cipher) == ("decode", "3") else message
            trial = runs(f"{name} --cipher {cipher} --file", file_of(make), memory=True)
            yield Row(f"{name}, cipher {cipher}", trial, (100_000, 1_000_000))


# The table.


def commands_under(*words: str) -> Iterator[str]:
    """Yield each command that the help lists, at any depth."""
    page = subprocess.check_output([*STRINGLAB, *words, "--help"], text=True)
    listed = re.findall(r"(?m)^  (\w+)  ", page.partition("\nOptions:")[2])
    if not listed:
        yield " ".join(words)
    for name in listed:
        yield from commands_under(*words, name)


def not_timed(rows: list[Row]) -> list[str]:
    """Return the commands and the public names that no row times."""
    public = [*stringlab.__all__, *grading.__all__, *mastermind.__all__, *poker.__all__]
    # `check` is a command too.
    wanted = {*commands_under(), *("grading.check" if name == "check" else name for name in public)}
    for row in rows:
        wanted -= {row.name.partition(",")[0], *row.returns.split()}
    return sorted(wanted)


class Result(NamedTuple):
    """The best times at one size, in seconds a call."""

    ours: float
    peer: float
    """That of a bare start of Python, if there is no fair peer."""
    is_fair: bool
    megabytes: float | None


def measure(row: Row, size: int) -> Result:
    """Time a row and its peer in turns, so that they share the machine's moods."""
    ours: list[float] = []
    theirs: list[float] = []
    with row.trial(size) as trial:
        deadline = time.monotonic() + SECONDS_A_ROW / len(row.sizes)
        while len(ours) < 2 or (len(ours) < MOST_ROUNDS and time.monotonic() < deadline):
            ours.append(row.clock(trial.ours) / trial.call_count)
            theirs.append(
                row.clock(trial.peer) / trial.call_count if trial.peer else row.clock(BARE_START)
            )
        megabytes = trial.megabytes() if trial.megabytes else None
    return Result(min(ours), min(theirs), trial.peer is not None, megabytes)


def print_line(name: str, *cells: str) -> None:
    print(f"{name:<34}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def print_row(row: Row, results: list[Result]) -> None:
    usual, large = results[0], results[-1]
    ratios = " ".join(f"{result.ours / result.peer:.3g}" for result in results)
    print_line(
        row.name,
        f"{1000 * usual.ours:.3g}" if usual.ours < 1 else f"{1000 * usual.ours:.0f}",
        ratios if usual.is_fair else "",
        "" if usual.is_fair else f"{usual.ours / usual.peer:.3g}",
        f"{large.ours / usual.ours:.1f}" if len(results) > 1 else "",
        " ".join(f"{result.megabytes:.3g}" for result in results if result.megabytes),
    )


def main(names: list[str]) -> None:
    """Time the rows whose names start with any of these, or all of them."""
    rows = [*course_rows(), *plain_command_rows(), *solution_rows(), *game_rows()]
    for name in names:
        if not any(row.name.startswith(name) for row in rows):
            sys.exit(f"No row's name starts with {name!r}.")
    card = Scorecard()
    slow, steep = [], []
    print_line("Two figures are usual and large", "ms", "/ peer", "/ start", "large / usual", "MB")
    for row in rows:
        if not row.name.startswith(tuple(names or [""])):
            continue
        results = [measure(row, size) for size in row.sizes]
        print_row(row, results)
        if any(result.is_fair and 2 * result.ours > result.peer for result in results):
            slow.append(row.name)
        if results[-1].ours > row.most_growth * results[0].ours:
            steep.append(row.name)
    for what, culprits in [
        ("commands and public names that are not timed", not_timed(rows)),
        ("rows that grow faster than they should", steep),
        ("rows that are not twice as fast as their peer", slow),
    ]:
        card.at_most(what, len(culprits), 0)
        if culprits:
            print("  " + "; ".join(culprits))
    card.finish()


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # Parsing the standard library warns of its old escapes.
    with SCRATCH:
        main(sys.argv[1:])
