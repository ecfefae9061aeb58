import unittest

import shop
from gradescope_utils.autograder_utils.decorators import (
    hide_errors,
    leaderboard,
    number,
    partial_credit,
    tags,
    visibility,
    weight,
)


class Shop(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.basket = shop.Basket()

    @weight(1.5)
    @number("1.1")
    @tags("sums", "easy")
    def test_1(self):
        """Adds up"""
        self.assertEqual(shop.total([1, 2, 3]), 6)

    @partial_credit(3)
    def test_2(self, set_score=None):
        """Finds means"""
        set_score(sum(shop.mean([0, n]) == n / 2 for n in (1, 2, 4)))

    @weight(2)
    @visibility("after_published")
    def test_3(self):
        """Takes three"""
        for item in "abc":
            self.basket.add(item)

    @weight(4)
    @hide_errors("Count again.")
    def test_4(self):
        """Is then full"""
        self.assertRaises(shop.SoldOutError, self.basket.add, "d")

    @leaderboard("limit", "asc")
    def test_5(self, set_leaderboard_value=None):
        set_leaderboard_value(shop.LIMIT)
