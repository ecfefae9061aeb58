"""Start-up is most of a command's time, so a command's module loads only when it is called."""

from importlib import import_module
from typing import Any

import click


class LazyGroup(click.Group):
    """Each command is the function of its name in the module of its name."""

    def __init__(self, package: str, names: tuple[str, ...], **options: Any) -> None:
        super().__init__(**options)
        self._package, self._names = package, names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        command: click.Command = getattr(import_module(f".{cmd_name}", self._package), cmd_name)
        return command
