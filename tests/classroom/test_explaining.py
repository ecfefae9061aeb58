"""`grade --explain` helps each failing learner, and gives nothing away."""

import html

from tests.classroom.helpers import write_class

ASSIGNMENT = """\
from stringlab.assignment import Assignment, Group, Problem
def f(n):
    return 1234 * n if n < 50 else n // 7 * 8765
hidden = [Group("large", 1, [(4321,)])]
cases = [(n,) for n in (0, 1, 2, 3, 51, 60)]
assignment = Assignment("A", "a.py", [Problem(f, 1, cases=cases, hidden=hidden)])
"""
RIGHT = "def f(n):\n    if n < 50:\n        return 1234 * n\n    return n // 7 * 8765\n"
FILES = {
    "slip.py": RIGHT.replace("1234 * n", "1234 + n"),
    "lost.py": RIGHT.replace("n // 7 * 8765", "len('<b>')"),
    "hidden.py": RIGHT.replace("    if", "    assert n < 999\n    if"),
    "right.py": RIGHT,
}


def test_each_failing_learners_page_is_explained_and_stays_so(grade, out, tmp_path):
    (tmp_path / "hw.py").write_text(ASSIGNMENT)
    write_class(tmp_path / "class", FILES)

    def pages():
        return {page.stem: page.read_text("utf-8") for page in (out / "feedback").glob("*.html")}

    grade("class", "--explain", assignment="hw.py")
    first = pages()
    slip, lost = html.unescape(first["slip"]), html.unescape(first["lost"])
    assert "Line 3: <code>return 1234 + n</code>" in slip and "f returns 1234\n" in slip
    assert "1234 * n" not in slip and "--reveal" not in slip
    assert (
        "<th>passes</th>" in lost
        and "its condition is false" in lost
        and "<b>" not in first["lost"]
    )
    assert ["What happened" in first[name] for name in ("hidden", "right")] == [False, False]
    assert not any("4321" in page for page in first.values())
    grade(assignment="hw.py")
    assert pages() == first
