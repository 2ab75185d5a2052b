"""Where a bot prints. Outside a replay nobody reads it, so it should cost little."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def do_nothing() -> None:
    """Stand in for a method of a stream."""


def open_stream() -> Any:
    """Return a stream to standard error that stays open for the other games. A subclass would be slower."""
    stream = io.TextIOWrapper(os.fdopen(os.dup(2), "wb"), "utf-8", "backslashreplace", line_buffering=True)
    vars(stream)["close"] = do_nothing
    return stream


class Prints:
    """Passes prints on line by line only where someone may see them: in a replay, or in the report of a crash."""

    def __init__(self, shown: bool) -> None:
        """Take over sys.stdout and sys.stderr."""
        self.shown = shown
        self.out = sys.stdout = open_stream()
        self.err = sys.stderr = self.out if shown else open_stream()
        self.turns = 1
        self.to_flush = [self.out, self.err]

    def expect(self, turns: int) -> None:
        """Prepare for a message of several turns, of one, or, with 0, for a bot that only ever has one.

        A crash among several turns is reported once its game is played alone, so their sys.stdout is written only
        when it is full. So is that of a bot without batches, which would otherwise cost a write for each turn.
        """
        if self.shown or (turns := min(turns, 2)) == self.turns:
            return
        self.turns, self.to_flush = turns, [self.out, self.err] if turns == 1 else [self.err]
        for stream, held in ((self.out, turns != 1), (self.err, turns > 1)):
            vars(stream).pop("flush", None)
            try:
                stream.reconfigure(line_buffering=not held)
            except ValueError:  # the bot has detached it
                continue
            if held:
                stream.flush = do_nothing

    def flush(self) -> None:
        """Write out what an answer must not overtake, from streams that the bot may have detached or replaced."""
        for stream in self.to_flush:
            try:
                io.TextIOWrapper.flush(stream)
            except ValueError:
                continue
        if sys.stdout is not self.out:
            try:
                sys.stdout.flush()
            except (AttributeError, ValueError):
                return
