"""Load a command's module only when it is called, since start-up is most of a command's time."""

from importlib import import_module
from typing import Any

import click


class LazyGroup(click.Group):
    """A group whose command NAME is the function NAME in the module `package`.NAME."""

    def __init__(self, package: str, names: tuple[str, ...], **options: Any) -> None:
        super().__init__(**options)
        self._package = package
        self._names = names

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the commands' names, in the order that --help shows them."""
        return list(self._names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import a command and return it, or return None for an unknown name."""
        if cmd_name not in self._names:
            return None
        module = import_module(f".{cmd_name}", self._package)
        command: click.Command = getattr(module, cmd_name)
        return command
