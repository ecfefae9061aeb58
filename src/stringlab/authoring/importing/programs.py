"""Plan an assignment from a program and its pairs of input and output."""

import re
from pathlib import Path

from ..._support.errors import InputError
from .cautions import random_warning, refuse_failures, take_companions
from .companions import Companions
from .pairs import Pair, first_difference
from .plan import SOLUTION, STARTER, WHOLE_FILE, ImportedTest, Plan
from .probing import Question, ask
from .python_file import PythonFile
from .stubs import starter_text
from .writing import quoted

_LONGEST_INLINE = 70
"""A longer input is kept in a file, so that assignment.py stays short."""


def plan_program(
    solution: PythonFile, starter: PythonFile | None, module: str, pairs: list[Pair]
) -> Plan:
    """Check a program against its pairs, and return the plan of its assignment."""
    plan = Plan(f"{module}.py")
    never: list[Path] = [solution.path, *([starter.path] if starter else [])]
    companions = Companions(solution.path.resolve().parent, module, never)
    companions.follow(solution, SOLUTION)
    take_companions(plan, companions)
    inputs = [pair.typed for pair in pairs]
    findings = ask(Question(plan.file, solution.text, plan.contents, inputs=inputs))
    if findings.error:
        raise InputError(f"{solution.path} cannot be run: {findings.error}")

    failures = {}
    tests: dict[str, ImportedTest] = {}
    for number, (pair, trial) in enumerate(zip(pairs, findings.trials, strict=True), start=1):
        if failure := trial.failure or first_difference(pair.expected, list(trial.outputs)):
            failures[pair.name] = failure
        if pair.typed in tests:
            plan.notes.append(f"{pair.name} repeats {tests[pair.typed].name}, so it counts once.")
            continue
        typed = quoted(pair.typed)
        if len(typed) > _LONGEST_INLINE:
            name = f"inputs/{number}-" + re.sub(r"[^\w.-]", "-", pair.name)
            plan.contents[name] = pair.typed.encode()
            typed = f'Path({quoted(name)}).read_text("utf-8")'
        tests[pair.typed] = ImportedTest(pair.name, spelling=f"Input({typed})", cost=trial.cost)
    refuse_failures(solution, failures, companions)

    plan.problems[WHOLE_FILE] = list(tests.values())
    plan.contents[SOLUTION] = solution.text.encode()
    plan.contents[STARTER] = (starter.text if starter else starter_text(solution, [])).encode()
    plan.warnings += random_warning([solution], "the solution")
    return plan
