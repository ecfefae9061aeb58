"""Start the autograder that lies beside this file."""

import sys
from pathlib import Path

if __name__ == "__main__":
    bundle = Path(__file__).resolve().parent
    sys.path.insert(0, str(bundle))
    sys.path += sys.argv[2:]  # A trial of the bundle is told where its libraries are.
    from stringlab.bundles import autograder

    sys.exit(autograder.main(bundle, sys.argv[1]))
