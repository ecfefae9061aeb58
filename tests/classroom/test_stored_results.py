"""Results folders that released versions wrote still open whole."""

import json
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from stringlab._default import assignment as hw3b
from stringlab.classroom.records import Reason, Results, RosterFile, Scheme, SubmissionResult
from stringlab.classroom.results_json import dump_results, load_results, read_results
from stringlab.classroom.update import terms_of
from stringlab.core.errors import InputError
from stringlab.grading import Failure, ProblemResult, Report
from tests.classroom.helpers import HALF, column, read_grades, write_class
from tests.classroom.test_gradebook import CANVAS, filled

VERSION_1 = Path(__file__).with_name("results_v1")
"""Written by commit 12c9f59."""
VERSION_2 = Path(__file__).with_name("results_v2")
"""Written by commit 067da50, on small_assignment.py, with a Canvas gradebook and some marks."""
VERSION_3 = Path(__file__).with_name("results_v3")
"""Written by commit 010d827, on tests/data/imported-version-1, with a mark."""
VERSION_4 = Path(__file__).with_name("results_v4")
"""Written by commit b129571, on examples/kinds with a problem to mark by hand, after an update."""
VERSION_4_FROM_1 = Path(__file__).with_name("results_v4_from_v1")
"""What that commit made of VERSION_1."""
STORED = (VERSION_2 / "results.json").read_bytes()


