"""Make the marking page for one learner, and find which learner comes next."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from ...grading import Finding
from ...reports.html import render
from ..annotating import ShownFile, ShownRemark, code_of, lay_out, open_findings, signed
from ..attachments import attachment_path
from ..class_list import by_section
from ..feedback import TEMPLATES, marks_in_words
from ..records import Person, Scheme, State, status_of
from ..remarks import Remark, Slot, SlotKind
from .marker import FROM_STYLE_GUIDE, short_digest
from .open_class import OpenClass
from .shown_work import Mask, coloured, mask_of, media_type, name_among_texts, texts_of

_RUBRIC_KEYS = "1234567890qwetyuiopcvbl"
"""Those that marking.js has no other use for."""


@dataclass
class Visit:
    """What a tab asks to see."""

    learner: int | None = None
    go: str = ""
    """From that learner to the "next", the "previous" or the next "unmarked" one."""
    section: str = ""
    hide: bool = False
    """Whether names are hidden."""
    mistake: int | None = None
    """The shared mistake whose learners are to be listed."""
    lists_all: bool = False
    """Whether every learner is to be listed, which in a large class takes a while."""


class RubricItem(NamedTuple):
    """A remark as the rubric lists it."""

    name: str
    remark: Remark
    key: str
    learners: int
    is_disputed: bool


class OtherFile(NamedTuple):
    """An attachment that is not text."""

    title: str
    digest: str
    media_type: str
    why_not_kept: str


def is_marked(person: Person, scheme: Scheme) -> bool:
    """Tell whether a marker has finished with someone, on the page or in the marks file."""
    if person.to_review:
        return False
    if person.state in (State.EXCUSED, State.TEST_STUDENT) or person.mark.override is not None:
        return True
    if person.is_done or person.unmarked:
        return not person.unmarked
    typed = person.typed
    has_style = typed.style is not None or (scheme.max_style is None and bool(scheme.hand_marked))
    return has_style and all(name in typed.by_hand for name in scheme.hand_marked)


def marking_page(open_class: OpenClass, visit: Visit, attachments_at: str) -> str:
    """Return the whole page. `attachments_at` is the URL that an attachment's digest follows."""
    scheme = open_class.scheme
    labels, sections = _listing(open_class, visit.hide)
    people = [open_class.people[key] for key in sections.get(visit.section, labels)]
    unmarked = {person.key for person in people if not is_marked(person, scheme)}
    person = _visited(people, unmarked, visit)
    team = open_class.team_of(person)
    mistakes = {
        number: mistake
        for number, mistake in enumerate(open_class.shared_mistakes)
        if person.key in mistake.places
    }
    starts = {
        slot.name: filling.value
        for slot, filling in open_class.remarks.of(person.handles).items()
        if slot.kind is SlotKind.POINTS
    }
    mask = mask_of(team) if visit.hide else str
    return render(
        TEMPLATES / "marking.html",
        open_class=open_class,
        scheme=scheme,
        visit=visit,
        labels=labels,
        sections=sections,
        people=people,
        unmarked=unmarked,
        person=person,
        partners=[labels[each.key] for each in team[1:]],
        report=person.result.report,
        marks=marks_in_words(person, scheme),
        starts=starts,
        rubric=_rubric(open_class),
        mistakes=mistakes,
        attachments_at=attachments_at,
        mask=mask,
        short_digest=short_digest,
        signed=signed,
        status_of=status_of,
        **_work(open_class, person, mask, visit.hide),
    )


@lru_cache(maxsize=2)
def _listing(open_class: OpenClass, hide: bool) -> tuple[dict[int, str], dict[str, list[int]]]:
    """Return what to call each learner, in order and by their key, and the keys in each section."""
    people = [each for each in open_class.people.values() if each.submitter or each.to_review]
    if hide:  # The order of the names would give them away.
        people.sort(key=lambda person: short_digest(person.handles[0]))
    else:
        people.sort(key=lambda person: person.identity.sort_key)
    labels = {
        person.key: f"Learner no. {number}" if hide else person.label
        for number, person in enumerate(people, start=1)
    }
    sections = {name: [each.key for each in found] for name, found in by_section(people).items()}
    return labels, sections


