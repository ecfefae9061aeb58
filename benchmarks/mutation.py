"""How many automatic mutants of correct solutions the grader catches.

Usage: python -m benchmarks.mutation [FUNCTION...]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from stringlab._default import assignment as hw3b
from stringlab.authoring.solved import solved
from stringlab.hw3b.examples import EXAMPLES
from tests.grading.mutant_trials import Fate, fate_of, mutants

from .check import CORRECT_SAMPLES
from .measure import Scorecard

if __name__ == "__main__":
    card = Scorecard()
    originals = {
        "solved": solved(hw3b),
        **{path.stem: path.read_text() for path in CORRECT_SAMPLES},
    }
    with ProcessPoolExecutor() as pool:
        for function in sys.argv[1:] or EXAMPLES:
            total = caught = missed = 0
            for style, source in originals.items():
                assert pool.submit(fate_of, source, function).result() == Fate(False), style
                changes = dict(mutants(source, function))
                fates = pool.map(fate_of, changes, repeat(function))
                for change, fate in zip(changes.values(), fates, strict=True):
                    total, caught = total + 1, caught + fate.caught
                    if fate.missed_on:
                        missed += 1
                        print(f"  missed in {style}: {change}, on {fate.missed_on}", flush=True)
            same = total - caught - missed
            what = f"{function}: {total} mutants, {caught} caught, {same} same; missed"
            card.at_most(what, missed, 0)
    card.finish()
