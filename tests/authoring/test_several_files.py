"""Work that is a folder, through every command; and the libraries that it needs."""

import csv
import json
import shutil
import zipfile

import pytest

from stringlab.grading import check
from tests.authoring.courses import imported, write
from tests.classroom.test_bundles import job, run_autolab, run_gradescope  # noqa: F401
from tests.helpers import needs, on_linux, with_bubblewrap

SHAPES = "def area(w, h):\n    secret = w * h\n    return secret\n"
REPORT = """\
from src.shapes import area
from units import UNIT

def describe(w, h):
    return f"{area(w, h)} {UNIT}"
"""
COURSE = {
    "src/shapes.py": SHAPES,
    "src/report.py": REPORT,
    "units.py": "UNIT = 'm2'\n",
    "notes.txt": "secret",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "tests/test_all.py": """\
from src import report, shapes
def test_area(): assert shapes.area(2, 3) == 6
def test_describe(): assert report.describe(2, 5) == "10 m2"
""",
}
RIGHT = {"src/shapes.py": SHAPES, "src/report.py": REPORT}
WRONG_SHAPES = "def area(w, h):\n    return w + h\n"
BY_NAME = "import importlib\narea = importlib.import_module('own').area\n"
WITH_HELPER = {
    "src/shapes.py": "from src.own import times\ndef area(w, h):\n    return times(w, h)\n",
    "src/own.py": "def times(a, b):\n    return a * b\n",
    "src/report.py": REPORT,
}


def notebook(*cells):
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# Title"]}, *cells]})


def flat(files):
    return {name.rpartition("/")[2]: text for name, text in files.items()}


