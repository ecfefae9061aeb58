"""What commit 010d827 imported and packed gives each file the score that it gave then."""

import pytest

from stringlab.assignment.loading import read_source
from tests.helpers import ROOT, graded

IMPORTED = ROOT / "tests/data/imported-version-1"
PACK = ROOT / "tests/data/stock-version-2.pack"


@pytest.mark.parametrize(
    ("old", "new", "scores"),
    [
        ("", "", (7, 3)),
        ("count * price", "max(count, 1) * price", (3, 3)),
        ("count * price", "count + price", (2, 2)),
        ("return len(self.items)", "return 1", (5, 1)),
        ("class Shelf", "class Rack", (5, 1)),
    ],
)
def test_an_import_of_version_1_and_its_pack(old, new, scores):
    answer = (IMPORTED / "solution.py").read_text("utf-8").replace(old, new)
    assignments = [read_source(path).load() for path in (IMPORTED / "assignment.py", PACK)]
    assert tuple(graded(answer, assignment=each).score for each in assignments) == scores
