"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Problem


def runner_up(scores):
    """Return the second largest distinct score, or None if there is none."""
    distinct = sorted(set(scores))
    return distinct[-2] if len(distinct) > 1 else None


def is_perfect(n):
    """Return whether n (0 or more) is positive and the sum of its smaller divisors."""
    return n > 0 and sum(d for d in range(1, n) if n % d == 0) == n


def add_minutes(time, minutes):
    """Return the 24-hour (hour, minute) tuple that is minutes (0 or more) after time."""
    return divmod((time[0] * 60 + time[1] + minutes) % 1440, 60)


def group_by_length(words):
    """Return a dict from each length to the words of that length, in order, without repeats."""
    groups = {}
    for word in dict.fromkeys(words):
        groups.setdefault(len(word), []).append(word)
    return groups


def acronym(phrase):
    """Return the initials in capitals, skipping 'of', 'the' and 'and' in any case."""
    return "".join(w[0] for w in phrase.upper().split() if w not in ("OF", "THE", "AND"))


def count_peaks(heights):
    """Count the items that have two neighbours and are strictly higher than both."""
    return sum(a < b > c for a, b, c in zip(heights, heights[1:], heights[2:]))


def parking_fee(minutes, member):
    """Up to 30 minutes is free. Else charge 3 per started hour, at most 20, less 2 for members."""
    if minutes <= 30:
        return 0
    return min(20, 3 * ((minutes + 59) // 60)) - (2 if member else 0)


def stock_left(stock, sold):
    """Return a dict of stock less sold. Drop items at 0 or below; ignore unknown sold items."""
    return {item: n - sold.get(item, 0) for item, n in stock.items() if n > sold.get(item, 0)}


def chunks(items, size):
    """Split items into lists of size (1 or more) items; the last may be shorter, not empty."""
    return [items[i : i + size] for i in range(0, len(items), size)]


def number_lists(rng):
    for _ in range(300):
        yield ([rng.randint(-6, 9) for _ in range(rng.randint(0, 8))],)


def naturals(rng):
    for n in [*range(250), 496, 8128]:
        yield (n,)
    for _ in range(48):
        yield (rng.randint(250, 900),)


def times(rng):
    for _ in range(300):
        hour = rng.choice([0, 23, rng.randrange(24), rng.randrange(24)])
        minute = rng.choice([0, 30, 59, rng.randrange(60)])
        yield ((hour, minute), rng.choice([0, 1, 30, 60, rng.randrange(200), rng.randrange(4000)]))


def word_lists(rng):
    words = ["a", "I", "to", "be", "cat", "dog", "ant", "tree", "fish", "apple"]
    for _ in range(300):
        yield (rng.choices(words, k=rng.randint(0, 7)),)


def phrases(rng):
    words = ["of", "the", "The", "and", "AND", "bank", "Art", "theory", "office", "a", "he", "New"]
    for _ in range(300):
        yield (rng.choice([" ", " ", " ", "  "]).join(rng.choices(words, k=rng.randint(0, 5))),)


def stays(rng):
    for _ in range(300):
        yield (rng.choice([0, 30, 31, 60, 120, *rng.sample(range(700), 5)]), rng.random() < 0.5)


def stocks(rng):
    items = ["pen", "ink", "cup", "map", "hat"]
    for _ in range(300):
        stock = {item: rng.randint(0, 8) for item in rng.sample(items, rng.randint(0, 5))}
        yield (stock, {item: rng.randint(1, 6) for item in rng.sample(items, rng.randint(0, 3))})


def lists_and_sizes(rng):
    for (items,) in number_lists(rng):
        yield (items, rng.randint(1, 4))


assignment = Assignment(
    title="Exercises",
    file="exercises.py",
    problems=[
        Problem(runner_up, points=10, examples=[([3, 8, 5],)], cases=number_lists),
        Problem(is_perfect, points=10, examples=[(6,), (8,)], cases=naturals),
        Problem(add_minutes, points=10, examples=[((9, 45), 20)], cases=times),
        Problem(group_by_length, points=10, examples=[(["to", "cat", "be"],)], cases=word_lists),
        Problem(acronym, points=10, examples=[("bank of Art",)], cases=phrases),
        Problem(count_peaks, points=10, examples=[([1, 3, 2, 5, 4],)], cases=number_lists),
        Problem(parking_fee, points=10, examples=[(90, False)], cases=stays),
        Problem(stock_left, points=10, examples=[({"pen": 4}, {"pen": 1})], cases=stocks),
        Problem(chunks, points=10, examples=[([1, 2, 3, 4, 5], 2)], cases=lists_and_sizes),
    ],
)
