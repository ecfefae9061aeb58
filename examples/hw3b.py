# A sample submission. It passes the handout's examples, and is still wrong.


def describe(count, kind):
    # Say '1 exact match' or '2 partial matches'.
    if count == 1:
        return f'1 {kind} match'
    return f'{count} {kind} matches'


def mastermindScore(target, guess):
    if target == guess:
        return 'You win!!!'
    exact = partial = 0
    unused = target
    for i in range(len(guess)):
        if guess[i] == target[i]:
            exact += 1
        elif guess[i] in unused:
            partial += 1
        unused = unused.replace(guess[i], '', 1)
    if exact > 0 and partial > 0:
        return describe(exact, 'exact') + ', ' + describe(partial, 'partial')
    if exact > 0:
        return describe(exact, 'exact')
    if partial > 0:
        return describe(partial, 'partial')
    return 'No matches'


def testMastermindScore():
    assert(mastermindScore('ccba', 'ddbc') == '1 exact match, 1 partial match')
    assert(mastermindScore('abcd', 'aabd') ==
           '2 exact matches, 1 partial match')
    assert(mastermindScore('efgh', 'abef') == '2 partial matches')
    assert(mastermindScore('efgh', 'efef') == '2 exact matches')
    assert(mastermindScore('ijkl', 'mnop') == 'No matches')
    assert(mastermindScore('wxyz', 'wxyz') == 'You win!!!')


def main():
    testMastermindScore()


if __name__ == '__main__':
    main()
