def worth(count, price):
    """
    >>> worth(2, 3)
    6
    """
    return count * price


class Shelf:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)
        return len(self.items)
