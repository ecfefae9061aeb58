"""The `stringlab` command: what its subcommands are, and how one is run.

A subcommand's module is imported only when it is called, since start-up is most of its time.
"""

import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import click

from .. import __version__
from ..core.errors import InputError, own_fault
from ..core.text import reason
from .terminal import OWN_FAULT, complain

_BAD_INPUT = 2
# A shell reports a process that a signal ended as 128 plus the signal's number.
_SIGNALLED = 128
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Modules and cases last until we exit, so the usual 700 only has them searched again and again."""


class _Listing(NamedTuple):
    """A command as its group knows it without importing it."""

    name: str
    module: str
    """The module that has a function of the command's name: one in this package, or "" for this."""
    summary: str


class _LazyGroup(click.Group):
    """A group that lists its commands under headings, and imports only the one that is called."""

    def __init__(self, sections: dict[str, list[_Listing]], **options: Any) -> None:
        super().__init__(**options)
        self._sections = sections
        self._modules = {each.name: each.module for part in sections.values() for each in part}

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the commands' names, in the order that --help shows them."""
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import a command and return it, or return None for an unknown name."""
        if cmd_name not in self._modules:
            return None
        module = import_module(f".{self._modules[cmd_name]}", __name__)
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the commands under their headings, with the summaries in one column."""
        width = max(map(len, self._modules))
        for heading, listings in self._sections.items():
            with formatter.section(heading):
                formatter.write_dl([(each.name.ljust(width), each.summary) for each in listings])


_COMMANDS = {
    "For learners": [
        _Listing("new", "new", "Write a starter file and its statement."),
        _Listing("show", "show", "Print the homework, or one problem."),
        _Listing("check", "check", "Grade your file and show what breaks it."),
        _Listing("explain", "explain", "Step through a failing call, and find the line at fault."),
        _Listing("web", "web", "Do the homework in a browser, or publish it as a site."),
    ],
    "For instructors": [
        _Listing(
            "assignment", "assignment_commands", "Write, test and pack an assignment of your own."
        ),
        _Listing("grade", "grade", "Grade a class, from a folder or a learning platform's zip."),
        _Listing("mark", "mark", "Mark a graded class by hand, on one page."),
        _Listing("bundle", "bundle", "Build an autograder for Autolab or Gradescope."),
    ],
    "Homework 3b's solutions and games": [
        _Listing("mastermind", "", "Score, play or solve Mastermind."),
        _Listing("poker", "poker_commands", "Deal two-card poker, or work out a hand's odds."),
        _Listing("functions", "solution_commands", "List the top-level functions of Python files."),
        _Listing("encode", "solution_commands", "Encode text with one of the three ciphers."),
        _Listing("decode", "solution_commands", "Decode text that a cipher encoded."),
    ],
}
_MASTERMIND_COMMANDS = {
    "Commands": [
        _Listing("score", "solution_commands", "Count a guess's exact and partial matches."),
        _Listing("play", "mastermind_commands", "Find the computer's hidden code."),
        _Listing("hint", "mastermind_commands", "Give the next guess for a game played elsewhere."),
        _Listing("tree", "mastermind_commands", "Show how a strategy fares over all secrets."),
    ]
}


@click.group(
    cls=_LazyGroup, sections=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="stringlab %(version)s")
def stringlab() -> None:
    """A Python grader for first courses. It comes with CMU 15-112's Homework 3b, solved.

    \b
    Examples:
      stringlab new
      stringlab check week3/hw3b.py
      stringlab explain week3/hw3b.py
      stringlab assignment new hw4
      stringlab grade submissions.zip --out results
      stringlab mastermind score ccba ddbc
      stringlab poker deal 2S-AD-TC-AH-4H-9C --players 3
    """


@click.group(cls=_LazyGroup, sections=_MASTERMIND_COMMANDS)
def mastermind() -> None:
    """Score, play or solve Mastermind.

    \b
    Examples:
      stringlab mastermind score ccba ddbc
      stringlab mastermind play
      stringlab mastermind hint aabb=1,1
    """


def main() -> None:
    """Run the command that sys.argv names, and exit with its status."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _prepare_streams()
    _exit_cleanly_on_signals()
    status = _run(sys.argv[1:])
    gc.freeze()  # Python would search them all once more on its way out.
    sys.exit(status)


def _prepare_streams() -> None:
    """See that each standard stream exists, and that no character can make printing fail."""
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
        stream = getattr(sys, name)
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _exit_cleanly_on_signals() -> None:
    """Make a request to stop clean up as Ctrl-C does."""
    for name in "SIGTERM", "SIGHUP", "SIGBREAK":
        number = getattr(signal, name, None)  # No system has all three.
        # One that is ignored, as under nohup, stays ignored.
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, frame: sys.exit(_SIGNALLED + received))


def _run(args: list[str]) -> int:
    """Run a command, turning every expected failure into one line and an exit status."""
    try:
        with stringlab.make_context("stringlab", args) as context:
            stringlab.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _BAD_INPUT
    except click.ClickException as error:
        complain(" ".join(error.format_message().split()))
        return _BAD_INPUT
    except (KeyboardInterrupt, click.Abort):
        click.echo(err=True)
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_unwritten_output()
        return _PIPE_CLOSED
    except (InputError, OSError) as error:
        complain(reason(error))
        _drop_unwritten_output()
        return _BAD_INPUT
    except Exception as error:
        complain(f"this is {own_fault(error)}. Please report it")
        return OWN_FAULT
    return 0


def _drop_unwritten_output() -> None:
    # Python would try to flush it again at exit, and print a second error.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
