"""Sample submission: boolean flags and long if/elif chains."""


def mastermindScore(target, guess):
    allSame = True
    numExact = 0
    used = ""
    for i in range(len(target)):
        if target[i] == guess[i]:
            numExact = numExact + 1
            used = used + "Y"
        else:
            allSame = False
            used = used + "N"
    numPartial = 0
    for i in range(len(guess)):
        done = guess[i] == target[i]
        for j in range(len(target)):
            if not done and used[j] == "N" and target[j] == guess[i]:
                done = True
                used = used[:j] + "Y" + used[j + 1:]
                numPartial = numPartial + 1
    if allSame:
        return "You win!!!"
    elif numExact == 0 and numPartial == 0:
        return "No matches"
    elif numExact == 0 and numPartial == 1:
        return "1 partial match"
    elif numExact == 0:
        return f"{numPartial} partial matches"
    elif numExact == 1 and numPartial == 0:
        return "1 exact match"
    elif numExact == 1 and numPartial == 1:
        return "1 exact match, 1 partial match"
    elif numExact == 1:
        return f"1 exact match, {numPartial} partial matches"
    elif numPartial == 0:
        return f"{numExact} exact matches"
    elif numPartial == 1:
        return f"{numExact} exact matches, 1 partial match"
    else:
        return f"{numExact} exact matches, {numPartial} partial matches"


def rankNumber(card):
    if card[0] == "A":
        return 1
    elif card[0] == "T":
        return 10
    elif card[0] == "J":
        return 11
    elif card[0] == "Q":
        return 12
    elif card[0] == "K":
        return 13
    else:
        return int(card[0])


def isHigherCard(card, other):
    if rankNumber(card) > rankNumber(other):
        return True
    elif rankNumber(card) < rankNumber(other):
        return False
    else:
        # The suits happen to be in alphabetical order.
        return card[1] > other[1]


def playPoker(deck, players):
    hasEnough = len(deck) + 1 >= players * 6
    if not hasEnough:
        return "Not enough cards"
    haveWinner = False
    winner = 0
    winFlush = False
    winStraight = False
    winPair = False
    winCard = ""
    for player in range(1, players + 1):
        start = (player - 1) * 3
        top = deck[start] + deck[start + 1]
        start = start + players * 3
        bottom = deck[start] + deck[start + 1]
        if isHigherCard(bottom, top):
            top, bottom = bottom, top
        isFlush = top[1] == bottom[1]
        isStraight = rankNumber(top) == rankNumber(bottom) + 1
        isPair = top[0] == bottom[0]
        if not haveWinner:
            isBetter = True
        elif isFlush != winFlush:
            isBetter = isFlush
        elif isStraight != winStraight:
            isBetter = isStraight
        elif isPair != winPair:
            isBetter = isPair
        else:
            isBetter = isHigherCard(top, winCard)
        if isBetter:
            haveWinner = True
            winner = player
            winFlush = isFlush
            winStraight = isStraight
            winPair = isPair
            winCard = top
    if winFlush and winStraight:
        return f"Player {winner} wins with a straight flush to {winCard}"
    elif winFlush:
        return f"Player {winner} wins with a flush to {winCard}"
    elif winStraight:
        return f"Player {winner} wins with a straight to {winCard}"
    elif winPair:
        return f"Player {winner} wins with a pair to {winCard}"
    else:
        return f"Player {winner} wins with a high card of {winCard}"


def alreadyHas(names, name):
    found = False
    for oldName in names.split("."):
        if oldName == name:
            found = True
    return found


def topLevelFunctionNames(code):
    names = ""
    name = ""
    inSingle = False
    inDouble = False
    isTriple = False
    inComment = False
    inName = False
    atLineStart = True
    isContinued = False
    toSkip = 0
    for i in range(len(code)):
        c = code[i]
        three = code[i:i + 3] == c + c + c
        if toSkip > 0:
            toSkip = toSkip - 1
        elif inComment:
            if c == "\n":
                inComment = False
                atLineStart = True
                isContinued = False
        elif c == "\\":
            isContinued = True
            toSkip = 1
        elif inSingle or inDouble:
            sameQuote = (inSingle and c == "'") or (inDouble and c == '"')
            if sameQuote and (three or not isTriple):
                inSingle = False
                inDouble = False
                if isTriple:
                    toSkip = 2
        elif inName and c != "(":
            name = name + c
        elif inName:
            inName = False
            if names == "":
                names = name
            elif not alreadyHas(names, name):
                names = names + "." + name
        elif c == "#":
            inComment = True
        elif c == "'" or c == '"':
            inSingle = c == "'"
            inDouble = c == '"'
            isTriple = three
            atLineStart = False
            if isTriple:
                toSkip = 2
        elif atLineStart and code[i:i + 4] == "def ":
            inName = True
            atLineStart = False
            name = ""
            toSkip = 3
        elif c == "\n":
            atLineStart = True
            isContinued = False
        elif c != " " or not isContinued:
            atLineStart = False
    return names


def funDecode1(msg):
    answer = ""
    for c in msg:
        isLower = c >= "a" and c <= "z"
        if not isLower:
            answer = answer + c
        elif c == "a":
            answer = answer + "z"
        else:
            answer = answer + chr(ord(c) - 1)
    return answer


def funDecode2(msg):
    answer = ""
    for i in range(len(msg)):
        c = msg[i]
        wasShifted = True
        if c.islower():
            n = ord(c) - ord("a")
        elif c.isupper():
            n = ord(c) - ord("A") + 26
        elif c.isdigit():
            n = int(c) + 52
        else:
            n = 0
            wasShifted = False
        n = (n + i) % 62
        if not wasShifted:
            answer = answer + c
        elif n < 26:
            answer = answer + chr(ord("a") + n)
        elif n < 52:
            answer = answer + chr(ord("A") + n - 26)
        else:
            answer = answer + str(n - 52)
    return answer


def funDecode3(msg):
    answer = ""
    current = 0
    number = 0
    isNegative = False
    sawDigit = False
    for c in msg + ",":
        if c == "-":
            isNegative = True
        elif c.isdigit():
            sawDigit = True
            number = number * 10 + int(c)
        elif c == "," and sawDigit:
            if isNegative:
                current = current - number
            else:
                current = current + number
            answer = answer + chr(current)
            number = 0
            isNegative = False
            sawDigit = False
    return answer
