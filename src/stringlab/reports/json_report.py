"""A Report as JSON. These fields are a promise to programs: add to them, never change them."""

import json
from dataclasses import asdict

from ..grading import Report


def as_json(report: Report, indent: int | None = 2) -> str:
    return json.dumps({"score": report.score, **asdict(report)}, indent=indent)
