"""Keep a learner's own string.py or json.py from replacing the standard library's.

`python -m stringlab` puts the current folder first on sys.path, and imports the package before
its `__main__`, so this has to be the package's first import.
"""

import os
import sys

# While Python looks for the module, "-m" stands in argv where orig_argv has the module's name.
_module = sys.orig_argv[-len(sys.argv)] if sys.argv[:1] == ["-m"] and sys.orig_argv else ""
_module = _module.partition("m")[2] if _module.startswith("-") else _module  # As in -mstringlab.
if _module in ("stringlab", "stringlab.__main__") and sys.path[0] == os.getcwd():  # noqa: PTH109
    del sys.path[0]
