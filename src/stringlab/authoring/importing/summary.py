"""Say what was taken."""

from ..._support.text import counted, join_words
from .plan import WHOLE_FILE, Plan
from .writing import converted


def summary_of(plan: Plan) -> list[str]:
    """Return a line for the whole, and an indented one for each problem."""
    earning = [test for test in plan.tests if not test.is_given]
    points = sum(test.points for test in earning)
    lines = [
        f"Took {counted(len(earning), 'test')} of {plan.file}, and full marks are {points:g}. "
        "The solution gets them."
    ]
    for name, tests in plan.problems.items():
        own = [test for test in tests if not test.is_given]
        parts = [counted(len(own), "test")]
        if as_calls := [test for test in converted(tests) if test in own]:
            parts.append(f"{len(as_calls):,} converted")
        if hidden := [test for test in own if test.is_hidden]:
            parts.append(f"{len(hidden):,} hidden")
        line = f"  {plan.file if name == WHOLE_FILE else name}: {', '.join(parts)}"
        if given := [test.label for test in tests if test.is_given]:
            line += f"; also needs {join_words(given)}, for no points"
        lines.append(line)
    if plan.carried:
        lines.append(f"Carried along: {join_words(plan.carried)}.")
    return lines + plan.notes
