"""A Report as JSON. These fields are a promise to programs: add to them, never change them."""

import json
import math
from dataclasses import asdict
from typing import Any

from .._support.plain import shown, to_json
from ..grading import Report
from . import wording


def as_json(report: Report, indent: int | None = 2) -> str:
    return json.dumps(as_data(report), indent=indent)


def as_data(report: Report) -> dict[str, Any]:
    data = {"score": report.score, **asdict(report), "bonus": report.bonus}
    for result, problem in zip(report.problems.values(), data["problems"].values(), strict=True):
        if failure := result.failure:
            problem["failure"] |= {
                "args": nearest_json(failure.args),
                "expected": nearest_json(failure.expected),
                "call": wording.call(result),
                "expected_repr": wording.expected(failure),
            }
    return data


def nearest_json(value: Any) -> Any:
    """Tuples and sets become arrays; a key or a number that JSON cannot hold becomes its repr."""
    if type(value) is dict:
        return {k if type(k) is str else shown(k): nearest_json(v) for k, v in value.items()}
    if type(value) in (list, tuple, set):
        return list(map(nearest_json, sorted(value, key=shown) if type(value) is set else value))
    is_beyond_json = (type(value) is float and not math.isfinite(value)) or (
        type(value) is int and to_json(value).startswith("{")
    )
    return shown(value) if is_beyond_json else value
