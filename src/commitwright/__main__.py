"""The process around the command. A run is so short that Python's own housekeeping would be a good part of it."""

import atexit
import gc
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 500_000  # more than a suggestion creates


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    suggested = False

    @atexit.register  # first, so that it is called after every library's own
    def leave() -> None:
        if suggested:  # it has closed its files and flushed its output, so only memory is left to free
            os._exit(0)
        gc.freeze()

    from commitwright.cli import main

    try:
        main(prog_name="commitwright")
    except SystemExit as end:
        suggested = sys.argv[1:2] == ["suggest"] and not end.code
        raise


if __name__ == "__main__":
    run()
