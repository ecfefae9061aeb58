"""Two-card poker: deal a deck and name the winner.

A card is a rank and a suit, as in 'QD'. A hand is two cards, as in 'QD-3S',
and a deck is any number of them. Players count from 0 until one is announced.
"""


def playPoker(deck: str, players: int) -> str:
    """Deal two cards to each player and describe the winning hand."""
    if countCards(deck) < 2 * players:
        return 'Not enough cards'
    winner, bestScore, bestDescription = 0, 0, ''
    for player in range(players):
        score, description = evalHand(getHand(deck, player, players))
        if score > bestScore:
            winner, bestScore, bestDescription = player, score, description
    return f'Player {winner + 1} wins with {bestDescription}'


def countCards(deck: str) -> int:
    """Count the cards of a deck: all but the last have a dash after them."""
    return (len(deck) + 1) // len('QD-')


def getCard(deck: str, position: int) -> str:
    """Return the card at this position, where the top card is at 0."""
    start = position * len('QD-')
    return deck[start:start + 2]


def getHand(deck: str, player: int, players: int) -> str:
    """Return a player's card from each of the two rounds of the deal."""
    return getCard(deck, player) + '-' + getCard(deck, players + player)


def getRankAndSuitIndexes(card: str) -> 'tuple[int, int]':
    """Return a card's rank and suit, each counted from the lowest."""
    ranks = 'A23456789TJQK'
    suits = 'CDHS'
    return ranks.index(card[0]), suits.index(card[1])


def evalHand(hand: str) -> 'tuple[int, str]':
    """Return a hand's score, where higher is better, and its description."""
    suitCount = 4
    card, otherCard = hand[:2], hand[-2:]
    rank, suit = getRankAndSuitIndexes(card)
    otherRank, otherSuit = getRankAndSuitIndexes(otherCard)
    points, kind = classifyHand(abs(rank - otherRank), suit == otherSuit)
    # The higher card breaks ties: by rank first, and then by suit.
    value = suitCount * rank + suit
    otherValue = suitCount * otherRank + otherSuit
    if value > otherValue:
        return points + value, f'{kind} {card}'
    return points + otherValue, f'{kind} {otherCard}'


def classifyHand(rankGap: int, isFlush: bool) -> 'tuple[int, str]':
    """Return the points for a kind of hand and the words that announce it."""
    straightFlush, flush, straight, pair, highCard = 500, 400, 300, 200, 100
    isStraight = rankGap == 1
    if isStraight and isFlush:
        return straightFlush, 'a straight flush to'
    if isFlush:
        return flush, 'a flush to'
    if isStraight:
        return straight, 'a straight to'
    if rankGap == 0:
        return pair, 'a pair to'
    return highCard, 'a high card of'
