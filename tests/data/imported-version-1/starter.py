def worth(count, price):
    """
    >>> worth(2, 3)
    6
    """
    pass


class Shelf:
    def __init__(self):
        pass

    def add(self, item):
        pass
