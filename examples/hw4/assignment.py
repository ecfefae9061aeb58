"""A second assignment, whose answers are numbers, booleans and lists."""

from stringlab.assignment import Assignment, Group, Mistake, Problem, Rules, any_order


def is_leap_year(year):
    """Return whether a year, from 1 on, is a leap year.

    Every fourth year is one, except that of the years that end a century only
    every fourth is: 2000 was a leap year, and 1900 was not.
    """
    if year % 100 == 0:
        return year % 400 == 0
    return year % 4 == 0


def running_means(values):
    """Return a list of the mean of the first 1, 2, 3... of a list of numbers."""
    means = []
    total = 0
    for count, value in enumerate(values, start=1):
        total += value
        means.append(total / count)
    return means


def second_largest(values):
    """Return the second largest of the different ints in a list, or None if there is none."""
    largest = second = None
    for value in values:
        if largest is None or value > largest:
            largest, second = value, largest
        elif value < largest and (second is None or value > second):
            second = value
    return second


def divisors(n):
    """Return a list of the positive divisors of an int n, which is 1 or more."""
    return [d for d in range(1, n + 1) if n % d == 0]


def number_lists(rng):
    for _ in range(600):
        yield ([rng.randint(-20, 20) for _ in range(rng.randint(0, 9))],)


def with_repeats(rng):
    for _ in range(200):
        yield (rng.choices(range(-2, 3), k=rng.randint(2, 6)),)


assignment = Assignment(
    title="Homework 4",
    file="hw4.py",
    introduction="Loops over numbers and lists.",
    rules=Rules(banned={"sorted": "Use one loop.", "sort": "Use one loop."}, cost=0.5),
    problems=[
        Problem(
            is_leap_year,
            points=4,
            examples=[(2024,), (1900,)],
            cases=[(year,) for year in range(1, 2401)],
            mistakes=[Mistake(lambda year: year % 4 == 0, "The end of a century is special.")],
        ),
        Problem(running_means, points=6, examples=[([2, 4, 9],)], cases=number_lists),
        Problem(
            second_largest,
            points=10,
            examples=[([3, 9, 5],), ([7],)],
            cases=number_lists,
            valid=lambda values: True,  # Any list of ints will do, so a failing one is shrunk.
            groups=[Group("the examples", 2), Group("repeated values", 3, with_repeats)],
        ),
        Problem(
            divisors,
            points=2,
            bonus=True,
            examples=[(12,)],
            cases=[(n,) for n in range(1, 200)],
            compare=any_order,
        ),
    ],
)
