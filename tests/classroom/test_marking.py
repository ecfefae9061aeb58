"""What marking does to the results. test_marking_page.py has the page itself."""

import json
import shutil
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from stringlab.classroom.marking.marker import short_digest
from stringlab.classroom.marking.marking_view import Visit, marking_page
from stringlab.classroom.remarks import STYLE, Remarks
from stringlab.core.errors import InputError
from tests.classroom.helpers import column, page_of, snapshot, text_of, write_class
from tests.classroom.markers import PDF, UNTIDY, WRONG, handed_in, marking
from tests.helpers import on_linux
from tests.web.browser import served

HERE = Path(__file__).parent


def finals(out):
    return {id_: final for id_, final in column(out, "final", "id").items() if final}


def index(out):
    return text_of((out / "index.html").read_bytes())


def test_a_remark_counts_once_and_its_points_change_for_all(lab):
    with marking(lab) as session:
        for who in "one", "two":
            session.do("full-marks", who)
            session.do("give", who, words="Say more.", points="1", line=2)
        session.do("give", "one", words="Say more.", points="-1", line=3)
        session.do("give", "one", words="Neat.", points="+0,5")
        assert session.person("one").final == 14.5
        session.edit("Say more.", "2")
    assert finals(lab) == {"one": "13.5", "two": "3"}
    assert "Learner One,one,Lab 10,13.5" in (lab / "gradebook.csv").read_text()
    page = page_of(lab, "one")
    assert "unused = 1 Say more. −2 print(hours) Say more. counted once" in page
    assert "Remarks: −1.5." in page and "Neat. +0.5" in page
    assert not list(lab.glob("earlier-*"))


def test_a_problems_remarks_come_off_its_mark_or_off_full_marks(lab):
    with marking(lab) as session:
        session.do("give", "one", words="No thesis.", points="2", toward="Essay")
        session.do("give", "two", words="No thesis.", points="2", toward="Essay")
        session.mark("two", 1.5)
        session.do("give", "three", words="A good example.", points="+1", toward="Essay")
    assert column(lab, "Essay (by hand)", "id") == {"one": "3", "two": "0", "three": "", "four": ""}


def test_suggestions_cost_no_more_than_the_guide_allows_and_dismissed_ones_are_not_shown(lab):
    with marking(lab) as session:
        findings = session.person("one").result.report.style
        assert sum(each.points for each in findings) > 3 + findings[0].points
        session.do("dismiss", "one", name=short_digest(findings[0]))
        session.do("accept", "one")
        session.do("full-marks", "one")
        session.do("full-marks", "two")
        session.do("done", "two")
    assert finals(lab) == {"one": "12", "two": "5"}
    page = page_of(lab, "one")
    assert [page.count(each.message) for each in findings] == [0] + [1] * (len(findings) - 1)
    assert "Style: nothing off" in page_of(lab, "two")


def test_every_action_is_undone(lab):
    with marking(lab) as session:
        start = (lab / "grades.csv").read_bytes(), page_of(lab, "two")
        two = session.person("two").key
        saves = [
            session.do("give", "two", words="Why?", points="1", line=4),
            session.edit("Why?", "2"),
            session.do("give-together", words="Multiply.", mistake=0, learners=[two]),
            session.mark("two", 4),
            session.mark("two", 3, seen=4.0),
            session.do("take", "two", name=session.person("two").mark.remarks[0].name),
            session.do("accept", "one"),
            session.do("done", "two"),
        ]
        assert all(saves)
        for save in reversed(saves):
            session.do("undo", name=save)
    assert ((lab / "grades.csv").read_bytes(), page_of(lab, "two")) == start


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"kind": "points", "name": "Essay", "points": "6"}, "from 0 to 5"),
        ({"kind": "points", "name": "Essay", "points": "nan"}, "are a number"),
        ({"kind": "points", "name": "Essay", "points": "1", "seen": "old"}, "another tab"),
        ({"kind": "give", "words": " "}, "needs words"),
        ({"kind": "give", "words": "a", "points": "4", "toward": STYLE}, "from 0 to 3"),
        ({"kind": "done"}, "a mark for Essay"),
    ],
)
def test_an_action_that_cannot_be_saves_nothing(lab, fields, words):
    with marking(lab) as session, pytest.raises(InputError, match=words):
        session.do(who="one", **fields)
    assert not (lab / "remarks.jsonl").exists()


def test_the_marks_file_comes_first_and_is_never_written(lab):
    typed = "id;Essay;style\none;2;1\n"
    with marking(lab) as session:
        session.do("give", "one", words="No thesis.", points="1", toward="Essay")
        session.do("accept", "one")
        (lab / "marks.csv").write_text(typed)
        session.open_class.read_marks()
        with pytest.raises(InputError, match="comes first"):
            session.mark("one", 5)
    assert (finals(lab), (lab / "marks.csv").read_text()) == ({"one": "11"}, typed)
    assert "the marking page has another mark: Learner One (one), Essay and style" in index(lab)
    assert "No thesis. See" in page_of(lab, "one"), "its points do not count, so are not shown"


