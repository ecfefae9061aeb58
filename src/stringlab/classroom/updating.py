"""Regrade some learners, and keep the rest."""

import os
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from .._support.errors import InputError
from .._support.text import join_words
from ..assignment import Assignment
from ..reports.row import Learner, Row
from .choosing import Chooser
from .folders import SECTION_NAME, Folders
from .handins import Handin, Handins, find_handins, gather
from .pile import Entry, Pile, with_zips_opened
from .platforms.platform import Claim

_MOST_FOLDERS_ABOVE = 6


class Earlier:
    """Finds a learner among the rows of an earlier run."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self._index: dict[tuple[str, ...], list[int]] = {}
        for place, row in enumerate(rows):
            who = row.learner
            keys = [("id", who.platform, who.id.casefold()), ("file", row.file)]
            keys += [("name", text) for text in {who.name.casefold(), who.id.casefold()}]
            for key in keys:
                if key[-1]:
                    self._index.setdefault(key, []).append(place)

    def places(self, learner: Learner, file: str) -> list[int]:
        """The rows that are this learner's; for one without an id, those that may be."""
        same_file = [n for n in self._index.get(("file", file), []) if not self.rows[n].learner.id]
        if learner.id:
            return self._index.get(("id", learner.platform, learner.id.casefold())) or same_file
        namesakes = self._index.get(("name", learner.name.casefold()), [])
        same_place = [n for n in namesakes if self.rows[n].learner.place == learner.place]
        sections = ("", learner.section)
        near = [
            n for n in namesakes if not learner.section or self.rows[n].learner.section in sections
        ]
        return same_place or near or same_file

    def lost_in(self, rows: list[Row]) -> list[Row]:
        """Those who have no row among these, or had a score and have none or a lower one."""
        kept = {
            place
            for row in rows
            for place in self.places(row.learner, row.file)[:1]
            if _total(row) >= _total(self.rows[place])
        }
        return [row for place, row in enumerate(self.rows) if place not in kept]

    def merged(self, fresh: list[Row]) -> tuple[list[Row], list[str]]:
        """All the rows, and what the instructor may not expect."""
        replaced: set[int] = set()
        rows, notices, added = [], [], []
        for row in fresh:
            places = self.places(row.learner, row.file)
            replaced.update(places)
            if not places:
                added.append(row.learner.label)
            elif () < row.learner.attempt < self.rows[places[0]].learner.attempt:
                notices.append(f"{row.file} is an earlier attempt than the one that it replaces.")
            rows.append(replace(row, learner=self._as_before(row.learner, places)))
        if added:
            notices.append(f"Added, as they were not in the results: {join_words(added):.300}.")
        rows += [row for place, row in enumerate(self.rows) if place not in replaced]
        return sorted(rows, key=lambda row: row.learner.order), notices

    def require_certain(self, handins: list[Handin]) -> None:
        taken: set[int] = set()
        for learner, entry, _ in handins:
            places = self.places(learner, entry.path if entry else "")
            if (len(places) > 1 and not learner.id) or taken.intersection(places):
                others = join_words([self.rows[place].learner.place for place in places], "or")
                raise InputError(
                    f"cannot tell whose {learner.place} is: it may replace {others:.300}. Give it "
                    "the same name and folders as in the pile that was graded"
                )
            taken.update(places)

    def _as_before(self, learner: Learner, places: list[int]) -> Learner:
        if not places:
            return learner
        before = self.rows[places[0]].learner
        if not learner.id:
            return before
        # A part of a pile may lack the receipt that has the name, and shows no sections.
        name = before.name if learner.name == learner.id else learner.name
        return learner._replace(name=name, section=before.section or learner.section)


