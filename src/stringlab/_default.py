"""The assignment that is graded when none is named. The engine reaches Homework 3b only here."""

from pathlib import Path

from . import hw3b
from .assignment.loading import with_stored_cases

_PACKAGE = Path(__file__).parent
assignment = with_stored_cases(hw3b.assignment, [_PACKAGE / "hw3b", _PACKAGE / "solutions"])
