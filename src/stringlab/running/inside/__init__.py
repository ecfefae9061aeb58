"""The code that runs beside a learner's. It is given inputs, and never an expected answer.

Start-up is much of a check's time, so these modules import little but what is built into Python.
They bind what they use at import, since the learner's code may later rebind it.
"""

_OWN = "protocol", "meter", "pace", "surroundings", "tracer", "executor", "child"
MODULES = "_support.plain", *(f"running.inside.{name}" for name in _OWN)
"""In the order in which they are loaded. The last is only for a child process."""
