"""Write and read the class list as results.json stores it."""

from typing import Any

from ..learner import Learner
from ..mark import Mark
from ..people.person import Person
from ..people.roster import Member
from .outcome import Outcome
from .stored_report import Json

_NUMBER_OR_NONE = int, float, type(None)


def typed(value: Any, *types: type) -> Any:
    """Return a stored value, or raise TypeError if damage has made it one of another type."""
    if not isinstance(value, types):
        raise TypeError(f"{value!r:.40} is no {types[0].__name__}")
    return value


def texts(values: Any) -> tuple[str, ...]:
    """Return a stored list of strings, or raise TypeError."""
    return tuple(typed(value, str) for value in typed(values, list))


def dump_person(person: Person, outcome: Outcome) -> Json:
    """Return a person, and what they got, as data for JSON."""
    return {
        "key": person.key,
        "roster": _dump_member(person.member) if person.member else None,
        "submission": dump_learner(person.learner) if person.learner else None,
        "section": person.section,
        "former_names": person.former_names,
        "former_ids": person.former_ids,
        "confirmed": person.confirmed,
        "score": outcome.score,
        "final": outcome.final,
        "in_gradebook": outcome.is_in_gradebook,
        "mark": _dump_mark(outcome.mark or Mark()),
    }


def load_person(data: Json) -> tuple[Person, Outcome]:
    """Return what `dump_person` was given."""
    person = Person(
        key=typed(data["key"], int),
        member=_load_member(data["roster"]) if data["roster"] else None,
        learner=load_learner(data["submission"]) if data["submission"] else None,
        section=typed(data["section"], str),
        former_names=texts(data["former_names"]),
        former_ids=texts(data["former_ids"]),
        confirmed=typed(data["confirmed"], str),
    )
    outcome = Outcome(
        has_submission=person.learner is not None,
        score=typed(data["score"], *_NUMBER_OR_NONE),
        final=typed(data["final"], *_NUMBER_OR_NONE),
        is_in_gradebook=data["in_gradebook"],
        mark=_load_mark(data["mark"]),
    )
    return person, outcome


def dump_learner(learner: Learner) -> Json:
    """Return a learner as data for JSON."""
    return {
        "name": learner.name,
        "id": learner.id,
        "platform": learner.platform,
        "aliases": learner.aliases,
        "section": learner.section,
        "late": learner.late,
        "attempt": learner.attempt,
        "place": learner.location,
        "return_as": learner.return_as,
        "doubt": learner.doubt,
        "team": learner.team,
    }


def load_learner(data: Json) -> Learner:
    """Return the learner that `dump_learner` was given."""
    return Learner(
        name=typed(data["name"], str),
        id=typed(data["id"], str),
        platform=typed(data["platform"], str),
        aliases=texts(data["aliases"]),
        section=typed(data["section"], str),
        late=typed(data["late"], bool),
        attempt=tuple(typed(number, int) for number in data["attempt"]),
        location=typed(data["place"], str),
        return_as=typed(data["return_as"], str),
        doubt=typed(data["doubt"], str),
        team=typed(data["team"], str),
    )


def _dump_member(member: Member) -> Json:
    return {
        "line": member.line,
        "name": member.name,
        "id": member.id,
        "other_ids": member.other_ids,
        "section": member.section,
        "team": member.team,
    }


def _load_member(data: Json) -> Member:
    """Return who a member was. The rest is read from the roster by each run."""
    return Member(
        line=typed(data["line"], int),
        name=typed(data["name"], str),
        id=typed(data["id"], str),
        other_ids=texts(data["other_ids"]),
        section=typed(data["section"], str),
        team=typed(data["team"], str),
    )


def _dump_mark(mark: Mark) -> Json:
    return {
        "style": mark.style,
        "late_points": mark.late_points,
        "late_percent": mark.late_percent,
        "override": mark.override,
        "comment": mark.comment,
        "appeal": mark.appeal,
        "by_hand": dict(mark.by_hand),
    }


def _load_mark(data: Json) -> Mark:
    return Mark(
        style=typed(data["style"], *_NUMBER_OR_NONE),
        late_points=typed(data["late_points"], *_NUMBER_OR_NONE),
        late_percent=typed(data["late_percent"], *_NUMBER_OR_NONE),
        override=typed(data["override"], *_NUMBER_OR_NONE),
        comment=typed(data["comment"], str),
        appeal=typed(data["appeal"], *_NUMBER_OR_NONE),
        by_hand=load_points(data["by_hand"]),
    )


def load_points(data: Json) -> tuple[tuple[str, float], ...]:
    """Return the names and the points of hand-marked problems, which are stored as an object."""
    return tuple((name, typed(points, int, float)) for name, points in data.items())
