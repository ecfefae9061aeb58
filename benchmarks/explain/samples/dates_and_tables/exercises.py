"""Model-written exercises for the fault finder's benchmark."""
from stringlab.assignment import Assignment, Problem


def second_largest(numbers):
    """Return the second largest different value in a list of ints, or None if there is none."""
    different = sorted(set(numbers))
    if len(different) < 2:
        return None
    return different[-2]


def number_lists(rng):
    for numbers in ([], [4], [2, 2], [-3, -1], [0, 5], [7, 7, 3]):
        yield (numbers,)
    for _ in range(300):
        yield ([rng.randint(-9, 12) for _ in range(rng.randint(0, 8))],)


def moving_averages(values, width):
    """Return the list of the averages of every `width` neighbouring values, left to right.

    The width is at least 1. If there are fewer values than that, return an empty list.
    """
    averages = []
    for start in range(len(values) - width + 1):
        averages.append(sum(values[start:start + width]) / width)
    return averages


def windows(rng):
    yield ([], 1)
    yield ([3, 4], 2)
    yield ([3, 4], 3)
    for _ in range(300):
        yield ([rng.randint(-5, 20) for _ in range(rng.randint(0, 9))], rng.randint(1, 4))


def rotate_clockwise(grid):
    """Return a new grid: this one turned a quarter turn clockwise.

    A grid is a list of equally long lists, with at least one row and one column.
    """
    turned = []
    for col in range(len(grid[0])):
        turned.append([row[col] for row in reversed(grid)])
    return turned


def grids(rng):
    yield ([[1]],)
    yield ([[1, 2, 3]],)
    yield ([[1], [2], [3]],)
    for _ in range(300):
        rows, cols = rng.randint(1, 4), rng.randint(1, 4)
        yield ([[rng.randint(0, 9) for _ in range(cols)] for _ in range(rows)],)


