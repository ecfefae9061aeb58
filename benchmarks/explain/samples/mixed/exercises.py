"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Problem, Script


class BankAccount:
    """BankAccount(owner, balance=0) is an account, with the attributes owner and balance.

    deposit(amount) adds the amount and returns nothing. withdraw(amount) takes the amount out and
    returns True, or changes nothing and returns False if there is not enough money. history()
    returns a list of the changes so far, oldest first, with withdrawals as negative numbers.
    """

    def __init__(self, owner, balance=0):
        self.owner = owner
        self.balance = balance
        self.changes = []

    def deposit(self, amount):
        self.balance += amount
        self.changes.append(amount)

    def withdraw(self, amount):
        if amount > self.balance:
            return False
        self.balance -= amount
        self.changes.append(-amount)
        return True

    def history(self):
        return list(self.changes)


def account_scripts(rng):
    for _ in range(80):
        steps = [rng.choice(["a = BankAccount('Ann')", "a = BankAccount('Raj', 50)"])]
        for _ in range(rng.randint(1, 6)):
            amount = rng.choice([10, 20, 30, 50])
            steps.append(rng.choice([f"a.deposit({amount})", f"a.withdraw({amount})"]))
        steps += ["a.balance", "a.history()", "a.owner"]
        if rng.random() < 0.3:
            steps += ["b = BankAccount('Bo', 5)", "b.history()", "b.balance"]
        yield Script(*steps)


class Clock:
    """Clock(hours, minutes) is a 24-hour clock.

    tick() moves it on by one minute, and add_minutes(n) by n minutes, where n is 0 or more. Neither
    returns anything. After 23:59 comes 00:00. str() of a clock gives a text such as '09:05'.
    """

    def __init__(self, hours, minutes):
        self.hours = hours
        self.minutes = minutes

    def tick(self):
        self.add_minutes(1)

    def add_minutes(self, n):
        total = self.hours * 60 + self.minutes + n
        self.hours = total // 60 % 24
        self.minutes = total % 60

    def __str__(self):
        return f"{self.hours:02}:{self.minutes:02}"


def clock_scripts(rng):
    for _ in range(120):
        hours, minutes = rng.choice([0, 7, 9, 10, 12, 22, 23]), rng.choice([0, 5, 9, 30, 58, 59])
        steps = [f"c = Clock({hours}, {minutes})"]
        for _ in range(rng.randint(1, 4)):
            n = rng.choice([0, 1, 10, 30, 45, 60, 135, 1500])
            steps += [rng.choice(["c.tick()", f"c.add_minutes({n})"]), "str(c)"]
        yield Script(*steps)


class Cart:
    """Cart() is an empty shopping cart. Prices are whole cents, and an item's price never changes.

    add(name, price, quantity=1) puts in that many more of the item. remove(name) takes out one of
    it, and does nothing if there is none. Neither returns anything. count() returns how many things
    are in the cart, total() their cost, and names() a sorted list of their names, each once.
    """

    def __init__(self):
        self.prices = {}
        self.quantities = {}

    def add(self, name, price, quantity=1):
        self.prices[name] = price
        self.quantities[name] = self.quantities.get(name, 0) + quantity

    def remove(self, name):
        if name in self.quantities:
            self.quantities[name] -= 1
            if self.quantities[name] == 0:
                del self.quantities[name]

    def count(self):
        return sum(self.quantities.values())

    def total(self):
        return sum(self.prices[name] * n for name, n in self.quantities.items())

    def names(self):
        return sorted(self.quantities)


def cart_scripts(rng):
    prices = {"milk": 120, "egg": 25, "tea": 300}
    for _ in range(100):
        steps = ["c = Cart()"]
        for _ in range(rng.randint(0, 6)):
            name = rng.choice(sorted(prices))
            steps.append(rng.choice([
                f"c.add({name!r}, {prices[name]})",
                f"c.add({name!r}, {prices[name]}, {rng.randint(2, 4)})",
                f"c.remove({name!r})",
            ]))
        yield Script(*steps, "c.count()", "c.total()", "c.names()")


class Student:
    """Student(name) is a student with the attribute name, and no scores yet.

    add_score(score) records a score from 0 to 100, ignores any other, and returns nothing.
    average() returns the mean of the scores, or 0.0 if there are none. best() returns the highest,
    or None if there are none. is_passing() says whether the average is at least 60.
    """

    def __init__(self, name):
        self.name = name
        self.scores = []

    def add_score(self, score):
        if 0 <= score <= 100:
            self.scores.append(score)

    def average(self):
        if not self.scores:
            return 0.0
        return sum(self.scores) / len(self.scores)

    def best(self):
        return max(self.scores, default=None)

    def is_passing(self):
        return self.average() >= 60


STUDENT_SCRIPTS = [
    Script("s = Student('Mia')", "s.name", "s.average()", "s.best()", "s.is_passing()"),
    Script("s = Student('Mia')", "s.add_score(80)", "s.add_score(91)", "s.add_score(73)",
           "s.average()", "s.best()", "s.is_passing()", "s.average()"),
    Script("s = Student('Leo')", "s.add_score(100)", "s.add_score(20)", "s.is_passing()"),
    Script("s = Student('Leo')", "s.add_score(105)", "s.add_score(-5)", "s.add_score(50)",
           "s.average()", "s.best()", "s.is_passing()"),
    Script("s = Student('Kim')", "s.add_score(0)", "s.best()", "s.add_score(45)", "s.average()"),
    Script("s = Student('Kim')", "t = Student('Sam')", "s.add_score(70)", "t.add_score(40)",
           "s.average()", "t.best()"),
]