def zipped(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as table:
        return {row["learner"]: row for row in csv.DictReader(table)}


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    imported(folder, COURSE, "src", tests="tests", given=["units.py"])
    return folder / "out/assignment.py"


def test_a_class_hands_in_folders_zips_and_flat_files(run, tmp_path, assignment):
    work = {
        "folder": RIGHT,
        "flat": flat(WITH_HELPER),
        "helper": WITH_HELPER,
        "wrong": RIGHT | {"src/shapes.py": WRONG_SHAPES},
        "half": {"src/shapes.py": SHAPES},
        "stray": {"src/shapes.py": SHAPES, "lecture/report.py": REPORT},
        "copies": {"shapes (1).py": BY_NAME, "report (2).py": REPORT, "own (1).py": SHAPES},
        "other-half": {"src/report.py": REPORT},
        "notebook": {
            "report.py": REPORT,
            "shapes.ipynb": notebook("%time 1\n!ls", "%%sh\nls", SHAPES),
        },
        "own-tests": RIGHT | {"src/shapes.py": "", "tests/test_all.py": "", "units.py": "UNIT = 1"},
    }
    for learner, files in work.items():
        write(tmp_path / "class" / learner, files)
    zipped(tmp_path / "class/zip/work.zip", {f"week 1/{n}": t for n, t in WITH_HELPER.items()})
    zipped(tmp_path / "class/both/work.zip", {n: t for n, t in WITH_HELPER.items() if t != REPORT})
    write(tmp_path / "class/both", {"report.py": REPORT})
    run("grade", "class", "--out", "out", "--assignment", assignment)
    scores = {name: float(row["score"] or 0) for name, row in grades(tmp_path / "out").items()}
    full = dict.fromkeys(["both", "folder", "copies", "flat", "helper", "notebook", "zip"], 2)
    assert scores == full | {"half": 1, "stray": 1} | dict.fromkeys(
        ["wrong", "other-half", "own-tests"], 0
    )
    page = (tmp_path / "out/feedback/wrong.html").read_text("utf-8")
    assert all(words in page for words in ("src/shapes.py", "src/report.py", "return w + h"))
    assert "src/report.py is missing" in grades(tmp_path / "out")["half"]["note"]


def test_a_lone_zip_with_a_module_of_its_own_is_one_learners_to_grade_and_to_check(
    run, tmp_path, assignment
):
    files = RIGHT | {"src/shapes.py": "from src.extra import area\n", "src/extra.py": SHAPES}
    zipped(tmp_path / "class/ab_cd.zip", {f"shapes/{name}": text for name, text in files.items()})
    run("grade", "class", "--out", "out", "--assignment", assignment)
    assert {name: row["score"] for name, row in grades(tmp_path / "out").items()} == {"ab_cd": "2"}
    assert "2 / 2" in run("check", "class/ab_cd.zip", "--assignment", assignment).stdout
    zipped(tmp_path / "empty.zip", {"notes.txt": "none"})
    assert "only notes.txt" in run("check", "empty.zip", "--assignment", assignment).stderr


@pytest.mark.varies
@pytest.mark.parametrize(
    ("package", "top_level", "failing_lines"),
    [
        ("from .fines import fine\n", "from .rates import RATE\n", []),
        ("RATE = 10\nfrom . import fines\n", "from . import RATE\n", []),
        ("from lib.fines import *\n", "from lib.rates import RATE\n1 / 0\n", [2]),
        ("print('unrelated')\n", "RATE = 10\n", []),
    ],
)
def test_a_file_is_loaded_after_its_package_which_may_import_it(
    tmp_path, package, top_level, failing_lines
):
    source = """from stringlab.assignment import Assignment, Problem
def fine(n):
    return 10 * n
problems = [Problem(fine, 1, examples=[(1,), (4,)])]
assignment = Assignment("L", "lib/fines.py", problems, other_files=["lib/__init__.py"])
"""
    work = {
        "lib/__init__.py": package,
        "lib/rates.py": "RATE = 10\n",
        "lib/fines.py": f"{top_level}def fine(n):\n    return RATE * n\n",
    }
    write(tmp_path, {"assignment.py": source, **work})
    report = check(tmp_path / "lib/fines.py", assignment=tmp_path / "assignment.py")
    assert (report.score, [each.line for each in report.rules]) == (1, failing_lines)


def test_an_error_in_the_body_of_a_test_class_is_shown_on_its_own_line(tmp_path):
    files = {
        "till.py": "class Till:\n    def __init__(self, n):\n        self.n = n\n",
        "test_till.py": "from till import Till\nclass TestTill:\n    till = Till(20)\n"
        "    def test_n(self):\n        assert self.till.n == 20\n",
    }
    imported(tmp_path, files, "till.py", tests="test_till.py")
    write(tmp_path, {"work/till.py": "class Till:\n    n = 20\n"})
    report = check(tmp_path / "work/till.py", assignment=tmp_path / "out/assignment.py")
    assert [each.failure.test[2] for each in report.problems.values()] == [3]


def test_the_named_file_is_graded_however_it_gets_its_functions(run, tmp_path):
    tests = "from shapes import area\ndef test(): assert area(2, 3) == 6"
    imported(tmp_path, {"shapes.py": SHAPES, "test_it.py": tests}, "shapes.py", tests="test_it.py")
    on_the_path = "import sys\nsys.path.append('lib')\nfrom own import area"
    work = {
        "one": {"shapes.py": "area = lambda w, h: w * h", "first_try.py": WRONG_SHAPES},
        "two": {"shapes.py": "from myshapes import area", "myshapes.py": SHAPES},
        "three": {"shapes.py": on_the_path, "lib/own.py": SHAPES},
    }
    for learner, files in work.items():
        write(tmp_path / "class" / learner, files)
    run("grade", "class", "--out", "results", "--assignment", "out/assignment.py")
    assert [row["score"] for row in grades(tmp_path / "results").values()] == ["1"] * 3


def test_an_own_module_is_imported_as_the_course_imports(tmp_path):
    files = {"lib/geo/shapes.py": SHAPES, "pytest.ini": "[pytest]\npythonpath = lib"}
    files["test_it.py"] = "from geo.shapes import area\ndef test(): assert area(2, 3) == 6"
    assignment, _ = imported(tmp_path, files, "lib/geo/shapes.py", tests="test_it.py")
    write(tmp_path / "w/lib/geo", {"shapes.py": "from geo.own import area", "own.py": SHAPES})
    assert check(tmp_path / "w/lib/geo/shapes.py", assignment=assignment).score == 1


def test_a_private_module_that_differs_holds_the_row(run, tmp_path):
    imported(tmp_path, COURSE | {"week1.py": "x = 1"}, "src", tests="tests")
    for learner, unit in ("same", "UNIT = 'm2'\r\n"), ("changed", "UNIT = 'ft2'"):
        write(tmp_path / "class" / learner, RIGHT | {"units.py": unit, "week1.py": "x = 2"})
    run("grade", "class", "--out", "results", "--assignment", "out/assignment.py")
    rows = grades(tmp_path / "results")
    assert (rows["same"]["final"], rows["changed"]["final"]) == ("2", "")
    assert "units.py" in rows["changed"]["note"]
    refusal = run("assignment", "pack", "out/assignment.py", "--out", "a.pack").stderr
    assert "units.py, which learners are not given" in " ".join(refusal.split())


def test_a_learner_starts_from_a_pack_and_is_shown_the_file_of_each_line(run, tmp_path, assignment):
    run("assignment", "pack", assignment, "--out", "a.pack")
    assert b"secret" not in (tmp_path / "a.pack").read_bytes()
    run("new", "work", "--assignment", "a.pack")
    assert "def area(w, h):" in (tmp_path / "work/src/shapes.py").read_text("utf-8")
    write(tmp_path / "work", WITH_HELPER | {"src/own.py": "def times(a, b):\n    return a * c\n"})
    failure = json.loads(run("check", "work", "--format", "json").stdout)["problems"]["area"]
    assert [failure["failure"][key] for key in ("file", "line")] == ["src/own.py", 2]
    assert "2 of src/own.py" in run("check", "work").stdout
    explanation = json.loads(run("explain", "work", "--problem", "area", "--format", "json").stdout)
    assert [explanation["suspects"][0][key] for key in ("file", "line")] == ["src/own.py", 2]
    write(tmp_path / "work", WITH_HELPER)
    assert run("check", "work").returncode == 0


@on_linux
@needs("make")
def test_both_bundles_take_several_files(run, tmp_path, assignment, job):  # noqa: F811
    for platform in "autolab", "gradescope":
        run("bundle", platform, "--out", ".", "--assignment", assignment)
        (job / platform).mkdir()
    zipped(job / "autolab/handin.zip", WITH_HELPER)
    assert run_autolab(tmp_path, job / "autolab", {})[2] == {"describe": 1, "area": 1}
    files = flat(RIGHT | {"src/report.py": REPORT.replace(" {UNIT}", "")})
    assert run_gradescope(tmp_path, job / "gradescope", files)["score"] == 1


BY_HAND = """\
from stringlab.assignment import Assignment, Problem, Rules

def ordered(items):
    return sorted(items)

def first(items):
    return min(items)

assignment = Assignment(
    "Orders",
    "orders.py",
    [
        Problem(ordered, 1, examples=[([2, 1],)]),
        Problem(first, 1, examples=[([2, 1],)], file="ends.py"),
    ],
    libraries=["sortedcontainers"],
    rules=Rules(banned=["min"]),
)
"""
ORDERS = {
    "orders.py": "import sortedcontainers as s\ndef ordered(items): return [*s.SortedList(items)]",
    "ends.py": "from orders import ordered\ndef first(items): return ordered(items)[0]",
}


@pytest.mark.parametrize("confine", [False, pytest.param(True, marks=with_bubblewrap)])
def test_a_written_assignment_has_several_files_and_a_library(tmp_path, confine):
    def checked(files):
        write(tmp_path, {"assignment.py": BY_HAND} | ORDERS | files)
        return check(tmp_path / "orders.py", assignment=tmp_path / "assignment.py", confine=confine)

    assert checked({}).score == 2
    report = checked({"ends.py": "\ndef first(items): return min(items)"})
    assert (report.score, [(each.file, each.line) for each in report.rules]) == (
        1,
        [("ends.py", 2)],
    )
    assert checked({"ends.py": "def first(:"}).score == 1
    failure = checked({"orders.py": "\nimport absent"}).problems["first"].failure
    assert (failure.file, failure.line) == ("orders.py", 2) and "'absent'" in failure.error
    assert "hand it in too" in " ".join(checked({"orders.py": "import util"}).notes)
    # Installed though it is, the assignment does not have it.
    assert checked({"ends.py": "def first(items):\n    import hypothesis\n    return 1"}).score == 1


def test_a_missing_library_stops_the_command_and_nobody_gets_a_0(run, tmp_path):
    write(tmp_path / "class/one", ORDERS)
    write(tmp_path, {"assignment.py": BY_HAND.replace("sortedcontainers", "absent-library")})
    with pytest.raises(OSError, match="pip install absent-library"):
        check(tmp_path / "class/one/orders.py", assignment=tmp_path / "assignment.py")
    result = run("grade", "class", "--out", "out", "--assignment", "assignment.py")
    assert (result.returncode, (tmp_path / "out/grades.csv").exists()) == (2, False)
    assert "pip install absent-library" in result.stderr


def test_the_bundles_say_what_a_platform_must_install(run, tmp_path):
    write(tmp_path, {"assignment.py": BY_HAND})
    options = "--out", ".", "--assignment", "assignment.py"
    assert "sortedcontainers" in run("bundle", "autolab", *options).stdout
    run("bundle", "gradescope", *options)
    shutil.unpack_archive(tmp_path / "autograder.zip", tmp_path / "bundle")
    assert "pip install sortedcontainers" in (tmp_path / "bundle/setup.sh").read_text("utf-8")
