"""What an Env and a VectorEnv share: a server, its spaces, and the meaning of its buffers."""

import os
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._memory import Buffer
from ._server import Server

Arrays = dict[str, NDArray[Any]]
Info = dict[str, Any]
Field = dict[str, Any]
Place = tuple[tuple[int, ...], np.dtype[Any], int]  # an array's shape, type and offset

MASK = "action_mask"
LEARNER = "learner"
_LARGEST = float(np.finfo(np.float32).max)  # a wider Box cannot be sampled


def _dtype(field: Field) -> np.dtype[Any]:
    return np.dtype("<" + np.dtype(field["type"]).char)


def _box(field: Field, shape: Sequence[int], low: float, high: float) -> spaces.Box:
    dtype = np.dtype(field["type"]).type
    low, high = max(low, -_LARGEST), min(high, _LARGEST)
    return spaces.Box(np.full(shape, low, dtype), np.full(shape, high, dtype), dtype=dtype)


def _whole(actions: object, shape: tuple[int, ...], limit: int) -> NDArray[Any]:
    given = np.asarray(actions)
    kind = given.dtype.kind
    fits = given.shape == shape and kind in "iubf" and given.min() >= 0 and given.max() < limit
    if not fits or (kind == "f" and (given % 1).any()):
        raise ValueError(f"actions must be integers from 0 to {limit - 1} in the shape {shape}, not {actions!r}")
    return given


