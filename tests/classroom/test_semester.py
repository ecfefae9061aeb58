"""Random weeks of one homework, checked against a model of who is due which grade."""

import csv
import io
import shutil
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from stringlab import cli
from stringlab.classroom import publishing, results_folder
from tests.classroom.helpers import SMALL, read_grades, write_class
from tests.classroom.markers import marking
from tests.classroom.quick import run_no_code, work
from tests.classroom.test_losses import interrupt


class Someone(NamedTuple):
    id: str
    name: str
    team: str

    @property
    def email(self):
        return f"mail{self.id}@x.edu"

    @property
    def days_late(self):
        return int(self.id) % 3

    @property
    def time(self):
        return f"{5 + self.days_late} October 2026 19:00"


# There are namesakes, names that differ by a space or by their order, and accents. Each team's
# number is that of someone in another team.
CLASS = [
    Someone("101", "Ab Cde", "Red"),
    Someone("102", "Abc De", "Blue"),
    Someone("103", "Zoë Fg", "Red"),
    Someone("104", "Zoë Fg", "Blue"),
    Someone("105", "Fg Zoë", "Green"),
    Someone("106", "Hé Ïj", "Green"),
]
TEAMS = {"Red": "102", "Blue": "105", "Green": "101"}
PEOPLE = st.sampled_from(CLASS)
POINTS = st.integers(10, 30)
SPELLINGS = st.sampled_from(
    [
        lambda person: person.id,
        lambda person: person.email,
        lambda person: person.name,
        lambda person: person.name.lower().replace(" ", "_"),
        lambda person: ", ".join(reversed(person.name.split())),
    ]
)


