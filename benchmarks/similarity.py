"""Time the search for alike solutions, on 500 and on 5,000 files with copies planted among them."""

import ast
import random
import re
import time

from stringlab._default import assignment as hw3b
from stringlab.classroom.joining import join
from stringlab.classroom.records import Identity, SubmissionResult
from stringlab.classroom.similarity import Fingerprinter, find_likenesses
from stringlab.source.outline import Outline

from .check import CORRECT_SAMPLES
from .measure import Scorecard

FUNCTIONS = {problem.name: problem.name for problem in hw3b.problems}
COPIED_EVERY = 50


def make_class(size: int) -> tuple[list[str], set[tuple[int, ...]]]:
    """Return the files, and the pairs that are copies but for a statement in each solution."""
    rng = random.Random(112)
    samples = [path.read_text() for path in CORRECT_SAMPLES]
    heading = re.compile(rf"^def ({'|'.join(FUNCTIONS)})\(.*\):.*$", re.MULTILINE)
    files = []
    for n in range(size):
        # Two statements of its own make a solution another one, and one would not.
        steps = rf"\g<0>\n    step = {n}\n    step += {n}"
        files.append(heading.sub(steps, rng.choice(samples)))
    pairs: set[tuple[int, ...]] = {(n, n + 1) for n in range(0, size, COPIED_EVERY)}
    for original, copy in pairs:
        files[copy] = disguised(files[original].replace("step +=", "step -="))
    return files, pairs


def disguised(source: str) -> str:
    """Return the same code with other variables' names, no comments and another layout."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    arguments = [node for node in nodes if isinstance(node, ast.arg)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {argument.arg for argument in arguments}
    for name in names:
        if name.id in own:
            name.id += "2"
    for argument in arguments:
        argument.arg += "2"
    return ast.unparse(tree)


def search(files: list[str], pairs: set[tuple[int, ...]]) -> None:
    """Search the files, and require that just the planted pairs are found."""
    fingerprinter = Fingerprinter(hw3b)
    outlines = (Outline(source, ast.parse(source)) for source in files)
    rows = [
        SubmissionResult(
            Identity(str(n)), f"{n}.py", fingerprints=fingerprinter.of(outline, FUNCTIONS)
        )
        for n, outline in enumerate(outlines)
    ]
    found = set()
    for likeness in find_likenesses(join(rows, roster=None)[0], models={}):
        found.add(tuple(int(person.name) for person in likeness.people))
    print(
        f"  {len(found & pairs)} of {len(pairs)} planted pairs found, {len(found - pairs)} others"
    )
    assert found == pairs


if __name__ == "__main__":
    card = Scorecard()
    seconds_a_file = {}
    for size in 500, 5000:
        files, pairs = make_class(size)
        start = time.process_time()  # Unlike the clock, it leaves out other programs' turns.
        search(files, pairs)
        seconds = time.process_time() - start
        seconds_a_file[size] = seconds / size
        print(f"  {size:,} files: {seconds:.1f} s of CPU, {seconds / size * 1000:.1f} ms a file")
    # Comparing all pairs would make this 10.
    card.at_most(
        "time for one file: among 5,000 / among 500",
        seconds_a_file[5000] / seconds_a_file[500],
        1.5,
    )
    card.finish()