class Batch:
    """Environments of any game. A subclass may give one game other spaces and infos."""

    render_size = (640, 480)
    frames_per_second = 4

    def __init__(
        self,
        game: str,
        *,
        bots: Sequence[str] = (),
        actions: str | None = None,
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: object,
    ) -> None:
        if actions not in (None, "discrete", "multi_binary", "fields"):
            raise ValueError(f"unknown actions {actions!r}: choose from 'discrete', 'multi_binary', 'fields'")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"unknown render_mode {render_mode!r}: choose from None, 'rgb_array'")
        if "seed" in settings:
            raise ValueError("seed is no setting: give it to reset")
        settings["action_fields"] = actions not in (None, "discrete")
        self.server = Server(game, bot_names(bots), settings, program)
        try:
            self._learn(self.server.greeting, actions)
            if render_mode and not self.server.greeting["draws"]:
                raise ValueError(f"{game} draws no picture, since its engine is not a sim.Painter")
        except ValueError:
            self.server.close()
            raise
        self.mask: NDArray[np.bool_] | None = None

    def _learn(self, greeting: dict[str, Any], actions: str | None) -> None:
        self.settings: dict[str, Any] = greeting["settings"]
        self.seats: list[int] = greeting["learners"]
        self.rows: int = greeting["rows"]
        self.pooled: bool = greeting["pool"] > 0
        self.numbered: bool = greeting["numbered"]
        self.endings = np.array(greeting["endings"], dtype=object)
        if actions == "discrete" and not self.numbered:
            raise ValueError(f"{greeting['game']} does not number its actions: add a Discrete to its flat view")

        # Networks need an axis for the features, so with numbered actions one number is an array, as it is for a bot.
        one = [1] if self.numbered else []
        seen = sorted(({"shape": one, **field} for field in greeting["observation"]), key=lambda field: field["name"])
        self.observation_space = spaces.Dict({field["name"]: self.box(field) for field in seen})
        self._observed = {field["name"]: self._place(field) for field in seen}
        self._status = {field["name"]: self._place(field) for field in greeting["status"]}
        self._status_offsets = [self._status[name][2] for name in ("reward", "terminated", "truncated", "over")]
        self._info = {field["name"]: self._place(field) for field in greeting["info"]}

        fields = greeting["action"]["fields"]
        layout = {
            "names": [field["name"] for field in fields],
            "formats": [(_dtype(field), tuple(field.get("shape", ()))) for field in fields],
            "offsets": [field["offset"] for field in fields],
            "itemsize": greeting["action"]["size"],
        }
        self._record = np.dtype(layout)  # type: ignore[call-overload]
        self.no_actions = bytes(self.rows * self._record.itemsize)
        self.action_space: spaces.Space[Any]
        if self.numbered:
            self.action_space = spaces.Discrete(int(fields[0]["max"]) + 1)
        elif actions != "multi_binary":
            self.action_space = spaces.Dict(
                {f["name"]: _box(f, f.get("shape", ()), f["min"], f["max"]) for f in fields}
            )
        elif len(fields) == 1 and fields[0]["type"] == "bool" and len(fields[0].get("shape", ())) == 1:
            self.action_space = spaces.MultiBinary(fields[0]["shape"][0])
        else:
            raise ValueError(f"an action of {greeting['game']} is not a row of buttons: use actions='fields'")

    def _place(self, field: Field) -> Place:
        return (self.rows, *field.get("shape", ())), _dtype(field), field["offset"]

    def box(self, field: Field) -> spaces.Box:
        """Return an observed field's space. It holds 0, which pads lists and fills the rows of seats that wait."""
        return _box(field, field["shape"], min(field["min"], 0), max(field["max"], 0))

    def encode(self, actions: Any, batch_shape: tuple[int, ...]) -> bytes:
        """Check actions, and turn them into records."""
        space = self.action_space
        if isinstance(space, spaces.Discrete):
            if not batch_shape and isinstance(actions, (int, np.integer)) and 0 <= int(actions) < int(space.n):
                return struct.pack("<i", actions)
            return _whole(actions, batch_shape, int(space.n)).astype("<i4").tobytes()
        if isinstance(space, spaces.MultiBinary):
            return _whole(actions, (*batch_shape, *space.shape), 2).astype(np.uint8).tobytes()
        names, records = self._record.names, np.zeros(batch_shape, self._record)
        if not isinstance(actions, Mapping) or not actions.keys() <= {*names}:
            raise ValueError(f"actions must be a dict of arrays for {', '.join(names)}, not {actions!r}")
        for name, given in actions.items():
            field, values = records[name], np.asarray(given)
            if fits := values.shape in ((), field.shape) and values.dtype.kind in "iubf":
                field[...] = values
            if not fits or (field.dtype.kind != "f" and (field != values).any()):
                raise ValueError(f"{name} must be of the type {field.dtype} and the shape {field.shape}, not {given!r}")
        return records.tobytes()

    def step(self, commands: bytes, actions: bytes, keep: bool = True) -> tuple[Buffer, Arrays]:
        """Return the buffer, and the observations in it."""
        buffer = self.server.step(commands, actions, keep)
        observations = self.observations(buffer)
        self.mask = observations.get(MASK)
        return buffer, observations

    def observations(self, buffer: Buffer) -> Arrays:
        return {name: np.ndarray(shape, dtype, buffer, at) for name, (shape, dtype, at) in self._observed.items()}

    def status(self, buffer: Buffer, name: str) -> NDArray[Any]:
        shape, dtype, offset = self._status[name]
        return np.ndarray(shape, dtype, buffer, offset)

    def info_field(self, buffer: Buffer, name: str) -> NDArray[Any]:
        shape, dtype, offset = self._info[name]
        return np.ndarray(shape, dtype, buffer, offset)

    def state_info(self, buffer: Buffer) -> Arrays:
        """Return new arrays for the info of every step and reset."""
        return {"acting": self.info_field(buffer, "acting").copy()} if len(self.seats) > 1 else {}

    def outcome_info(self, buffer: Buffer) -> Arrays:
        """Return new arrays for the info of the rows whose game is over, with 0 or None in the others."""
        rows, endings = self.status(buffer, "over").nonzero(), np.empty(self.rows, object)
        endings[rows] = self.endings[self.status(buffer, "ending")[rows]]
        return {
            **{name: self.status(buffer, name).copy() for name in ("score", "won", "fault")},
            "length": self.status(buffer, "length").astype(np.int64),
            "ending": endings,
        }

    def first_status(self, buffer: Buffer) -> tuple[float, bool, bool, bool]:
        """Return the reward of row 0, terminated, truncated and over. For one row this is quicker than arrays."""
        reward, terminated, truncated, over = self._status_offsets
        data = buffer.data
        return struct.unpack_from("<d", data, reward)[0], data[terminated] > 0, data[truncated] > 0, data[over] > 0

    def first_info(self, buffer: Buffer, over: bool) -> Info:
        return {name: column.item() for name, column in self.outcome_info(buffer).items()} if over else {}

    def masks(self) -> NDArray[np.bool_]:
        """Return the legal actions of each row, as sb3-contrib takes them."""
        if self.mask is not None:
            return self.mask.copy()
        space = self.action_space
        if MASK in self._observed:
            raise gymnasium.error.ResetNeeded("call reset before action_masks")
        if isinstance(space, spaces.Discrete):
            return np.ones((self.rows, int(space.n)), bool)
        if isinstance(space, spaces.MultiBinary):
            return np.ones((self.rows, 2 * space.shape[0]), bool)
        raise TypeError("only numbered actions and buttons have masks")

    def render(self, index: int) -> NDArray[np.uint8]:
        return self.server.render(index, *self.render_size)


def bot_names(bots: Sequence[str]) -> list[str]:
    return [os.fspath(bot) for bot in ([bots] if isinstance(bots, (str, os.PathLike)) else bots)]


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63))


def check_options(options: Info | None, known: str) -> Info:
    for name in options or {}:
        if name != known:
            raise ValueError(f"unknown reset option {name!r}: the only one is {known!r}")
    return options or {}
