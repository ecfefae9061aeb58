"""Grade an assignment's solution in the site's own Pyodide, to find what a browser cannot judge."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..assignment.loaded import LoadedAssignment
from ..authoring.solved import solved_work
from ..core.cases import Way
from ..core.files import scratch_folder, write_whole
from ..core.text import join_words, shortened
from ..grading.grader import grade
from ..running.libraries import (
    canonical,
    compiled_modules,
    modules_of,
    to_install,
    with_requirements,
)
from ..running.process import child_processes
from ..source.listing import listing_of
from .course import Homework, editor_text
from .in_browser import Shortfall
from .static_site import grader_zip, homework_zips
from .toolchain import digest, run_in_pyodide

_MOST_SECONDS = 300
_COMMAND = "It runs a command, and a browser cannot start processes."
_STOPS = "Even a right answer stops Python in a browser."


def shortfall_of(
    homework: Homework,
    whole: LoadedAssignment,
    parts: Path,
    runtime: str,
    say: Callable[[str], None],
) -> Shortfall:
    """Find the libraries that a browser cannot import, and the problems that it cannot judge.

    `whole` is the assignment with all that is private. A pack has no solution, so then only its
    commands and its libraries tell.
    """
    trial = _Trial(homework, parts, runtime, say)
    shown = homework.assignment
    commands = {each.name: _COMMAND for each in shown.problems if Way.SHELL in shown.ways_of(each)}
    libraries = trial.failing_libraries()
    carried = [name for name in shown.libraries if name not in libraries]
    shortfall = Shortfall(commands, libraries, compiled_modules(carried))
    if homework.source.is_pack:
        return shortfall

    solution = solved_work(whole)
    files = {"": solution} if isinstance(solution, bytes) else solution
    texts = {
        name: editor_text(data, name)
        for name, data in files.items()
        if not name or name in homework.starters
    }
    listing = texts.get("", listing_of(texts))
    fail_anywhere: set[str] | None = None
    # A test that is left out may have set something up for a later one, so this goes on to the end.
    while failing := trial.failing_problems(shortfall, listing):
        if fail_anywhere is None:
            report = grade(shown, shown.file, solution, child_processes())
            fail_anywhere = {name for name, result in report.problems.items() if result.failure}
            if fail_anywhere:
                say(
                    f"The solution of {shown.title} fails {join_words(sorted(fail_anywhere))} in a "
                    "terminal too: see 'stringlab assignment test'."
                )
        if not (failing := {n: why for n, why in failing.items() if n not in fail_anywhere}):
            break
        shortfall = shortfall._replace(unjudged=shortfall.unjudged | failing)
    return shortfall


class _Trial:
    """Runs one assignment as its page would. Each answer is kept, under a hash of its inputs."""

    def __init__(
        self, homework: Homework, parts: Path, runtime: str, say: Callable[[str], None]
    ) -> None:
        self._homework = homework
        self._parts = parts
        self._runtime = runtime
        self._say = say
        self._has_said = False

    def failing_libraries(self) -> dict[str, list[str]]:
        """Return the libraries that cannot be imported, with their modules and those they need."""
        failing = {}
        for name in to_install(self._homework.assignment.libraries):
            needed = with_requirements([name])
            own = [each for each in modules_of(needed[canonical(name)]) if _is_public(each)]
            if not self._run(Shortfall(), {"imports": sorted(own)}):
                failing[name] = sorted(set().union(*map(modules_of, needed.values())))
        return failing

    def failing_problems(self, shortfall: Shortfall, listing: str) -> dict[str, str]:
        """Return why the solution fails each further problem, once a shortfall is left out."""
        problems = self._homework.assignment.problems
        left = [each.name for each in problems if each.name not in shortfall.unjudged]
        if not left:
            return {}
        job = {"kind": "check", "source": listing, "losses": []}
        ending = self._run(shortfall, {"job": job})
        if ending and "answer" in ending:
            return {
                each["name"]: each["whyUnjudged"] or _why(each["failure"])
                for each in ending["answer"]["problems"]
                if each["name"] in left and each["failure"]
            }
        failing: dict[str, str] = {}
        for name in left if len(left) > 1 else ():  # Find which of them stop it.
            others = dict.fromkeys(set(left) - {name}, _STOPS)
            alone = shortfall._replace(unjudged=shortfall.unjudged | dict(sorted(others.items())))
            failing |= self.failing_problems(alone, listing)
        return failing or dict.fromkeys(left, _STOPS)

    def _run(self, shortfall: Shortfall, order: dict[str, object]) -> Any:
        homework = replace(self._homework, shortfall=shortfall)
        zips = [grader_zip(self._parts), *homework_zips(homework, self._parts).values()]
        kept = self._parts / f"trial-{digest([*zips, json.dumps(order).encode()])}.json"
        with suppress(OSError, ValueError):
            return json.loads(kept.read_bytes())
        if not self._has_said:
            self._say(f"Trying {homework.assignment.title} in the page's Python...")
            self._has_said = True
        with scratch_folder() as folder:
            paths = [folder / f"{number}.zip" for number in range(len(zips))]
            for path, data in zip(paths, zips, strict=True):
                path.write_bytes(data)
            library = self._parts / "python/python_stdlib.zip"
            order = order | {"zips": list(map(str, paths)), "library": str(library)}
            answer = run_in_pyodide(self._runtime, order, _MOST_SECONDS)
        if answer is not None:  # A crash may have been the machine's doing.
            with suppress(OSError):
                write_whole(kept, json.dumps(answer).encode())
        return answer


def _is_public(module: str) -> bool:
    return not module.startswith("_") and module != "tests" and not module.endswith("__mypyc")


def _why(failure: dict[str, Any]) -> str:
    """Say where a right answer fails, but nothing of its code or of what it gave."""
    case = shortened(failure["call"].split("\n")[0], 100)
    return f"In a browser's Python, even a right answer fails on {case}."
