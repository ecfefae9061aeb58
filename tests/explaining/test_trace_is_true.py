"""On random programs, a trace's values are those of a plain run, and tracing changes nothing."""

import io
import random
from collections import deque
from contextlib import redirect_stdout

import pytest

from stringlab.core.cases import Call
from stringlab.explaining.trace.narration import MOST_EVENTS, steps_of
from stringlab.explaining.trace.replay import states_of
from stringlab.explaining.trace.step import unfolded
from stringlab.running.process import child_processes
from stringlab.running.protocol import Target
from stringlab.running.runner import Runner
from tests.explaining.tracing import SMALL, load

# `note` marks a statement after which the plain run writes down its variables.
START = """\
from collections import deque
from fractions import Fraction
count = 0
class Box:
    def __init__(self, n):
        self.n = n  # note
    def __repr__(self):
        print('shown')
        return 'a box'
    def bump(self, by):
        self.n += by  # note
def grow(xs, n):
    xs.append(n)  # note
    if n % 3 == 0:
        raise ValueError(n)
    return len(xs)
def depth(n):
    n = n % 4  # note
    return n and depth(n - 1) + 1
def numbers():
    for k in range(1000):
        k = k * k  # note
        yield k
def f(a, xs):
    global count
    b, s, d, box, q = 1, '', {}, Box(a), deque()  # note
    row, ys, source = [0] * 50, xs, numbers()  # note
"""
STATEMENTS = """\
a = (a * 3 + b) % 17
b = a - len(xs)
a, b = b, a
b = int(b > a) + depth(a)
s += 'xy' * (a % 30)
s = s[1:]
xs.append(a)
xs = xs[1:]
ys = sorted(x * b for x in xs)
xs[:] = [x + 1 for x in xs if x != a]
b = xs.pop()
a = xs[b]
d[a % 5] = [b, s[:2]]
d[b].append(a)
row[45 + a % 5] = b
box.bump(a)
box = Box(b)
q.appendleft(Fraction(a, 3))
a = grow(xs, b)
b = next(source)
count += a
print(a, s[:3])
a = 10 // b""".split("\n")
BLOCKS = "if a > b:", "if xs:", "for i in range(a % 7):", "for i in (0, 1):"


def random_block(rng, depth):
    """Yield lines of code. Any statement may fail, so each is in a try."""
    for _ in range(rng.randint(2, 5)):
        if depth < 2 and rng.random() < 0.3:
            yield rng.choice(BLOCKS)
            yield from (f"    {line}" for line in random_block(rng, depth + 1))
        else:
            yield from ("try:", f"    {rng.choice(STATEMENTS)}  # note")
            yield from ("except Exception:", "    b += 1  # note")


def shown(value):
    if type(value).__name__ == "Box":
        return f"Box(n={value.n})"
    if type(value).__name__ == "generator":
        return "<generator numbers>"
    return f"deque({list(value)})" if type(value) is deque else repr(value)


def plain_run(source, args):
    """Run f with no tracing. Returns its answer, its output, and its variables after each note."""
    notes = []

    def note(line, variables):
        variables = variables | {"count": namespace["count"]}
        notes.append((line, {name: shown(value) for name, value in variables.items()}))

    lines = enumerate(source.split("\n"), 1)
    noting = [text.replace("  # note", f"; note({line}, locals())") for line, text in lines]
    namespace = {"note": note}
    exec("\n".join(noting), namespace)
    with redirect_stdout(io.StringIO()) as output:
        answer = namespace["f"](*args)
    return answer, output.getvalue(), notes


@pytest.fixture(scope="module")
def runner():
    with Runner(child_processes(), SMALL) as runner:
        yield runner


@pytest.mark.varies
@pytest.mark.parametrize("seed", range(4))
def test_a_traces_values_are_those_of_a_plain_run(runner, seed):
    rng = random.Random(seed)
    for _ in range(15):
        body = [
            *random_block(rng, 0),
            *random_block(rng, 0),
            "return a, b, xs, count, next(source)",
        ]
        source = START + "".join(f"    {line}\n" for line in body)
        a, xs = rng.randrange(20), [rng.randrange(9) for _ in range(rng.randrange(4))]
        outline = load(runner, source)
        trace = runner.trace(Target("f", 25_000), Call(a, xs), MOST_EVENTS)
        answer, printed, notes = plain_run(source, (a, xs))
        steps = steps_of(trace, outline)
        assert (trace.outcome, trace.printed) == (answer, printed), source
        assert "".join(step.printed for step in unfolded(steps)) == printed

        noted = [
            state
            for state in states_of(steps)
            if state.step.kind == "line" and "# note" in state.step.code and not state.step.raised
        ]
        assert [state.step.line for state in noted] == [line for line, _ in notes], source
        long_values = {}
        for state, (line, variables) in zip(noted, notes, strict=True):
            assert state.variables.keys() == variables.keys(), (source, line)
            for name, text in variables.items():
                value = state.variables[name]
                if len(text) <= 120:
                    assert value.text == text, (source, line, name)
                    continue
                assert value.text[1:80] == text[1:80], (source, line, name)
                # A change beyond the cut is told all the same.
                last_text, last_value = long_values.get((state.step.function, name), (text, None))
                assert text == last_text or value is not last_value, (source, line, name)
                long_values[state.step.function, name] = text, value
