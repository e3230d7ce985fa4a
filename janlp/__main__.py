"""`python -m janlp` is the janlp command."""

import sys

from janlp.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
