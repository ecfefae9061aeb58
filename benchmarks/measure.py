"""Timing, and the table of ratios that every benchmark prints."""

import compileall
import os
import platform
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import stringlab

STRINGLAB = [sys.executable, "-m", "stringlab"]


class Scorecard:
    """Prints each ratio beside its target, and remembers a miss."""

    def __init__(self) -> None:
        self.missed = False
        print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
        # An installed package has its bytecode, as the programs that it is compared with do.
        compileall.compile_dir(Path(stringlab.__file__).parent, quiet=1)

    def at_least(self, what: str, value: float, target: float) -> None:
        self._show(what, value, f">= {target:g}", value >= target)

    def at_most(self, what: str, value: float, target: float) -> None:
        self._show(what, value, f"<= {target:g}", value <= target)

    def _show(self, what: str, value: float, target: str, met: bool) -> None:
        self.missed |= not met
        print(f"{what:<68}{value:>8.2f}  {target:<8}{'ok' if met else 'MISSED'}", flush=True)

    def finish(self) -> None:
        sys.exit(int(self.missed))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works: Callable[[], object], rounds: int) -> list[float]:
    """The median time of each, run in turns so that they share the machine's moods."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def cpu_seconds(work: Callable[[], object]) -> float:
    """The processor time of some work, with that of the processes that it waits for."""

    def so_far() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = so_far()
    work()
    return so_far() - start


def command(args: Sequence[str | Path]) -> Callable[[], object]:
    return lambda: subprocess.run(args, check=True, capture_output=True)


def peak_megabytes(args: Sequence[str | Path]) -> float:
    """The peak resident memory of a command's largest process (Linux)."""
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", probe, *args])) / 1024
