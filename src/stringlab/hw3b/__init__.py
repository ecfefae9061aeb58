"""CMU 15-112's Homework 3b, written as any instructor's assignment is.

To make a variant of it:

    from stringlab.hw3b import assignment as hw3b

    assignment = hw3b.replace(file="lab5.py", problems=[hw3b["playPoker"].replace(points=20)])
"""

from ..assignment import Assignment
from .decoders import DECODER_1, DECODER_2, DECODER_3
from .function_names import FUNCTION_NAMES
from .mastermind import MASTERMIND
from .poker import POKER
from .rules import RULES

__all__ = ["assignment"]

assignment = Assignment(
    title="Homework 3b",
    file="hw3b.py",
    problems=[MASTERMIND, POKER, FUNCTION_NAMES, DECODER_1, DECODER_2, DECODER_3],
    introduction="""
        These problems are about strings, and come from Carnegie Mellon University's
        15-112. The grader tries many more inputs than the examples, so solve each
        problem in general: do not hard-code answers.
    """,
    rules=RULES,
    header=["name", "Andrew ID", "section"],
    own_modules=False,  # Autolab takes the one file.
    course_modules=["cs112_*", "cmu_112_graphics", "basic_graphics", "linter", "*_linter"],
    seed=112,
)
