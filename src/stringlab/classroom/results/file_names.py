"""The names of the files and folders in a results folder."""

from ..people.gradebook import ENDINGS

GRADES = "grades.csv"
INDEX = "index.html"
FEEDBACK = "feedback"
FEEDBACK_ZIP = "feedback.zip"
STORED = "results.json"
MARKS = "marks.csv"
INTERRUPTED = "interrupted"
WHY_KEPT = "why.txt"
"""In a copy of earlier results, what the run that replaced them lost."""

UPLOADS = [*(f"gradebook{ending}" for ending in ENDINGS), FEEDBACK_ZIP]
"""The files that go back to the platform."""
REPLACED = [GRADES, INDEX, FEEDBACK, STORED, *UPLOADS]
"""All that a run may replace. swap.py needs grades.csv to come first."""
