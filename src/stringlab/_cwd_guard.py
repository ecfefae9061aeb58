"""Keep a learner's own string.py or json.py from replacing the standard library's.

`python -m stringlab` puts the current folder first on sys.path, and imports the package before
its `__main__`, so this has to be the package's first import.
"""

import os
import sys


def _module_being_started() -> str:
    """Return NAME while `python -m NAME` is starting, and otherwise an empty string."""
    # While Python looks for the module, "-m" stands in argv where orig_argv has the module's name.
    if sys.argv[:1] != ["-m"] or not sys.orig_argv:
        return ""
    word = sys.orig_argv[-len(sys.argv)]
    if word.startswith("-"):  # As in -mstringlab.
        return word.partition("m")[2]
    return word


_is_our_command = _module_being_started() in ("stringlab", "stringlab.__main__")
if _is_our_command and sys.path[0] == os.getcwd():  # noqa: PTH109
    del sys.path[0]
