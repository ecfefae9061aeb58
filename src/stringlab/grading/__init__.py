"""Grade one hw3b.py: `check("hw3b.py")` returns a Report. Uses only the standard library."""

from .grader import check
from .report import Failure, Finding, ProblemResult, Report

__all__ = ["Failure", "Finding", "ProblemResult", "Report", "check"]
