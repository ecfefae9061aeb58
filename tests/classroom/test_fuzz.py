"""Generated classes, gradebooks and marks give the known answer, and damaged ones a clear error."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from stringlab._default import assignment as hw3b
from stringlab.classroom.download import Download, FileEntry
from stringlab.classroom.platforms import PLATFORMS
from stringlab.classroom.roster import Gradebook, Roster
from stringlab.classroom.submissions import LAYOUTS, find_submissions
from stringlab.core.errors import InputError
from tests.classroom import test_gradebook as books
from tests.classroom.helpers import HALF
from tests.classroom.test_marks import with_marks
from tests.classroom.test_platforms import DOWNLOADS, METADATA

PATHS = [path for files, _ in DOWNLOADS.values() for path in files]
PATHS += ["secA/one/hw3b.py", "secA/two.py", "one/hw3b (1).py", "one.zip"]
PIECES = st.sampled_from([*'_-/.,;"\t\n\r @#%é²٣\0()[|0', "9" * 5000, "_1" * 3000, "LATE", " - "])
ENCODINGS = st.sampled_from(["utf-8", "utf-16", "utf-16-be", "cp1252"])
GRADEBOOKS = [books.CANVAS, books.MOODLE, books.BLACKBOARD, books.BRIGHTSPACE, "one\ntwo\n"]
NAMES = st.sampled_from(["Learner One", "Learner Twö", "one_learner", "O'Learner", "Learner 2"])
IDS = st.lists(st.integers(1000, 9999).map(str), min_size=1, max_size=5, unique=True)
POINTS = st.integers(0, 60).map(lambda halves: halves / 2)
# The path of an attempt in each platform's download, and the id that it gives its learner.
FORMS = [
    ("{name}_{id}_5000{attempt}_hw3b-{attempt}.py", "{id}"),
    ("{name}_{id}_assignsubmission_file/hw3b.py", "{id}"),
    ("HW 3b_u{id}_attempt_2020-09-1{attempt}-10-00-00_hw3b.py", "u{id}"),
    ("{id}-77 - {name} - Sep 1{attempt}, 2020 930 AM/hw3b.py", "{id}"),
    ("u{id}@example.edu_{attempt}_hw3b.py", "u{id}@example.edu"),
    ("hw-submissions/hw-u{id}/hw3b.py", "u{id}"),
]


@st.composite
def damaged(draw, texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(PIECES | st.just("")) + text[start + draw(st.integers(0, 6)) :]
    return text


def download_of(paths, metadata=""):
    def entry(parts):
        data = (metadata if parts[-1].endswith(".yml") else HALF).encode()
        return FileEntry(parts, lambda limit=0: data)

    all_parts = {tuple(filter(None, path.split("/"))) for path in paths} - {()}
    return Download("class", [entry(parts) for parts in sorted(all_parts)])


def as_table(lines, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(lines)
    return text.getvalue()


@given(st.sampled_from(FORMS), st.sampled_from(["", "My files/"]), IDS, st.data())
def test_each_learner_of_a_download_gets_their_own_last_attempt(form, wrapper, ids, data):
    path_form, id_form = form
    paths, expected = [], {}
    for id_ in ids:
        name = data.draw(NAMES)
        for attempt in range(1, data.draw(st.integers(1, 3)) + 1):
            paths.append(wrapper + path_form.format(name=name, id=id_, attempt=attempt))
        expected[id_form.format(id=id_)] = paths[-1]
    found = find_submissions(download_of(paths), hw3b)
    assert sorted((s.learner.id, s.file) for s in found.submissions) == sorted(expected.items())


@settings(max_examples=200)
@given(
    st.lists(damaged(PATHS), max_size=6),
    damaged([METADATA]),
    st.none() | st.sampled_from(LAYOUTS),
)
def test_damaged_names_give_each_file_to_at_most_one_learner_or_team(paths, metadata, layout):
    download = download_of(paths, metadata)
    try:
        found = find_submissions(download, hw3b, layout)
    except InputError as error:
        if "submission_metadata.yml is damaged" in str(error):
            assert metadata != METADATA
        else:
            assert f"is named as {PLATFORMS[layout].title} names it" in str(error)
        return
    files = [s.file for s in found.submissions if s.entry and s.learner.platform != "gradescope"]
    assert len(files) == len(set(files))
    assert not set(files) & set(found.skipped)
    assert {*files, *found.skipped} <= {entry.path for entry in download.entries}
    assert all(s.learner.name and (s.entry or s.note) for s in found.submissions)
    # A learner who is told apart by id has one row.
    ids = [(s.learner.platform, s.learner.id) for s in found.submissions if s.learner.id]
    assert len(ids) == len(set(ids))


@given(IDS, st.sampled_from(",;\t"), ENCODINGS, st.data())
def test_a_gradebook_gets_each_grade_on_its_learners_line(ids, delimiter, encoding, data):
    header = ["Student", "ID", "Notes", "Homework 3b (77)"]
    before, after, rows = [header], [header], []
    for id_ in ids:
        cells = [data.draw(NAMES), id_, data.draw(st.text('aé ,;"\n', max_size=5))]
        before.append([*cells, ""])
        score = data.draw(st.none() | POINTS)
        if score is None:
            after.append([*cells, ""])
        else:
            rows.insert(0, books.row(data.draw(NAMES), id_, "canvas", score))
            after.append([*cells, f"{score:g}".replace(".", "," if delimiter == ";" else ".")])
    book, _ = books.fill(as_table(before, delimiter).encode(encoding), rows)
    assert book == as_table(after, delimiter).encode(encoding)


@settings(max_examples=200)
@given(damaged(GRADEBOOKS), ENCODINGS)
def test_a_damaged_gradebook_is_refused_by_name_or_keeps_its_bytes(text, encoding):
    data = text.encode(encoding, "replace")
    try:
        book = Gradebook(Roster(data, "r.csv"), books.SCHEME, None)
    except InputError as error:
        assert str(error).startswith("r.csv") and text not in GRADEBOOKS
        return
    unfilled = book.filled({})[0]["gradebook.csv"]
    if book.description.endswith("filled"):
        assert unfilled == data
    else:
        remaining = iter(unfilled)
        assert all(byte in remaining for byte in data), "a new column only adds bytes"
    _, summary = books.fill(data, [books.row("Learner One", "1001", "canvas"), books.row("one")])
    assert [row.final for row in summary.people if row.submitter] == [30, 30]


@given(IDS, st.sampled_from(",;\t"), ENCODINGS, st.data())
def test_marks_change_just_their_own_learners_grade(ids, delimiter, encoding, data):
    lines, rows, finals = [], [], []
    for id_ in ids:
        name, score = data.draw(NAMES), data.draw(POINTS)
        rows.append(books.row(name, id_, score=score))
        if data.draw(st.booleans()):
            style, late = data.draw(st.integers(0, 10)), data.draw(POINTS)
            override = data.draw(st.none() | POINTS)
            lines.insert(0, [name, id_, style, late, override])
            score = max(0, score - style - late) if override is None else override
        finals.append(score)
    text = as_table([["learner", "id", "style", "late_penalty", "override"], *lines], delimiter)
    marked, notices = with_marks(text.encode(encoding), rows, "m.csv")
    assert [row.final for row in marked] == finals
    assert not [notice for notice in notices if notice.startswith("m.csv")]


@settings(max_examples=200)
@given(damaged(["Learner One,007,2,10%,,Good"]), ENCODINGS)
def test_a_damaged_line_of_marks_is_refused_or_leaves_an_earlier_line_standing(line, encoding):
    text = f"learner,id,style,late_penalty,override,comment\n,1002,,,3,\n{line}\n"
    try:
        rows, _ = with_marks(text.encode(encoding, "replace"), name="m.csv")
    except InputError as error:
        assert str(error).startswith("m.csv") and line != "Learner One,007,2,10%,,Good"
        return
    assert 0 <= rows[0].final < 1e10
    assert [row.final for row in rows[1:]] == [3, 0.5]
