"""Three ciphers. Each decoder undoes its encoder on every string.

A wheel is a circle of characters: turning it moves each of them on by the
same number of places, and leaves every other character alone.
"""

import string
from functools import lru_cache
from io import StringIO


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
    result = StringIO()
    previous = 0
    for i in range(len(msg)):
        if i > 0:
            result.write(',\n' if (i + 1) % numbersPerLine == 0 else ',')
        current = ord(msg[i])
        result.write(str(current - previous))
        previous = current
    return result.getvalue()


def funDecode3(msg: str) -> str:
    """Add up the steps: each running total is the next code point."""
    result = StringIO()
    total = start = 0
    while start < len(msg):
        end = msg.find(',', start)
        if end == -1:
            end = len(msg)
        total += int(msg[start:end])  # int() ignores a newline
        result.write(chr(total))
        start = end + 1
    return result.getvalue()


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
