def isMatch(target, guess, i, j):
    # The k-th copy of a letter in the guess pairs with its k-th copy in the target.
    before = 0
    for k in range(len(target)):
        if k < i and guess[k] == guess[i]: before += 1
        if k < j and target[k] == target[j]: before -= 1
    return guess[i] == target[j] and before == 0

def mastermindScore(target, guess):
    if target == guess: return 'You win!!!'
    e = p = 0
    for i in range(len(guess)):
        if target[i] == guess[i]: e += 1
        for j in range(len(target)):
            if isMatch(target, guess, i, j): p += 1
    p -= e
    a = f"{e} exact match" + ('es' if e > 1 else '')
    b = f"{p} partial match" + ('es' if p > 1 else '')
    if e and p: return a + ', ' + b
    return a if e else b if p else 'No matches'
