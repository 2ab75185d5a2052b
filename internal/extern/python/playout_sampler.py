"""Samples where a bot spends its CPU time, for --profile cpu."""

from __future__ import annotations

import signal
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

INTERVAL = 0.002
LONG_NANOS = 15_000_000  # more than any system's tick
MAX_DEPTH = 64
MAX_FRAMES = 10_000  # in one answer, which keeps it within the limit on a line


class Sampler:
    """Gives each stack the CPU time since the sample before. Time in C goes to the line that called it."""

    def __init__(self) -> None:
        """Start, on a system that has a timer for it."""
        self.stacks: dict[tuple[tuple[CodeType, int], ...], int] = {}
        self.last = time.process_time_ns()
        self.busy = False
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, self.sample)
            signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)

    def stop(self) -> None:
        """Stop the timer, whose signal would end Python while it shuts down."""
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, 0)

    def sample(self, _signal: int, frame: FrameType | None) -> None:
        """Note the present stack, unless this call has interrupted another."""
        if self.busy:
            return
        self.busy = True
        now = time.process_time_ns()
        stack: list[tuple[CodeType, int]] = []
        # A signal that comes during a long operation in C may be handled only as the next function is entered.
        if frame and now - self.last > LONG_NANOS and frame.f_lineno == frame.f_code.co_firstlineno:
            frame = frame.f_back
        while frame and len(stack) < MAX_DEPTH:
            if not stack or not frame.f_code.co_filename.startswith(("<playout_", "<string>")):
                stack.append((frame.f_code, frame.f_lineno or frame.f_code.co_firstlineno))
            frame = frame.f_back
        key = tuple(stack)
        self.stacks[key] = self.stacks.get(key, 0) + now - self.last
        self.last, self.busy = now, False

    def take(self) -> list[dict[str, Any]]:
        """Return samples that have not been taken yet."""
        samples, frames = [], 0
        while self.stacks and frames < MAX_FRAMES:
            stack, nanos = self.stacks.popitem()
            places = [
                {"function": getattr(code, "co_qualname", code.co_name), "file": code.co_filename, "line": line}
                for code, line in stack
            ]
            samples.append({"stack": places, "nanos": nanos})
            frames += len(stack)
        return samples
