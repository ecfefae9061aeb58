"""The code that runs beside a learner's. It is given cases, and never their answers.

These modules import the functions that they use by name, since the learner's code may later rebind
a module's attributes. Every file that is graded waits for them to load, so they import little.
"""

PRIVATE_PACKAGE = "_grader"
"""A backend loads its own copies of the modules below, under this name."""
EXECUTOR_MODULES = (
    "_support.plain",
    "_support.case",
    "running.outcome",
    "running.protocol",
    "running.inside.overrun",
    "running.inside.meter",
    "running.inside.stand_ins",
    "running.inside.surroundings",
    "running.inside.tracer",
    "running.inside.executor",
)
"""The Executor's module, after all that it needs, in the order in which they are loaded."""
CHILD_MODULE = "running.inside.child"
