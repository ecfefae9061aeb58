"""Write and read results.json, the stored form of a class's results.

Users keep these files. So every field is spelt out here, in stored_people.py and in
stored_report.py, and renaming an attribute changes nothing on disk. Any change to the fields needs
a new VERSION, and an upgrade from the one before. Version 1 has no such file: see version1.py.
"""

import base64
import io
import json

from ...core.errors import InputError
from ..row import Carried, Reason, Row, Scores
from ..scheme import Scheme
from .model import Results, RosterFile
from .stored_people import (
    dump_learner,
    dump_person,
    load_learner,
    load_person,
    load_points,
    texts,
    typed,
)
from .stored_report import Json, dump_report, load_report

FORMAT = "stringlab results"
VERSION = 4
"""Version 3 differs only in what it cannot hold: several files, and the reason DIFFERING_MODULE."""
_SEVERAL_LEARNERS = " may hold the work of several learners ("
"""Version 2 has no field for a row's reason, so this one is known by its remark."""
_SIGNS_OF_DAMAGE = ValueError, TypeError, LookupError, AttributeError, RecursionError


class NewerResultsError(InputError):
    """The results were written by a later version of stringlab."""


def dump(results: Results) -> bytes:
    """Return the content of results.json."""
    head = {
        "format": FORMAT,  # It comes first, so that the file's first bytes show whose it is.
        "version": VERSION,
        "scheme": _dump_scheme(results.scheme),
        "skipped": results.skipped,
        "models": results.model_fingerprints,
        "seed": results.seed,
        "terms": results.terms,
        "judging": results.judging,
        "confined": results.is_confined,
        "roster": _dump_roster(results.roster) if results.roster else None,
        "marks": results.marks_path,
        "written": results.written,
        "people": [dump_person(person, results.outcomes[person.key]) for person in results.people],
    }
    # The rows are added one at a time, so that a large class is in memory only once more.
    # All else is on the first line, which `load_without_rows` can read even if the rest is cut off.
    content = io.BytesIO()
    content.write(json.dumps(head).encode().removesuffix(b"}") + b', "rows": [')
    for index, row in enumerate(results.rows):
        content.write(b",\n" if index else b"\n")
        content.write(json.dumps(_dump_row(row), separators=(",", ":")).encode())
    content.write(b"]}\n")
    return content.getvalue()


def load(content: bytes, name: str) -> Results:
    """Read the content of results.json. Raises InputError if it is damaged or too new."""
    try:
        data = json.loads(content)
        if data["format"] != FORMAT:
            raise ValueError(f"its format is not '{FORMAT}'")
        if data["version"] == 2:
            _upgrade_version_2(data)
        if data["version"] <= VERSION:
            return _load_results(data)
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{name} is damaged ({error!s:.100}): grade the class again") from None
    raise NewerResultsError(f"{name} is from a newer stringlab: update this one to open it")


def load_without_rows(content: bytes) -> Results | None:
    """Read all but the rows of a damaged results.json, or return None if that is damaged too."""
    first_line, _, _ = content.partition(b"\n")
    try:
        return load(first_line + b"]}", name="")
    except InputError:
        return None


def _upgrade_version_2(data: Json) -> None:
    """Give the data of version 2 today's fields. earlier.py then makes its class list."""
    data.update(version=VERSION, judging="", confined=data.get("confined"), people=[])
    data["scheme"]["hand_marked"] = {}
    for row in data["rows"]:
        is_undecided = not row["file"] and _SEVERAL_LEARNERS in row["remark"]
        row["reason"] = Reason.SEVERAL_LEARNERS.value if is_undecided else None
        row["learner"]["team"] = ""
        if row["report"]:
            row["report"]["hand_marked"] = {}


def _load_results(data: Json) -> Results:
    people = [load_person(person) for person in data["people"]]
    return Results(
        scheme=_load_scheme(data["scheme"]),
        rows=[_load_row(row) for row in data["rows"]],
        skipped=list(texts(data["skipped"])),
        model_fingerprints=typed(data["models"], dict),
        seed=typed(data["seed"], int, type(None)),
        terms=data["terms"],
        judging=data["judging"],
        is_confined=data["confined"],
        roster=_load_roster(data["roster"]) if data["roster"] else None,
        marks_path=typed(data["marks"], str),
        people=[person for person, _ in people],
        outcomes={person.key: outcome for person, outcome in people},
        written=typed(data["written"], dict),
    )


def _dump_scheme(scheme: Scheme) -> Json:
    return {
        "title": scheme.title,
        "file": scheme.file,
        "problems": scheme.problems,
        "max_score": scheme.max_score,
        "max_bonus": scheme.max_bonus,
        "max_style": scheme.max_style,
        "hand_marked": dict(scheme.hand_marked),
    }


def _load_scheme(data: Json) -> Scheme:
    return Scheme(
        title=data["title"],
        file=data["file"],
        problems=data["problems"],
        max_score=data["max_score"],
        max_bonus=data["max_bonus"],
        max_style=data["max_style"],
        hand_marked=load_points(data["hand_marked"]),
    )


def _dump_roster(roster: RosterFile) -> Json:
    return {
        "name": roster.name,
        "data": base64.b64encode(roster.data).decode(),
        "column": roster.column,
    }


def _load_roster(data: Json) -> RosterFile:
    return RosterFile(
        name=typed(data["name"], str),
        data=base64.b64decode(data["data"], validate=True),
        column=typed(data["column"], str, type(None)),
    )


def _dump_row(row: Row) -> Json:
    return {
        "learner": dump_learner(row.learner),
        "file": row.file,
        "report": dump_report(row.report) if row.report else None,
        "remark": row.remark,
        "reason": row.reason.value if row.reason else None,
        "source": row.source,
        "fingerprints": row.fingerprints,
        "carried": _dump_carried(row.carried) if row.carried else None,
    }


def _load_row(data: Json) -> Row:
    return Row(
        learner=load_learner(data["learner"]),
        file=data["file"],
        report=load_report(data["report"]) if data["report"] else None,
        remark=data["remark"],
        reason=Reason(data["reason"]) if data["reason"] else None,
        source=data["source"],
        fingerprints=data["fingerprints"],
        carried=_load_carried(data["carried"]) if data["carried"] else None,
    )


def _dump_carried(carried: Carried) -> Json:
    return {
        "scores": _dump_scores(carried.scores) if carried.scores else None,
        "note": carried.note,
        "page": carried.page,
    }


def _load_carried(data: Json) -> Carried:
    return Carried(
        scores=_load_scores(data["scores"]) if data["scores"] else None,
        note=data["note"],
        page=data["page"],
    )


def _dump_scores(scores: Scores) -> Json:
    return {
        "total": scores.total,
        "points": scores.points,
        "statuses": scores.statuses,
        "rule_findings": scores.rule_findings,
        "style_estimate": scores.style_estimate,
    }


def _load_scores(data: Json) -> Scores:
    return Scores(
        total=data["total"],
        points=data["points"],
        statuses=data["statuses"],
        rule_findings=data["rule_findings"],
        style_estimate=data["style_estimate"],
    )
