"""The `stringlab` command: one thin module a subcommand."""

import os
import signal
import sys
from pathlib import Path

import click

from .. import __version__
from .._support.errors import InputError, own_fault
from .._support.text import reason
from .lazy_group import LazyGroup
from .terminal import OWN_FAULT, complain

_COMMANDS = (
    "new",
    "show",
    "check",
    "explain",
    "web",
    "grade",
    "bundle",
    "assignment",
    "mastermind",
    "poker",
    "functions",
    "encode",
    "decode",
)
_BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


@click.group(
    cls=LazyGroup,
    package=__name__,
    names=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="stringlab %(version)s")
def stringlab() -> None:
    """Solve, check, grade and play CMU 15-112's Homework 3b.

    \b
    Examples:
      stringlab new week3
      stringlab check week3/hw3b.py
      stringlab grade submissions.zip --out results
      stringlab mastermind score ccba ddbc
      stringlab poker deal 2S-AD-TC-AH-4H-9C --players 3
    """


def main() -> None:
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
        if hasattr(stream := getattr(sys, name), "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    # Being told to stop cleans up as Ctrl-C does.
    for name in "SIGTERM", "SIGHUP", "SIGBREAK":
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))
    sys.exit(_run(sys.argv[1:]))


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
