"""Mastermind: score one guess against a hidden target."""


def mastermindScore(target: str, guess: str) -> str:
    """Describe the exact and partial matches of guess against target."""
    if guess == target:
        return 'You win!!!'
    exact = countExactMatches(target, guess)
    # A shared letter is either in the right place or in a wrong one.
    partial = countSharedLetters(target, guess) - exact
    return describeScore(exact, partial)


def countExactMatches(target: str, guess: str) -> int:
    """Count the places where both codes have the same letter."""
    exact = 0
    for i in range(len(target)):
        if target[i] == guess[i]:
            exact += 1
    return exact


def countSharedLetters(target: str, guess: str) -> int:
    """Count the letters that pair up between the codes, in any place."""
    shared = 0
    while guess != '':
        letter = guess[0]
        shared += min(target.count(letter), guess.count(letter))
        guess = guess.replace(letter, '')
    return shared


def describeScore(exact: int, partial: int) -> str:
    """Put both counts into words, leaving out a count of zero."""
    if exact == 0 and partial == 0:
        return 'No matches'
    if partial == 0:
        return describeMatches(exact, 'exact')
    if exact == 0:
        return describeMatches(partial, 'partial')
    return (describeMatches(exact, 'exact') + ', ' +
            describeMatches(partial, 'partial'))


def describeMatches(count: int, kind: str) -> str:
    """Say '1 exact match' or '2 partial matches'."""
    noun = 'match' if count == 1 else 'matches'
    return f'{count} {kind} {noun}'