class Semester(RuleBasedStateMachine):
    """The model is `scores`, by a person's id or a team's name, and each kind of mark, by id."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.out = self.folder / "out"
        self.patch = pytest.MonkeyPatch()
        run_no_code(self.patch)
        self.roster = list(CLASS)
        self.scores = {}
        self.styles = {}
        self.extensions = {}
        self.remarks = {}
        """The words of each person's remarks."""
        self.rubric = {}
        self.point_a_day = 0
        self.before = {}
        self.files_made = 0

    def teardown(self):
        self.patch.undo()
        shutil.rmtree(self.folder)

    def grade(self, *args, status=0):
        self.copies = set(self.out.glob("earlier-*"))
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            actual = cli._run(
                ["grade", *map(str, [*args, "--assignment", SMALL, "--out", self.out])]
            )
        self.printed = printed.getvalue()
        assert actual == status, self.printed

    def new(self, files):
        self.files_made += 1
        folder = self.folder / f"download{self.files_made}"
        write_class(folder, files)
        return folder

    def roster_file(self):
        lines = ["Identifier,Full name,Email address,Grade,Last modified (submission),Group"]
        lines += [f"Participant {p.id},{p.name},{p.email},,{p.time},{p.team}" for p in self.roster]
        if not self.has_teams:
            lines = [line.rpartition(",")[0] for line in lines]
        return self.new({"list.csv": "\n".join(lines)}) / "list.csv"

    @initialize(has_teams=st.booleans(), points=POINTS)
    def begin(self, has_teams, points):
        self.has_teams = has_teams
        self.regrade(CLASS[:4], points)

    @rule(people=st.lists(PEOPLE, min_size=1, unique=True), points=POINTS)
    def regrade(self, people, points):
        self.scores = {}
        files = {}
        for person in people:
            owner = person.team if self.has_teams else person.id
            name = f"{owner}_{TEAMS[owner]}" if self.has_teams else f"{person.name}_{owner}"
            # The tenths are the owner's own, so that no two have the same score.
            self.scores[owner] = points - int(TEAMS.get(owner, owner)[-1]) / 10
            files[f"{name}_assignsubmission_file/hw3b.py"] = work(self.scores[owner], owner)
        self.grade(self.new(files), "--roster", self.roster_file())

    @rule(person=PEOPLE, spell=SPELLINGS, points=POINTS, by_flag=st.booleans())
    def update(self, person, spell, points, by_flag):
        if person not in self.roster:
            return
        who = spell(person)
        name = "hw3b.py" if by_flag else f"{who}.py"
        file = self.new({name: work(points, f"{person.id} {self.files_made}")}) / name
        namesakes = [each for each in CLASS if spell(each) == who and self.is_known(each)]
        is_clear = namesakes == [person]
        flags = ["--learner", who] if by_flag else []
        self.grade(file, "--update", *flags, status=0 if is_clear else 2)
        if is_clear:
            self.scores[person.id] = points

    def is_known(self, person):
        return person in self.roster or person.id in self.scores

    @rule(team=st.sampled_from(sorted(TEAMS)), points=POINTS)
    def update_a_team(self, team, points):
        if self.has_teams and any(person.team == team for person in self.roster):
            path = f"{team}_{TEAMS[team]}_assignsubmission_file/hw3b.py"
            self.grade(self.new({path: work(points, team)}), "--update")
            self.scores[team] = points

    @rule(
        marks=st.dictionaries(PEOPLE, st.tuples(st.integers(0, 5), st.integers(0, 2)), max_size=3),
        with_names=st.booleans(),
    )
    def mark(self, marks, with_names):
        lines = ["learner,id,style,extension"]
        lines += [f"{p.name if with_names else ''},{p.id},{a},{b}" for p, (a, b) in marks.items()]
        (self.out / "marks.csv").write_text("\n".join(lines), "utf-8")
        self.styles = {person.id: style for person, (style, _) in marks.items()}
        self.extensions = {person.id: days for person, (_, days) in marks.items()}
        self.grade("--marks", self.out / "marks.csv")

    @rule(point_a_day=st.integers(0, 1))
    def set_a_late_rule(self, point_a_day):
        self.point_a_day = point_a_day
        self.grade("--due", "2026-10-05 20:00", "--late", f"{point_a_day}/day", "--timezone", "UTC")

    @rule(person=PEOPLE, words=st.sampled_from("abc"), points=st.integers(1, 2))
    def remark(self, person, words, points):
        if person not in self.roster or self.owner_of_work(person) is None:
            return
        with marking(self.out) as session:
            session.do("give", person.id, words=words, points=str(self.rubric.get(words, points)))
            session.edit(words, str(points))
        self.rubric[words] = points
        for each in self.roster:
            if self.owner_of_work(each) == self.owner_of_work(person):
                self.remarks.setdefault(each.id, set()).add(words)
        self.before = {}  # A marker's own changes are no losses.

    @rule(order=st.permutations(CLASS), size=st.integers(4, len(CLASS)))
    def change_the_roster(self, order, size):
        self.roster = order[:size]
        self.grade("--roster", self.roster_file())

    @rule(
        moment=st.sampled_from([(publishing, "index_page"), (results_folder, "write_plan", True)])
    )
    def press_ctrl_c(self, moment):
        name = f"{self.roster[0].id}.py"
        interrupt(self.patch, *moment)
        self.grade(self.new({name: work(1)}) / name, "--update", status=130)

    def due(self, person):
        if (owner := self.owner_of_work(person)) is None:
            return None
        days = max(0, person.days_late - self.extensions.get(person.id, 0))
        remarks = sum(self.rubric[words] for words in self.remarks.get(person.id, ()))
        off = self.styles.get(person.id, 0) + days * self.point_a_day + remarks
        return max(0, round(self.scores[owner] - off, 6))

    def owner_of_work(self, person):
        return next((each for each in (person.id, person.team) if each in self.scores), None)

    @invariant()
    def each_has_their_own_grade_and_every_loss_is_told(self):
        with (self.out / "gradebook.csv").open(encoding="utf-8") as file:
            cells = {line["Identifier"][-3:]: line["Grade"] for line in csv.DictReader(file)}
        rows = read_grades(self.out, "id")
        now = {}
        for person in self.roster:
            for cell in cells[person.id], rows[person.id]["final"]:
                assert (float(cell) if cell else None) == self.due(person), self.printed
            now[person.id] = self.due(person), self.styles.get(person.id)

        for id_, (old_final, old_style) in self.before.items():
            final, style = now.get(id_, (None, self.styles.get(id_)))
            is_lowered = old_final is not None and (final is None or final < old_final)
            if is_lowered or (old_style is not None and style is None):
                [copy] = set(self.out.glob("earlier-*")) - self.copies
                assert f"({id_})" in (copy / "why.txt").read_text("utf-8")
                assert f"({id_})" in self.printed
                kept = read_grades(copy, "id")[id_]["final"]
                assert (float(kept) if kept else None) == old_final
                if old_style is not None:
                    assert f'"{id_}",' in (copy / "marks.csv").read_text("utf-8")
        self.before = now


TestSemester = Semester.TestCase
TestSemester.settings = settings(
    max_examples=14, stateful_step_count=16, deadline=None, derandomize=True, database=None
)
