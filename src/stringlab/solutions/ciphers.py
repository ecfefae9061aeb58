"""Three ciphers. Each decoder undoes its encoder on every string.

A wheel is a circle of characters: turning it moves each of them on by the
same number of places, and leaves every other character alone.
"""

import string
from collections.abc import Iterator
from functools import lru_cache
from io import StringIO
from itertools import islice


def bonusEncode1(msg: str) -> str:
    """Move each lowercase letter one place on, and z round to a."""
    return msg.translate(turnWheel(string.ascii_lowercase, 1))


def funDecode1(msg: str) -> str:
    """Move each lowercase letter one place back, and a round to z."""
    return msg.translate(turnWheel(string.ascii_lowercase, -1))


def bonusEncode2(msg: str) -> str:
    """Move the letter or digit at index i back by i places."""
    return turnByIndex(msg, -1)


def funDecode2(msg: str) -> str:
    """Move the letter or digit at index i on by i places."""
    return turnByIndex(msg, 1)


def bonusEncode3(msg: str) -> str:
    """Write each character as the step from the code point before it."""
    numbersPerLine = 15
    steps = findSteps(msg)
    result = StringIO()
    # The line breaks before every 15th number, so the first line is one short.
    result.write(','.join(islice(steps, numbersPerLine - 1)))
    for _ in range(len(msg) // numbersPerLine):
        result.write(',\n' + ','.join(islice(steps, numbersPerLine)))
    return result.getvalue()


def funDecode3(msg: str) -> str:
    """Add up the steps: each running total is the next code point."""
    pieceLength = 10_000  # splitting a long text whole takes far more memory
    result = StringIO()
    start = total = 0
    while start < len(msg):
        # A final comma stays in its piece, where int() refuses what follows it.
        end = msg.find(',', start + pieceLength, -1)
        if end == -1:
            end = len(msg)
        piece = ''.join(followSteps(msg[start:end], total))
        result.write(piece)
        start, total = end + 1, ord(piece[-1])
    return result.getvalue()


def findSteps(msg: str) -> 'Iterator[str]':
    """Yield each code point less the one before it, in digits."""
    previous = 0
    for character in msg:
        current = ord(character)
        yield f'{current - previous}'
        previous = current


def followSteps(steps: str, total: int) -> 'Iterator[str]':
    """Yield the character that each step leads to, from this code point on."""
    for step in steps.split(','):
        total += int(step)  # int() ignores a newline
        yield chr(total)


@lru_cache
def turnWheel(wheel: str, places: int) -> 'dict[int, int]':
    """Return the table with which translate() turns a wheel."""
    return str.maketrans(wheel, wheel[places:] + wheel[:places])


def turnByIndex(msg: str, direction: int) -> str:
    """Turn the character at index i by i places, on (1) or back (-1)."""
    wheel = string.ascii_letters + string.digits
    # Picture msg in rows as wide as the wheel. All of a column turns by the
    # same amount, so one translate() does a whole column at once.
    width = min(len(wheel), len(msg))
    height = len(msg) // len(wheel) + 1
    grid = msg.ljust(width * height)
    columns = ''.join(grid[i::width].translate(turnWheel(wheel, direction * i))
                      for i in range(width))
    rows = ''.join(columns[row::height] for row in range(height))
    return rows[:len(msg)]
