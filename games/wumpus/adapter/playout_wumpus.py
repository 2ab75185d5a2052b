"""Runs a WumpusWars bot that is written to the published template."""

from __future__ import annotations

import operator
import reprlib
import struct

from playout_adapter import serve
from playout_driver import Driver, GarbageError, check_method, frozen, takes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_driver import Json, Play
    from playout_records import Layout

#: The fields of an observation, which a turn holds from its index 2 on. The code has their indices as numbers, for speed.
FIELDS = "arrows room legal_count bats pits wumpus others mode corpse_count corpse legal_moves"
QUIET_ROOM = (0, 0, 0, 0, 3, False, False, False, False, 0, 0, b"", 1, 2, 3)
ACTION = struct.Struct("<i?3x")
MAX_ROOMS = 1024
WAIT = ACTION.pack(-1, False)
MOVES = {room: ACTION.pack(room, False) for room in range(MAX_ROOMS)}
SHOTS = {room: ACTION.pack(room, True) for room in range(MAX_ROOMS)}


class Environment:
    """One player's senses. It holds the latest observation and nothing else, whichever player it is asked about."""

    __slots__ = ("_turn",)
    settings: Any

    def __init__(self, turn: Any) -> None:
        """Start from an observation."""
        self._turn = turn

    def legal_moves(self, player: object = None) -> list[int]:
        """Return the adjacent rooms, ascending."""
        turn = self._turn
        if turn[4] == 3:  # as most rooms have
            return [turn[12], turn[13], turn[14]]
        return [*turn[12 : 12 + turn[4]]]

    def bats(self, player: object = None) -> Any:
        """Tell whether bats are in an adjacent room."""
        return self._turn[5]

    def pits(self, player: object = None) -> Any:
        """Tell whether a pit is in an adjacent room."""
        return self._turn[6]

    def wumpus(self, player: object = None) -> Any:
        """Tell whether the Wumpus is in an adjacent room."""
        return self._turn[7]

    def others(self, player: object = None) -> Any:
        """Tell whether another living player is at most two tunnels away."""
        return self._turn[8]

    def arrows(self, player: object = None) -> Any:
        """Return the number of arrows held."""
        return self._turn[2]

    def corpse(self, player: object = None) -> list[int]:
        """Return the arrows on each corpse in this room."""
        turn = self._turn
        return [*struct.unpack_from(f"<{turn[10]}i", turn[11])] if turn[10] else []


def record_of(choice: Any) -> bytes:
    """Turn what action returned into a record."""
    try:
        shoot, room = choice
        if type(room) is int and type(shoot) is bool:
            return (SHOTS if shoot else MOVES).get(room, WAIT)
        if isinstance(choice, (tuple, list)) and not isinstance(shoot, str) and not isinstance(room, bool):
            return WAIT if room is None else record_of((bool(shoot), int(operator.index(room))))
    except (TypeError, ValueError):
        pass
    raise GarbageError(
        f"action returned {reprlib.repr(choice)}: it must return (shoot, room), such as (False, 7), "
        "or (False, None) to wait"
    )


class Wumpus(Driver):
    """Gives each game a new instance of the bot, and an Environment."""

    reads_records = writes_records = True

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class against the template."""
        super().__init__(bot_class, greeting)
        check_method(bot_class, "__init__", "mode", "room", "env")
        if hasattr(bot_class, "participate") and not takes(bot_class, "participate", 1):
            check_method(bot_class, "participate")
        check_method(bot_class, "action")
        Environment.settings = frozen(self.settings)
        room = getattr(bot_class, "room", None)
        self.sets_room = not callable(room)  # a method of that name must not be hidden
        self.has_setter = getattr(room, "fset", None) is not None

    def declines(self) -> str | None:
        """Ask participate about the mode, or in AU about both roles."""
        if not hasattr(self.bot_class, "participate"):
            return None
        for mode in ("IP", "CM") if self.settings["mode"] == "AU" else (self.settings["mode"],):
            bot = self.bot_class(mode, 0, Environment(QUIET_ROOM))
            answer = bot.participate(mode) if takes(self.bot_class, "participate", 1) else bot.participate()
            if not answer:
                return f"participate() returned {answer!r} for mode {mode}"
        return None

    def learn(self, observation: Layout, action: Layout) -> None:
        """Keep the layout."""
        self.layout, self.modes = observation, observation["mode"].values

    def unpacks(self, size: int) -> str:
        """Give each exit a value of its own."""
        return self.layout.format(FIELDS.split(), size)

    def start(self, seat: int, observation: Any) -> tuple[Any, Play]:
        """Make the bot of one game."""
        env = Environment(observation)
        bot = self.bot_class(self.modes[observation[9]], observation[3], env)
        sets_room = self.sets_room

        def play(turn: Any) -> bytes:
            nonlocal sets_room
            env._turn = turn
            if sets_room:
                try:
                    bot.room = turn[3]
                except AttributeError:
                    if self.has_setter:  # the mistake is the bot's own
                        raise
                    sets_room = False  # it has no such slot, or a property that is only read
            choice = bot.action()
            if type(choice) is tuple:  # the usual answer, without a further call
                try:
                    shoot, room = choice
                    if shoot is False and type(room) is int:
                        return MOVES[room]
                except (ValueError, KeyError):
                    pass
            return record_of(choice)

        return bot, play


serve(Wumpus)
