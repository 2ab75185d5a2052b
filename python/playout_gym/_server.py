"""One `playout doom serve` process, and its binary protocol."""

import contextlib
import io
import json
import math
import os
import struct
import subprocess
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from ._errors import PlayoutError
from ._program import find_program

PROTOCOL = 1
RESET = 0x80
STAY = 0x81
_USAGE_STATUS = 2

Arrays = dict[str, NDArray[Any]]


def _flags(settings: Mapping[str, object]) -> list[str]:
    flags = []
    for name, value in settings.items():
        if isinstance(value, (list, tuple)):
            value = ("x" if name == "frame_size" else ",").join(map(str, value))
        if value is not None:
            flags.append(f"--{name.replace('_', '-')}={value}")
    return flags


def _stop(process: "subprocess.Popen[bytes]", messages: IO[bytes], owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's server alone
        process.kill()
        process.wait()
    for pipe in (process.stdin, process.stdout, messages):
        with contextlib.suppress(OSError):
            cast(IO[bytes], pipe).close()


class Server:
    """A batch of environments in another process, which ends with this object or with Python."""

    def __init__(self, envs: int, settings: Mapping[str, object], program: "str | os.PathLike[str] | None") -> None:
        path = find_program(program)
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        # In a session of its own, it outlasts a Ctrl-C that the caller catches. It ends when its input does.
        self._process = subprocess.Popen(
            [path, "doom", "serve", f"--envs={envs}", *_flags(settings)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _stop, self._process, self._messages, os.getpid())
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(io.BufferedReader, self._process.stdout)
        self._unread = 0  # replies asked for and not yet read

        line = self._replies.readline()
        if not line:
            raise self._failure()
        self.greeting: dict[str, Any] = json.loads(line)
        if self.greeting["protocol"] != PROTOCOL:
            self.close()
            raise PlayoutError(
                f"{path} speaks protocol {self.greeting['protocol']} and this package speaks {PROTOCOL}: "
                "install both from one release"
            )
        for message in self._read_messages().splitlines():
            warnings.warn(message, stacklevel=4)

        self._layout = []
        offset = 0
        for field in self.greeting["fields"]:
            shape, dtype = (envs, *field["shape"]), np.dtype(field["dtype"])
            self._layout.append((field["name"], shape, dtype, offset))
            offset += math.prod(shape) * dtype.itemsize

    def seed(self, index: int, seed: int, game: int) -> None:
        """Choose the game that an environment's next RESET starts."""
        if not (0 <= seed < 2**64 and 0 <= game < 2**64):
            raise ValueError(f"a seed and a game number must be from 0 to 2**64 - 1, not {seed} and {game}")
        self._check_usable()
        self._requests.write(struct.pack("<cIQQ", b"R", index, seed, game))

    def step(self, commands: bytes) -> Arrays:
        """Give each environment a command. The arrays returned are new, and the caller's to keep."""
        body = self._ask(b"S" + commands)
        return {name: np.ndarray(shape, dtype, body, offset) for name, shape, dtype, offset in self._layout}

    def save(self, index: int) -> bytes:
        return self._ask(struct.pack("<cI", b"G", index)).tobytes()

    def load(self, index: int, state: bytes) -> None:
        self._ask(struct.pack("<cII", b"P", index, len(state)) + state)

    def render(self, index: int, width: int, height: int) -> NDArray[np.uint8]:
        return self._ask(struct.pack("<cIII", b"F", index, width, height)).reshape(height, width, 3)

    def _check_usable(self) -> None:
        if not self.close.alive:
            raise PlayoutError("the environment is closed")
        if self._unread:
            raise PlayoutError("an earlier call was interrupted halfway: close this environment and make a new one")

    def _ask(self, request: bytes) -> NDArray[np.uint8]:
        self._check_usable()
        self._unread += 1
        try:
            self._requests.write(request)
            self._requests.flush()
            status, length = struct.unpack("<II", self._replies.read(8))
        except (OSError, struct.error):
            raise self._failure() from None
        body = np.empty(length, np.uint8)
        if self._replies.readinto(body.data) < length:
            raise self._failure()
        self._unread -= 1
        if status:
            raise ValueError(body.tobytes().decode())
        return body

    def _read_messages(self) -> str:
        self._messages.seek(0)
        return self._messages.read().decode(errors="replace").strip()

    def _failure(self) -> Exception:
        status = self._process.wait()
        reason = self._read_messages()
        self.close()
        if status == _USAGE_STATUS:
            return ValueError(reason)
        return PlayoutError(f"playout stopped with status {status}" + (f": {reason}" if reason else ""))
