"""Every submission, mark and update reaches the right person, or nobody."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.classroom.helpers import column, read_grades, snapshot, write_class
from tests.classroom.markers import marking
from tests.classroom.quick import run_no_code, work

ROSTER = """name,username,email,section
Ab Cd,acd1,ab.c@x.edu,A
Abc De,ade2,abc.d@x.edu,A
Zoë Ef,zef3,zoe.e@x.edu,B
Gh Ij,gij4,gh.i@x.edu,A
Gh Ij,gij5,gh.j@x.edu,B
"""
TEAMS = """Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)
Participant 1,Learner One,Red,,33,-
Participant 2,Learner Two,Blue,,33,-
Participant 3,Learner Three,Blue,,33,-
Participant 4,Learner Four,Green,,33,-
"""
OUT = Path("out")


@pytest.fixture(autouse=True)
def quick(monkeypatch, grade):
    run_no_code(monkeypatch)


def put(files):
    write_class(Path(), files)


def cells(key="username", title="Small homework"):
    """Return the cells of the gradebook that are filled."""
    with (OUT / "gradebook.csv").open(encoding="utf-8") as file:
        return {line[key]: line[title] for line in csv.DictReader(file) if line[title]}


@pytest.fixture
def graded(grade):
    put({"c/Ab Cd.py": work(10), "c/gij4.py": work(11), "list.csv": ROSTER})
    grade("c", "--roster", "list.csv")
    put({"out/marks.csv": "learner,style\nAb Cd,2\n"})
    grade()


@pytest.mark.parametrize(
    ("path", "owner", "is_listed"),
    [
        ("zoe_ef.py", "zef3", False),
        ("Cd, Ab/hw3b.py", "acd1", False),
        ("Cd Ab.py", "acd1", True),
        ("abcd.py", "acd1", True),
        ("Ab Cde.py", None, False),
        ("De Ab C.py", "ade2", True),
        ("Cde Ab.py", None, False),
        ("Gh Ij.py", None, False),
        ("secB/Gh Ij.py", "gij5", False),
        ("secB/Ab Cd.py", None, False),
        ("Section B/Cd Ab.py", None, False),
        ("secB/acd1.py", "acd1", False),
        ("secQ/Ab Cd.py", "acd1", False),
    ],
)
def test_a_match_is_certain_or_listed_or_not_made(grade, path, owner, is_listed):
    other = "secA/gij4.py" if path.lower().startswith("sec") else "gij4.py"
    put({f"c/{path}": work(20), f"c/{other}": work(1), "list.csv": ROSTER})
    printed = grade("c", "--roster", "list.csv")
    assert cells() == {"gij4": "1"} | ({owner: "20"} if owner else {})
    assert ("check who this is" in printed) == is_listed
    assert ("could not be matched" in printed) == (owner is None)


@pytest.mark.parametrize("who", ["Ab Cde,", "Abc De,B", "Abc De,secB", "Gh Ij,"])
def test_a_mark_never_goes_to_a_near_namesake(grade, graded, who):
    put({"out/marks.csv": f"learner,section,override\n{who},5\n"})
    assert "was not applied" in grade()
    assert "5" not in cells().values()


@pytest.mark.parametrize(
    "path",
    [
        *("ab_cd.py", "acd1.py", "ACD1_hw3b.py", "ab.c@x.edu.py", "ab.c.py"),
        *("Cd, Ab/hw3b.py", "acd1/strings.py", "ab.c@x.edu/hw3b.py", "late/ab_cd.py"),
    ],
)
def test_an_update_under_any_spelling_replaces_the_row_and_keeps_the_marks(grade, graded, path):
    put({path: work(30)})
    assert "Regraded Ab Cd (acd1)." in grade(path.partition("/")[0], "--update")
    assert (cells(), len(read_grades(OUT, "page"))) == ({"acd1": "28", "gij4": "11"}, 5)


@pytest.mark.parametrize("path", ["Zoë Ef/hw3b.py", "zef3.py", "zoe.e@x.edu.py"])
def test_an_update_works_for_someone_who_had_handed_in_nothing(grade, graded, path):
    put({path: work(20)})
    for _ in "added", "replaced":
        assert "earlier" not in grade(path.partition("/")[0], "--update")
        assert (cells()["zef3"], len(read_grades(OUT, "page"))) == ("20", 5)


@pytest.mark.parametrize(
    "paths",
    [
        ["late/Gh Ij.py"],
        ["late/Cd Ab.py"],
        ["late/Ab Cde.py"],
        ["late/hw3b.py"],
        ["late/ab_cd.py", "late/acd1.py"],
        ["late/secB/Ab Cd.py"],
        ["Abc De/acd1.py"],
        ["Abc De/more/acd1.py"],
    ],
)
def test_an_update_that_cannot_tell_who_is_meant_changes_nothing(grade, graded, paths):
    put(dict.fromkeys(paths, work(30)))
    before = snapshot(OUT)
    assert "cannot tell whose" in grade(paths[0].partition("/")[0], "--update", status=2)
    assert snapshot(OUT) == before


def test_without_a_roster_a_longer_name_is_not_taken_for_a_newcomer(grade):
    put({"c/Ab Cd.py": work(1), "c/b.py": work(1), "ab_cd_fixed.py": work(2), "ab_cd.py": work(3)})
    grade("c")
    assert "may be Ab Cd" in grade("ab_cd_fixed.py", "--update", status=2)
    grade("ab_cd.py", "--update")
    assert column(OUT, "score") == {"Ab Cd": "3", "b": "1"}


def test_the_instructor_says_who_is_meant(grade, graded):
    put({"hw3b.py": work(25)})
    for who in "Gh Ij", "Nobody", "Cd Ab":
        assert "--learner" in grade("hw3b.py", "--update", "--learner", who, status=2)
    assert "needs them and --update" in grade("hw3b.py", "--learner", "gij5", status=2)
    grade("hw3b.py", "--update", "--learner", "gij5")
    grade("hw3b.py", "--update", "--learner", "Cd, Ab")
    assert cells() == {"acd1": "23", "gij4": "11", "gij5": "25"}


@pytest.mark.parametrize("own", ["hw3b.py", "acd1.py"])
@pytest.mark.parametrize(
    "other", ["gij4.py", "zoe_ef_hw3b.py", "Gh Ij.py", "zef3/hw3b.py", "more/old/zef3.py"]
)
def test_a_folder_with_someone_elses_file_is_not_given_to_one_learner(grade, graded, own, other):
    put({f"late/{own}": work(25), f"late/{other}": work(1)})
    before = snapshot(OUT)
    assert "cannot tell whose" in grade("late", "--update", "--learner", "acd1", status=2)
    assert snapshot(OUT) == before
    grade(f"late/{own}", "--update", "--learner", "acd1")
    assert cells() == {"acd1": "23", "gij4": "11"}


@pytest.mark.parametrize("owner", ["a", "newcomer"])
def test_a_name_beside_the_owners_is_a_persons_even_if_it_is_unknown(grade, owner):
    put({"c/a.py": work(1), f"late/{owner}.py": work(2), "late/zed_hw3b.py": work(3)})
    grade("c")
    assert "holds zed_hw3b.py" in grade("late", "--update", "--learner", owner, status=2)


def test_a_learners_own_drafts_are_nobody_elses(grade, graded):
    put({"late/hw3b.py": work(25), "late/scratch.py": work(1), "late/zef3.pdf": ""})
    grade("late", "--update", "--learner", "acd1")
    assert cells()["acd1"] == "23"


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("elsewhere/one/src/hw3b.py", "one"),
        ("c/two/hw3b (1).py", "two"),
        ("c/two/one.py", None),
        ("c/two/deep/down/one.py", None),
        ("c/two/strings.py", None),
        ("home/one/late/hw3b.py", None),
    ],
)
def test_a_lone_file_is_known_by_its_earlier_path_or_is_refused(grade, path, owner):
    put({"c/one/src/hw3b.py": work(1), "c/two/hw3b.py": work(1)})
    grade("c")
    put({path: work(9)})
    grade(path, "--update", status=0 if owner else 2)
    assert column(OUT, "score") == {"one": "1", "two": "1"} | ({owner: "9"} if owner else {})


@pytest.mark.parametrize("name", ["nickname.py", "Gh Ij.py", "Cd Ab.py"])
def test_a_submission_that_was_given_its_owner_stays_theirs(grade, name):
    put({f"c/{name}": work(20), "c/zef3.py": work(1), "list.csv": ROSTER})
    grade("c", "--roster", "list.csv")
    grade(f"c/{name}", "--update", "--learner", "gij5")
    put({"list.csv": ROSTER.replace("Ab Cd", "New Comer,new,new@x.edu,A\nAb Cd")})
    for args in [], ["c"], ["c", "--roster", "list.csv"]:
        assert "matched" not in grade(*args).lower()
        assert cells() == {"zef3": "1", "gij5": "20"}


@pytest.mark.parametrize("who", ["stray", "stray.py"])
def test_a_stray_row_can_be_removed(grade, who):
    put({"c/stray.py": work(5), "c/acd1.py": work(6), "list.csv": ROSTER})
    grade("c", "--roster", "list.csv")
    assert "matches no learner" in grade("--remove", "other", status=2)
    assert "no submission of their own" in grade("--remove", "zef3", status=2)
    assert "drops the submission of 1 learner: stray" in grade("--remove", who)
    assert "stray" not in read_grades(OUT)
    assert (cells(), column(OUT / "earlier-1", "score")["stray"]) == ({"acd1": "6"}, "5")


def test_marks_follow_someone_whose_name_changes(grade, graded):
    put({"list.csv": ROSTER.replace("Ab Cd", "Ab Xy"), "c/acd1.py": work(10)})
    Path("c/Ab Cd.py").unlink()
    grade("c")
    assert "earlier" not in grade("--roster", "list.csv")
    assert column(OUT, "final")["Ab Xy"] == "8"


def test_the_rows_have_the_rosters_names_and_states(grade):
    canvas = (
        "Student,ID,SIS User ID,Section,Small homework (7)\n"
        '"One, Learner",1001,1,A,\n"Two, Learner",1002,2,A,EX\n'
        '"Three, Learner",1003,3,A,\n"Student, Test",1004,,A,\n'
    )
    put({"c/onelearner_1001_50001_hw3b.py": work(9), "list.csv": canvas})
    grade("c", "--roster", "list.csv")
    assert column(OUT, "state") == {
        "One, Learner": "final",
        "Two, Learner": "excused",
        "Three, Learner": "missing",
        "Student, Test": "test student",
    }


@pytest.fixture
def teams():
    # Each group's number is that of a participant in another group.
    folders = {"Red_2": 10, "Blue_1": 20, "Gone_4": 30}
    put({f"c/{name}_assignsubmission_file/hw3b.py": work(n) for name, n in folders.items()})
    put({"list.csv": TEAMS})


def team_cells():
    return {who[-1]: cell for who, cell in cells("Identifier", "Grade").items()}


@pytest.mark.parametrize("is_roster_late", [False, True])
def test_a_teams_grade_goes_to_its_members_and_nobody_else(grade, teams, is_roster_late):
    printed = grade("c", *([] if is_roster_late else ["--roster", "list.csv"]))
    if is_roster_late:
        printed = grade("--roster", "list.csv")
    assert team_cells() == {"1": "10", "2": "20", "3": "20"}
    assert "could not be matched to one person on the roster: Gone" in printed
    assert not list(OUT.glob("earlier-*"))
    assert "return 20" in (OUT / column(OUT, "page")["Learner Three"]).read_text("utf-8")


def test_the_number_of_a_team_that_is_not_listed_is_nobodys_id(grade, teams):
    put({"out/marks.csv": "id,override\n4,7\n"})
    grade("c", "--roster", "list.csv")
    assert (team_cells()["4"], column(OUT, "id")["Gone"]) == ("7", "")


def test_a_team_is_marked_and_regraded_together_or_apart(grade, teams):
    grade("c", "--roster", "list.csv")
    put({"out/marks.csv": "learner,style,comment\nBlue,2,\nLearner Two,,Only for Two\n"})
    put({"Blue/hw3b.py": work(25), "Learner Three.py": work(30)})
    grade("Blue", "--update")
    assert team_cells() == {"1": "10", "2": "23", "3": "23"}
    with zipfile.ZipFile(OUT / "feedback.zip") as archive:
        page = archive.read("Blue_1_assignsubmission_file/feedback.html")
    assert b"return 25" in page and b"Only for Two" not in page and b"Learner T" not in page
    assert "Style: −2".encode() in page and b"Final grade" not in page
    assert "drops marks" not in grade("Learner Three.py", "--update")
    assert team_cells() == {"1": "10", "2": "23", "3": "28"}
    assert "Not regraded with Blue" in grade("Blue", "--update")


def test_a_members_own_mark_comes_before_the_teams(grade, teams):
    grade("c", "--roster", "list.csv")
    put({"out/marks.csv": "learner,style,late\nBlue,2,50%\nLearner Two,1,3\n"})
    assert "different" not in grade()
    assert team_cells() == {"1": "10", "2": "16", "3": "8"}


def test_a_team_is_marked_on_the_page_once_and_a_member_can_then_part(grade, teams):
    grade("c")
    with marking(OUT) as session:
        session.do("give", "Blue", words="Before the roster.", points="1")
    grade("--roster", "list.csv")
    with marking(OUT) as session:
        session.do("give", "Learner Three", words="For both.", points="2")
    assert team_cells() == {"1": "10", "2": "17", "3": "17"}
    put({"Learner Two.py": work(30)})
    grade("Learner Two.py", "--update")
    with marking(OUT) as session:
        session.do("give", "Learner Two", words="For one.", points="4")
    assert team_cells() == {"1": "10", "2": "23", "3": "17"}


@pytest.mark.parametrize("args", [["Red"], ["Red/hw3b.py", "--learner", "Red"]])
def test_a_team_that_handed_in_nothing_can_be_named(grade, teams, args):
    shutil.rmtree(next(Path("c").glob("Red*")))
    grade("c", "--roster", "list.csv")
    for points in 5, 6:
        put({"Red/hw3b.py": work(points)})
        assert "Not in feedback.zip" in grade(*args, "--update")
        assert team_cells() == {"1": str(points), "2": "20", "3": "20"}


@pytest.mark.parametrize("by", ["roster", "folder"])
def test_marks_stay_with_someone_who_changes_section_and_has_no_id(grade, by):
    put({"c/sec1/ab_cd.py": work(10), "c/sec2/ef_gh.py": work(20), "c/sec1/ij.py": work(5)})
    put({"list.csv": "name,section\nab_cd,sec1\nef_gh,sec2\nij,sec1\n"})
    flags = ["--roster", "list.csv"] if by == "roster" else []
    grade("c", *flags)
    put({"out/marks.csv": "learner,section,style\nab_cd,sec1,1\n"})
    grade()
    if by == "roster":
        put({"list.csv": "name,section\nab_cd,sec2\nef_gh,sec2\nij,sec1\n"})
    else:
        Path("c/sec1/ab_cd.py").rename("c/sec2/ab_cd.py")
    for _ in range(2):
        grade("c", *flags)
        assert column(OUT, "final") == {"ab_cd": "9", "ef_gh": "20", "ij": "5"}


def test_a_page_keeps_its_owner_when_a_namesake_comes_or_goes(grade):
    for ids, pages in ("5", ["ab"]), ("35", ["ab-2", "ab"]), ("3", ["ab-2"]):
        put({f"c{ids}/ab_10{id_}_90{id_}_hw3b.py": work(id_) for id_ in ids})
        grade(f"c{ids}")
        assert list(column(OUT, "page", "id").values()) == [f"feedback/{e}.html" for e in pages]


@pytest.mark.parametrize("given", ["late", "late/hw3b.py"])
def test_a_second_nameless_file_does_not_replace_the_first(grade, given):
    put({"c/hw3b.py": work(10), "c/ab.py": work(20), "late/hw3b.py": work(30)})
    grade("c")
    assert "--learner" in grade(given, "--update", status=2)


def test_a_long_list_is_whole_on_the_index(grade):
    names = [f"Learner {a}{b}" for a in "ABCDEFGH" for b in "abcdefgh"]
    put({f"c/{name}_{n}_assignsubmission_file/hw3b.py": work(1) for n, name in enumerate(names, 1)})
    lines = [f"Participant {n},{name},,No" for n, name in enumerate(names, 1)]
    put({"list.csv": "\n".join(["Identifier,Full name,Grade,Grade can be changed", *lines])})
    assert "and more. index.html has the whole list." in grade("c", "--roster", "list.csv")
    notice = (OUT / "index.html").read_text("utf-8").partition("will be skipped")[2].split("<")[0]
    assert all(name in notice for name in names)
