"""Model-written exercises for the fault finder's benchmark."""
from stringlab.assignment import Assignment, Problem


def insert_position(x, seq):
    """Return the first index at which x can go into the sorted list or tuple seq so that it
    stays sorted. If x is larger than every item, that is len(seq)."""
    for i, item in enumerate(seq):
        if x <= item:
            return i
    return len(seq)


def remove_duplicates(values):
    """Return a list of the values with only the first occurrence of each, in the same order."""
    result = []
    for value in values:
        if value not in result:
            result.append(value)
    return result


def top_k(values, k):
    """Return a list of the k largest values, largest first. Repeats count separately. If there
    are fewer than k values, return them all. k is 0 or more."""
    return sorted(values, reverse=True)[:k]


def rank_teams(teams):
    """Given a list of (name, points) tuples, return a list of the same tuples with the most
    points first. Teams with equal points go in alphabetical order."""
    return sorted(teams, key=lambda team: (-team[1], team[0]))


def digital_root(n):
    """Add up the digits of the integer n, ignoring its sign, and repeat with the sum until one
    digit is left. Return that digit as an int."""
    n = abs(n)
    while n >= 10:
        total = 0
        while n > 0:
            total += n % 10
            n //= 10
        n = total
    return n


def primes_up_to(n):
    """Return a list of all primes less than or equal to the integer n, smallest first."""
    primes = []
    for candidate in range(2, n + 1):
        if all(candidate % prime != 0 for prime in primes):
            primes.append(candidate)
    return primes


def word_counts(text):
    """Return a dict from each word of text, in lower case, to the number of times it occurs,
    ignoring case. Words are separated by one or more spaces."""
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def compress(text):
    """Replace each run of equal letters by the letter and the length of the run, so that
    'aaabcc' gives 'a3b1c2'. The empty string gives the empty string."""
    result = ""
    start = 0
    for i in range(1, len(text) + 1):
        if i == len(text) or text[i] != text[start]:
            result += text[start] + str(i - start)
            start = i
    return result


def second_largest(values):
    """Return the second largest distinct number in the list, or None if there is none."""
    distinct = sorted(set(values))
    if len(distinct) < 2:
        return None
    return distinct[-2]


def group_by_price(prices):
    """Given a dict from item to price, return a dict from each price to the alphabetically
    sorted list of the items with that price."""
    groups = {}
    for item in sorted(prices):
        groups.setdefault(prices[item], []).append(item)
    return groups


TEAMS = ["ants", "bears", "crows", "deer", "eels", "foxes", "geese", "hares"]
WORDS = ["the", "The", "THE", "a", "A", "cat", "Cat", "cats", "sat", "at", "on", "mat", "then"]
ITEMS = ["apple", "bread", "corn", "egg", "fig", "jam", "milk", "rice", "tea"]


def numbers(rng, low, high, longest):
    return [rng.randint(low, high) for _ in range(rng.randint(0, longest))]


def positions(rng):
    yield (3, [])
    yield (3, ())
    yield (3, [3])
    for _ in range(300):
        seq = sorted(numbers(rng, -8, 12, 9))
        yield (rng.randint(-10, 14), rng.choice([list, tuple])(seq))


def repeats(rng):
    yield ([],)
    yield ([4, 4, 4, 4],)
    for _ in range(300):
        yield (numbers(rng, -2, rng.choice([2, 6, 20]), 10),)


def tops(rng):
    yield ([], 0)
    yield ([], 2)
    yield ([5, 5, 1], 2)
    for _ in range(300):
        values = numbers(rng, rng.choice([-12, 0]), 15, 9)
        yield (values, rng.randint(0, len(values) + 1))


def leagues(rng):
    yield ([],)
    for _ in range(300):
        most = rng.choice([3, 12, 30])
        yield ([(name, rng.randint(0, most)) for name in rng.sample(TEAMS, rng.randint(1, 7))],)


def integers(rng):
    for n in (0, 1, 9, 10, 19, 99, 100, 199, -7, -10):
        yield (n,)
    for _ in range(300):
        n = rng.randint(0, 10 ** rng.randint(1, 9))
        yield (-n if rng.random() < 0.15 else n,)


def limits(rng):
    for n in range(-2, 51):
        yield (n,)
    for _ in range(60):
        yield (rng.randint(51, 300),)


def sentences(rng):
    yield ("",)
    yield ("  ",)
    for _ in range(300):
        gap = rng.choice([" ", " ", " ", "  "])
        text = gap.join(rng.choice(WORDS) for _ in range(rng.randint(1, 8)))
        yield (text + rng.choice(["", "", "", " "]),)


def letter_runs(rng):
    yield ("",)
    yield ("a",)
    yield ("b" * 12,)
    for _ in range(300):
        runs = [rng.choice("abcde") * rng.randint(1, 4) for _ in range(rng.randint(1, 5))]
        yield ("".join(runs),)


def contenders(rng):
    yield ([],)
    yield ([7],)
    yield ([7, 7],)
    for _ in range(300):
        low, high = rng.choice([(0, 4), (1, 30), (-9, 9), (-15, -1)])
        yield (numbers(rng, low, high, 8),)


def price_lists(rng):
    yield ({},)
    for _ in range(300):
        most = rng.choice([2, 5, 12])
        yield ({item: rng.randint(1, most) for item in rng.sample(ITEMS, rng.randint(1, 7))},)


assignment = Assignment(
    title="Exercises",
    file="exercises.py",
    problems=[
        Problem(insert_position, points=10, examples=[(4, [1, 3, 5])], cases=positions),
        Problem(remove_duplicates, points=10, examples=[([1, 2, 1, 3],)], cases=repeats),
        Problem(top_k, points=10, examples=[([4, 9, 1, 7], 2)], cases=tops),
        Problem(rank_teams, points=10, examples=[([("ants", 3), ("bears", 7)],)], cases=leagues),
        Problem(digital_root, points=10, examples=[(942,)], cases=integers),
        Problem(primes_up_to, points=10, examples=[(10,)], cases=limits),
        Problem(word_counts, points=10, examples=[("the cat on the mat",)], cases=sentences),
        Problem(compress, points=10, examples=[("aaabcc",)], cases=letter_runs),
        Problem(second_largest, points=10, examples=[([3, 8, 5],)], cases=contenders),
        Problem(group_by_price, points=10, examples=[({"egg": 2, "fig": 2, "tea": 5},)],
                cases=price_lists),
    ],
)
