"""GitHub Classroom: SLUG-submissions/SLUG-LOGIN/."""

from ...reports.row import Learner
from ..pile import Pile
from .platform import Claim, Platform

_ENDING = "-submissions"


def _claims(pile: Pile) -> list[Claim]:
    claims = []
    for entry in pile.entries:
        folders = entry.parts[:-1] if entry.read else entry.parts
        for depth, (outer, folder) in enumerate(zip((pile.name, *folders), folders, strict=False)):
            slug, ending, rest = outer.removesuffix(".zip").rpartition(_ENDING)
            login = folder.removeprefix(f"{slug}-")
            if ending and not rest and login not in ("", folder, _ENDING[1:]):
                claims.append(Claim(entry, depth, Learner(login, login)))
                break
    return claims


PLATFORM = Platform("github", "GitHub Classroom", _claims)
