"""Deadlines, late rules and extensions."""

from pathlib import Path

import pytest

from stringlab.classroom.late import Deadline, choose_deadline
from stringlab.core.errors import InputError
from tests.classroom.helpers import column, page_of, write_class
from tests.classroom.quick import run_no_code, work

DUE = "--due", "2026-10-05 20:00", "--timezone", "America/New_York"
FULL = "10%/day, grace 15 minutes, cutoff 3 days"
pytestmark = pytest.mark.varies


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    run_no_code(monkeypatch)


@pytest.mark.parametrize(
    ("rule", "time", "extension", "penalty"),
    [
        ("10%/day", "2026-10-05 20:00:59", "", (None, None)),
        ("10%/day", "2026-10-05 20:01", "", (None, 10)),
        ("10% per day", "2026-10-06 20:00", "", (None, 10)),
        ("10%/day", "2026-10-06 20:01", "", (None, 20)),
        ("30%/day", "2026-10-09 20:00", "", (None, 100)),
        ("0,5 points/hour", "2026-10-05 22:01", "", (1.5, None)),
        ("2/day", "2026-10-06T00:00:00+00:00", "", (None, None)),
        ("2/day", "2026-10-06T00:01:00+00:00", "", (2, None)),
        (FULL, "2026-10-05 20:15", "", (None, None)),
        (FULL, "2026-10-05 20:16", "", (None, 10)),
        (FULL, "2026-10-08 20:00", "", (None, 30)),
        (FULL, "2026-10-08 20:01", "", (None, 100)),
        (FULL, "2026-10-08 20:01", "3", (None, None)),
        (FULL, "2026-10-06 08:30", "0,5", (None, 10)),
        (FULL, "2026-10-06 08:00", "12 hours", (None, None)),
        ("1/hour", "2026-10-07 21:00", "2026-10-07", (1, None)),
        ("1/hour", "2026-10-07 21:00", "2026-10-07 9:00", (12, None)),
        ("1/hour", "2026-10-07 21:00", "10/7/26", (1, None)),
        ("1/hour", "2026-10-07 21:00", "07/10/2026 18:00", (3, None)),
        ("1/hour", "2026-10-11 21:00", "11.10.2026", (1, None)),
        ("1/hour", "2026-10-07 21:00", "Oct 7, 2026", (1, None)),
        # The clocks go back on November 1, so that day has 25 hours.
        ("1/day", "2026-11-01 19:30", "26", (1, None)),
        ("1/hour", "2026-11-01 20:00", "26", (25, None)),
        ("1/day", "Dienstag, 6. Oktober 2026, 20:15", "", (2, None)),
        ("1/day", "10/6/2026 20:15", "", (None, None)),
        ("1/day", "-", "", (None, None)),
    ],
)
def test_each_period_that_has_begun_is_charged(rule, time, extension, penalty):
    deadline = Deadline("2026-10-05 20:00", "America/New_York", rule)
    assert deadline.lateness(time, extension).penalty == penalty


@pytest.mark.parametrize(
    ("due", "rule", "zone", "words"),
    [
        ("2026-10-05", None, "UTC", "a date and a time"),
        ("10/5/2026 20:00", None, "UTC", "a date and a time"),
        ("2026-02-30 20:00", None, "UTC", "a date and a time"),
        (None, "10%/day", None, "need a deadline"),
        ("2026-10-05 20:00", "10%", "UTC", "takes a rule"),
        ("2026-10-05 20:00", "10%/day, grace 15", "UTC", "takes a rule"),
        ("2026-10-05 20:00", "200%/day", "UTC", "at most 100%"),
        ("2026-10-05 20:00", None, "EST", "such as America/New_York"),
    ],
)
def test_a_deadline_that_is_unclear_is_refused(due, rule, zone, words):
    with pytest.raises(InputError, match=words):
        choose_deadline(due, rule, zone, earlier=None)


def gradescope(login, time):
    people = f"  :submitters:\n  - :name: Ab\n    :email: {login}\n"
    metadata = f"submission_1:\n{people}  :created_at: {time}\n"
    return {"submission_metadata.yml": metadata, "submission_1/hw3b.py": work(30)}


