# A sample submission with a loop that never ends.


def mastermindScore(target, guess):
    i = 0
    while i < len(target):
        if target[i] == guess[i]:
            i += 1
    return 'You win!!!'