def _visited(people: list[Person], unmarked: set[int], visit: Visit) -> Person:
    """Return whom to show. With nobody in mind, that is the first who is not marked."""
    keys = [person.key for person in people]
    if visit.learner is None or visit.learner not in keys:
        return next((person for person in people if person.key in unmarked), people[0])
    index = keys.index(visit.learner)
    if visit.go == "unmarked":
        onwards = people[index + 1 :] + people[:index]
        return next((person for person in onwards if person.key in unmarked), people[index])
    return people[(index + {"next": 1, "previous": -1}.get(visit.go, 0)) % len(people)]


def _rubric(open_class: OpenClass) -> list[RubricItem]:
    """Return the marker's remarks with their keys, and then the style guide's that are in use."""
    uses: Counter[str] = Counter()
    for person in open_class.people.values():
        placements = (given.placement for given in person.mark.remarks)
        uses.update({each.remark for each in placements if not each.is_dismissed})
    disputed = {slot for slot, _ in open_class.remarks.conflicts([""])}
    keys = iter(_RUBRIC_KEYS)
    items = []
    for name, remark in open_class.remarks.rubric.items():
        is_own = not name.startswith(FROM_STYLE_GUIDE)
        if uses[name] or (is_own and not remark.is_retired):
            is_disputed = Slot("", SlotKind.RUBRIC, name) in disputed
            key = next(keys, "") if is_own else ""
            items.append(RubricItem(name, remark, key, uses[name], is_disputed))
    return sorted(items, key=lambda item: item.name.startswith(FROM_STYLE_GUIDE))


def _work(open_class: OpenClass, person: Person, mask: Mask, hide: bool) -> dict[str, object]:
    """Return what the template needs to show all that someone handed in."""
    code = code_of(person)
    texts = texts_of(person, open_class.folder.path)
    files, apart = lay_out(person, open_class.scheme, texts)
    titles = {name: name or open_class.scheme.file for name in code}
    others = []
    for number, attachment in enumerate(person.result.attachments or (), start=1):
        ending = PurePosixPath(attachment.name).suffix[:6]
        title = f"Attachment {number}{ending}" if hide else attachment.name
        path = attachment_path(open_class.folder.path, attachment.digest)
        if (name := name_among_texts(attachment, person)) in texts:
            titles[name] = title if hide else name
        elif path:
            others.append(OtherFile(title, attachment.digest, media_type(path), ""))
        else:
            why = attachment.why_not_kept or "it is gone from the folder of attachments"
            others.append(OtherFile(title, "", "", mask(why)))

    suggestions: dict[tuple[str, int], list[Finding]] = {}
    for finding in open_findings(person, code):
        suggestions.setdefault((finding.file, finding.line), []).append(finding)
    python = {name for name in texts if name in code or name.lower().endswith(".py")}
    return {
        "files": {name: _readable(file, name in python, mask) for name, file in files.items()},
        "python": python,
        "titles": titles,
        "apart": [_without_names(each, mask) if hide else each for each in apart],
        "others": others,
        "suggestions": suggestions,
        "dismissed": [each for each in person.mark.remarks if each.placement.is_dismissed],
    }


def _readable(file: ShownFile, is_python: bool, mask: Mask) -> ShownFile:
    return file._replace(
        lines=coloured(file.lines, mask) if is_python else [*map(mask, file.lines)]
    )


def _without_names(shown: ShownRemark, mask: Mask) -> ShownRemark:
    placement = replace(shown.given.placement, file="", code=mask(shown.given.placement.code))
    return shown._replace(given=shown.given._replace(placement=placement))
