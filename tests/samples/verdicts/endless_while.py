def mastermindScore(target, guess):
    exact = 0
    i = 0
    while i < len(target):
        if target[i] == guess[i]:
            exact += 1
            i += 1
    if exact == len(target):
        return 'You win!!!'
    return f'{exact} exact matches'