def add_minutes(time, minutes):
    """Return the (hour, minute) tuple that a 24-hour clock shows `minutes` after `time`.

    The time is such a tuple too. The minutes are not negative, and may span several days.
    """
    hour, minute = time
    total = (hour * 60 + minute + minutes) % (24 * 60)
    return (total // 60, total % 60)


def times(rng):
    yield ((0, 0), 0)
    yield ((23, 59), 1)
    yield ((10, 30), 30)
    yield ((12, 0), 1440)
    for _ in range(300):
        time = (rng.randint(0, 23), rng.randint(0, 59))
        yield (time, rng.randint(0, rng.choice([30, 90, 600, 4000])))


def electricity_bill(units):
    """Return the bill in dollars for a whole number of units, rounded to two decimals.

    The first 100 units cost 0.12 each, the next 200 cost 0.15 each, and the rest 0.22 each.
    Every bill also has a fixed fee of 5.00, even when no units were used.
    """
    cheap = min(units, 100)
    middle = min(units - cheap, 200)
    dear = units - cheap - middle
    return round(5 + cheap * 0.12 + middle * 0.15 + dear * 0.22, 2)


def readings(rng):
    for units in (0, 1, 99, 100, 101, 200, 201, 299, 300, 301):
        yield (units,)
    for _ in range(300):
        yield (rng.randint(0, 600),)


def is_valid_date(year, month, day):
    """Return True if the month and the day make a real date in that year, and False if not.

    Leap years are those divisible by 4, except for centuries that are not divisible by 400.
    """
    if not 1 <= month <= 12:
        return False
    if month == 2:
        leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        last = 29 if leap else 28
    elif month in (4, 6, 9, 11):
        last = 30
    else:
        last = 31
    return 1 <= day <= last


def dates(rng):
    for year in (1900, 2000, 2023, 2024):
        for day in (28, 29, 30):
            yield (year, 2, day)
    for month in range(14):
        yield (2021, month, 31)
    for _ in range(300):
        year = rng.choice([1900, 2000, 2100, rng.randint(1890, 2110), rng.randint(1890, 2110)])
        month = rng.choice([2, rng.randint(-1, 14), rng.randint(1, 12)])
        day = rng.choice([0, 1, 28, 29, 30, 31, 32, rng.randint(-1, 33), rng.randint(1, 28)])
        yield (year, month, day)


def group_by_initial(words):
    """Return a dict from each lowercase first letter to the list of words that start with it.

    Words keep their order, their capitals and their repeats. Empty strings are left out.
    """
    groups = {}
    for word in words:
        if word:
            groups.setdefault(word[0].lower(), []).append(word)
    return groups


def word_lists(rng):
    pool = ["ant", "Ape", "axe", "a", "bee", "Bat", "bus", "cat", "Cow", "dog", "Elk", ""]
    yield ([],)
    yield ([""],)
    for _ in range(300):
        yield ([rng.choice(pool) for _ in range(rng.randint(0, 7))],)


def compress(text):
    """Replace each run of one letter by the letter and the run's length: 'aaabcc' is 'a3bc2'.

    A letter that stands alone gets no number. The text has only letters, and may be empty.
    """
    result = ""
    start = 0
    while start < len(text):
        end = start
        while end < len(text) and text[end] == text[start]:
            end += 1
        result += text[start]
        if end - start > 1:
            result += str(end - start)
        start = end
    return result


def texts(rng):
    for text in ("", "a", "aa", "abc", "aabaa", "z" * 12):
        yield (text,)
    for _ in range(300):
        runs = rng.randint(0, 5)
        yield ("".join(rng.choice("abcA") * rng.choice([1, 1, 2, 3, 5]) for _ in range(runs)),)


def prime_factors(n):
    """Return the list of the prime factors of a positive int, smallest first, with repeats."""
    factors = []
    divisor = 2
    while n > 1:
        if n % divisor == 0:
            factors.append(divisor)
            n //= divisor
        else:
            divisor += 1
    return factors


def positive_ints(rng):
    for n in (1, 2, 3, 4, 8, 9, 49, 97, 121, 360):
        yield (n,)
    for _ in range(300):
        yield (rng.randint(1, rng.choice([40, 500])),)


def best_team(scores):
    """Given a dict from team names to lists of scores, name the team with the best average.

    Scores are 0 or more. A tie goes to the name that is first in the alphabet. Teams with no
    scores are ignored, and if no team has any the answer is None.
    """
    best, best_average = None, -1
    for team in sorted(scores):
        if scores[team]:
            average = sum(scores[team]) / len(scores[team])
            if average > best_average:
                best, best_average = team, average
    return best


def score_tables(rng):
    teams = ["blue", "gold", "green", "pink", "red"]
    yield ({},)
    yield ({"red": []},)
    yield ({"red": [0, 0]},)
    yield ({"red": [4], "blue": [3, 5]},)
    for _ in range(300):
        names = rng.sample(teams, rng.randint(0, 4))
        yield ({name: [rng.randint(0, 6) for _ in range(rng.randint(0, 3))] for name in names},)


assignment = Assignment(
    title="Exercises",
    file="exercises.py",
    problems=[
        Problem(second_largest, points=10, examples=[([3, 9, 5],)], cases=number_lists),
        Problem(moving_averages, points=10, examples=[([2, 4, 6, 9], 2)], cases=windows),
        Problem(rotate_clockwise, points=10, examples=[([[1, 2], [3, 4]],)], cases=grids),
        Problem(add_minutes, points=10, examples=[((9, 45), 30)], cases=times),
        Problem(electricity_bill, points=10, examples=[(50,), (150,)], cases=readings),
        Problem(is_valid_date, points=10, examples=[(2021, 3, 14), (2021, 4, 31)], cases=dates),
        Problem(group_by_initial, points=10, examples=[(["ant", "bee", "axe"],)], cases=word_lists),
        Problem(compress, points=10, examples=[("aaabcc",)], cases=texts),
        Problem(prime_factors, points=10, examples=[(12,)], cases=positive_ints),
        Problem(best_team, points=10, examples=[({"red": [1, 3], "blue": [5]},)],
                cases=score_tables),
    ],
)
