"""Runs a numpy bot, for any game with a flat view: a class with actions(self, obs, games), for many games at once."""

from __future__ import annotations

import ast
import functools
import math
import os
import reprlib
import types

from playout_counts import MAX_AMOUNT, check_name
from playout_driver import Driver, GarbageError, check_method, fault_of, takes
from playout_records import TURN_HEADER
from playout_sharing import BotError, own_modules, read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_driver import Json
    from playout_records import Layout

np: Any = None  # other bots must not need it, nor wait for it

DEFAULT_BATCH = 1024
MAX_BATCH = 1 << 16
GOLDEN, MIX1, MIX2 = (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)  # SplitMix64's


def limit_threads(module: types.CodeType) -> None:
    """Keep what looks like a numpy bot to one thread, unless the user says otherwise: each worker has its own process."""
    classes = [item for item in module.co_consts if isinstance(item, types.CodeType)]
    if any(Arrays.method in item.co_names and "action" not in item.co_names for item in classes):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


def calls_count(module: types.ModuleType) -> bool:
    """Tell whether a bot's source looks as if it calls games.count."""
    nodes = (node for file in own_modules(module).values() for node in ast.walk(ast.parse(read_source(file))))
    return any(isinstance(node, ast.Attribute) and node.attr == "count" for node in nodes)


@functools.lru_cache(maxsize=256)
def word(number: int) -> Any:
    """Return a number modulo 2**64, in the form that numpy is quickest to compute with."""
    return np.array(number % 2**64, np.uint64)


class Fields(dict):  # type: ignore[type-arg] # Python 3.8 has no dict[...]
    """Arrays with a row for each game, by attribute or by key."""

    def __init__(self, **arrays: Any) -> None:
        """Be a dict, as an environment's observation is."""
        super().__init__(arrays)
        self.__dict__ = arrays


class Games:
    """Says which game each row is, and draws random numbers that depend on that game alone."""

    def __init__(self, headers: Any, seat: int) -> None:
        """Read the headers of the turns."""
        self.slot = headers["slot"].astype(np.intp)
        self.turn = headers["turn"].astype(np.int64)
        self.seed = headers["seed"]
        self.new = np.logical_not(self.turn)
        self.seat = seat
        self._turn, self._drawn = self.turn.view(np.uint64), 0
        self._counts: dict[str, Any] = {}

    def __len__(self) -> int:
        """Return the number of games."""
        return len(self.slot)

    def count(self, name: str, amounts: Any = 1) -> None:
        """Add to a count of each game: a number, or its own in an array, where True is 1."""
        name, values = check_name(name), np.asarray(amounts, float)
        if values.shape not in ((), self.slot.shape) or np.isnan(values).any():
            raise ValueError(f"the amounts counted for {name!r} must be one number, or one for each game, and not NaN")
        total = self._counts.get(name, 0) + np.broadcast_to(values, self.slot.shape)
        self._counts[name] = total.clip(-MAX_AMOUNT, MAX_AMOUNT)

    def _notes(self) -> list[Json]:
        """Return what has been counted. Whole numbers are quicker to write and to read."""
        counts = {name: column for name, column in self._counts.items() if column.any()}
        for name, column in counts.items():
            whole = column.astype(np.int64)
            counts[name] = (whole if (whole == column).all() else column).tolist()
        return [{"counts": counts}] if counts else []

    def random(self, *shape: int) -> Any:
        """Return numbers from 0 up to 1, of this shape for each game, from its seed, its turn and the draws before."""
        # Draw d of turn t comes from SplitMix64's state number t * 2**32 + d + 1 after the game's seed. Its last
        # step, which changes only the lowest 33 bits, is left out.
        count = math.prod(shape)
        state = self._turn * word(GOLDEN << 32)
        state += self.seed
        if shape:
            state = state[:, None] + np.arange(count, dtype=np.uint64) * word(GOLDEN)
        state += word((self._drawn + 1) * GOLDEN)
        self._drawn += count
        state ^= state >> word(30)
        state *= word(MIX1)
        state ^= state >> word(27)
        state *= word(MIX2)
        state >>= word(11)
        numbers = state.view(np.int64) * 2.0**-53
        return numbers.reshape(-1, *shape) if shape else numbers

    def integers(self, below: Any) -> Any:
        """Return a whole number for each game, from 0 up to a number or to that game's in an array."""
        return (self.random() * below).astype(np.intp)

    def pick(self, mask: Any) -> Any:
        """Return, for each game, the index of one of the true elements in its row of a mask, or 0 if there is none."""
        counts, places = np.count_nonzero(mask, axis=1), np.append(np.flatnonzero(mask), 0)
        chosen = places[np.cumsum(counts) - counts + self.integers(counts)]
        return np.where(counts > 0, chosen % mask.shape[1], 0)


def dtype_of(layout: Layout, start: int, size: int, one: tuple[int, ...] = ()) -> Any:
    """Return the type of a row of a size that holds a record from some byte on. A single number has the shape one."""
    fields = layout.values()
    formats = [("<" + field.code, field.shape or one) for field in fields]
    offsets = [start + field.offset for field in fields]
    return np.dtype({"names": [*layout], "formats": formats, "offsets": offsets, "itemsize": size})