def test_remarks_outlive_a_regrade_and_follow_their_lines(lab, grade):
    with marking(lab) as session:
        for who in "one", "two", "three":
            session.do("give", who, words="Here.", points="1", line=2)
            session.do("give", who, words="There.", line=4)
            session.mark(who, 4)
            session.do("done", who)
    assert "Look again" not in grade("download", assignment="lab.py")
    moved = "\n" + UNTIDY.replace("hours * 17", "17 * hours")
    late = handed_in("one", "07-08-00-00", {"lab1.py": moved, "essay.pdf": PDF})
    late |= handed_in(
        "two", "07-08-00-00", {"lab1.py": WRONG.format("Learner Two"), "two.txt": "B"}
    )
    write_class(Path("late"), late)
    printed = grade("late", "--update", assignment="lab.py")
    assert "at: Learner One (one); Learner Two (two)." in printed
    assert "Marks to look at again · 2" in index(lab)
    assert finals(lab) == {"one": "13", "two": "3", "three": "3"}
    page = page_of(lab, "one")
    assert "unused = 1 Here. −1" in page and "before this work was handed in" in page
    assert "There. On line 4, as it was marked: return hours * 17" in page
    with marking(lab) as session:
        session.do("done", "one")
    assert "Marks to look at again · 1" in index(lab)


def test_typed_marks_for_earlier_work_are_listed_until_they_change(lab, grade):
    (lab / "marks.csv").write_text("id,Essay,late_penalty\none,4,\ntwo,,1")
    write_class(Path("late"), handed_in("one", "07-08-00-00", {"lab1.py": UNTIDY}))
    write_class(Path("late"), handed_in("two", "07-08-00-00", {"lab1.py": UNTIDY}))
    assert "mark', at: Learner One (one)." in grade("late", "--update", assignment="lab.py")
    (lab / "marks.csv").write_text("id,Essay,late_penalty\none,4,1")
    assert "Look again" in grade()
    (lab / "marks.csv").write_text("id,Essay\none,0")
    assert "Look again" not in grade()


def test_a_newcomer_never_inherits_the_remarks_of_someone_who_was_dropped(grade, out):
    write_class(Path("c"), {"ab.py": UNTIDY, "cd.py": UNTIDY})
    write_class(Path("d"), {"ab.py": UNTIDY, "ef.py": UNTIDY})
    grade("c")
    with marking(out) as session:
        session.do("give", "cd", words="Only for cd.")
    assert "fit nobody who is in the class now: cd" in grade("--remove", "cd")
    grade("d")
    assert "Only for cd." not in page_of(out, "ef", "learner")
    grade("c")
    assert "Only for cd." in page_of(out, "cd", "learner")


def test_attachments_outlast_a_lone_file_and_their_loss_is_told(lab, grade):
    def shown(who):
        with marking(lab) as session:
            return marking_page(session.open_class, Visit(session.person(who).key), "")

    write_class(Path(), {"lab1.py": UNTIDY})
    grade("lab1.py", "--update", "--learner", "two", assignment="lab.py")
    assert "I am Two." in shown("two")
    receipt = "Name: Learner One (one)\n\nSubmission Field:\n<p>A &amp; B</p>\n\nComments:\nNone"
    late = handed_in("one", "07-08-00-00", {"lab1.py": UNTIDY})
    late |= handed_in("two", "07-08-00-00", {"lab1.py": UNTIDY})
    write_class(Path("late"), late | {"Lab 1_one_attempt_2026-10-07-08-00-00.txt": receipt})
    printed = grade("late", "--update", assignment="lab.py")
    assert "drops attachments of 1 learner: Learner Two (two), two.txt" in printed
    assert "<code>A &amp; B</code>" in shown("one")


def test_lost_remarks_stop_a_run(lab, grade):
    with marking(lab) as session:
        session.mark("one", 4)
    remarks = lab / "remarks.jsonl"
    whole = remarks.read_bytes()
    remarks.unlink()
    assert "is gone, or lacks marks" in grade(status=2)
    remarks.write_bytes(whole[:-9])
    assert "is damaged on line 2" in grade(status=2)
    remarks.write_bytes(whole.replace(b'"version": 1', b'"version": 2'))
    assert "newer stringlab" in grade(status=2)
    assert finals(lab) == {"one": "14"}
    remarks.write_bytes(b"")
    assert "from 14 to none" in grade()


def test_an_edited_result_is_kept_before_marking_replaces_it(lab):
    with marking(lab) as session:
        (lab / "gradebook.csv").write_text("mine")
        for points in 1, 2, 3:
            session.do("give", "one", words=f"{points}", points=str(points), toward="Essay")
            session.open_class.catch_up()
    assert [(each / "gradebook.csv").read_text() for each in lab.glob("earlier-*")] == ["mine"]


