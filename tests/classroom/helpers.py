import csv
import html
import io
import re
import zipfile
from pathlib import Path

from stringlab._default import assignment as hw3b
from stringlab.assignment.loading import read_source
from stringlab.assignment.starter import starter
from stringlab.classroom.class_run import grade_class
from stringlab.classroom.joining import join
from stringlab.classroom.remarks import Remarks
from stringlab.classroom.results_json import stored_results
from stringlab.classroom.run_inputs import GradeOptions
from tests.helpers import DECODER, ROOT, decoder_after

RIGHT = (ROOT / "examples/class/right.py").read_text().replace("funDecode", "unused")
"""30 points."""
HALF = DECODER
"""Half a point, and quick to grade."""
WRONG = decoder_after("return ''")
STARTER = starter(hw3b)
SMALL = Path(__file__).with_name("small_assignment.py")
"""Quick to load and to grade. HALF and WRONG score on it as on Homework 3b."""
HALVES = "def halves(n):\n    return n // 2, n - n // 2\n"
"""30 points on SMALL."""
NO_REMARKS = Remarks(Path(__file__).with_name("no such file"), "")


def grade_small(submissions, out, **options):
    return grade_class(submissions, out, read_source(SMALL), GradeOptions(**options))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_class(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def read_grades(folder, key="learner"):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def column(folder, title, key="learner"):
    return {who: row[title] for who, row in read_grades(folder, key).items()}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def people_of(results):
    return join(results, roster=None)[0]


def reasons(folder):
    return {each.learner.name: each.reason for each in stored_results(folder).submissions}


def text_of(page):
    body = page.decode().partition("<body>")[2].partition("<script>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def page_of(folder, who, key="id"):
    return text_of((folder / column(folder, "page", key)[who]).read_bytes())
