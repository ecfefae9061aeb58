"""Keep a learner's own string.py or json.py from replacing the standard library's.

`python -m stringlab` puts the current folder first on sys.path, and imports the package before
its `__main__`, so this has to be the package's first import.
"""

import os
import sys

if sys.argv[:1] == ["-m"] and "stringlab" in sys.orig_argv and sys.path[0] == os.getcwd():  # noqa: PTH109
    del sys.path[0]
