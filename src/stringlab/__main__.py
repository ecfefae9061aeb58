"""The `stringlab` process. Python's own housekeeping would be a tenth of a short command."""

import gc
import os
import sys
from contextlib import suppress

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    """Run the command, and leave without freeing each object first."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from .cli import main

    try:
        main()
    except SystemExit as leaving:
        # Under a profiler or the like, the process is not ours to end.
        if type(leaving.code) is not int or sys.getprofile() or sys.gettrace():
            raise
        for stream in sys.stdout, sys.stderr:
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(leaving.code)


if __name__ == "__main__":
    run()
