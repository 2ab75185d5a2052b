"""One `playout serve` process, and its binary protocol."""

import contextlib
import io
import json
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
from ._memory import BUFFERS, FINALS, Buffer, Memory
from ._program import find_program

PROTOCOL = 1
STEP, RESET, STAY, STEP_AND_RESTART = range(4)
_PICKLE_FORMAT = 1
_USAGE_STATUS = 2
_GRACE_SECONDS = 1  # for a server to end its bots
_SHAPING_KEYS = ("learners", "action", "status", "info", "observation")


def _flags(settings: Mapping[str, object]) -> list[str]:
    flags = []
    for name, value in settings.items():
        if isinstance(value, (list, tuple)):
            value = ("x" if name == "frame_size" else ",").join(map(str, value))
        if value is not None:
            flags.append(f"--{name.replace('_', '-')}={value}")
    return flags


def _stop(process: "subprocess.Popen[bytes]", messages: IO[bytes], memory: Memory, owner: int, grace: float) -> None:
    owned = os.getpid() == owner  # a forked child must leave its parent's server alone
    if owned and not grace:
        process.kill()
    for pipe in (process.stdin, process.stdout, messages):
        with contextlib.suppress(OSError):
            cast(IO[bytes], pipe).close()
    memory.close()
    if owned:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(grace)
        process.kill()
        process.wait()


class Server:
    """A batch of environments in another process, which ends with this object or with Python. A copy has its own."""

    def __init__(
        self, game: str, bots: list[str], settings: Mapping[str, object], program: "str | os.PathLike[str] | None"
    ) -> None:
        self._program = program and os.path.abspath(find_program(program))
        self._arguments = ["serve", game, *_flags(settings)]
        self._folder = os.getcwd()
        self._start([f"--bot={bot}" for bot in bots])
        for message in self._read_messages().splitlines():
            warnings.warn(message, stacklevel=5)

    def _start(self, flags: list[str], settings: str = "") -> None:
        path = os.path.abspath(find_program(self._program))
        self._memory = Memory()
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        # In a session of its own, it outlasts a Ctrl-C that the caller catches. It ends when its input does.
        self._process = subprocess.Popen(
            [path, *self._arguments, *flags, f"--shared-memory={self._memory.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            cwd=self._folder if os.path.isdir(self._folder) else None,
            start_new_session=True,
            **self._memory.popen_options,
        )
        grace = _GRACE_SECONDS if any(flag.startswith("--bot") for flag in flags) else 0
        self.close = weakref.finalize(self, _stop, self._process, self._messages, self._memory, os.getpid(), grace)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(io.BufferedReader, self._process.stdout)
        self._unread = 0  # replies asked for and not yet read

        with contextlib.suppress(OSError):  # the lack of a greeting tells more
            self._requests.write(settings.encode())
            self._requests.flush()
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
        self._memory.allocate(self.greeting["size"])
        self._ask(b"M" + bytes([BUFFERS]))

    def _start_again(self, seed: int) -> None:
        """Start with the settings of the last greeting, since the files that they came from may have changed."""
        old = self.greeting
        flags = [f"--bot={bot}" for bot in old["bots"]] + [f"--seed={seed}", "--read-settings"]
        self._start(flags, json.dumps(old["settings"]) + "\n")
        if any(self.greeting[key] != old[key] for key in _SHAPING_KEYS):
            self.close()
            raise PlayoutError(
                f"the flat view of {old['game']} is not what it was: it depends on the seed or the build"
            )

    def use_pool(self, seed: int) -> None:
        """Have the game make its pool of deals from a seed. If that is news, all environments must then be reset."""
        self._check_seed(seed, 0)
        if seed != self.greeting["seed"]:
            self.close()
            self._start_again(seed)

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: vars(self)[name] for name in ("_program", "_arguments", "_folder", "greeting")}
        return {"format": _PICKLE_FORMAT, "kept": kept, "games": self._ask(b"G")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != _PICKLE_FORMAT:
            raise PlayoutError("this environment was pickled by a later release of playout_gym")
        vars(self).update(state["kept"])
        self._start_again(self.greeting["seed"])
        try:
            self._ask(struct.pack("<cI", b"P", len(state["games"])) + state["games"])
        except ValueError as error:
            self.close()
            raise PlayoutError(str(error)) from None

    def seed(self, index: int, seed: int, game: int, stride: int = 1) -> None:
        """Choose the game that an environment's next RESET starts, and the step to the number of each later one."""
        self._check_seed(seed, game)
        self._requests.write(struct.pack("<cIQQQ", b"R", index, seed, game, stride))

    def step(self, commands: bytes, actions: bytes, keep: bool) -> Buffer:
        """Give each environment a command. With keep, no later step overwrites the buffer that is returned."""
        number = self._memory.free_buffer() if keep else 0
        if notes := self._ask(b"".join((bytes((ord("S"), number, FINALS)), commands, actions))):
            for note in json.loads(notes):
                warnings.warn(note, RuntimeWarning, stacklevel=4)
        return self._memory.take(number) if keep else self._memory.look(number)

    def finals(self) -> Buffer:
        """Return the buffer that holds the rows of the episodes that the last step restarted."""
        return self._memory.look(FINALS)

    def save_engine(self, index: int) -> bytes:
        return self._ask(struct.pack("<cI", b"E", index))

    def load_engine(self, index: int, state: bytes) -> None:
        self._ask(struct.pack("<cII", b"L", index, len(state)) + state)

    def render(self, index: int, width: int, height: int) -> NDArray[np.uint8]:
        pixels = bytearray(self._ask(struct.pack("<cIII", b"F", index, width, height)))
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)

    def _check_seed(self, seed: int, game: int) -> None:
        if not (0 <= seed < 2**64 and 0 <= game < 2**64):
            raise ValueError(f"a seed and a game number must be from 0 to 2**64 - 1, not {seed} and {game}")
        self._check_usable()

    def _check_usable(self) -> None:
        if not self.close.alive:
            raise PlayoutError("the environment is closed")
        if self._unread:
            raise PlayoutError("an earlier call was interrupted halfway: close this environment and make a new one")

    def _ask(self, request: bytes) -> bytes:
        self._check_usable()
        self._unread += 1
        try:
            self._requests.write(request)
            self._requests.flush()
            status, length = struct.unpack("<II", self._replies.read(8))
        except (OSError, struct.error):
            raise self._failure() from None
        body = self._replies.read(length)
        if len(body) < length:
            raise self._failure()
        self._unread -= 1
        if status:
            raise ValueError(body.decode())
        return body

    def _read_messages(self) -> str:
        self._messages.seek(0)
        return self._messages.read().decode(errors="replace").strip()

    def _failure(self) -> Exception:
        status = self._process.wait()
        reason = self._read_messages()
        self.close()
        if 'unknown command "serve"' in reason:
            return PlayoutError("the playout program is older than this package: install both from one release")
        if status == _USAGE_STATUS:
            return ValueError(reason)
        return PlayoutError(f"playout stopped with status {status}" + (f": {reason}" if reason else ""))
