"""Which playout program an environment starts."""

import os

import playout_program

from ._errors import PlayoutError


def find_program(program: "str | os.PathLike[str] | None") -> str:
    """Return the path of `program` if one is given, else of the wheel's own playout, else of the one on PATH."""
    try:
        return playout_program.find(program)
    except FileNotFoundError as error:
        raise PlayoutError(f"{error}, or pass program=PATH") from None
