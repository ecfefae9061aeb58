"""The parts of the test runner in suites.py: unittest, pytest and doctest, a test at a time."""
