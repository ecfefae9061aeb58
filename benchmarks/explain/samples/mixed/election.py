"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Input, Problem


def election():
    """Read a number n (1 or more), and then n votes, each a name on a line. Capitals do not matter.

    Print each name in lower case with its votes, in alphabetical order, as in 'ann: 2'. Then print,
    for example, 'Winner: ann', or 'Tie' if several names share the most votes.
    """
    votes = {}
    for _ in range(int(input())):
        name = input().lower()
        votes[name] = votes.get(name, 0) + 1
    for name in sorted(votes):
        print(f"{name}: {votes[name]}")
    leaders = [name for name in votes if votes[name] == max(votes.values())]
    if len(leaders) == 1:
        print("Winner:", leaders[0])
    else:
        print("Tie")


def ballots(rng):
    for _ in range(80):
        n = rng.randint(1, 8)
        names = [rng.choice(["ann", "bob", "cy", "dee"]) for _ in range(n)]
        names = [name.title() if rng.random() < 0.2 else name for name in names]
        yield Input("\n".join([str(n), *names]) + "\n")


assignment = Assignment(
    title="Election",
    file="answer.py",
    problems=[Problem(election, 1, examples=[Input("3\nbob\nAnn\nann\n")], cases=ballots)],
)
