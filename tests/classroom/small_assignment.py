"""An assignment with Homework 3b's file name and full marks, and only a few cases.

results_v2/ was graded on it, so its cases, points and rules must stay as they are.
"""

from stringlab.assignment import Assignment, Group, Problem, Rules, StyleGuide


def halves(n):
    """Return the two ints that are nearest to half of n and add up to it, the smaller first."""
    return n // 2, n - n // 2


def funDecode1(msg):  # noqa: N802
    """Move each small letter back by one."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    return msg.translate(str.maketrans(letters, "z" + letters[:-1]))


assignment = Assignment(
    title="Small homework",
    file="hw3b.py",
    rules=Rules(banned=["sorted"], style=StyleGuide()),
    problems=[
        Problem(halves, 30, cases=[(3,), (4,), (7,)], groups=[Group("even", 10, [(2,), (8,)])]),
        Problem(funDecode1, 0.5, bonus=True, cases=[("",), ("Ifmmp",), ("b a",)]),
    ],
)
