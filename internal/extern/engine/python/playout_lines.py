"""What fuzzing adds to a game's process: a count of the lines that run, a record of chance, and a trap for other chance."""

from __future__ import annotations

import dis
import os
import random
import sys
import types

from playout_sharing import read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

IS_FUNCTION = 2  # the flag CO_NEWLOCALS, which the bodies of modules and classes lack


class OutsideChanceError(BaseException):
    """The game drew from the random module. It is no Exception, so that the game does not catch it."""


def trap_outside_chance() -> None:
    """Make the random module's functions raise. They are methods of one instance, whoever has imported them."""

    def refuse(*_: object) -> Any:
        raise OutsideChanceError("chance from outside the seed: draw from the random that __init__ is given")

    shared = vars(random)["_inst"]
    shared.random = shared.getrandbits = random.random = random.getrandbits = refuse


class RecordingRandom(random.Random):
    """Draws as Random does, and keeps each number for an engine in another language. All its methods rest on these two."""

    def __init__(self, seed: int | None = None) -> None:
        """Start with nothing drawn."""
        super().__init__(seed)
        self.drawn: list[float] = []

    def _randbelow(self, bound: int) -> int:
        number: int = super()._randbelow(bound)  # type: ignore[misc]
        self.drawn.append(number)
        return number

    def random(self) -> float:
        """Return a number from 0 up to 1."""
        self.drawn.append(number := super().random())
        return number


def functions_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """Yield the functions that are defined in some code, at any depth."""
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            if constant.co_flags & IS_FUNCTION:
                yield constant
            yield from functions_in(constant)


def lines_of(code: types.CodeType) -> set[int]:
    """Return the lines of a function's body."""
    lines = {line for _, line in dis.findlinestarts(code) if line}
    return lines - {code.co_firstlineno} or lines


class Lines:
    """Notes the lines that run. A function is traced only until all its lines have."""

    def __init__(self) -> None:
        """Start, before the game's file is loaded."""
        self.folder = os.path.dirname(os.path.abspath(sys.argv[1]))
        self.left: dict[types.CodeType, set[int]] = {}
        self.reached: dict[str, set[int]] = {}
        sys.settrace(self.on_call)

    def on_call(self, frame: types.FrameType, _event: str, _argument: object) -> Any:
        """Return the tracer for a call, if it is of interest."""
        code = frame.f_code
        left = self.left.get(code)
        if left is None:
            is_own = not code.co_filename.startswith("<") and os.path.abspath(code.co_filename).startswith(self.folder)
            left = self.left[code] = lines_of(code) if is_own else set()
        return self.on_line if left else None

    def on_line(self, frame: types.FrameType, event: str, _argument: object) -> Any:
        """Note a line."""
        left = self.left[frame.f_code]
        if event == "line" and frame.f_lineno in left:
            left.remove(frame.f_lineno)
            self.reached.setdefault(os.path.abspath(frame.f_code.co_filename), set()).add(frame.f_lineno)
        return self.on_line

    def report(self, files: Iterable[str]) -> dict[str, Any]:
        """Return, for each file, how many lines its functions have and which have not run."""
        report = {}
        for file in files:
            module = compile(read_source(file), file, "exec", dont_inherit=True)
            lines = {line for code in functions_in(module) for line in lines_of(code)}
            report[file] = {"count": len(lines), "missed": sorted(lines - self.reached.get(file, set()))}
        return report
