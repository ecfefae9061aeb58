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

PLAN, NEW, OLD = "plan.json", "new", "old"
PLAN_VERSION = 2


def write_plan(work: Path, target: Path, names: list[str], stale: list[str]) -> None:
    """From here on, `work/new` is a whole run that must not be lost. `stale` only moves out."""
    plan = {"version": PLAN_VERSION, "target": os.path.relpath(target, work), "names": names}
    draft = work / f"{PLAN}.tmp"
    draft.write_text(json.dumps(plan | {"stale": stale}))
    draft.replace(work / PLAN)


def finish(work: Path) -> None:
    """Do what is left of the swap. If a name cannot move, put all back and raise OSError."""
    plan = json.loads((work / PLAN).read_text())
    target, names = Path(os.path.normpath(work / plan["target"])), plan["names"]
    for folder in work / OLD, target:
        folder.mkdir(parents=True, exist_ok=True)
    waiting = [name for name in names if os.path.lexists(work / NEW / name)]
    stale = plan.get("stale", [])  # Version 1 had none.
    outgoing = [name for name in [*waiting, *stale] if os.path.lexists(target / name)]
    moves = [(target / name, work / OLD / name) for name in outgoing]
    moves += [(work / NEW / name, target / name) for name in reversed(waiting)]
    for count, (origin, destination) in enumerate(moves):
        try:
            origin.replace(destination)
        except OSError:
            for back, moved in reversed(moves[:count]):
                moved.replace(back)
            raise
    (work / PLAN).unlink()
    shutil.rmtree(work, ignore_errors=True)


if __name__ == "__main__":
    finish(Path(sys.argv[1]))
