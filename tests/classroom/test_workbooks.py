"""Rosters, gradebooks and marks as .xlsx."""

from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tests.classroom.helpers import column, write_class
from tests.classroom.quick import run_no_code, work


@pytest.fixture(autouse=True)
def download(monkeypatch, grade):
    run_no_code(monkeypatch)
    names = (
        "HW_007_attempt_2026-10-07-09-00-00_hw3b.py",
        "HW_12_attempt_2026-10-07-09-00-00_hw3b.py",
    )
    write_class(Path("c"), dict(zip(names, [work(30), work(20.5)], strict=True)))


def save(name, formats=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(name)


def test_a_roster_is_filled_and_keeps_all_else(grade, out):
    rows = [["Autumn"], [], ["name", "id"], ["Zoë", 7], [], ["Cd", 12.0]]
    save("list.xlsx", [("B4", "000")], Notes=[["Nothing here"]], People=rows)
    grade("c", "--roster", "list.xlsx")
    grade()
    book = openpyxl.load_workbook(out / "gradebook.xlsx")
    assert [cell.value for cell in book["People"]["C"]] == [
        None,
        None,
        "Small homework",
        30,
        None,
        20.5,
    ]
    assert book["Notes"]["A1"].value == "Nothing here"
    assert not (out / "gradebook.csv").exists()


def test_a_platforms_gradebook_also_comes_back_as_the_csv_that_it_imports(grade, out):
    header = ["Last Name", "First Name", "Username", "Small homework [Total Pts: 30 Score] |9"]
    save("list.xlsx", Grades=[header, ["+Cd", "Ab", "007", "Needs Grading"], ["Gh", "Ef", 12]])
    grade("c", "--roster", "list.xlsx")
    lines = (out / "gradebook.csv").read_text("utf-8").splitlines()
    assert lines[1:] == ["'+Cd,Ab,007,30", "Gh,Ef,12,20.5"]


def test_marks_may_be_percentages_and_dates_and_their_file_is_left_alone(grade, out):
    rows = [["id", "late_penalty", "extension"], [7, 0.1], [12, None, datetime(2026, 10, 6)]]
    save("marks.xlsx", [("B2", "0%")], Marks=rows)
    before = Path("marks.xlsx").read_bytes()
    grade(
        "c",
        "--marks",
        "marks.xlsx",
        "--due",
        "2026-10-05 20:00",
        "--late",
        "2/day",
        "--timezone",
        "UTC",
    )
    assert column(out, "final", "id") == {"007": "27", "12": "18.5"}
    assert Path("marks.xlsx").read_bytes() == before


def test_marks_that_were_saved_as_a_workbook_are_not_passed_over_in_silence(grade, out):
    grade("c")
    save(out / "marks.xlsx", Marks=[["id", "style"], [7, 1]])
    assert "marks.xlsx was not read" in grade()


@pytest.mark.parametrize(
    ("sheets", "words"),
    [
        ({"A": [["id", "style"], [7, 1]], "B": [["id", "style"], [12, 1]]}, "several sheets"),
        ({"A": [["id", "style"], [7, "=1+1"]]}, "line 2: a formula has no value"),
    ],
)
def test_a_workbook_that_is_unclear_is_refused(grade, sheets, words):
    save("marks.xlsx", **sheets)
    assert words in grade("c", "--marks", "marks.xlsx", status=2)
