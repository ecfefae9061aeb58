# A sample submission: the poker problem and one decoder, both right.

import string


def cardValue(card):
    # Cards in order: by rank, then by suit.
    return 'A23456789TJQK'.find(card[0]), 'CDHS'.find(card[1])


def kindOf(low, high):
    # The strength of a hand's kind, and its name.
    straightFlush, flush, straight, pair, highCard = 5, 4, 3, 2, 1
    gap = cardValue(high)[0] - cardValue(low)[0]
    if low[1] == high[1]:
        if gap == 1:
            return straightFlush, 'a straight flush to'
        return flush, 'a flush to'
    if gap == 1:
        return straight, 'a straight to'
    return (pair, 'a pair to') if gap == 0 else (highCard, 'a high card of')


def playPoker(deck, players):
    width = len('QD-')
    if deck.count('-') + 1 < 2 * players:
        return 'Not enough cards'
    best = None
    for seat in range(players):
        first = deck[width * seat:][:2]
        second = deck[width * (seat + players):][:2]
        high = max(first, second, key=cardValue)
        strength, words = kindOf(min(first, second, key=cardValue), high)
        if best is None or (strength, cardValue(high)) > best:
            best = strength, cardValue(high)
            answer = f'Player {seat + 1} wins with {words} {high}'
    return answer


def funDecode1(msg):
    letters = string.ascii_lowercase
    result = ''
    for c in msg:
        result += letters[letters.find(c) - 1] if c in letters else c
    return result


def testPlayPoker():
    assert(playPoker('QD-3S', 1) == 'Player 1 wins with a high card of QD')