def holds(new, old):
    """Tell whether JSON data has all of some older data, though perhaps more fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


def test_every_field_of_version_2_is_read_and_written_again():
    results = load_results(STORED, "results.json")
    again = json.loads(dump_results(results))
    assert again.pop("version") == 4
    assert holds(
        again, {key: value for key, value in json.loads(STORED).items() if key != "version"}
    )
    assert dump_results(load_results(dump_results(results), "")) == dump_results(results)
    one, three, tutor, two = results.submissions
    assert (one.learner.id, one.learner.location) == ("1001", "onelearner_1001_50001_hw3b.py")
    assert (two.learner.late, [finding.line for finding in two.report.rules]) == (True, [6])
    halves = two.report.problems["halves"]
    assert (halves.failure.args, halves.failure.expected) == ((3,), (1, 2))
    assert halves.groups["even"]
    assert three.report.syntax_error
    assert [row.reason for row in results.submissions] == [
        None,
        None,
        Reason.SEVERAL_LEARNERS,
        None,
    ]


@pytest.mark.parametrize("field", json.loads(STORED))
def test_results_that_lack_a_field_are_damaged(field):
    data = json.loads(STORED)
    del data[field]
    with pytest.raises(InputError, match=f"results.json is damaged .'{field}'"):
        load_results(json.dumps(data).encode(), "results.json")


def test_a_folder_of_version_2_opens_whole(grade, out):
    shutil.copytree(VERSION_2, out)
    assert "Applied marks for 2 learners" in grade(assignment=None)
    assert holds(read_grades(out, "id"), read_grades(VERSION_2, "id"))
    for name in "gradebook.csv", "marks.csv":
        assert (out / name).read_bytes() == (VERSION_2 / name).read_bytes()
    assert column(out, "final", "id") == {"1001": "28", "1002": "10", "1003": "7", "": ""}
    pages = {
        id_: (out / page).read_text("utf-8") for id_, page in column(out, "page", "id").items()
    }
    assert "Final grade: 28" in pages["1001"] and "Too many steps." in pages["1001"]
    assert "halves(3)" in pages["1002"] and "return (n // 2, n // 2)" in pages["1002"]
    assert "notes.txt" in (out / "index.html").read_text("utf-8")
    assert not list(out.glob("earlier-*"))


@pytest.mark.varies
def test_an_update_of_version_2_has_the_same_terms_and_fingerprints(grade, out, tmp_path):
    shutil.copytree(VERSION_2, out)
    copy = load_results(STORED, "results.json").submissions[0].source.replace("small", "low")
    write_class(tmp_path, {"twolearner_1002_50009_hw3b.py": copy})
    printed = grade("twolearner_1002_50009_hw3b.py", "--update")
    assert "met other cases" not in printed
    assert "much alike" in printed
    assert column(out, "final", "id") == {"1001": "28", "1002": "30", "1003": "7", "": ""}


@pytest.mark.varies
@pytest.mark.skipif(sys.version_info >= (3, 15), reason="one of its cases is longer there")
def test_homework_3b_has_the_terms_that_version_2_stored():
    assert terms_of(hw3b) == "f3ba4d6fcda4537b348f0a3083648d916f973ef01ab2d4709142f5965bd696f3"


def test_marks_of_version_2_cannot_be_wiped_by_an_emptied_file(grade, out):
    shutil.copytree(VERSION_2, out)
    (out / "marks.csv").write_text("")
    assert "had marks, and now has none" in grade(status=2)
    assert "may drop marks of 2 learners" in grade("--marks", "out/marks.csv")
    assert column(out / "earlier-1", "final", "id")["1001"] == "28"


def test_a_folder_of_version_3_opens_whole(grade, out):
    stored = (VERSION_3 / "results.json").read_bytes()
    assert holds(
        json.loads(dump_results(load_results(stored, ""))),
        json.loads(stored) | {"version": 4},
    )
    shutil.copytree(VERSION_3, out)
    grade(assignment=None)
    assert read_grades(out) == read_grades(VERSION_3)
    page = (out / "feedback/shelf.html").read_text("utf-8")
    assert "Count the items." in page and "return 1" in page


def test_a_folder_of_version_1_opens_whole(grade, out, tmp_path):
    shutil.copytree(VERSION_1, out)
    before = read_grades(VERSION_1)
    grade(assignment=None)
    for name, row in read_grades(out).items():
        assert row.items() >= before.pop(name).items()
    assert not before
    pages = {path.name: path.read_text("utf-8") for path in (VERSION_1 / "feedback").iterdir()}
    assert {path.name: path.read_text("utf-8") for path in (out / "feedback").iterdir()} == pages
    assert (out / "earlier-1/index.html").read_bytes() == (VERSION_1 / "index.html").read_bytes()
    assert "list.csv" in (out / "index.html").read_text("utf-8")

    write_class(tmp_path, {"x_1002_50009_hw3b.py": HALF, "export.csv": filled(CANVAS)})
    (out / "marks.csv").write_text("id,style\n1001,4")
    grade("x_1002_50009_hw3b.py", "--update", "--roster", "export.csv", assignment=None)
    assert column(out, "final", "id") == {"1001": "26.5", "1002": "0.5", "1003": "0", "": ""}
    assert (out / "gradebook.csv").read_bytes().count(b",26.5,") == 1
    page = (out / column(out, "page", "id")["1001"]).read_text("utf-8")
    assert "Final grade: 26.5" in page
    assert page.endswith(pages["onelearner_1001_50001.html"].partition("</h1>")[2])


@pytest.mark.parametrize("folder", [VERSION_4, VERSION_4_FROM_1])
def test_version_4_is_written_as_it_always_was(folder):
    stored = (folder / "results.json").read_bytes().replace(b"\r\n", b"\n")
    assert dump_results(load_results(stored, "results.json")) == stored


def test_a_folder_of_version_4_opens_whole(grade, out):
    shutil.copytree(VERSION_4, out)
    grade(assignment=None)
    for name in "grades.csv", "gradebook.csv", "marks.csv":
        assert (out / name).read_bytes() == (VERSION_4 / name).read_bytes()
    new, old = (json.loads((each / "results.json").read_bytes()) for each in (out, VERSION_4))
    assert holds(new["people"], old["people"]) and new["rows"] == old["rows"]
    assert "return digit / 2" in (out / "feedback/Kl-Mn.html").read_text("utf-8")
    assert not list(out.glob("earlier-*"))


def test_only_the_declared_fields_are_stored():
    @dataclass(frozen=True)
    class LongerFailure(Failure):
        extra: str = "not to be stored"

    class Note(str):
        pass

    def stored(failure, note):
        report = Report("a.py", {"f": ProblemResult("failed", "f", failure=failure)}, notes=(note,))
        return dump_results(Results(Scheme.of(hw3b), [SubmissionResult(report=report)]))

    details = {"args": ({1: (2,)},), "expected": {3}, "hint": "", "earlier_calls": ("f(0)",)}
    content = stored(LongerFailure(**details), Note("A note."))
    assert content == stored(Failure(**details), "A note.")
    assert b'"earlier_calls":["f(0)"]' in content
    assert load_results(content, "").submissions[0].report.problems["f"].failure == Failure(
        **details
    )


@pytest.mark.parametrize(("field", "junk"), [("marks", 7), ("skipped", "text"), ("seed", "7")])
def test_a_value_of_another_type_is_damage(field, junk):
    with pytest.raises(InputError, match=f"is damaged .{junk!r} is no"):
        load_results(json.dumps(json.loads(STORED) | {field: junk}).encode(), "results.json")


def test_a_stored_roster_of_mixed_encodings_still_opens(tmp_path):
    results = load_results(STORED, "results.json")
    mixed = "name,id\nZoë One,1001\n".encode() + "René Two,1002\n".encode("cp1252")
    (tmp_path / "results.json").write_bytes(
        dump_results(replace(results, roster=RosterFile("class.csv", mixed, None)))
    )
    shutil.copy(VERSION_2 / "grades.csv", tmp_path)
    people = read_results(tmp_path, results.scheme).people
    assert "René Two" in [person.on_roster.name for person in people if person.on_roster]
