"""Work out who handed in which file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .._support.errors import InputError
from .._support.text import join_words
from ..assignment import Assignment
from ..reports.row import Learner
from .choosing import Chooser
from .folders import FILES, FOLDERS, SECTIONS, Folders
from .pile import Entry, Pile, open_pile, with_zips_opened
from .platforms import PLATFORMS
from .platforms.platform import Claim

LAYOUTS = [*sorted(PLATFORMS), FILES, FOLDERS, SECTIONS]
_GUESSED = "The zip does not say how its names are encoded, so check this name's accents."
_SHARED_ID = "The pile gives the id {} to more than one name, so it is not used."


class Handin(NamedTuple):
    learner: Learner
    entry: Entry | None
    note: str = ""
    """Why there is no entry, or how this one was chosen."""


class Handins(NamedTuple):
    handins: list[Handin]
    skipped: list[str]
    """Files that belong to nobody, such as the course's linter or a class list."""
    layout: str
    """What was found, in words."""


def find_handins(pile: Pile, assignment: Assignment, layout: str | None = None) -> Handins:
    chooser = Chooser(assignment)
    folders = Folders(chooser, None if layout in PLATFORMS else layout)
    pile = pile._replace(entries=with_zips_opened(pile.entries))
    claims = _platforms_claims(pile, chooser, layout)
    platforms = dict.fromkeys(PLATFORMS[claim.learner.platform] for claim in claims)
    titles, expected = [p.title for p in platforms], {p.own_file for p in platforms}
    if layout in PLATFORMS and not claims:
        raise InputError(f"nothing in {pile.name} is named as {PLATFORMS[layout].title} names it")
    claims += _strays(pile, claims, folders) if claims else folders.claims(pile.entries)
    handins = gather(_with_sections(claims), chooser, folders.undecided)
    skipped = [
        e.path for e in _unclaimed(pile.entries, claims) if e.read and e.name not in expected
    ]
    found = (
        f"a download from {join_words(titles)}" if titles else "a file or a folder for each learner"
    )
    if len(sections := {handin.learner.section for handin in handins} - {""}) > 1:
        found += f", in {len(sections):,} sections"
    return Handins(handins, skipped, found)


def gather(claims: list[Claim], chooser: Chooser, undecided: dict[str, str]) -> list[Handin]:
    """One for each learner, by name."""
    groups: dict[tuple[str, ...], list[Claim]] = {}
    for claim in _without_shared_ids(claims):
        who = claim.learner
        key = (who.platform, who.id) if who.id else (who.platform, who.name, who.place)
        groups.setdefault(key, []).append(claim)
    handins = (
        Handin(own[0].learner, None, why)
        if (why := undecided.get(own[0].learner.place))
        else _handin(own, chooser)
        for own in groups.values()
    )
    return sorted(handins, key=lambda handin: handin.learner.order)


def require_no_homework_in(out: Path, submissions: Path, assignment: Assignment) -> None:
    """The output folder is left out of the pile, so it must not be a learner's."""
    if out.resolve() == submissions.resolve():
        raise InputError("--out must not be the folder of submissions itself")
    if out.is_dir() and submissions.resolve() in out.resolve().parents:
        chooser = Chooser(assignment)
        with open_pile(out) as entries:
            files = [entry for entry in entries if entry.read]
            is_results = any(entry.path.endswith("grades.csv") for entry in files)
            for entry in files:
                if not is_results or (entry.name.endswith(".py") and chooser.is_homework(entry)):
                    raise InputError(
                        f"{out} lies among the submissions and holds {entry.path}, so it may be "
                        "a learner's: choose another --out"
                    )


def _platforms_claims(pile: Pile, chooser: Chooser, layout: str | None) -> list[Claim]:
    """Sections may come from different platforms, so each in turn is offered what is left."""
    names = [name for name in PLATFORMS if layout in (None, name)]
    taken: list[Claim] = []
    while names and pile.entries:
        offers = {name: _offer(name, pile, chooser) for name in names}
        fitting = [n for n in names if offers[n] and (layout or _fits(offers[n], pile, chooser))]
        if not fitting:
            break
        best = max(fitting, key=lambda name: len({claim.entry.parts for claim in offers[name]}))
        taken += offers[best]
        names.remove(best)
        pile = pile._replace(entries=_unclaimed(pile.entries, offers[best]))
    return taken


