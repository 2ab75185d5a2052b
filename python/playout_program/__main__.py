"""The `playout` command of a wheel that has the program inside, and `python -m playout_program`."""

import os
import signal
import subprocess
import sys

from . import find


def main() -> None:
    """Hand this process's arguments, streams and signals to the program."""
    try:
        command = [find(), *sys.argv[1:]]
    except FileNotFoundError as error:
        sys.exit(str(error))
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches both, and the program needs time to save its work.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # by Python, which the program would inherit
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
