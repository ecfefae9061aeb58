"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Input, Problem


def guessing_game():
    """Read a secret whole number, and then up to five guesses, one a line.

    After each wrong guess print 'Too low' or 'Too high'. After a right one print, for example,
    'Correct! Guesses: 3' and stop. After five wrong ones print, for example,
    'You lose. The number was 42'.
    """
    secret = int(input())
    for tries in range(1, 6):
        guess = int(input())
        if guess == secret:
            print("Correct! Guesses:", tries)
            return
        print("Too low" if guess < secret else "Too high")
    print("You lose. The number was", secret)


GAMES = ["42 50 25 42", "7 7", "30 9 100 20 40 30", "64 10 20 70 80 65", "5 12 5", "18 1 2 19 18"]

assignment = Assignment(
    title="Guessing game",
    file="answer.py",
    problems=[
        Problem(
            guessing_game, 1, examples=[Input(game.replace(" ", "\n") + "\n") for game in GAMES]
        )
    ],
)