@pytest.mark.parametrize(
    "download",
    [
        {"HW_ab_attempt_2026-10-06-21-05-09_hw3b.py": work(30)},
        {"7-9 - Ab - Oct 6, 2026 905 PM/hw3b.py": work(30)},
        {"7-9 - Ab - 6 octobre 2026 2105 - hw3b.py": work(30)},
        gradescope("ab@x.edu", "2026-10-06 18:05:09.123000000 -07:00"),
    ],
)
def test_the_download_gives_the_time_and_the_page_shows_the_arithmetic(grade, out, download):
    write_class(Path("c"), download)
    assert "20:00, America/New_York time" in grade("c", *DUE, "--late", "10%/day")
    grade("c")
    cells = [
        column(out, title)[name]
        for name in column(out, "final")
        for title in ("final", "late", "handed in", "late penalty")
    ]
    assert cells == ["24", "yes", "2026-10-06 21:05", "6"]
    assert (
        "Handed in Tue 2026-10-06 21:05, and it was due Mon 2026-10-05 20:00 (America/New_York "
        "time): 1 day 1 hour 5 minutes late. Late work loses 10% for each day that has begun. "
        "2 days × 10% = 20%, and 20% of 30 is 6."
    ) in page_of(out, "24", "final")


def test_moodles_worksheet_gives_the_times_and_the_marks_come_first(grade, out):
    lines = ["Identifier,Full name,Grade,Last modified (submission),Last modified (grade)"]
    for id_, name in enumerate(["Ab", "Cd", "Ef", "Gh"], start=1):
        time = '"Wednesday, 7 October 2026, 8:15 AM"' if name != "Gh" else "-"
        lines.append(f"Participant {id_},{name},,{time},-")
        write_class(Path("c"), {f"{name}_{id_}_assignsubmission_file/hw3b.py": work(30)})
    Path("list.csv").write_text("\n".join(lines))
    grade("c", "--roster", "list.csv")
    (out / "marks.csv").write_text("id,late_penalty\n1,0\n")
    assert "so there is no late penalty: Gh (4)." in grade(*DUE, "--late", "3/day")
    assert (out / "marks.csv").read_text() == 'id,late_penalty,"extension"\n1,0\n'
    (out / "marks.csv").write_text("id,late_penalty,extension\n1,0,\n2,,1\n")
    grade()
    assert column(out, "final") == {"Ab": "30", "Cd": "27", "Ef": "24", "Gh": "30"}
    assert "set the penalty in place of this rule" in page_of(out, "1")
    assert "with your extension, it was due Tue 2026-10-06 20:00" in page_of(out, "2")
    for extension, words in ("10/11/2026", "may mean"), ("2026-10-01", "not in the"), ("x", "days"):
        (out / "marks.csv").write_text(f"id,extension\n1,{extension}\n")
        printed = grade(status=2)
        assert "line 2: the extension" in printed and words in printed
    assert "does nothing until --due" in grade("--due", "none")
    assert set(column(out, "final").values()) == {"30"}


def test_late_work_with_no_time_is_listed_and_a_files_date_is_never_used(grade, out):
    write_class(Path("c"), {"ab_LATE_101_901_hw3b.py": work(30), "cd_102_902_hw3b.py": work(30)})
    printed = grade("c", "--due", "2001-10-05 20:00", "--late", "10%/day", "--timezone", "utc")
    assert "until you type a late_penalty: ab (101)." in printed and "cd (102)" not in printed
    assert set(column(out, "final").values()) == {"30"}


def test_a_file_that_is_given_by_hand_keeps_the_platforms_time_and_says_so(grade, out):
    write_class(Path("c"), {"HW_ab_attempt_2026-10-05-21-05-09_hw3b.py": work(10)})
    write_class(Path(), {"hw3b.py": work(30)})
    grade("c", *DUE, "--late", "10%/day")
    assert "came with no hand-in time" in grade("hw3b.py", "--update", "--learner", "ab")
    assert column(out, "final") == {"ab": "27"}
