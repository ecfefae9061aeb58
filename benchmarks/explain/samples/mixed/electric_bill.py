"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Input, Problem


def electric_bill():
    """Read the old meter reading and then the new one, both whole numbers, one a line.

    If the new one is lower, print only 'Invalid readings'. Otherwise the first 100 units cost $0.10
    each, the next 200 cost $0.15 each and the rest $0.25 each, and every bill has a fee of $5.
    Print two lines such as 'Units: 150' and 'Bill: $22.50'.
    """
    old = int(input())
    new = int(input())
    units = new - old
    if units < 0:
        print("Invalid readings")
        return
    if units <= 100:
        cost = units * 0.10
    elif units <= 300:
        cost = 10 + (units - 100) * 0.15
    else:
        cost = 40 + (units - 300) * 0.25
    print("Units:", units)
    print(f"Bill: ${cost + 5:.2f}")


READINGS = [
    (1000, 1150),
    (200, 243),
    (500, 500),
    (0, 100),
    (950, 1250),
    (100, 555),
    (700, 650),
    (20, 121),
]

assignment = Assignment(
    title="Electricity bill",
    file="answer.py",
    problems=[Problem(electric_bill, 1, examples=[Input(f"{a}\n{b}\n") for a, b in READINGS])],
)