class Arrays(Driver):
    """Has one instance of the bot play all games."""

    method = "actions"
    reads_records = writes_records = True

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class. Its __init__, if it has one, takes nothing or the number of slots."""
        global np
        super().__init__(bot_class, greeting)
        try:
            np = __import__("numpy")
        except ImportError:
            raise BotError("a bot with the method actions needs numpy: python3 -m pip install numpy") from None
        check_method(bot_class, self.method, "obs", "games")
        self.takes_slots = bot_class.__init__ is not object.__init__ and takes(bot_class, "__init__", 1)
        if bot_class.__init__ is not object.__init__ and not takes(bot_class, "__init__", 0):
            check_method(bot_class, "__init__", "slots")
        batch = getattr(bot_class, "batch", True)
        self.slots = DEFAULT_BATCH if batch is True else 1 if batch is False else batch
        if type(self.slots) is not int or not 1 <= self.slots <= MAX_BATCH:
            raise BotError(f"batch is {batch!r}: it must be a number of games from 1 to {MAX_BATCH}")
        self.wants = {"max_games": self.slots, "discrete": getattr(bot_class, "discrete", False) is True}
        self.make_bot()

    def make_bot(self) -> None:
        """Make the instance anew."""
        self.bot = self.bot_class(self.slots) if self.takes_slots else self.bot_class()

    def declines(self) -> str | None:
        """Ask participate, if the bot has it."""
        if hasattr(self.bot, "participate") and not (answer := self.bot.participate()):
            return f"participate() returned {answer!r}"
        return None

    def learn(self, observation: Layout, action: Layout) -> None:
        """Make the types of the rows."""
        self.row_size = TURN_HEADER.size + (observation.size + 7) // 8 * 8
        header = {"names": ["slot", "turn", "seed"], "formats": ["<u4", "<u4", "<u8"], "itemsize": self.row_size}
        self.header = np.dtype(header)
        # A discrete bot sees what a learner does: the same shapes, in the same order.
        self.observation = dtype_of(
            observation, TURN_HEADER.size, self.row_size, (1,) if self.wants["discrete"] else ()
        )
        self.names = sorted(observation)
        self.action = dtype_of(action, 0, action.size)

    def play(self, data: bytes, stride: int, seat: int) -> tuple[bytes, list[Json]]:
        """Return the records of the actions, and the notes. A fault of a whole call names no game."""
        count = len(data) // stride
        # Shapes must not depend on the other games, so the rows that were cut get their zeros back.
        whole, row = np.zeros(count * self.row_size, np.uint8), f"V{stride}"  # as one item, a row is copied at once
        np.ndarray(count, row, whole, 0, self.row_size)[...] = np.ndarray(count, row, data)
        headers, rows = np.ndarray(count, self.header, whole), np.ndarray(count, self.observation, whole)
        records, games = np.zeros(count, self.action), Games(headers, seat)
        try:
            obs = Fields(**{name: rows[name] for name in self.names})
            misfits = self.fill(records, self.bot.actions(obs, games))
        except BaseException as error:  # noqa: BLE001 (even sys.exit ends only the game that calls it)
            faults = [fault_of(error)]
        else:
            faults = [{"id": int(headers["slot"][row]), "garbage": text} for row, text in misfits.items()]
        return records.tobytes(), games._notes() + faults if games._counts else faults

    def fill(self, records: Any, chosen: Any) -> dict[int, str]:
        """Copy what the bot returned into records, and describe the rows with a value that its field cannot hold."""
        misfits = {}
        for name, given in self.by_field(chosen).items():
            values, field = np.asarray(given), records[name]
            if values.shape not in ((), field.shape) or values.dtype.kind not in "biuf":
                raise GarbageError(
                    f"actions gave {name} the type {values.dtype} and the shape {values.shape}: "
                    f"it must be numbers of the shape {field.shape}, with a row for each game"
                )
            field[...] = values
            if field.dtype.kind == "f" or np.can_cast(values.dtype, field.dtype):
                continue
            if (wrong := field != values).any():
                for row in np.unique(wrong.nonzero()[0]):
                    value = np.broadcast_to(values, field.shape)[row]
                    misfits[int(row)] = f"actions gave {name} the value {value}, which is no {field.dtype}"
        return misfits

    def by_field(self, chosen: Any) -> dict[str, Any]:
        """Return what the bot returned as an array for each field that it sets."""
        names = self.action.names
        if getattr(getattr(chosen, "dtype", None), "names", None):
            chosen = {name: chosen[name] for name in chosen.dtype.names}
        if isinstance(chosen, dict) and chosen.keys() <= {*names}:
            return chosen
        if len(names) == 1 and not isinstance(chosen, dict) and chosen is not None:
            return {names[0]: chosen}
        what = f"the keys {[*chosen]}" if isinstance(chosen, dict) else reprlib.repr(chosen)
        hint = "" if self.wants["discrete"] else "; with discrete = True in the class, it returns one array of numbers"
        raise GarbageError(f"actions returned {what}: it must return a dict of arrays for {', '.join(names)}{hint}")

    def finish(self, outcomes: list[Json]) -> None:
        """Tell the bot of the games that have ended."""
        columns = {key: np.array([outcome[key] for outcome in outcomes]) for key in outcomes[0]}
        self.bot.on_outcome(Fields(slot=columns.pop("id"), score=columns.pop("score").astype(float), **columns))
