"""Sample submission: follows the handout's hints, with small helpers."""

import string


def countExactMatches(target, guess):
    count = 0
    for i in range(len(target)):
        if target[i] == guess[i]:
            count += 1
    return count


def removeExactMatches(s, other):
    result = ''
    for i in range(len(s)):
        if s[i] != other[i]:
            result += s[i]
    return result


def countPartialMatches(target, guess):
    # Exactly matched characters must not count again as partial matches.
    targetLeft = removeExactMatches(target, guess)
    guessLeft = removeExactMatches(guess, target)
    count = 0
    for c in string.ascii_lowercase:
        count += min(targetLeft.count(c), guessLeft.count(c))
    return count


def describeMatches(count, kind):
    if count == 1:
        return f'1 {kind} match'
    return f'{count} {kind} matches'


def mastermindScore(target, guess):
    if target == guess:
        return 'You win!!!'
    exact = countExactMatches(target, guess)
    partial = countPartialMatches(target, guess)
    if exact == 0 and partial == 0:
        return 'No matches'
    exactText = describeMatches(exact, 'exact')
    partialText = describeMatches(partial, 'partial')
    if partial == 0:
        return exactText
    if exact == 0:
        return partialText
    return f'{exactText}, {partialText}'


def getCard(deck, n):
    return deck[3 * n:3 * n + 2]


def getHand(deck, player, players):
    return getCard(deck, player) + '-' + getCard(deck, player + players)


def getRankAndSuitIndexes(card):
    ranks = 'A23456789TJQK'
    suits = 'CDHS'
    return ranks.index(card[0]), suits.index(card[1])


def evalHand(hand):
    card1, card2 = getCard(hand, 0), getCard(hand, 1)
    rank1, suit1 = getRankAndSuitIndexes(card1)
    rank2, suit2 = getRankAndSuitIndexes(card2)
    value1, value2 = 4 * rank1 + suit1, 4 * rank2 + suit2
    highCard = card1 if value1 > value2 else card2
    highValue = max(value1, value2)
    isStraight = abs(rank1 - rank2) == 1
    isFlush = suit1 == suit2
    if isStraight and isFlush:
        return 500 + highValue, f'a straight flush to {highCard}'
    if isFlush:
        return 400 + highValue, f'a flush to {highCard}'
    if isStraight:
        return 300 + highValue, f'a straight to {highCard}'
    if rank1 == rank2:
        return 200 + highValue, f'a pair to {highCard}'
    return 100 + highValue, f'a high card of {highCard}'


def playPoker(deck, players):
    cardCount = (len(deck) + 1) // 3
    if cardCount < 2 * players:
        return 'Not enough cards'
    bestPlayer, bestScore, bestText = 0, 0, ''
    for player in range(players):
        score, text = evalHand(getHand(deck, player, players))
        if score > bestScore:
            bestPlayer, bestScore, bestText = player, score, text
    return f'Player {bestPlayer + 1} wins with {bestText}'


def getDelimiter(code, i):
    triple = code[i] * 3
    return triple if code[i:i + 3] == triple else code[i]


def removeStringsAndComments(code):
    # closer is the text that ends the string or comment we are inside.
    result = ''
    closer = ''
    resumeAt = 0
    for i in range(len(code)):
        if i < resumeAt:
            continue
        c = code[i]
        if closer == '\n':
            if c == '\n':
                closer = ''
                result += c
        elif c == '\\':
            resumeAt = i + 2
            if closer == '':
                result += c
        elif closer != '':
            if code[i:i + len(closer)] == closer:
                resumeAt = i + len(closer)
                closer = ''
        elif c == '#':
            closer = '\n'
        elif c in '\'"':
            closer = getDelimiter(code, i)
            resumeAt = i + len(closer)
        else:
            result += c
    return result


def addName(names, name):
    if names == '':
        return name
    if f'.{name}.' in f'.{names}.':
        return names
    return f'{names}.{name}'


def topLevelFunctionNames(code):
    names = ''
    for line in removeStringsAndComments(code).splitlines():
        if line.startswith('\\'):  # continued lines add no indentation
            line = line.lstrip('\\ ')
        if line.startswith('def '):
            names = addName(names, line[len('def '):line.index('(')])
    return names


def funDecode1(msg):
    result = ''
    for c in msg:
        if c.islower():
            c = chr(ord('a') + (ord(c) - ord('a') - 1) % 26)
        result += c
    return result


def funDecode2(msg):
    result = ''
    alphabet = string.ascii_letters + string.digits
    for i in range(len(msg)):
        c = msg[i]
        if c in alphabet:
            c = alphabet[(alphabet.find(c) + i) % len(alphabet)]
        result += c
    return result


def funDecode3(msg):
    if msg == '':
        return ''
    result = ''
    previous = 0
    for difference in msg.split(','):
        current = previous + int(difference)
        result += chr(current)
        previous = current
    return result
