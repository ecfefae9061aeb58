"""Made from existing tests. A file gets full marks when it passes them all."""

from pathlib import Path

import solution
from stringlab.assignment import Assignment, Group, Problem, Tests, equal

assignment = Assignment(
    title="Stock",
    file="stock.py",
    solution="solution.py",
    starter=Path("starter.py").read_text("utf-8"),
    files=["items.txt"],
    forgiving=False,
    problems=[
        Problem(
            solution.worth,
            1,
            groups=[
                Group("test_near", 0, Tests("tests/test_plain.py", "test_near")),
                Group("Stock.test_worth", 1, [(2, 4)]),
            ],
            hidden=[
                Group(
                    "Stock.test_nothing",
                    4,
                    Tests("tests/hidden_test_stock.py", "Stock.test_nothing"),
                ),
            ],
            compare=equal,
            check_order=False,
        ),
        Problem(
            solution.Shelf,
            2,
            groups=[Group("Stock.test_add", 2, Tests("tests/test_stock.py", "Stock.test_add"))],
            check_order=False,
        ),
    ],
)
