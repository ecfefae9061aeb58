"""Options that several commands share, and paths as a shell would have passed them."""

import glob
import os
import sys
from pathlib import Path
from typing import Any

import click


class UserPath(click.Path):
    """A path with `~` expanded, and on Windows its wildcards too.

    Windows' shells leave both to the program, as any shell does the `~` of `--out=~/results`.
    """

    def __init__(self) -> None:
        super().__init__(path_type=Path, readable=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Expand what was typed, and refuse a wildcard that matches several names."""
        path, *others = with_wildcards((os.fspath(value),))
        if others:
            self.fail(f"{value} matches {len(others) + 1} names, and only one is taken", param, ctx)
        return super().convert(path, param, ctx)


def with_home(path: str) -> str:
    """Expand a leading `~`, unless a file really has that name."""
    return path if os.path.lexists(path) else os.path.expanduser(path)  # noqa: PTH111


def with_wildcards(patterns: tuple[str, ...]) -> list[str]:
    """Expand `~` in each path, and on Windows also * and ?, as a Unix shell would have."""
    paths = []
    for pattern in map(with_home, patterns):
        matches: list[str] = []
        if sys.platform == "win32" and not os.path.lexists(pattern):
            # On Windows a bracket is an ordinary character, so it is escaped.
            matches = glob.glob(pattern.replace("[", "[[]"))  # noqa: PTH207
        paths += sorted(matches) or [pattern]
    return paths


format_option = click.option(
    "--format",
    "as_data",
    type=click.Choice(["text", "json"]),
    default="text",
    callback=lambda context, option, value: value == "json",
    help="Text for people (the default), or JSON for programs.",
)
out_option = click.option(
    "--out", type=UserPath(), metavar="FOLDER", required=True, help="Where to write."
)
assignment_option = click.option(
    "--assignment",
    "assignment_file",
    type=UserPath(),
    metavar="FILE",
    help="An assignment's .py file or its pack, in place of Homework 3b.",
)
seed_option = click.option("--seed", type=int, help="Draw other cases, with this seed.")
confine_option = click.option(
    "--confine", is_flag=True, help="Run learners' code in a sandbox, or not at all."
)