class Update:
    """Finds whose a part of a pile is: it may lack the folders and files that named them."""

    def __init__(self, assignment: Assignment, layout: str | None, earlier: Earlier) -> None:
        self._assignment, self._layout, self._earlier = assignment, layout, earlier
        self._chooser = Chooser(assignment)

    def handins(self, source: Path, folder: Path, entries: list[Entry]) -> Handins:
        """`folder` holds the entries. It is `source` itself, unless that is a lone file."""
        is_lone_file, folder = source != folder, folder.resolve()
        for root in () if self._layout else [folder, *folder.parents][:_MOST_FOLDERS_ABOVE]:
            handins = self._in_known_place(_seen_from(root, folder, entries))
            if handins and self._is_the_pile(root, handins[0].learner):
                return Handins(handins, [], "work from the pile that was graded")
        found = find_handins(Pile(folder.name, entries), self._assignment, self._layout)
        people = [handin.learner for handin in found.handins]
        if not self._layout and not any(map(self._is_known, people)):
            is_named = any(Folders(self._chooser, None).names_someone(who.name) for who in people)
            # A lone file's folder was not given, and may be anyone's, such as a home folder.
            by_folder = self._named_by(
                folder, entries, may_be_plain=not (is_named and is_lone_file)
            )
            if not (by_folder or is_named):
                raise InputError(
                    f"nothing in {source} says whose it is: put it in a folder that has the "
                    "learner's name or id"
                )
            found = by_folder or found
        found = found._replace(handins=[self._with_section(h, folder) for h in found.handins])
        self._earlier.require_certain(found.handins)
        return found

    def _is_known(self, learner: Learner) -> bool:
        return bool(learner.id or self._earlier.places(learner, ""))

    def _named_by(self, folder: Path, entries: list[Entry], may_be_plain: bool) -> Handins | None:
        """Any folder has some name, so only a platform's or a known learner's counts."""
        inside = _seen_from(folder.parent, folder, entries)
        found = find_handins(Pile(folder.parent.name, inside), self._assignment)
        if found.handins and all(handin.learner.id for handin in found.handins):
            return found
        owner = Learner(folder.name.removesuffix(".zip"), place=folder.name)
        if not (may_be_plain and self._is_known(owner)):
            return None
        claims = [Claim(entry, 0, owner) for entry in with_zips_opened(inside)]
        return Handins(gather(claims, self._chooser, {}), [], "one learner's folder")

    def _in_known_place(self, entries: list[Entry]) -> list[Handin]:
        """If all lies where one submission lay before, it is the same learner's or group's."""
        paths = [f"{entry.path}/" for entry in entries if entry.read]
        owners = [
            row.learner
            for row in self._earlier.rows
            if paths and all(path.startswith(f"{row.learner.place}/") for path in paths)
            if "--layout" not in row.remark  # That place may be a whole section.
        ]
        opened = with_zips_opened(entries) if owners else []
        claims = [Claim(entry, who.place.count("/"), who) for who in owners for entry in opened]
        return gather(claims, self._chooser, {})

    def _is_the_pile(self, root: Path, learner: Learner) -> bool:
        """A home folder may have a learner's name, but does not lie beside the others' work."""
        others = {row.learner.place for row in self._earlier.rows} - {learner.place, ""}
        return bool(learner.platform) or any(os.path.lexists(root / place) for place in others)

    def _with_section(self, handin: Handin, folder: Path) -> Handin:
        who, known = handin.learner, {row.learner.section for row in self._earlier.rows} - {""}
        around = [*folder.parts[-2:], *who.place.split("/")[:-1]]
        sections = [n for n in around if n in known or (known and SECTION_NAME.fullmatch(n))]
        section = who.section or "".join(sections[-1:])
        return handin._replace(learner=who._replace(section=section))


def _seen_from(root: Path, folder: Path, entries: list[Entry]) -> list[Entry]:
    between = tuple(normalize("NFC", part) for part in folder.relative_to(root).parts)
    return [entry._replace(parts=between + entry.parts) for entry in entries]


def _total(row: Row) -> float:
    return row.scores.total if row.scores else -1
