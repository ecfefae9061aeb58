"""Run a doctest by doctest's own rules. Its runner is not used, as that resets `sys.settrace`."""

import re
import sys
from collections.abc import Callable
from io import StringIO
from traceback import format_exception_only
from types import ModuleType
from typing import Any

from ...protocol import MODULE
from ..meter import OutOfSteps
from .failures import TestFailure, learners_line, learners_names
from .loading import future_flags, remember_source
from .values import as_text, shortened

_MOST_KEPT_CHARACTERS = 2_000_000


class _Printed(StringIO):
    """Keeps what an example prints, up to a limit that only endless printing reaches."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < _MOST_KEPT_CHARACTERS else len(text)

    def take(self) -> str:
        """Return what was printed since this was last called, as whole lines."""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text + "\n" if text and not text.endswith("\n") else text


def run_doctest(name: str, text: str, learner: ModuleType) -> TestFailure | None:
    """Run a docstring's examples on a copy of a module's globals, up to the first that fails."""
    import doctest  # It is slow to load, and most suites do without it.

    namespace = dict(vars(learner))
    printed = _Printed()
    saved = sys.stdout, sys.displayhook
    sys.stdout, sys.displayhook = printed, sys.__displayhook__
    try:
        for index, example in enumerate(doctest.DocTestParser().get_examples(text, name)):
            flags = sum(flag for flag, is_on in example.options.items() if is_on)
            if flags & doctest.SKIP:
                continue
            error = _run_example(example.source, f"<doctest {name}[{index}]>", namespace)
            output = printed.take()
            if not _is_as_expected(example, flags, output, error):
                return _failure(example, output, error)
    finally:
        sys.stdout, sys.displayhook = saved
    return None


def _run_example(source: str, filename: str, namespace: dict[str, Any]) -> BaseException | None:
    remember_source(filename, source)
    try:
        flags = future_flags(namespace)
        exec(compile(source, filename, "single", flags, dont_inherit=True), namespace)
    except OutOfSteps:
        raise
    except BaseException as error:
        return error
    return None


def _is_as_expected(example: Any, flags: int, output: str, error: BaseException | None) -> bool:
    import doctest

    check = doctest.OutputChecker().check_output
    if error is None:
        return _matches(check, example.want, output, flags)
    if example.exc_msg is None:
        return False
    raised = _last_lines(error)
    if _matches(check, example.exc_msg, raised, flags):
        return True
    ignores_detail = flags & doctest.IGNORE_EXCEPTION_DETAIL
    return bool(ignores_detail) and check(_bare_name(example.exc_msg), _bare_name(raised), flags)


def _matches(check: Callable[[str, str, int], bool], want: str, got: str, flags: int) -> bool:
    """Compare texts, in which a learner's class may go by any name that its module could have."""
    if check(want, got, flags):
        return True
    own_prefix = f"{sys.modules[MODULE].__name__}." if MODULE in sys.modules else f"{MODULE}."
    if own_prefix not in got:
        return False
    # A traceback leaves out the name `__main__`.
    prefixes = [*(f"{name}." for name in learners_names()), "__main__.", ""]
    return any(check(want, got.replace(own_prefix, prefix), flags) for prefix in prefixes)


def _last_lines(error: BaseException) -> str:
    """Return the end of an exception's traceback, from its name on."""
    lines = format_exception_only(type(error), error)
    while isinstance(error, SyntaxError) and lines[0].startswith(" "):
        del lines[0]  # These quote the faulty source.
    return "".join(lines)


def _bare_name(last_lines: str) -> str:
    return re.split("[:\n]", last_lines)[0].rpartition(".")[2]


def _failure(example: Any, output: str, error: BaseException | None) -> TestFailure:
    source = shortened(example.source.rstrip("\n"))
    expected = example.want if example.exc_msg is None else f"raises {example.exc_msg}"
    expected = shortened(expected.removesuffix("\n").replace("<BLANKLINE>", ""))
    if error is None:
        return TestFailure(source, expected, shortened(output.removesuffix("\n")))
    name = type(error).__name__
    text = as_text(error)
    got = f"raises {name}: {text}" if text else f"raises {name}"
    return TestFailure(source, expected, got, "", name, text, learners_line(error))
