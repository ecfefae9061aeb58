"""CMU 15-112's Homework 3b, written as any instructor's assignment is.

To make a variant of it:

    from stringlab.hw3b import assignment as hw3b

    assignment = hw3b.replace(file="lab5.py", problems=[hw3b["playPoker"].replace(points=20)])
"""

from ..assignment import Assignment, Rules, StyleGuide
from .decoder_problems import DECODER_1, DECODER_2, DECODER_3
from .mastermind_problem import MASTERMIND
from .names_problem import FUNCTION_NAMES
from .poker_problem import POKER

# The course's rules: those of the handout, its linter and its style guide.

# Each key is one or more banned tokens, with spaces between them.
_ADVICE = {
    "class": "Use plain functions.",
    "del": "Build a new string without that part.",
    "global nonlocal globals vars": "Pass values in as parameters, and return the results.",
    "lambda": "Write a helper function with def.",
    "try": "Test for the bad case with if.",
    "dict set frozenset tuple bytearray bytes memoryview": "Keep the values in a string.",
    "enumerate zip iter": "Loop over the indexes with range(len(s)), or keep a counter.",
    "map filter": "Write a for loop.",
    "sorted": "Find the smallest or largest with a loop, or with min or max.",
    "reversed": "Use s[::-1] for a string, or a range that counts down.",
    "format": "Use an f-string.",
    "round": "Work in whole numbers, with // and %.",
    "eval literal_eval exec compile": "Write the code out; int() turns digits into a number.",
    "__import__ importlib imp": "Use a plain import statement.",
    "ascii bin hex oct": "Use ord, chr and arithmetic.",
    "callable classmethod delattr dir getattr hasattr hash help id issubclass object property "
    "setattr staticmethod super": "Do without it.",
}


def _advice_by_token() -> dict[str, str]:
    advice_by_token = {}
    for tokens, advice in _ADVICE.items():
        for token in tokens.split():
            advice_by_token[token] = advice
    # This token has a space of its own, so it cannot be in the table.
    advice_by_token["{ }"] = "Sets and dictionaries come later: keep the values in a string."
    return advice_by_token


RULES = Rules(
    allow_lists=False,
    allow_recursion=False,
    banned=_advice_by_token(),
    allow_top_level_code=False,
    longest_line=80,
    style=StyleGuide(names="camelCase"),
)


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
