"""Model-written exercises for the fault finder's benchmark."""

import re

from stringlab.assignment import Assignment, Input, Problem


def rainfall():
    """Read whole numbers, one a line, until 999. Ignore negative ones: the rest are daily rainfall.

    Print three lines such as 'Days: 3', 'Average: 4.3' (one decimal place) and 'Wettest: 8'. If
    there were no days, print only 'No data'.
    """
    days = []
    amount = int(input())
    while amount != 999:
        if amount >= 0:
            days.append(amount)
        amount = int(input())
    if days:
        print("Days:", len(days))
        print(f"Average: {sum(days) / len(days):.1f}")
        print("Wettest:", max(days))
    else:
        print("No data")


def readings(rng):
    for _ in range(60):
        numbers = [rng.choice([-4, -1, 0, 1, 2, 5, 8, 12, 30]) for _ in range(rng.randint(0, 6))]
        yield Input("".join(f"{n}\n" for n in numbers + [999]))


def is_readings(text):
    return re.fullmatch(r"(-?\d{1,2}\n)*999\n", text) is not None


assignment = Assignment(
    title="Rainfall",
    file="answer.py",
    problems=[
        Problem(
            rainfall, 1, examples=[Input("3\n8\n-1\n2\n999\n")], cases=readings, valid=is_readings
        )
    ],
)
