"""Explain marked programs, and count how often the lines that are named are the faulty ones."""

import argparse
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from stringlab._default import assignment as hw3b
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import read_source
from stringlab.explaining.explanation import explain
from stringlab.explaining.suspects import Suspect
from stringlab.running.process import child_processes

from .marked import SAMPLES, Sample

_NO_HURRY = 600
"""Seconds for a search, so that a busy machine changes no result."""


class Result(NamedTuple):
    """What `explain` said of one sample."""

    sample: Sample
    suspects: list[Suspect]
    has_contrast: bool

    @property
    def hits(self) -> list[bool]:
        """For each line that is named, whether it is faulty."""
        return [suspect.line in self.sample.faulty_lines for suspect in self.suspects]

    @property
    def is_proven(self) -> bool:
        """Whether a line is proven."""
        return any(suspect.proven for suspect in self.suspects)


class Rates(NamedTuple):
    """How well some programs were explained. Each is a share, from 0 to 1."""

    first_is_faulty: float
    named_are_faulty: float
    proven: float


def rates_of(results: list[Result]) -> Rates:
    """Sum some results up."""
    return Rates(
        mean(result.hits[:1] == [True] for result in results),
        mean(hit for result in results for hit in result.hits),
        mean(result.is_proven for result in results),
    )


@cache
def _assignment(path: Path | None) -> LoadedAssignment:
    return read_source(path).load() if path else hw3b


def result_of(sample: Sample) -> Result:
    """Explain a sample, in this process."""
    assignment, source = _assignment(sample.assignment), sample.source.encode()
    found = explain(
        assignment, assignment.file, source, child_processes(), sample.problem, seconds=_NO_HURRY
    )
    assert found.failure or found.suspects, sample.label
    return Result(sample, found.suspects, bool(found.contrast))


def parser_of(description: str | None) -> argparse.ArgumentParser:
    """Return a parser with the option that names the samples."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--samples", type=Path, default=SAMPLES, help="a folder like samples/")
    return parser
