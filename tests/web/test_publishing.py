"""What `stringlab web` writes, and what it refuses to."""

import gzip
import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile

import pytest

from stringlab.assignment.packs import pack, unpack
from stringlab.core.errors import InputError
from stringlab.web.course import assignments_in
from stringlab.web.static_site import _stub_pieces, data_in
from stringlab.web.toolchain import PAGE
from tests.helpers import COMMAND, ROOT, needs
from tests.web.homeworks import RELEASED, double, homework, publish, triple, web

pytestmark = [needs("npm"), pytest.mark.usefixtures("small_sites")]
HW4 = ROOT / "examples/hw4/assignment.py"
HW5 = homework(triple, title="Homework 5", file="hw5.py")
WITH_MODULE = """from stringlab.assignment import Assignment, Problem
from models import double
assignment = Assignment("H", "h.py", [Problem(double, 1, examples=[(1,)])], files={files})
"""


def refusal(*arguments):
    with pytest.raises(InputError) as refused:
        web(*arguments)
    return str(refused.value)


def refusal_to_publish(*arguments):
    with pytest.raises(InputError) as refused:
        publish(*arguments)
    return str(refused.value)


def test_an_instructors_site_holds_no_model_answer_but_has_its_licences(sites):
    names, contents = [], b""
    for path in (sites / "hw4").glob("[gh]*/*.zip"):
        with zipfile.ZipFile(path) as archive:
            names += archive.namelist()
            contents += b"".join(map(archive.read, archive.namelist()))
    assert {"assignment.pack", "stringlab/grading/grader.pyc"} <= set(names)
    assert [name for name in names if re.search(r"hw3b|solutions|\.py$", name)] == []
    assert b"year % 400" not in contents + (sites / "hw4/index.html").read_bytes()
    licences = (sites / "hw4/licences.txt").read_text("utf-8")
    assert all(
        name in licences
        for name in ("Pyodide", "PYTHON SOFTWARE", "@codemirror/view", "markdown-it")
    )
    assert '"resolved"' not in (PAGE / "package-lock.json").read_text()


