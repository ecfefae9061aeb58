"""Put a finished run in the place of the earlier one. This file also runs as a program.

No system moves several names at once, so three things stand in for that. The moves are made by a
process of their own, which outlives a signal to the command. The first name moves out first and in
last, so while it is there, all beside it is of one run. And whoever finds a swap begun, as after a
power cut, can finish it.
"""

import json
import os
import shutil
import sys
from pathlib import Path

# What a work folder holds: the plan, the new run, and the earlier run once it has moved out.
PLAN = "plan.json"
UNFINISHED_PLAN = f"{PLAN}.tmp"
NEW = "new"
OLD = "old"
PLAN_VERSION = 2


def write_plan(work: Path, target: Path, names: list[str], stale: list[str]) -> None:
    """Record that `names` are to move from `work/new` into `target`, and `stale` out of it.

    From here on, `work/new` is a whole run that must not be lost.
    """
    plan = {
        "version": PLAN_VERSION,
        "target": os.path.relpath(target, work),
        "names": names,
        "stale": stale,
    }
    (work / UNFINISHED_PLAN).write_text(json.dumps(plan))
    (work / UNFINISHED_PLAN).replace(work / PLAN)


def has_begun(work: Path) -> bool:
    """Tell whether any name of a planned swap has moved, out or in."""
    plan = json.loads((work / PLAN).read_text())
    are_all_waiting = all(os.path.lexists(work / NEW / name) for name in plan["names"])
    return any((work / OLD).glob("*")) or not are_all_waiting


def finish(work: Path) -> None:
    """Do what is left of the swap. If a name cannot move, put all back and raise OSError."""
    plan = json.loads((work / PLAN).read_text())
    target = Path(os.path.normpath(work / plan["target"]))
    stale = plan.get("stale", [])  # Version 1 had none.
    for folder in work / OLD, target:
        folder.mkdir(parents=True, exist_ok=True)

    incoming = [name for name in plan["names"] if os.path.lexists(work / NEW / name)]
    outgoing = [name for name in incoming + stale if os.path.lexists(target / name)]
    moves = [(target / name, work / OLD / name) for name in outgoing]
    moves += [(work / NEW / name, target / name) for name in reversed(incoming)]
    for done, (origin, destination) in enumerate(moves):
        try:
            origin.replace(destination)
        except OSError:
            _undo(moves[:done])
            raise
    (work / PLAN).unlink()
    shutil.rmtree(work, ignore_errors=True)


def _undo(moves: list[tuple[Path, Path]]) -> None:
    for origin, destination in reversed(moves):
        destination.replace(origin)


if __name__ == "__main__":
    finish(Path(sys.argv[1]))
