"""Grade a whole class. Start reading at `grade_class`, in run.py.

    submissions/  who handed in which file, and each platform's formats
    batch.py      grade those files, in the processes of workers.py
    people/       the roster, the gradebook and the instructor's marks
    similarity/   solutions that are alike
    results/      the results folder: store it, update it and write its files

The autograder bundles import this package where there is only the standard library. So Jinja and
PyYAML are imported inside the functions that use them.
"""

from .run import ClassResult, Listener, Options, grade_class

__all__ = ["ClassResult", "Listener", "Options", "grade_class"]