def _offer(platform: str, pile: Pile, chooser: Chooser) -> list[Claim]:
    claims = []
    for entry, depth, learner in PLATFORMS[platform].claims(pile):
        # hw4_2024_10_final.py is nobody's name and id.
        if not (learner.id.isdigit() and chooser.homework_name.match(learner.name)):
            place = "/".join(entry.parts[: depth + 1])
            claims.append(Claim(entry, depth, learner._replace(platform=platform, place=place)))
    return claims


def _fits(claims: list[Claim], pile: Pile, chooser: Chooser) -> bool:
    """A few such names inside learners' own folders are only chance."""
    work = [claim for claim in claims if claim.entry.read and chooser.is_homework(claim.entry)]
    if any(claim.depth == 0 for claim in work):
        return True
    named = {claim.learner.id or claim.learner.name for claim in claims}
    others = {
        entry.parts[:-1]
        for entry in _unclaimed(pile.entries, claims)
        if entry.read and chooser.is_homework(entry) and chooser.looks_handed_in(entry)
    }
    return not others or (bool(work) and len(named) > len(others)) or _is_download(claims)


def _is_download(claims: list[Claim]) -> bool:
    """Whether one folder holds such names for several learners."""
    people: dict[tuple[str, ...], set[str]] = {}
    for claim in claims:
        if claim.entry.name.lower().endswith(".py"):
            people.setdefault(claim.entry.parts[: claim.depth], set()).add(claim.learner.name)
    return any(len(names) > 1 for names in people.values())


def _unclaimed(entries: list[Entry], claims: list[Claim]) -> list[Entry]:
    claimed = {claim.entry.parts for claim in claims}
    return [entry for entry in entries if entry.parts not in claimed]


def _strays(pile: Pile, claims: list[Claim], folders: Folders) -> list[Claim]:
    around = {claim.entry.parts[:n] for claim in claims for n in range(claim.depth + 1)}
    groups: dict[tuple[str, ...], list[Entry]] = {}
    for entry in _unclaimed(pile.entries, claims):
        if entry.read:
            depth = max(n for n in range(len(entry.parts)) if entry.parts[:n] in around)
            groups.setdefault(entry.parts[:depth], []).append(entry)
    return [c for folder, entries in groups.items() for c in folders.strays(entries, len(folder))]


def _with_sections(claims: list[Claim]) -> list[Claim]:
    """A section is the first folder above a learner that not everyone shares."""
    above = {claim.entry.parts[: claim.depth] for claim in claims}
    shared = 0
    while len({folders[shared : shared + 1] for folders in above}) == 1 and len(above) > 1:
        shared += 1

    def section(claim: Claim) -> str:
        is_in_one = len(above) > 1 and claim.depth > shared
        return claim.entry.parts[shared].removesuffix(".zip") if is_in_one else ""

    return [c._replace(learner=c.learner._replace(section=section(c))) for c in claims]


def _without_shared_ids(claims: list[Claim]) -> Iterator[Claim]:
    """Where a platform's numbers only seem to be ids, they must not make two people one."""
    names: dict[tuple[str, str], set[str]] = {}
    for claim in claims:
        names.setdefault((claim.learner.platform, claim.learner.id), set()).add(claim.learner.name)
    for claim in claims:
        who = claim.learner
        is_number = who.platform and PLATFORMS[who.platform].has_private_ids
        if is_number and who.id and len(names[who.platform, who.id]) > 1:
            who = who._replace(id="", place="", doubt=_SHARED_ID.format(who.id))
        yield claim._replace(learner=who)


def _handin(claims: list[Claim], chooser: Chooser) -> Handin:
    attempts = {claim.learner.attempt for claim in claims}
    last = [claim for claim in claims if claim.learner.attempt == max(attempts)]
    files = list(dict.fromkeys(claim.entry for claim in last if claim.entry.read))
    entry, note = chooser.choose(files)
    own = next((claim for claim in last if claim.entry == entry), None)
    learner = (own or max(last, key=lambda claim: bool(claim.learner.return_as))).learner
    if entry and learner.platform and chooser.is_other_work(entry):
        note = f"{entry.path} is not this homework: it has none of its functions"
        entry = None
    if len(attempts) > 1 and entry:
        note = f"This is the last of {len(attempts)} attempts. {note}".strip()
    elif len(attempts) > 1:
        note += f". Only the last of {len(attempts)} attempts counts"
    if not learner.name.isascii() and any(file.is_name_guessed for file in files):
        learner = learner._replace(doubt=f"{learner.doubt} {_GUESSED}".strip())
    return Handin(learner, entry, note)
