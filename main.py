"""Critter Lab. `python main.py` plays; `python main.py --help` lists the rest."""

import sys

if __name__ == "__main__":
    # Any Python must be able to run these lines, so they use no newer syntax.
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Critter Lab needs Python 3.11 or later, but this is Python " + sys.version.split()[0] + ".")

    from game.cli import main

    sys.exit(main())