def test_copies_are_merged_and_each_conflict_is_named(lab, run, tmp_path):
    shutil.copytree(lab, copy := tmp_path / "copy")
    with marking(lab) as session:
        session.mark("one", 4)
        session.do("give", "one", words="Say more.", points="1")
        session.do("done", "one")
    with marking(copy) as session:
        session.mark("one", 2)
        session.do("done", "one")
        session.mark("two", 5)
        session.do("give", "two", words="Say more.", points="2")
    (lab / "marks.csv").write_text("id,Essay\nthree,1\n")
    (copy / "marks.csv").write_text("id;Essay;comment\nthree;2;\ntwo;;=Good\n")
    before = snapshot(copy)
    printed = run("mark", lab, "--merge", copy).stderr
    for words in (
        "Markers gave Essay 4 and 2. The first counts.",
        "Two markers have marked this work",
        "'Say more.' (-1) and 'Say more.' (-2)",
        "line 3: 'three' has a different Essay",
    ):
        assert words in printed
    assert finals(lab) == {"one": "13", "two": "4", "three": "1"}
    assert "=Good" in page_of(lab, "two") and snapshot(copy) == before
    merged = snapshot(lab)
    assert "added 0 changes" in run("mark", lab, "--merge", copy).stdout
    assert snapshot(lab) == merged
    settled = "id,Essay\nthree,1\n"
    (lab / "marks.csv").write_text(settled)
    run("mark", lab, "--merge", copy)
    assert (lab / "marks.csv").read_text() == settled
    with marking(lab) as session:
        session.do("done", "one")
        session.edit("Say more.", "1")
    assert "Markers" not in index(lab) and "Two markers" not in index(lab)


def test_another_homeworks_results_are_not_merged(lab, run):
    result = run("mark", lab, "--merge", HERE / "results_v2")
    assert (result.returncode, "not of Lab 1" in result.stderr) == (2, True)


def test_version_1_of_the_remarks_opens_whole(lab, grade):
    shutil.copy(HERE / "remarks_v1.jsonl", lab / "remarks.jsonl")
    assert "Look again" not in grade()
    assert finals(lab) == {"one": "9.5"}
    assert "unused = 1 Never used. −1.5 Essay" in page_of(lab, "one")
    rewritten = Remarks(lab / "again.jsonl", "Lab 1")
    rewritten.merge(Remarks(lab / "remarks.jsonl", "Lab 1"))
    assert rewritten.path.read_text() == (lab / "remarks.jsonl").read_text()


@pytest.mark.parametrize("version", ["v1", "v2", "v3"])
def test_the_results_of_each_release_can_be_marked(version, out):
    shutil.copytree(HERE / f"results_{version}", out)
    pages = {path.name for path in out.glob("feedback/*")}
    with marking(out) as session:
        people = [each for each in session.open_class.people.values() if each.submitter]
        for person in people:
            assert person.name in marking_page(session.open_class, Visit(person.key), "")
        best = max(people, key=lambda person: person.final or 0)
        session.do("give", best.name, words="Well done.", points="0.5")
    assert float(column(out, "final")[best.name]) == best.final - 0.5
    assert "Well done." in page_of(out, best.name, "learner")
    assert pages <= {Path(page).name for page in column(out, "page", "file").values()}


def test_hidden_names_are_nowhere_on_the_page(lab):
    with marking(lab) as session:
        key = session.person("two").key
        session.do("give", "two", words="Why?", file=1, line=1)
        shown, hidden = (marking_page(session.open_class, Visit(key, hide=h), "") for h in (0, 1))
    assert "# By Learner Two" in shown and "I am Two." in shown and "two.txt" in shown
    assert "two" not in hidden.lower().partition("<body>")[2]
    assert "On line 1 of two.txt, as it was marked: I am Two." in page_of(lab, "two")


@on_linux
def test_the_server_answers_only_to_its_secret_and_its_own_name(lab, run):
    with served(lab) as (address, _):
        parts = urlsplit(address)

        def ask(path, body=None, **headers):
            connection = HTTPConnection(parts.netloc)
            connection.request("POST" if body else "GET", path, body, headers)
            with connection.getresponse() as response:
                answer = response.status, response.read()
            connection.close()
            return answer

        status, page = ask(parts.path)
        assert (parts.hostname, status) == ("127.0.0.1", 200)
        pdf = page.decode().partition('<iframe src="')[2].partition('"')[0]
        assert ask(pdf) == (200, PDF)
        action = json.dumps({"kind": "full-marks", "learner": 1})
        as_json = {"Content-Type": "application/json"}
        for start in "/", "/guess/", parts.path[:-2] + "/", f"/{pdf.split('/')[1]}/":
            assert ask(start)[0] in (403, 404)
            assert ask(start + "action", action, **as_json)[0] in (403, 404)
        assert ask(parts.path, Host="other.example")[0] == 400
        assert ask(parts.path + "action", action, **{"Content-Type": "text/plain"})[0] == 415
        assert "stop 'stringlab mark'" in run("grade", "--out", lab).stderr
    assert not (lab / "remarks.jsonl").exists()
