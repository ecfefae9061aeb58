import unittest

from answer import is_word


class WordsTest(unittest.TestCase):
    def test_a_whole_line(self):
        self.assertEqual(is_word("pear"), True)
        self.assertEqual(is_word("ear"), False)
