"""Sample submission: walks every string with an index and a while loop."""


def position(text, ch):
    i = 0
    while i < len(text):
        if text[i] == ch:
            return i
        i += 1
    return -1


def timesMissed(word, other, ch, stop):
    # How often ch is in word before stop without being an exact match.
    total = 0
    i = 0
    while i < stop:
        if word[i] == ch and other[i] != ch:
            total += 1
        i += 1
    return total


def mastermindScore(target, guess):
    n = len(target)
    exact = 0
    partial = 0
    i = 0
    while i < n:
        if guess[i] == target[i]:
            exact += 1
        else:
            used = timesMissed(guess, target, guess[i], i)
            if used < timesMissed(target, guess, guess[i], n):
                partial += 1
        i += 1
    if exact == n:
        return "You win!!!"
    answer = ""
    if exact > 0:
        answer += str(exact) + " exact match"
        if exact > 1:
            answer += "es"
    if partial > 0:
        if exact > 0:
            answer += ", "
        answer += str(partial) + " partial match"
        if partial > 1:
            answer += "es"
    if answer == "":
        return "No matches"
    return answer


def handKind(deck, i, j):
    ranks = "A23456789TJQK"
    gap = position(ranks, deck[i]) - position(ranks, deck[j])
    if deck[i + 1] == deck[j + 1]:
        if gap == 1 or gap == -1:
            return "straight flush to "
        return "flush to "
    if gap == 1 or gap == -1:
        return "straight to "
    if gap == 0:
        return "pair to "
    return "high card of "


def highestHolder(deck, players, kind):
    # Where the highest card in any hand of this kind starts, or -1.
    best = -1
    bestValue = -1
    i = 0
    while i < 6 * players:
        partner = (i + 3 * players) % (6 * players)
        value = position("A23456789TJQK", deck[i]) * 10
        value += position("CDHS", deck[i + 1])
        if handKind(deck, i, partner) == kind and value > bestValue:
            best = i
            bestValue = value
        i += 3
    return best


def playPoker(deck, players):
    if len(deck) < 6 * players - 1:
        return "Not enough cards"
    # Look for each kind of hand in turn, starting with the best.
    kinds = "straight flush to /flush to /straight to /pair to /high card of /"
    where = -1
    while where == -1:
        slash = position(kinds, "/")
        kind = kinds[:slash]
        kinds = kinds[slash + 1:]
        where = highestHolder(deck, players, kind)
    winner = where // 3 % players + 1
    card = deck[where] + deck[where + 1]
    return "Player " + str(winner) + " wins with a " + kind + card


def skipString(code, i):
    size = 1
    if code[i:i + 3] == code[i] * 3:
        size = 3
    quote = code[i:i + size]
    i += size
    while code[i:i + size] != quote:
        if code[i] == "\\":
            i += 1
        i += 1
    return i + size


def nextLineStart(code, i):
    while i < len(code) and code[i] != "\n":
        if code[i] == "#":
            while i < len(code) and code[i] != "\n":
                i += 1
        elif code[i] == "'" or code[i] == '"':
            i = skipString(code, i)
        elif code[i] == "\\":
            i += 2
        else:
            i += 1
    return i + 1


def topLevelFunctionNames(code):
    found = "."
    i = 0
    while i < len(code):
        while code[i:i + 2] == "\\\n":
            i += 2
            while code[i:i + 1] == " ":
                i += 1
        if code[i:i + 4] == "def ":
            i += 4
            name = ""
            while code[i] != "(":
                name += code[i]
                i += 1
            if "." + name + "." not in found:
                found += name + "."
        i = nextLineStart(code, i)
    return found[1:len(found) - 1]


def funDecode1(msg):
    plain = ""
    i = 0
    while i < len(msg):
        n = ord(msg[i])
        if 97 <= n <= 122:
            n -= 1
            if n < 97:
                n += 26
        plain += chr(n)
        i += 1
    return plain


def funDecode2(msg):
    wheel = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    plain = ""
    i = 0
    while i < len(msg):
        spot = position(wheel, msg[i])
        if spot == -1:
            plain += msg[i]
        else:
            spot += i
            while spot >= len(wheel):
                spot -= len(wheel)
            plain += wheel[spot]
        i += 1
    return plain


def funDecode3(msg):
    plain = ""
    total = 0
    i = 0
    while i < len(msg):
        j = i
        while j < len(msg) and msg[j] != ",":
            j += 1
        total += int(msg[i:j])
        plain += chr(total)
        i = j + 1
    return plain
