# Your name: Learner One


def describe(count, kind):
    if count == 1:
        return f'1 {kind} match'
    return f'{count} {kind} matches'


def mastermindScore(target, guess):
    if target == guess:
        return 'You win!!!'
    exact = shared = 0
    unused = target
    for i in range(len(guess)):
        if guess[i] == target[i]:
            exact += 1
        # Each letter of the target is used in one match at most.
        if guess[i] in unused:
            shared += 1
            unused = unused.replace(guess[i], '', 1)
    partial = shared - exact
    if exact > 0 and partial > 0:
        return describe(exact, 'exact') + ', ' + describe(partial, 'partial')
    if exact > 0:
        return describe(exact, 'exact')
    if partial > 0:
        return describe(partial, 'partial')
    return 'No matches'


def testMastermindScore():
    assert(mastermindScore('abcd', 'xbcx') == '2 exact matches')
    assert(mastermindScore('wxyz', 'wxyz') == 'You win!!!')


def main():
    testMastermindScore()


if __name__ == '__main__':
    main()
