"""Sample submission: leans on replace, find and other string methods."""

import string


def mastermindScore(target, guess):
    if guess == target:
        return "You win!!!"
    # Cross off each guessed letter once; the exact matches are among them.
    leftover = target
    for letter in guess:
        leftover = leftover.replace(letter, "*", 1)
    exact = 0
    for spot in range(len(guess)):
        if target.startswith(guess[spot], spot):
            exact += 1
    partial = leftover.count("*") - exact
    report = ", %d exact matches, %d partial matches" % (exact, partial)
    report = report.replace(", 0 exact matches", "")
    report = report.replace(", 0 partial matches", "")
    report = report.replace(" 1 exact matches", " 1 exact match")
    report = report.replace(" 1 partial matches", " 1 partial match")
    return report.lstrip(", ") or "No matches"


def orderedDeck():
    cards = ""
    for rank in "A 2 3 4 5 6 7 8 9 T J Q K".split():
        for suit in "C D H S".split():
            cards += rank + suit + "-"
    return cards


def describe(low, high):
    words = ""
    if "A23456789TJQK".find(low[0] + high[0]) != -1:
        words += "straight "
    if high.endswith(low[1]):
        words += "flush "
    if high.startswith(low[0]):
        words += "pair "
    if words == "":
        return "a high card of"
    return "a " + words + "to"


def playPoker(deck, players):
    if deck.count("-") + 1 < players * 2:
        return "Not enough cards"
    order = orderedDeck()
    ladder = ("a high card of, a pair to, a straight to, a flush to, "
              "a straight flush to")
    secondCards = deck.replace("-", "")[players * 2:]
    best = -1
    result = ""
    seat = 0
    for low in deck[:players * 3 - 1].split("-"):
        seat += 1
        high = secondCards[:2]
        secondCards = secondCards.replace(high, "", 1)
        if order.find(low) > order.find(high):
            low, high = high, low
        words = describe(low, high)
        strength = ladder.find(words) * 1000 + order.find(high)
        if strength > best:
            best = strength
            result = "Player %d wins with %s %s" % (seat, words, high)
    return result


def firstMarker(line):
    # The earliest quote or comment sign; triple quotes win a tie.
    first = ""
    for marker in "''' \"\"\" ' \" #".split():
        if marker in line:
            if first == "" or line.find(marker) < line.find(first):
                first = marker
    return first


def scanLine(line, quote):
    # Gives the quote left open, and whether a backslash continues the line.
    line = line.replace("\\\\", "_").replace("\\'", "_").replace('\\"', "_")
    while True:
        if quote == "":
            quote = firstMarker(line)
            if quote == "#":
                return "", False
            if quote == "":
                return "", line.endswith("\\")
            line = line[line.find(quote) + len(quote):]
        if line.find(quote) == -1:
            return quote, False
        line = line[line.find(quote) + len(quote):]
        quote = ""


def topLevelFunctionNames(code):
    # A line holding only a backslash, and the spaces after it, do nothing.
    code = "\n" + code
    while "\n\\\n" in code:
        while "\n\\\n " in code:
            code = code.replace("\n\\\n ", "\n\\\n")
        code = code.replace("\n\\\n", "\n", 1)
    names = " "
    quote = ""
    continued = False
    for line in code.splitlines():
        if quote == "" and not continued and line.find("def ") == 0:
            name = line[:line.find("(")].replace("def ", "", 1)
            if names.find(" " + name + " ") == -1:
                names += name + " "
        quote, continued = scanLine(line, quote)
    return names.strip().replace(" ", ".")


def funDecode1(msg):
    # Park the a's in a character no message has, then move the rest down.
    msg = msg.replace("a", "\0")
    previous = "a"
    for letter in string.ascii_lowercase.replace("a", ""):
        msg = msg.replace(letter, previous)
        previous = letter
    return msg.replace("\0", "z")


def funDecode2(msg):
    original = string.ascii_lowercase + string.ascii_uppercase + string.digits
    shifted = original
    decoded = ""
    for symbol in msg:
        if symbol.isalnum():
            decoded += shifted[original.find(symbol)]
        else:
            decoded += symbol
        shifted = shifted[1:] + shifted[0]
    return decoded


def funDecode3(msg):
    decoded = ""
    code = 0
    for line in msg.splitlines():
        for number in line.replace(",", " ").split():
            code += int(number)
            decoded += chr(code)
    return decoded
