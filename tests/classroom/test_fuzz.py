"""Whatever the names and the files are, the outcome is an answer or our own error."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from stringlab._support.errors import InputError
from stringlab.classroom.people.marks import Marks
from stringlab.classroom.submissions.entry import Download, Entry
from stringlab.classroom.submissions.finding import LAYOUTS, find_submissions
from stringlab.hw3b import assignment as hw3b
from tests.classroom import test_gradebook as books
from tests.classroom.helpers import HALF
from tests.classroom.test_marks import ROWS
from tests.classroom.test_platforms import DOWNLOADS, METADATA

PATHS = [path for files, _ in DOWNLOADS.values() for path in files]
PATHS += ["secA/one/hw3b.py", "secA/two.py", "one/hw3b (1).py", "one.zip"]
PIECES = st.sampled_from([*'_-/.,;"\t\n\r @#%é²٣\0()[|0', "9" * 5000, "_1" * 3000, "LATE", " - "])
ENCODINGS = st.sampled_from(["utf-8", "utf-16", "utf-16-be", "cp1252"])
MARKS = "learner,id,style,late_penalty,override,comment\nLearner One,007,2,10%,,Good\n,1002,,,3,\n"


@st.composite
def damaged(draw, texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(PIECES | st.just("")) + text[start + draw(st.integers(0, 6)) :]
    return text


@settings(max_examples=300)
@given(
    st.lists(damaged(PATHS), max_size=6),
    damaged([METADATA]),
    st.none() | st.sampled_from(LAYOUTS),
)
def test_any_names_give_each_file_to_one_learner_or_group(paths, metadata, layout):
    def entry(parts):
        data = (metadata if parts[-1].endswith(".yml") else HALF).encode()
        return Entry(parts, lambda limit=0: data)

    names = sorted({tuple(filter(None, path.split("/"))) for path in paths} - {()})
    with suppress(InputError):
        found = find_submissions(Download("class", list(map(entry, names))), hw3b, layout)
        files = [e.parts for who, e, *_ in found.submissions if e and who.platform != "gradescope"]
        assert len(files) == len(set(files))
        assert all(who.name and (file or note) for who, file, note, _ in found.submissions)


@settings(max_examples=300)
@given(
    damaged([books.CANVAS, books.MOODLE, books.BLACKBOARD, books.BRIGHTSPACE, "one\ntwo\n"]),
    ENCODINGS,
)
def test_any_gradebook_keeps_its_bytes_when_there_is_nothing_to_fill(text, encoding):
    data = text.encode(encoding, "replace")
    with suppress(InputError):
        books.fill(data, [books.row("Learner One", "1001", "canvas"), books.row("one")])
        book = books.Gradebook(books.Roster(data, "r.csv"), books.SCHEME, None)
        assert book.filled({})[0] == data or book.description.endswith("added")


@settings(max_examples=300)
@given(damaged([MARKS]), ENCODINGS)
def test_any_marks_give_grades_of_0_or_more(text, encoding):
    with suppress(InputError):
        rows, _ = Marks(text.encode(encoding, "replace"), "m.csv", books.SCHEME).apply(ROWS)
        assert all(0 <= row.final < 1e10 for row in rows)
