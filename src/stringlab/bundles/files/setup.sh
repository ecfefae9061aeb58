#!/usr/bin/env bash
set -e
# A Python that is too old should fail the build, not the learners.
python3 -c 'import sys; sys.exit(0 if sys.version_info >= (3, 10) else "Python 3.10 or later is needed")'
