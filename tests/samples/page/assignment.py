"""Problems whose answers can meet each way in which a browser's Python differs."""

from stringlab.assignment import Assignment, Problem, Script


def triangle(n):
    """Return 1 + 2 + ... + n."""
    return n * (n + 1) // 2


def distinct(words):
    """Return the words without repeats, in the order in which they first come."""
    return list(dict.fromkeys(words))


class Box:
    """A box that holds one value. As a string, it is that value in square brackets."""

    def __init__(self, value):
        self.value = value

    def __str__(self):
        return f"[{self.value}]"


assignment = Assignment(
    title="Differences",
    file="differences.py",
    problems=[
        Problem(triangle, 10, examples=[(3,), (400,)], cases=[(0,), (1,), (2,), (7,)]),
        Problem(distinct, 1, examples=[(["fig", "pear", "fig", "plum", "kiwi", "apple"],)]),
        Problem(Box, 2, examples=[Script("b = Box(1)", "str(b)")]),
    ],
)
