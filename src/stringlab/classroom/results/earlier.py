"""Read the results that a folder holds: of this version, of an earlier one, or damaged."""

from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...core.files import read_file
from ..learner import Learner
from ..mark import Mark
from ..people.joining import join
from ..people.person import Person
from ..people.roster import Roster
from ..scheme import Scheme
from ..spreadsheet import unescape_formula
from ..table import SIZE_LIMIT, Table, number_in
from . import store
from .file_names import GRADES, STORED
from .folder import stored_results
from .model import Results
from .outcome import Outcome
from .version1 import read_version_1


def read_earlier(folder: Path, scheme: Scheme) -> Results:
    """Return a folder's results, with a class list. Raises InputError if they are damaged."""
    results = stored_results(folder)
    if results and results.people:
        return results
    grades = _read_grades(folder)
    if results is None and grades:  # Version 1 had no final grades.
        raise InputError(f"{folder / STORED} is gone: grade the class again")
    return _with_class_list(results or read_version_1(folder, scheme), grades)


def salvage_earlier(folder: Path, scheme: Scheme) -> tuple[Results, str]:
    """Return what can be saved of damaged results, which is no row, and words on what is lost."""
    path = folder / STORED
    results = store.load_without_rows(path.read_bytes()) if path.exists() else None
    if results:
        notice = (
            f"{path} was damaged. Its roster and its path of the marks were saved, but not what "
            "was graded with --update: give that again."
        )
    else:
        results = Results(scheme)
        notice = (
            f"{path} was damaged or gone. Lost with it are any --roster, --column, --marks and "
            "--update that you gave: give those again."
        )
    if not results.people:
        grades = dict(enumerate(_read_grades(folder)))
        people = [Person(key, learner=who, section=who.section) for key, (who, _) in grades.items()]
        outcomes = {key: outcome for key, (_, outcome) in grades.items()}
        results = replace(results, people=people, outcomes=outcomes)
    # With no digests, the earlier files count as edited, and are kept.
    return replace(results, written={}), notice


def _with_class_list(results: Results, grades: list[tuple[Learner, Outcome]]) -> Results:
    """Add the class list that versions 1 and 2 did not store, and what each person got."""
    roster = Roster(results.roster.data, results.roster.name) if results.roster else None
    joined = join(results.rows, roster)
    people = joined.class_list.people
    outcomes = {
        person.key: Outcome.of(row, person) for person, row in zip(people, joined.rows, strict=True)
    }
    # The marks file may have changed since, so only grades.csv knows the final grades.
    for who, outcome in grades:
        if person := joined.class_list.find(who).person:
            outcomes[person.key] = outcomes[person.key]._replace(
                final=outcome.final,
                mark=outcome.mark,
                is_in_gradebook=bool(person.member) and outcome.final is not None,
            )
    return replace(results, people=people, outcomes=outcomes)


def _read_grades(folder: Path) -> list[tuple[Learner, Outcome]]:
    """Return the lines of grades.csv, or none if it has no final grades or cannot be read."""
    try:
        data = read_file(folder / GRADES, SIZE_LIMIT)
        table = Table(data, GRADES, lambda lines: "final" in lines[0].cells)
    except (InputError, OSError):
        return []
    if not table.header:
        return []
    grades = []
    for line in table.body:
        cells = dict(zip(table.titles, map(unescape_formula, line.cells), strict=False))
        who = Learner(
            cells.get("learner", ""), cells.get("id", ""), section=cells.get("section", "")
        )
        score = number_in(cells.get("score", ""))
        final = number_in(cells.get("final", ""))
        mark = Mark() if final == score else None
        grades.append((who, Outcome(bool(cells.get("file")), score, final, mark=mark)))
    return grades
