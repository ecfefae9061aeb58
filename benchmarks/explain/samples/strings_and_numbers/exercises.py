"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Problem


def count_even_digits(n):
    """Return how many digits of the integer n are even. n may be negative; 0 has one digit."""
    n = abs(n)
    if n == 0:
        return 1
    count = 0
    while n > 0:
        if n % 2 == 0:
            count += 1
        n //= 10
    return count


def days_in_month(month, year):
    """Return the number of days in a month (1 to 12) of the given year.

    A leap year is divisible by 4, except that a year divisible by 100 must also be divisible
    by 400.
    """
    if month == 2:
        leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        return 29 if leap else 28
    if month in (4, 6, 9, 11):
        return 30
    return 31


def hailstone_peak(n):
    """Return the largest integer in the hailstone sequence that starts at n (n >= 1).

    An even number is followed by its half, an odd one by three times itself plus one. The
    sequence includes n, and stops at 1.
    """
    peak = n
    while n != 1:
        if n % 2 == 0:
            n //= 2
        else:
            n = 3 * n + 1
        peak = max(peak, n)
    return peak


def next_prime(n):
    """Return the smallest prime that is greater than n (n >= 0)."""
    candidate = max(n + 1, 2)
    divisor = 2
    while divisor * divisor <= candidate:
        if candidate % divisor == 0:
            candidate += 1
            divisor = 2
        else:
            divisor += 1
    return candidate


def parking_fee(minutes):
    """Return the fee in whole dollars for parking this many minutes.

    Up to and including 30 minutes is free. A longer stay costs 3 dollars for every hour or part
    of an hour, counted from arrival, but never more than 20 dollars.
    """
    if minutes <= 30:
        return 0
    hours = (minutes + 59) // 60
    return min(3 * hours, 20)


def triangle_kind(a, b, c):
    """Return "equilateral", "isosceles" or "scalene" for three positive side lengths.

    Return "invalid" unless each side is shorter than the other two together.
    """
    if a + b <= c or a + c <= b or b + c <= a:
        return "invalid"
    if a == b == c:
        return "equilateral"
    if a == b or b == c or a == c:
        return "isosceles"
    return "scalene"


def years_to_save(balance, percent, deposit, goal):
    """Return how many whole years pass until the balance is at least the goal.

    At the end of each year the balance first earns `percent` per cent interest, and then
    `deposit` is added to it.
    """
    years = 0
    while balance < goal:
        balance += balance * percent / 100
        balance += deposit
        years += 1
    return years


def is_palindrome(text):
    """Return whether text reads the same backwards, ignoring case and all but its letters."""
    letters = ""
    for ch in text.lower():
        if ch.isalpha():
            letters += ch
    return letters == letters[::-1]


def compress(text):
    """Write each run of one letter as the letter and its length: "aaabcc" gives "a3b1c2".

    The empty string gives the empty string.
    """
    result = ""
    start = 0
    while start < len(text):
        end = start
        while end < len(text) and text[end] == text[start]:
            end += 1
        result += text[start] + str(end - start)
        start = end
    return result


def caesar(message, shift):
    """Move each letter `shift` places on in the alphabet (0 to 25), going round from z to a.

    Letters keep their case. Other characters stay as they are.
    """
    result = ""
    for ch in message:
        if ch.isalpha():
            base = ord("A") if ch.isupper() else ord("a")
            ch = chr(base + (ord(ch) - base + shift) % 26)
        result += ch
    return result


def longest_word(sentence):
    """Return the longest word of a sentence whose words are separated by spaces.

    Of equally long words return the first. If there are no words, return "".
    """
    best = ""
    for word in sentence.split():
        if len(word) > len(best):
            best = word
    return best


