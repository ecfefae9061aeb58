"""Tell whether None is ever a right answer, since a function may then end without a return."""

import re
from typing import Any

from ..._support.case import Case, is_bare_call, kind_of
from ..examiner import Examiner


def is_none_allowed(examiner: Examiner, case: Case) -> bool:
    """Tell whether None is right for some other use of what a failing case calls last."""
    cases, kind = examiner.cases, kind_of(case)
    if kind == "test":
        return "None" in cases.test_sources.get(case["file"], "")
    if kind == "doctest":
        return "None" in case["text"]
    for other, answer in zip(cases.calls, cases.answers, strict=True):
        if kind_of(other) != kind:
            continue
        if is_bare_call(other, examiner.problem.effects):
            if answer is None:
                return True
        elif kind == "script":
            for statement, seen in zip(other["steps"], answer, strict=True):
                if _is_none(seen) and _called(statement) == _called(case["steps"][-1]):
                    return True
        elif _is_none(answer[0]):
            return True
    return False


def _is_none(seen: dict[str, Any]) -> bool:
    return "returned" in seen and seen["returned"] is None


def _called(statement: str) -> list[str]:
    return re.findall(r"(\w+)\(", statement)
