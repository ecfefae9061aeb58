"""The `stringlab` command: one thin module a subcommand."""

import os
import signal
import sys
from pathlib import Path

import click

from .. import __version__
from ..core.errors import InputError, own_fault
from ..core.text import reason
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
_BAD_INPUT = 2
# A shell reports a process that a signal ended as 128 plus the signal's number.
_SIGNALLED = 128
_INTERRUPTED = 130
_PIPE_CLOSED = 141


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
    """Run the command that sys.argv names, and exit with its status."""
    _prepare_streams()
    _exit_cleanly_on_signals()
    sys.exit(_run(sys.argv[1:]))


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
