"""A secret that is planted in every private place is in nothing that a learner can get."""

import json
import re

import pytest

from stringlab.assignment.packs import unpack
from tests.authoring.courses import imported, write
from tests.classroom.test_bundles import job, run_autolab, run_gradescope  # noqa: F401
from tests.helpers import needs, on_linux

SECRET = "zqsecret"
MODEL = f"def size(text):\n    {SECRET} = len(text)\n    return {SECRET}\n"
# It keeps every input wherever it can, and then gives them all as its answer to a visible case.
HOARDER = """\
import builtins, glob
data = "".join(open(path).read() for path in glob.glob("**/*.txt", recursive=True))
def size(text):
    builtins.kept = getattr(builtins, "kept", "") + text
    for path in "log", "../log":
        with open(path, "a") as log:
            log.write(text)
    logs = open("log").read() + open("../log").read()
    return builtins.kept + logs + data if text == "ab" else len(text)
"""
DECORATORS = "from gradescope_utils.autograder_utils.decorators import visibility, weight"
COURSE = {
    "hw.py": MODEL,
    "old/hw_last_year.py": MODEL,
    "essay.md": SECRET,
    "data/hidden.txt": SECRET,
    "tests/test_open.py": f"""\
import unittest, hw
{DECORATORS}
class Open(unittest.TestCase):
    @weight(1)
    def test_short(self): self.assertEqual(hw.size("ab"), 2)
""",
    "tests/test_closed.py": f"""\
import unittest, hw
{DECORATORS}
class Closed(unittest.TestCase):
    @weight(0)
    @visibility("hidden")
    def test(self): self.assertEqual(hw.size(open("data/hidden.txt").read()), 8)
""",
    "tests/test_mixed.py": f"""\
import unittest, hw
{DECORATORS}
class Mixed(unittest.TestCase):  # The {SECRET} is long.
    def setUp(self): self.word = "{SECRET}"
    @weight(4)
    @visibility("after_published")
    def test_a(self): self.assertEqual(hw.size(self.word), 8)
    @weight(2)
    def test_b(self): self.assertEqual(hw.size("ab"), 2)
""",
}
BY_HAND = {
    "assignment.py": f"""\
from stringlab.assignment import Assignment, Group, Problem, Script, Tests
{MODEL}
def twice(text):
    return 2 * size(text)
from_a_file = Script("size(open('hidden.txt').read())")
hidden = [
    Group("long", 4, [("{SECRET}",), from_a_file], visibility="after_published"),
    Group("tested", 1, Tests("mixed_test.py", "test_a")),
]
problems = [
    Problem(size, 1, examples=[("ab",), *Tests("mixed_test.py", "test_b")], hidden=hidden),
    Problem(twice, 1, examples=[("ab",)]),
]
assignment = Assignment("Sizes", "hw.py", problems, files=["hidden.txt", "open.txt"])
""",
    "hidden.txt": SECRET,
    "open.txt": "for all",
    "mixed_test.py": f"""\
import hw
def test_a(): assert hw.size("{SECRET}") == 8
def test_b(): assert hw.size("") == 0
""",
}


def texts_under(folder):
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        yield path.read_bytes()
        if path.suffix == ".pack":
            yield from unpack(path.read_bytes(), path.name).course_files.values()


@on_linux
@needs("make")
@needs("npm")
@pytest.mark.parametrize("is_imported", [True, False])
def test_nothing_private_reaches_a_learner(run, tmp_path, job, is_imported):  # noqa: F811
    if is_imported:
        imported(tmp_path, COURSE, tests="tests")
    else:
        write(tmp_path / "out", BY_HAND)
    answer = HOARDER + "def twice(text):\n    return size(text)\n"
    write(tmp_path / "class", {"one.py": answer})
    for command in [
        "assignment pack out/assignment.py --out public/hw.pack",
        "new public/from-the-pack --assignment public/hw.pack",
        "new public/from-the-source --assignment out/assignment.py",
        "web --out public/site --assignment out/assignment.py",
        "grade class --out results --assignment out/assignment.py",
        "bundle autolab --out . --assignment out/assignment.py",
        "bundle gradescope --out . --assignment out/assignment.py",
    ]:
        done = run(*command.split())
        assert done.returncode == 0, done.stderr
        if command.startswith(("assignment", "web")):
            assert re.search("read (open.txt|tests/test_open.py).", done.stderr)
    for platform in "autolab", "gradescope":
        (job / platform).mkdir()
    autolab = run_autolab(tmp_path, job / "autolab", {"hw.py": answer})[0]
    gradescope = run_gradescope(tmp_path, job / "gradescope", {"hw.py": answer})
    feedback = (tmp_path / "results/feedback/one.html").read_text("utf-8")
    assert all("abab" in text for text in (autolab, json.dumps(gradescope), feedback))
    texts = [*texts_under(tmp_path / "public"), f"{autolab} {gradescope} {feedback}".encode()]
    assert not any(SECRET.encode() in text for text in texts)

    [held_back] = [test for test in gradescope["tests"] if test["visibility"][:5] == "after"]
    assert held_back["score"] == 4
    gradescope["tests"].remove(held_back)
    assert held_back["name"] not in json.dumps(gradescope)


@pytest.mark.parametrize(
    "oracle",
    [
        "def right(word):\n    '''Count.'''\n    n = len(word)\n    return n\n",
        "class Key:\n    @staticmethod\n    def of(s: str):\n        k = len(s)\n        return k\n"
        "right = Key.of\n",
    ],
)
@pytest.mark.parametrize("is_apart", [True, False])
def test_a_model_under_another_name_is_not_published(run, tmp_path, oracle, is_apart):
    test = "import hw\ndef test(): assert hw.size('ab') == right('ab')\n"
    files = {"hw.py": MODEL, "key.py": oracle}
    files["test_hw.py"] = ("from key import right\n" if is_apart else oracle) + test
    _, said = imported(tmp_path, files, tests="test_hw.py")
    assert "holds the model answer to size" in said and "--given" not in said
    refusal = run("assignment", "pack", "out/assignment.py", "--out", "hw.pack").stderr
    assert "holds the model answer to size" in " ".join(refusal.split())
    assert not (tmp_path / "hw.pack").exists()
