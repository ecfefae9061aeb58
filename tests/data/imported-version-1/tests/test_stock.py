import unittest

from gradescope_utils.autograder_utils.decorators import weight

from stock import Shelf, worth


class Stock(unittest.TestCase):
    @weight(1)
    def test_worth(self):
        self.assertEqual(worth(2, 4), 8)

    @weight(2)
    def test_add(self):
        shelf = Shelf()
        self.assertEqual([shelf.add(item) for item in open("items.txt")], [1, 2])
