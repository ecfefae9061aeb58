"""Whether a report depends on the machine's load: slow and hanging files, idle and then busy."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from stringlab.running.launching import ManagedProcess
from stringlab.running.process import core_count

from .measure import STRINGLAB, Scorecard

SAMPLES = Path(__file__).parents[1] / "tests/samples/verdicts"
RIGHT_STATUS = {
    "slow_then_loop": "failed",
    "flaky_verdict": "failed",
    "sleep_grows": "passed",
    "random_unseeded": "failed",
    "cubic": "passed",
    "endless_while": "failed",
}


@contextmanager
def busy_cores() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(core_count()):
            stack.callback(ManagedProcess([sys.executable, "-c", "while True: pass"]).close)
        yield


def report_of(name: str) -> bytes:
    args = [*STRINGLAB, "check", str(SAMPLES / f"{name}.py"), "--format", "json"]
    return subprocess.run(args, stdout=subprocess.PIPE).stdout


def status_in(report: bytes) -> str:
    return str(json.loads(report)["problems"]["mastermindScore"]["status"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="busy runs of each file")
    rounds = parser.parse_args().rounds
    card = Scorecard()
    idle = {name: report_of(name) for name in RIGHT_STATUS}
    names = [*RIGHT_STATUS] * rounds
    # Side by side, the checks add to each other's load, and their sleeps overlap.
    with busy_cores(), ThreadPoolExecutor(2 * core_count()) as pool:
        busy = list(zip(names, pool.map(report_of, names), strict=True))
    for name, report in idle.items():
        differing = sum(other != report for each, other in busy if each == name)
        card.at_most(
            f"{name} ({status_in(report)}): busy reports that differ, of {rounds}", differing, 0
        )
    wrong = sum(status_in(idle[name]) != status for name, status in RIGHT_STATUS.items())
    card.at_most("files with a wrong verdict", wrong, 0)
    card.finish()
