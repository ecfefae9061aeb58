"""Three ciphers, each with its decoder."""

import string


def turn(character: str, wheel: str, places: int) -> str:
    """Move a character along a circle of characters, if it is on it."""
    if character not in wheel:
        return character
    return wheel[(wheel.find(character) + places) % len(wheel)]


def bonusEncode1(msg: str) -> str:
    """Move each lowercase letter one place on, and z round to a."""
    result = ""
    for character in msg:
        result += turn(character, string.ascii_lowercase, 1)
    return result


def funDecode1(msg: str) -> str:
    """Move each lowercase letter one place back, and a round to z."""
    result = ""
    for character in msg:
        result += turn(character, string.ascii_lowercase, -1)
    return result


def bonusEncode2(msg: str) -> str:
    """Move the letter or digit at index i back by i places."""
    wheel = string.ascii_letters + string.digits
    result = ""
    for i in range(len(msg)):
        result += turn(msg[i], wheel, -i)
    return result


def funDecode2(msg: str) -> str:
    """Move the letter or digit at index i on by i places."""
    wheel = string.ascii_letters + string.digits
    result = ""
    for i in range(len(msg)):
        result += turn(msg[i], wheel, i)
    return result


def bonusEncode3(msg: str) -> str:
    """Write each character as the step from the one before it."""
    numbersPerLine = 15
    result = ""
    previous = 0
    for i in range(len(msg)):
        if i > 0:
            result += ","
        if (i + 1) % numbersPerLine == 0:
            result += "\n"
        result += str(ord(msg[i]) - previous)
        previous = ord(msg[i])
    return result


def funDecode3(msg: str) -> str:
    """Add up the steps: each running total is the next character."""
    result = ""
    total = 0
    number = ""
    for character in msg + ",":
        if character != ",":
            number += character
        elif number != "":
            total += int(number)  # int() ignores a newline
            result += chr(total)
            number = ""
    return result
