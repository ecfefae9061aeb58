import unittest

from grades import average, letter


class GradesTest(unittest.TestCase):
    def test_edge(self):
        self.assertEqual(letter(90), "A")

    def test_low(self):
        self.assertEqual(letter(12), "C")

    def test_mean(self):
        self.assertAlmostEqual(average([1, 1, 2]), 4 / 3)

    def test_empty(self):
        with self.assertRaises(ValueError):
            average([])