def print_diamond(n):
    """Print a diamond of stars whose top half, with the middle row, has n rows (n is 1 or more).

    The rows have 1, 3, 5, ... stars and are centred with spaces. The middle row has no spaces
    before it. Return nothing.
    """
    for row in list(range(1, n + 1)) + list(range(n - 1, 0, -1)):
        print(" " * (n - row) + "*" * (2 * row - 1))


def parse_duration(text):
    """Return the number of seconds in a text such as '3:07' (minutes, a colon, seconds).

    The minutes are one or more digits. The seconds are exactly two digits, from 00 to 59. Raise
    ValueError for any other text.
    """
    parts = text.split(":")
    if len(parts) != 2 or not parts[0].isdigit() or not parts[1].isdigit():
        raise ValueError("not minutes:seconds")
    if len(parts[1]) != 2 or int(parts[1]) > 59:
        raise ValueError("bad seconds")
    return int(parts[0]) * 60 + int(parts[1])


def durations(rng):
    for _ in range(150):
        minutes = rng.choice([0, 1, 3, 9, 12, 75, 120])
        seconds = rng.choice([0, 5, 7, 10, 30, 45, 59])
        good = f"{minutes}:{seconds:02}"
        bad = [f"{minutes}:60", f"{minutes}:85", f"{minutes}:5", f"{minutes}:005", f"-{good}", "",
               f"{minutes}", f"{good}:00", f":{seconds:02}", f"{minutes}:ab", f"x:{seconds:02}"]
        yield (good if rng.random() < 0.55 else rng.choice(bad),)


def month_length(year, month):
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def add_days(year, month, day, n):
    """Return the date n days (0 or more) after the given one, as a tuple (year, month, day).

    A leap year is divisible by 4, except that a year divisible by 100 must be divisible by 400 too.
    Do not use datetime or calendar. You will want some helper functions.
    """
    day += n
    while day > month_length(year, month):
        day -= month_length(year, month)
        month += 1
        if month > 12:
            year, month = year + 1, 1
    return (year, month, day)


def dates(rng):
    for _ in range(250):
        year, month = rng.choice([1900, 1999, 2000, 2023, 2024, 2100]), rng.randint(1, 12)
        day = rng.choice([1, 15, 28, month_length(year, month)])
        yield (year, month, day, rng.choice([0, 1, 2, 7, 30, 45, 100, 365, 800]))


def is_date(year, month, day, n):
    return year >= 1 and 1 <= month <= 12 and 1 <= day <= month_length(year, month) and n >= 0


def game_state(board):
    """Return the state of a game of tic-tac-toe: 'X' or 'O' for a winner, 'draw' or 'playing'.

    The board is a list of three rows, each a list of three of 'X', 'O' and '.' (empty), from a real
    game in which X began. It is a draw only if it is full and nobody has won. Use helper functions.
    """
    lines = list(board)
    for column in range(3):
        lines.append([row[column] for row in board])
    lines.append([board[i][i] for i in range(3)])
    lines.append([board[i][2 - i] for i in range(3)])
    for player in "XO":
        if [player] * 3 in lines:
            return player
    if any("." in row for row in board):
        return "playing"
    return "draw"


def boards(rng):
    for _ in range(250):
        board = [["."] * 3 for _ in range(3)]
        for turn, cell in enumerate(rng.sample(range(9), rng.choice([0, 2, 4, 6, 7, 8, 9, 9, 9]))):
            board[cell // 3][cell % 3] = "XO"[turn % 2]
            if game_state(board) != "playing":
                break
        yield (board,)


assignment = Assignment(
    title="Classes and functions",
    file="answers.py",
    problems=[
        Problem(BankAccount, 1, cases=account_scripts, examples=[
            Script("a = BankAccount('Ann', 50)", "a.withdraw(20)", "a.balance", "a.history()")]),
        Problem(Clock, 1, cases=clock_scripts, examples=[
            Script("c = Clock(9, 59)", "c.tick()", "str(c)")]),
        Problem(Cart, 1, cases=cart_scripts, examples=[
            Script("c = Cart()", "c.add('egg', 25, 6)", "c.remove('egg')", "c.total()")]),
        Problem(Student, 1, examples=STUDENT_SCRIPTS),
        Problem(print_diamond, 1, effects=["output"], examples=[(1,), (2,), (3,), (4,), (7,)]),
        Problem(parse_duration, 1, effects=["exception"], cases=durations,
                examples=[("3:07",), ("3:75",)], valid=lambda text: text.isascii()),
        Problem(add_days, 1, examples=[(2024, 2, 27, 3)], cases=dates, valid=is_date),
        Problem(game_state, 1, cases=boards, examples=[
            ([["X", "X", "X"], ["O", "O", "."], [".", ".", "."]],)]),
    ],
)
