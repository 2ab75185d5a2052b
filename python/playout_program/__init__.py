"""Finds the `playout` program for the other packages. Needs only the standard library."""

import os
import shutil

__all__ = ["BUNDLED", "find"]

BUNDLED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "playout.exe" if os.name == "nt" else "playout")
"""Where a wheel for one platform has the program."""


def find(program: str | os.PathLike[str] | None = None) -> str:
    """Return the path of `program` if one is given, else of the `playout` in this package, else of the one on PATH.

    Raises FileNotFoundError, with advice, if there is none.
    """
    if not program and os.path.exists(BUNDLED):
        return BUNDLED
    name = os.fspath(program or "playout")
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(
            f"cannot find the program {name}: install the wheel for this platform, which has playout inside, "
            "or run `go install ./cmd/playout` and put it on PATH"
        )
    return os.path.abspath(path)
