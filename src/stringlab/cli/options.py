"""Options that several commands share, and paths as a shell would have passed them."""

import glob
import os
import sys
from pathlib import Path
from typing import Any

import click


class UserPath(click.Path):
    """Windows' shells leave `~` to the program, as any shell does in `--out=~/results`."""

    def __init__(self) -> None:
        super().__init__(path_type=Path, readable=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path, *others = with_wildcards((os.fspath(value),))
        if others:
            self.fail(f"{value} matches {len(others) + 1} names, and only one is taken", param, ctx)
        return super().convert(path, param, ctx)


def with_home(path: str) -> str:
    return path if os.path.lexists(path) else os.path.expanduser(path)  # noqa: PTH111


def with_wildcards(patterns: tuple[str, ...]) -> list[str]:
    """Windows' shells leave these to the program too."""
    paths = []
    for pattern in map(with_home, patterns):
        is_pattern = sys.platform == "win32" and not os.path.lexists(pattern)
        matches = glob.glob(pattern.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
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
    "--confine", is_flag=True, help="Run learners' code under bubblewrap, or not at all."
)
