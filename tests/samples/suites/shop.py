"""A right answer, which the suites beside it test."""

LIMIT = 3
SOURCE = __file__


class SoldOutError(Exception):
    pass


def total(prices):
    """
    >>> total([1, 2])
    3
    >>> total([]) == 0
    1
    >>> total(None)
    Traceback (most recent call last):
        ...
    TypeError: 'NoneType' object is not iterable
    >>> import inspect
    >>> "while" in inspect.getsource(total).split('"' * 3)[2]
    False
    >>> total([5])  # doctest: +SKIP
    0
    """
    return sum(prices)


def mean(prices):
    """
    >>> mean([1, 1, 2])  # doctest: +ELLIPSIS
    1.33...
    >>> _ > 1
    True
    >>> mean([])  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    errors.ValueError: whatever
    """
    if not prices:
        raise ValueError("no prices")
    return sum(prices) / len(prices)


def is_free(price):
    """
    >>> is_free(0), is_free(1)
    (True, False)
    >>> from helper import defines
    >>> defines(SOURCE, "is_free")
    True
    >>> eval("1 +")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    SyntaxError: ...
    """
    return price == 0


def receipt(names):
    """
    >>> receipt(["a", "b"])
    a
    <BLANKLINE>
    b
    >>> receipt(["a   b"])  # doctest: +NORMALIZE_WHITESPACE
    a b
    >>> for name in "xy":
    ...     receipt([name])
    x
    y
    """
    print("\n\n".join(names), end="")
    print()


def greet():
    print("Hello,", input("Name? "))


class Basket:
    """
    >>> basket = Basket()
    >>> basket.add("a")
    >>> basket
    Basket(['a'])
    >>> for item in "bcd":
    ...     basket.add(item)
    Traceback (most recent call last):
    shop.SoldOutError: full
    """

    def __init__(self):
        self.items = []

    def add(self, item):
        if len(self.items) >= 3:
            raise SoldOutError("full")
        self.items.append(item)

    def __repr__(self):
        return f"Basket({self.items})"


if __name__ == "__main__":
    greet()
