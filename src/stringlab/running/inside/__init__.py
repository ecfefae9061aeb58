"""The code that runs beside a learner's. It is given cases, and never their answers.

These modules import the functions that they use by name, since the learner's code may later rebind
a module's attributes. Every file that is graded waits for them to load, so they import little.
"""

PRIVATE_PACKAGE = "_grader"
"""A backend loads its own copies of the modules below, under this name."""
EXECUTOR_MODULES = (
    "_support.plain",
    "_support.text",
    "_support.case",
    "_support.capturing",
    "_support.subject",
    "_support.programs",
    "_support.observing",
    "running.outcome",
    "running.protocol",
    "running.inside.headway",
    "running.inside.overrun",
    "running.inside.meter",
    "running.inside.stand_ins",
    "running.inside.surroundings",
    "running.inside.tracer",
    "running.inside.recording.pictures",
    "running.inside.recording.captions",
    "running.inside.recording.console",
    "running.inside.recording.variables",
    "running.inside.recording.leaving",
    "running.inside.recording.call",
    "running.inside.recording.recorder",
    "running.inside.recording.lasting",
    "running.inside.private",
    "running.inside.loaded_file",
    "running.inside.executor",
)
"""The Executor's module, after all that it needs, in the order in which they are loaded."""
CHILD_MODULE = "running.inside.child"
SUITE_MODULES = (
    "running.inside.testing.values",
    "running.inside.testing.comparisons",
    "running.inside.testing.rewriting",
    "running.inside.testing.failures",
    "running.inside.testing.approx",
    "running.inside.testing.marks",
    "running.inside.testing.built_in_fixtures",
    "running.inside.testing.fixtures",
    "running.inside.testing.pytest_stand_in",
    "running.inside.testing.gradescope_stand_in",
    "running.inside.testing.loading",
    "running.inside.testing.collecting",
    "running.inside.testing.missing_names",
    "running.inside.testing.unittests",
    "running.inside.testing.variants",
    "running.inside.testing.session",
    "running.inside.testing.suite_file",
    "running.inside.testing.doctests",
    "running.inside.suites",
)
"""The test runner's modules, in order. They come after the Executor's, and only for tests."""
