"""Carry out a case, for the model and the learner alike. The learner's process loads this too."""

import builtins
from functools import lru_cache
from types import CodeType
from typing import Any

from .capturing import Capture
from .case import Case, arguments_of, kind_of
from .programs import observe_command, observe_program
from .subject import Observation, Subject, described, raised


def observe(subject: Subject, case: Case) -> Any:
    """Carry out a call, a script, a program or a command, and return what is to be compared.

    For a call of which only the value counts, that is the value. For anything else it is an
    Observation. The case's arguments may be changed.
    """
    if type(case) is tuple and not subject.effects:
        return subject.function(*case)
    match kind_of(case):
        case "script":
            return _observe_script(subject, case["steps"])
        case "program":
            return observe_program(subject, case)
        case "command":
            return observe_command(case["command"])
    args, kwargs = arguments_of(case)
    if not subject.effects:
        return subject.function(*args, **kwargs)
    return _observe_call(subject, args, kwargs)


def _observe_call(subject: Subject, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Observation:
    seen: dict[str, Any] = {}
    with Capture(subject.on_output) as output:
        try:
            seen["returned"] = described(subject.function(*args, **kwargs))
        except Exception as error:
            is_graded = "exception" in subject.effects or "message" in subject.effects
            if not is_graded or isinstance(error, MemoryError):
                raise
            seen["raised"] = raised(error, subject)
    if "output" in subject.effects:
        seen["printed"] = output.take()
    if "arguments" in subject.effects:
        seen["arguments"] = described((*args, *kwargs.values()))
    return [seen]


def _observe_script(subject: Subject, steps: list[str]) -> Observation:
    """Run each statement as Python's prompt would: an exception ends only its own step."""
    observation = []
    own_prints: list[str] = []
    with Capture(subject.on_output) as output:

        def own_print(*values: object, **options: Any) -> None:
            # What the script itself prints always counts. What the learner's code prints may not.
            earlier = output.take()
            builtins.print(*values, **options)
            own_prints.append((earlier if "output" in subject.effects else "") + output.take())

        namespace = {**subject.namespace, "print": own_print}
        for step in steps:
            seen = _observe_step(step, namespace, subject)
            rest = output.take()
            printed = "".join(own_prints) + (rest if "output" in subject.effects else "")
            own_prints.clear()
            observation.append({**seen, "printed": printed} if printed else seen)
    return observation


def _observe_step(step: str, namespace: dict[str, Any], subject: Subject) -> dict[str, Any]:
    code, is_expression = _compiled(step)
    try:
        value = eval(code, namespace)
        return {"returned": described(value)} if is_expression else {}
    except MemoryError:
        raise
    except Exception as error:
        return {"raised": raised(error, subject)}


@lru_cache(maxsize=4096)  # Generated scripts use the same few lines over and over.
def _compiled(step: str) -> tuple[CodeType, bool]:
    try:
        return compile(step, "<script>", "eval", dont_inherit=True), True
    except SyntaxError:
        return compile(step, "<script>", "exec", dont_inherit=True), False
