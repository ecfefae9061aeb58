import contextlib
import importlib
import io
import runpy
import sys
import unittest
from unittest import mock

import shop
from helper import TOTALS
from shop import LIMIT, Basket, SoldOutError, greet, is_free, mean, receipt, total

EVENTS = []


def setUpModule():
    EVENTS.append("module")


class Totals(unittest.TestCase):
    def assertTotal(self, prices, expected):
        self.assertEqual(total(prices), expected)

    def test_own_method(self):
        self.assertTotal([1, 2], 3)

    def test_subtests(self):
        for prices, expected in TOTALS:
            with self.subTest(prices=prices):
                self.assertEqual(total(prices), expected)

    def test_near(self):
        self.assertAlmostEqual(mean([1, 1, 2]), 1.3333333)

    def test_message(self):
        with self.assertRaises(ValueError) as caught:
            mean([])
        self.assertEqual(caught.exception.args[0], "no prices")

    def test_regex(self):
        self.assertRaisesRegex(Exception, "^no", mean, [])

    def test_false(self):
        self.assertFalse(is_free(1))

    def test_is(self):
        self.assertIs(is_free(1), False)

    def test_constant(self):
        self.assertEqual(3, LIMIT)

    @unittest.skip("extra")
    def test_skipped(self):
        self.fail()

    def test_skips_itself(self):
        if total([]) == 0:
            self.skipTest("enough")
        self.fail()

    @unittest.expectedFailure
    def test_must_fail(self):
        self.assertEqual(total([1, 2]), 4)


for index, (prices, expected) in enumerate(TOTALS):
    setattr(Totals, f"test_made_{index}", lambda self, p=prices, e=expected: self.assertTotal(p, e))


class TestMixin:
    def test_inherited(self):
        self.assertListEqual(self.basket.items[:1], ["a"])


class Baskets(TestMixin, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        EVENTS.append("class")
        cls.basket = Basket()
        cls.basket.add("a")
        cls.addClassCleanup(EVENTS.append, "cleaned")

    @classmethod
    def tearDownClass(cls):
        EVENTS.append("torn down")

    def test_1_fills(self):
        self.basket.add("b")
        self.basket.add("c")

    def test_2_is_full(self):
        self.assertRaises(SoldOutError, self.basket.add, "d")

    def test_cleanup(self):
        self.addCleanup(lambda: self.assertEqual(len(self.basket.items), 3))


class Console(unittest.TestCase):
    def setUp(self):
        self.output = io.StringIO()
        sys.stdout, self.saved = self.output, sys.stdout

    def tearDown(self):
        sys.stdout = self.saved

    def test_events(self):
        self.assertEqual(EVENTS, ["module", "class", "torn down", "cleaned"])

    @mock.patch("builtins.input", return_value="A")
    def test_patched_input(self, asked):
        greet()
        self.assertEqual(self.output.getvalue(), "Hello, A\n")

    def test_stdin(self):
        with mock.patch("sys.stdin", io.StringIO("B")):
            greet()
        self.assertEqual(self.output.getvalue(), "Name? Hello, B\n")

    def test_patched_module(self):
        with mock.patch("shop.print", create=True) as printed:
            receipt(["a"])
        printed.assert_any_call("a", end="")

    def test_as_program(self):
        with mock.patch("sys.stdin", io.StringIO("C\n")), contextlib.suppress(SystemExit):
            runpy.run_path("shop.py", run_name="__main__")
        self.assertIn("Hello, C", self.output.getvalue())

    def test_imported_again(self):
        with mock.patch.dict(sys.modules):
            del sys.modules["shop"]
            again = importlib.import_module("shop")
        self.assertIsNot(again, shop)
        self.assertEqual(again.LIMIT, 3)


class Waiting(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.prices = [1, 2]

    async def test_total(self):
        self.assertEqual(total(self.prices), 3)


if __name__ == "__main__":
    raise SystemExit("A test file is not run as a program.")
