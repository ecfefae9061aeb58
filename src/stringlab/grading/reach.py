"""Find which of a file's top-level statements a problem's cases can run."""

import re

from .._support.case import kind_of
from ..assignment import Problem
from ..assignment.cases import Cases
from .analysis.outline import Outline, Part


def is_about_whole_file(problem: Problem, cases: Cases) -> bool:
    """Tell whether the file as a whole answers a problem, and not one function or class of it."""
    is_tested_alone = problem.is_one_definition and cases.kinds <= {"test", "doctest"}
    return (problem.is_whole_file and not is_tested_alone) or "program" in cases.kinds


def own_parts(problem: Problem, cases: Cases, function: str, outline: Outline) -> set[Part]:
    """Return the statements that make up the answer to a problem. Its rules hold for these."""
    if is_about_whole_file(problem, cases):
        return set(outline.parts)
    return outline.reached_from([function], problem.file or next(iter(outline.files)))


def parts_run(problem: Problem, cases: Cases, function: str, outline: Outline) -> set[Part]:
    """Return a problem's own statements, and all else that its scripts and tests name."""
    texts = list(cases.test_sources.values())
    if cases.kinds != {"call"}:
        for case in cases.calls:
            if kind_of(case) == "script":
                texts += case["steps"]
            elif kind_of(case) == "doctest":
                texts.append(case["text"])
    names = set(re.findall(r"\w+", "\n".join(set(texts))))
    return own_parts(problem, cases, function, outline) | outline.reached_from(names)