def to_binary(n):
    """Return the binary digits of n (n >= 0) as a string with no extra zeros. Use recursion."""
    if n < 2:
        return str(n)
    return to_binary(n // 2) + str(n % 2)


def count_pair(text, pair):
    """Return how often the two-character string `pair` occurs in text. Use recursion.

    Occurrences may overlap: "aa" occurs twice in "aaa".
    """
    if len(text) < 2:
        return 0
    if text[:2] == pair:
        return 1 + count_pair(text[1:], pair)
    return count_pair(text[1:], pair)


def integers(rng):
    yield (0,)
    for _ in range(120):
        size = 10 ** rng.randint(1, 6)
        yield (rng.randint(-size // 3, size),)


def months(rng):
    for year in (1900, 2000, 2023, 2024, 2100):
        for month in range(1, 13):
            yield (month, year)
    for _ in range(60):
        yield (rng.choice([2, rng.randint(1, 12)]), rng.randint(1600, 2400))


def starts(rng):
    for n in range(1, 21):
        yield (n,)
    for _ in range(40):
        yield (rng.randint(21, 300),)


def small_numbers(rng):
    for n in range(26):
        yield (n,)
    for _ in range(50):
        yield (rng.randint(26, 400),)


def sides(rng):
    for _ in range(200):
        yield (rng.randint(1, 7), rng.randint(1, 7), rng.randint(1, 7))


def phrases(rng):
    for _ in range(150):
        half = "".join(rng.choices("abnot", k=rng.randint(0, 4)))
        letters = half + rng.choice(["", "e", "e", "er", "ma"]) + half[::-1]
        if rng.random() < 0.25:
            letters = rng.choice("abst") + letters + rng.choice("abst")
        text = ""
        for ch in letters:
            text += ch.upper() if rng.random() < 0.15 else ch
            if rng.random() < 0.2:
                text += rng.choice("  ,.!?'")
        yield (text,)


def runs(rng):
    for _ in range(100):
        lengths = rng.choices([1, 1, 1, 2, 2, 3, 4, 11], k=rng.randint(0, 4))
        yield ("".join(rng.choice("abcd") * length for length in lengths),)


def messages(rng):
    words = ["Hello", "zoo", "at", "XYZ", "dawn!", "Meet", "me,", "42", "lazy", "Zebra", "A"]
    for _ in range(120):
        yield (" ".join(rng.choices(words, k=rng.randint(0, 3))), rng.randint(0, 25))


assignment = Assignment(
    title="Numbers and strings",
    file="answers.py",
    problems=[
        Problem(count_even_digits, 1, examples=[(1234,), (-80,)], cases=integers,
                valid=lambda n: True),
        Problem(days_in_month, 1, examples=[(1, 2023), (2, 2024)], cases=months),
        Problem(hailstone_peak, 1, examples=[(3,), (8,)], cases=starts, valid=lambda n: n >= 1),
        Problem(next_prime, 1, examples=[(7,), (20,)], cases=small_numbers),
        Problem(parking_fee, 1,
                examples=[(10,), (30,), (31,), (60,), (61,), (150,), (360,), (400,), (900,)]),
        Problem(triangle_kind, 1, examples=[(3, 4, 5), (1, 2, 3)], cases=sides,
                valid=lambda a, b, c: min(a, b, c) > 0),
        Problem(years_to_save, 1,
                examples=[(100, 10, 0, 150), (1000, 5, 100, 2000), (500, 3, 50, 400),
                          (0, 0, 25, 100), (0, 10, 100, 220), (200, 2, 10, 200),
                          (1000, 7, 0, 5000)]),
        Problem(is_palindrome, 1, examples=[("Never odd, or even!",), ("python",)],
                cases=phrases, valid=lambda text: True),
        Problem(compress, 1, examples=[("aaabcc",), ("",)], cases=runs),
        Problem(caesar, 1, examples=[("abc", 1), ("Hello, Zoe!", 3)], cases=messages,
                valid=lambda message, shift: 0 <= shift <= 25),
        Problem(longest_word, 1,
                examples=[("the quick brown fox",), ("I like programming",), ("hello",), ("",),
                          ("elephants are big",), ("a bb cc d",), ("we walked to the zoo",)]),
        Problem(to_binary, 1, examples=[(6,), (0,)], cases=small_numbers),
        Problem(count_pair, 1,
                examples=[("banana", "an"), ("aaa", "aa"), ("", "hi"), ("hi", "hi"),
                          ("hello", "xy"), ("this is his", "is"), ("h", "hi"), ("oh ho", "ho")]),
    ],
)
