"""What an instructor writes an assignment with.

>>> def double(n):
...     "Return twice n."
...     return 2 * n
>>> def numbers(rng):
...     for _ in range(100):
...         yield (rng.randint(-50, 50),)
>>> problem = Problem(double, points=10, examples=[(4,)], cases=numbers)
>>> Assignment(title="Homework 1", file="hw1.py", problems=[problem])["double"].points
10
"""

from ..core.cases import Call, Command, Doctest, Input, Script
from ..core.differences import Output
from ..core.shrinking import cuts
from ..core.validation import AssignmentError
from .assignment import Assignment, HandMarked
from .comparing import any_order, equal
from .problem import Args, Doctests, Group, Mistake, Problem, Tests, Trait
from .rules import Rules, StyleGuide

__all__ = [
    "Args",
    "Assignment",
    "AssignmentError",
    "Call",
    "Command",
    "Doctest",
    "Doctests",
    "Group",
    "HandMarked",
    "Input",
    "Mistake",
    "Output",
    "Problem",
    "Rules",
    "Script",
    "StyleGuide",
    "Tests",
    "Trait",
    "any_order",
    "cuts",
    "equal",
]
