"""A small class to mark, and a way to mark it without a browser."""

from contextlib import contextmanager

from stringlab.classroom.marking.marker import Action, Marker, short_digest
from stringlab.classroom.marking.open_class import OpenClass
from stringlab.classroom.results_folder import ResultsFolder
from stringlab.cli.finding import source_of
from tests.classroom.helpers import write_class

MARKUP = "<img src=x onerror=alert(1)>"
ASSIGNMENT = """
from stringlab.assignment import Assignment, HandMarked, Problem, Rules, StyleGuide

def fee(hours):
    "Return the price of some hours, at 17 each."
    return 17 * hours

assignment = Assignment(
    "Lab 1",
    "lab1.py",
    [Problem(fee, 10, cases=[(0,), (2,), (5,)]), HandMarked("Essay", 5, "Say <b>why</b>.")],
    rules=Rules(style=StyleGuide(most=3, skip=["no-tests"])),
)
"""
UNTIDY = "def fee(hours):\n    unused = 1\n    print(hours)\n    return hours * 17\n"
WRONG = "# By {}\ndef fee(hours):\n    # Add the rate.\n    return hours + 1\n"
PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200]>> endobj
trailer <</Root 1 0 R>>
%%EOF
"""
"""A blank page. Chromium's complaint about a damaged PDF would take the keyboard for a moment."""


def handed_in(login, time, files):
    start = f"Lab 1_{login}_attempt_2026-10-{time}"
    return {f"{start}_{name}": content for name, content in files.items()}


def write_lab(folder):
    """Write an assignment, a download from Blackboard and a roster."""
    download = {
        **handed_in("one", "05-19-00-00", {"lab1.py": UNTIDY, "essay.pdf": PDF}),
        **handed_in(
            "two",
            "06-21-00-00",
            {"lab1.py": WRONG.format("Learner Two"), "two.txt": f"I am Two.\n{MARKUP}"},
        ),
        **handed_in(
            "three",
            "05-19-30-00",
            {"lab1.py": WRONG.format(MARKUP), "a.svg": "<svg onload='alert(1)'/>"},
        ),
    }
    roster = "name,username,section\nLearner One,one,Lab 10\nLearner Two,two,Lab 2\n"
    roster += "Learner Three,three,Lab 2 and Lab 10\nLearner Four,four,Lab 2\n"
    write_class(folder / "download", download)
    write_class(folder, {"lab.py": ASSIGNMENT, "list.csv": roster})


class Session:
    """Marks by calling the Marker, as the page's server does."""

    def __init__(self, open_class):
        self.open_class = open_class
        self.marker = Marker(open_class)

    def person(self, who):
        [person] = (each for each in self.open_class.people.values() if who in (each.id, each.name))
        return person

    def do(self, kind, who=None, **fields):
        return self.marker.do(Action(kind, self.person(who).key if who else 0, **fields))

    def mark(self, who, points, seen=None):
        return self.do("points", who, name="Essay", points=str(points), seen=short_digest(seen))

    def edit(self, words, points):
        [(name, remark)] = (
            e for e in self.open_class.remarks.rubric.items() if e[1].words == words
        )
        fields = {"words": words, "points": points, "toward": remark.toward}
        return self.do("edit", name=name, seen=short_digest(remark), **fields)


@contextmanager
def marking(out):
    with ResultsFolder(out) as folder:
        open_class = OpenClass(folder, source_of(None, None).load())
        open_class.catch_up()
        yield Session(open_class)
        open_class.close()
