"""The search for alike solutions, on 500 and on 5,000 files with copies planted among them."""

import ast
import random
import re
import time

from stringlab._default import assignment as hw3b
from stringlab.classroom.fingerprints import Fingerprinter
from stringlab.classroom.similarity import likenesses
from stringlab.grading.analysis.outline import Outline
from stringlab.reports.row import Learner, Row

from .check import CORRECT_SAMPLES
from .measure import Scorecard

FUNCTIONS = {problem.name: problem.name for problem in hw3b.problems}
COPIED_EVERY = 50


def make_class(size: int) -> tuple[list[str], set[tuple[int, ...]]]:
    """The files, and the pairs that are copies. Any other two differ in each graded function."""
    rng, samples = random.Random(112), [path.read_text() for path in CORRECT_SAMPLES]
    heading = re.compile(rf"^def ({'|'.join(FUNCTIONS)})\(.*\):.*$", re.MULTILINE)
    files = [heading.sub(rf"\g<0>\n    step = {n}", rng.choice(samples)) for n in range(size)]
    pairs: set[tuple[int, ...]] = {(n, n + 1) for n in range(0, size, COPIED_EVERY)}
    for original, copy in pairs:
        files[copy] = disguised(files[original])
    return files, pairs


def disguised(source: str) -> str:
    """With other variables' names, no comments and another layout."""
    nodes = list(ast.walk(tree := ast.parse(source)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    arguments = [node for node in nodes if isinstance(node, ast.arg)]
    own = {n.id for n in names if isinstance(n.ctx, ast.Store)} | {a.arg for a in arguments}
    for name in names:
        name.id += "2" * (name.id in own)
    for argument in arguments:
        argument.arg += "2"
    return ast.unparse(tree)


def search(files: list[str], pairs: set[tuple[int, ...]]) -> None:
    fingerprinter = Fingerprinter(hw3b)
    outlines = (Outline(source, ast.parse(source)) for source in files)
    rows = [
        Row(Learner(str(n)), f"{n}.py", fingerprints=fingerprinter.of(outline, FUNCTIONS))
        for n, outline in enumerate(outlines)
    ]
    found = {tuple(int(row.learner.name) for row in each.rows) for each in likenesses(rows, {})}
    print(
        f"  {len(found & pairs)} of {len(pairs)} planted pairs found, {len(found - pairs)} others"
    )
    assert found == pairs


if __name__ == "__main__":
    card, each = Scorecard(), {}
    for size in 500, 5000:
        files, pairs = make_class(size)
        start = time.process_time()  # Unlike the clock, it leaves out other programs' turns.
        search(files, pairs)
        each[size] = (time.process_time() - start) / size
        print(
            f"  {size:,} files: {each[size] * size:.1f} s of CPU, {each[size] * 1000:.1f} ms a file"
        )
    # Comparing all pairs would make this 10.
    card.at_most("time for one file: among 5,000 / among 500", each[5000] / each[500], 1.5)
    card.finish()
