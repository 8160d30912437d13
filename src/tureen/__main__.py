"""`python -m tureen`."""

import sys

from tureen._cli import main

if __name__ == "__main__":
    sys.exit(main())
