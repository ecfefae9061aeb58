"""The files that `stringlab assignment new` writes."""

_FRESH = '''\
"""An assignment. Edit it, then run: stringlab assignment test assignment.py"""

from stringlab.assignment import Assignment, Problem


# The function is the model answer, and its docstring is the statement, in Markdown.
def longest_run(values):
    """Return the length of the longest run of equal values in a list of ints.

    An empty list has a longest run of 0.
    """
    longest = run = 0
    for i in range(len(values)):
        run = run + 1 if i > 0 and values[i] == values[i - 1] else 1
        longest = max(longest, run)
    return longest


# rng is a seeded random.Random. Each case is a tuple of arguments.
def runs(rng):
    for _ in range(2000):
        yield ([rng.randint(0, 3) for _ in range(rng.randint(0, 12))],)


assignment = Assignment(
    title="Homework 4",
    file="hw4.py",
    problems=[
        Problem(longest_run, points=10, examples=[([1, 1, 2],), ([],)], cases=runs),
    ],
)
'''
_VARIANT = '''\
"""A variant of Homework 3b. Edit it, then run: stringlab assignment test FILE"""

from stringlab.assignment import Problem
from stringlab.hw3b import assignment as hw3b


# One more problem: the function is the model answer, and its docstring is the statement.
def countVowels(text):
    """Return how many letters of a lowercase string are a, e, i, o or u."""
    count = 0
    for letter in text:
        if letter in "aeiou":
            count += 1
    return count


def words(rng):
    for _ in range(500):
        yield ("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(0, 9))),)


assignment = hw3b.replace(
    title="Lab 3",
    file="lab3.py",
    problems=[
        # Only the better of these two counts; add one_of="" to each to make both count.
        hw3b["mastermindScore"].replace(points=20),
        hw3b["playPoker"].replace(points=20),
        Problem(countVowels, points=5, examples=[("banana",)], cases=words),
        hw3b["funDecode1"],
    ],
    rules=hw3b.rules.replace(allow_lists=True),
)
'''


def template(base: str | None) -> str:
    """Return the text of a new assignment file: a variant if `base` is "hw3b", else a fresh one."""
    return _VARIANT if base else _FRESH
