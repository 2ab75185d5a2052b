"""Memory that is shared with a server, and lent out as arrays without a copy."""

import mmap
import os
import sys
import tempfile
import uuid
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

Buffer = NDArray[np.uint8]

# A loop holds an observation or two while it steps. A caller that keeps more gets copies of the spare buffer.
_LENT = 3
SPARE, FINALS, BUFFERS = _LENT, _LENT + 1, _LENT + 2

_memories: "weakref.WeakSet[Memory]" = weakref.WeakSet()


def _before_fork() -> None:
    for memory in list(_memories):
        memory.give_up_loans()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork)


class Memory:
    """Has no name in any folder, so the system frees it when both processes have ended, however they end."""

    def __init__(self) -> None:
        self.popen_options: dict[str, Any] = {}
        if sys.platform == "win32":
            self.name = f"playout-{uuid.uuid4().hex}"
        else:
            # Unlike /dev/shm, this is not small in a container.
            has_memfd = sys.platform == "linux" and hasattr(os, "memfd_create")
            self._file = open(os.memfd_create("playout"), "rb+") if has_memfd else tempfile.TemporaryFile()  # noqa: SIM115
            self.name = str(self._file.fileno())
            self.popen_options["pass_fds"] = [self._file.fileno()]
        self._buffers: list[memoryview] = []
        self._loans: dict[int, weakref.ref[Buffer] | None] = dict.fromkeys(range(_LENT))
        _memories.add(self)

    def allocate(self, size: int) -> None:
        if sys.platform == "win32":
            whole = mmap.mmap(-1, BUFFERS * size, tagname=self.name)
        else:
            with self._file:
                self._file.truncate(BUFFERS * size)
                whole = mmap.mmap(self._file.fileno(), BUFFERS * size)
        self._buffers = [memoryview(whole)[start : start + size] for start in range(0, BUFFERS * size, size)]

    def close(self) -> None:
        """Let go of the memory. It stays mapped while the caller holds an array in it."""
        if sys.platform != "win32":
            self._file.close()
        self._buffers = []

    def give_up_loans(self) -> None:
        """Never reuse the buffers that are lent now, since a forked process keeps them unseen."""
        self._loans = {number: loan for number, loan in self._loans.items() if loan is None or loan() is None}

    def free_buffer(self) -> int:
        """Return a buffer that no array refers to."""
        for number, loan in self._loans.items():
            if loan is None or loan() is None:
                return number
        return SPARE

    def look(self, number: int) -> Buffer:
        """Return a buffer as it is, which a later step may overwrite."""
        return np.frombuffer(self._buffers[number], np.uint8)

    def take(self, number: int) -> Buffer:
        """Return a buffer that is left alone for as long as it, or any view of it, exists."""
        buffer = self.look(number)
        if number == SPARE:
            return buffer.copy()
        self._loans[number] = weakref.ref(buffer)
        return buffer
