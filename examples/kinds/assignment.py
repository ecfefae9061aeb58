"""One small problem of each kind. Try: stringlab check answer.py --assignment assignment.py"""

from stringlab.assignment import Assignment, Call, Group, Input, Problem, Rules, Script, Tests


def remove_first(items, value, *, strict=False):
    """Remove the first `value` from the list itself, and print "removed".

    If it is not there, do nothing; but if `strict`, raise ValueError.
    """
    if value in items:
        items.remove(value)
        print("removed")
    elif strict:
        raise ValueError("not there")


class Stack:
    """A stack, with `push(item)`, `pop()` and `len`. Popping an empty one raises IndexError."""

    def __init__(self):
        self._items = []

    def push(self, item):
        self._items.append(item)

    def pop(self):
        return self._items.pop()

    def __len__(self):
        return len(self._items)


def stack_scripts(rng):
    for _ in range(50):
        steps = rng.choices(["s.push(1)", "s.push(2)", "s.pop()", "len(s)"], k=8)
        yield Script("s = Stack()", *steps)


def digit_sum(n):
    """Return the sum of the digits of a whole number, by recursion and with no loop."""
    return n if n < 10 else n % 10 + digit_sum(n // 10)


def is_word(text):
    """Tell whether `text` is one of the lines of words.txt."""
    with open("words.txt") as words:
        return text in words.read().split()


def main():
    """When the file is run, read a count and then that many numbers, and print their total."""
    count = int(input("How many? "))
    print("Total:", sum(int(input("Number: ")) for _ in range(count)))


assignment = Assignment(
    title="Five kinds of problem",
    file="answer.py",
    files=["words.txt"],
    problems=[
        Problem(
            remove_first,
            2,
            effects=["exception", "output", "arguments"],
            examples=[([1, 2, 1], 1), ([3], 1), Call([3], 1, strict=True)],
        ),
        Problem(
            Stack,
            2,
            examples=[Script("s = Stack()", "s.push(1)", "s.pop()")],
            cases=stack_scripts,
        ),
        Problem(
            digit_sum,
            2,
            examples=[(123,)],
            rules=Rules(banned=["for", "while"], require_recursion=True),
            hidden=[Group("large numbers", 1, [(10**20 - 1,)])],
        ),
        Problem(is_word, 1, examples=Tests("words_test.py", "WordsTest.test_a_whole_line")),
        Problem(main, 2, examples=[Input("2\n3\n4\n"), Input("0\n")]),
    ],
)