def test_it_serves_on_the_loopback_address(sites, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    with subprocess.Popen(
        [*COMMAND, "web", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                address[0]
            ) as reply:
                assert b"<title>Homework 3b</title>" in reply.read()
            second = subprocess.run(
                [*COMMAND, "web", "--port", address[1]], capture_output=True, text=True
            )
            assert (second.returncode, "another --port" in second.stderr) == (2, True)
        finally:
            server.terminate()


def test_building_names_what_it_lacks_and_replaces_no_other_site(run, tmp_path):
    bare = dict.fromkeys(["PATH", "XDG_CACHE_HOME"], str(tmp_path))
    assert "needs Node.js 20" in run("web", "--out", "site", env=bare).stderr
    (tmp_path / "index.html").write_text("mine")
    assert (run("web", "--out", ".").returncode, (tmp_path / "index.html").read_text()) == (
        2,
        "mine",
    )


def test_a_site_of_one_assignment_is_under_8_5_megabytes(sites):
    files = [path for path in (sites / "some course/hw3b").rglob("*") if path.is_file()]
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) < 8_500_000


def test_a_sites_pack_has_the_given_files_and_no_hidden_case(sites):
    packed = unpack((sites / "kinds/answer.pack").read_bytes(), "answer.pack")
    assert sorted(packed.given_files) == ["words.txt", "words_test.py"]
    assert packed["digit_sum"].hidden == ()


@pytest.mark.parametrize("name", ["hw4", "kinds"])
def test_a_pack_is_the_same_edition_as_its_source(sites, tmp_path, name):
    web("--out", tmp_path, "--assignment", next((sites / name).glob("*.pack")))
    first, second = (data_in(site / "index.html") for site in (sites / name, tmp_path))
    assert first["editions"] == second["editions"]


def test_a_site_names_the_python_that_built_it_or_another(tmp_path):
    own = "{}.{}".format(*sys.version_info)
    other = "3.12" if own == "3.10" else "3.10"
    publish(tmp_path, homework(), flags=["--python", other])
    assert data_in(tmp_path / "index.html")["python"] == other
    assert f"Python {own}, where it took {other} before" in publish(tmp_path, homework())
    assert data_in(tmp_path / "index.html")["python"] == own


def test_a_folder_of_assignments_is_read_in_order_and_no_other_file_is_run(tmp_path):
    names = ["hw2/assignment.py", "hw3.py", "hw9.pack", "hw10/assignment.py"]
    for name in [*names, ".old/assignment.py", "hw2/class/learner.py"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(HW4, tmp_path / name)
    (tmp_path / "learner.py").write_text("assignment = 4\n")
    assert assignments_in(tmp_path) == [tmp_path / name for name in names]
    assert assignments_in(tmp_path / "hw2") == [tmp_path / names[0]]
    (tmp_path / "empty").mkdir()
    assert "holds no assignment" in refusal("--assignment", tmp_path / "empty")


def test_a_folder_makes_a_course_with_one_python_which_stays_a_course(tmp_path):
    site, sources = tmp_path / "site", tmp_path / "homeworks"
    (sources / "hw4").mkdir(parents=True)
    shutil.copy(HW4, sources / "hw4")
    (sources / "hw4.pack").write_bytes(pack(homework()))  # An earlier edition.
    (sources / "hw5.pack").write_bytes(pack(HW5))
    web("--out", site, "--assignment", sources, "--title", "CS 1")
    assert [each["page"] for each in data_in(site / "index.html")["assignments"]] == [
        "hw4.html",
        "hw5.html",
    ]
    assert "is_leap_year" in data_in(site / "hw4.html")["problemNames"]
    assert len([*site.rglob("*.wasm"), *site.rglob("grader.zip")]) == 2
    (site / "notes.txt").write_text("mine")
    assert "would go with it: notes.txt" in publish(site, HW5, flags=["--force"])
    assert data_in(site / "index.html")["course"] == "CS 1"
    assert sorted(path.name for path in site.glob("hw*")) == ["hw5.html", "hw5.pack"]


def test_two_assignments_of_one_file_name_need_ids(tmp_path):
    second = HW5.replace(file="HW4.py")
    assert "would share the page hw4.html" in refusal_to_publish(tmp_path, homework(), second)
    assert "the course's index" in refusal_to_publish(tmp_path, homework(id="index"), HW5)
    assert "letters or digits" in refusal_to_publish(tmp_path, homework(id="../"))
    publish(tmp_path, homework(), second.replace(id="Week 5"))
    assert data_in(tmp_path / "week-5.html")["file"] == "HW4.py"


@pytest.mark.parametrize("is_released", [True, False])
def test_another_homeworks_site_is_replaced_only_by_force(tmp_path, is_released):
    if is_released:
        shutil.copy(RELEASED / "index.html", tmp_path)
    else:
        publish(tmp_path, homework())
    before = (tmp_path / "index.html").read_bytes()
    assert "is the site of 'Homework 4'" in refusal("--out", tmp_path)
    assert "Name every assignment" in refusal_to_publish(tmp_path, HW5)
    assert "its own id" in refusal_to_publish(tmp_path, HW5.replace(file="hw4.py"))
    assert (tmp_path / "index.html").read_bytes() == before
    publish(tmp_path, HW5, flags=["--force"])
    assert [path.name for path in tmp_path.glob("*.pack")] == ["hw5.pack"]


def test_a_course_loses_no_page_and_writes_over_none_of_the_users(tmp_path):
    publish(tmp_path, homework(), HW5)
    assert "site of 'Homework 4'," in refusal_to_publish(tmp_path, HW5)
    assert 'give it id="hw4"' in refusal_to_publish(tmp_path, homework(file="loops.py"), HW5)
    (tmp_path / "hw6.html").write_text("mine")
    words = refusal_to_publish(tmp_path, homework(), HW5, homework(file="hw6.py"))
    assert "hw6.html is not from 'stringlab web'" in words


def test_a_folder_that_holds_model_answers_is_refused_even_with_force(tmp_path):
    source = tmp_path / "course/hw4/assignment.py"
    source.parent.mkdir(parents=True)
    shutil.copy(HW4, source)
    for out in source.parent, source.parent.parent:
        assert "holds model answers" in refusal("--out", out, "--assignment", source, "--force")
        assert "holds model answers" in refusal("--out", out)
    # A solved file, under any name, and without the model's docstring.
    solved = "def divisors(n):\n    return [d for d in range(1, n + 1) if n % d == 0]  # Slow.\n"
    for name in "solved.py", "autograder.zip":
        site = tmp_path / name.partition(".")[0]
        site.mkdir()
        (site / name).write_text(solved)
        assert f"{name} holds model answers" in refusal("--out", site, "--assignment", source)
    assert list(tmp_path.rglob("index.html")) == []


def test_a_given_file_that_holds_a_model_is_refused(tmp_path):
    (tmp_path / "models.py").write_text("def double(n):\n    return 2 * n\n")
    (tmp_path / "assignment.py").write_text(WITH_MODULE.format(files=["models.py"]))
    words = refusal("--out", tmp_path / "site", "--assignment", tmp_path)
    assert "models.py holds the model answer to double" in words


def test_a_stub_comes_with_what_it_uses_from_the_authors_starter():
    own = "import math\nimport os\nTWO = math.sqrt(4)\n\ndef double(n, by=TWO):\n    pass\n"
    assignment = homework(double, triple, starter=own)
    pieces = {each.name: _stub_pieces(each, assignment) for each in assignment.problems}
    assert [piece["name"] for piece in pieces["double"]] == ["math", "TWO", "double"]
    assert [piece["code"] for piece in pieces["triple"]] == ["def triple(n):\n    return 42"]


def test_what_a_killed_run_left_in_a_site_is_removed(tmp_path):
    publish(tmp_path / "site", homework())
    for name in ".index.html.4242.tmp", ".notes.tmp":
        (tmp_path / "site" / name).write_text("half")
    publish(tmp_path / "site", homework())
    assert [path.name for path in (tmp_path / "site").glob(".*.tmp")] == [".notes.tmp"]
