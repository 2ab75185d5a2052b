"""Runs a WumpusWars bot that is written to the published template."""

from __future__ import annotations

import operator
import reprlib

from playout_adapter import Driver, GarbageError, check_method, serve, takes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_adapter import Json, Play

    # An observation's values, in the order of the protocol's keys.
    Senses = tuple[str, int, list[int], bool, bool, bool, bool, int, list[int]]

MAX_ROOMS = 1024
MOVES = {room: f"move:{room}" for room in range(MAX_ROOMS)}
SHOTS = {room: f"shoot:{room}" for room in range(MAX_ROOMS)}


class Environment:
    """One player's senses. It holds the latest observation and nothing else, whichever player it is asked about."""

    __slots__ = ("_arrows", "_bats", "_corpse", "_exits", "_others", "_pits", "_wumpus")

    def __init__(self, senses: Senses) -> None:
        """Start from an observation."""
        _, _, self._exits, self._bats, self._pits, self._wumpus, self._others, self._arrows, self._corpse = senses

    def legal_moves(self, player: object = None) -> list[int]:
        """Return the adjacent rooms, ascending."""
        return self._exits.copy()

    def bats(self, player: object = None) -> bool:
        """Tell whether bats are in an adjacent room."""
        return self._bats

    def pits(self, player: object = None) -> bool:
        """Tell whether a pit is in an adjacent room."""
        return self._pits

    def wumpus(self, player: object = None) -> bool:
        """Tell whether the Wumpus is in an adjacent room."""
        return self._wumpus

    def others(self, player: object = None) -> bool:
        """Tell whether another living player is at most two tunnels away."""
        return self._others

    def arrows(self, player: object = None) -> int:
        """Return the number of arrows held."""
        return self._arrows

    def corpse(self, player: object = None) -> list[int]:
        """Return the arrows on each corpse in this room."""
        return self._corpse.copy()


def script_item(choice: Any) -> str:
    """Turn what action returned into an item of a script."""
    try:
        shoot, room = choice
        if type(room) is int and type(shoot) is bool:
            return (SHOTS if shoot else MOVES).get(room, "none")
        if isinstance(choice, (tuple, list)) and not isinstance(shoot, str) and not isinstance(room, bool):
            return "none" if room is None else script_item((bool(shoot), int(operator.index(room))))
    except (TypeError, ValueError):
        pass
    raise GarbageError(
        f"action returned {reprlib.repr(choice)}: it must return (shoot, room), such as (False, 7), "
        "or (False, None) to wait"
    )


class Wumpus(Driver):
    """Gives each game a new instance of the bot, and an Environment."""

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class against the template."""
        super().__init__(bot_class, greeting)
        check_method(bot_class, "__init__", "mode", "room", "env")
        if hasattr(bot_class, "participate") and not takes(bot_class, "participate", 1):
            check_method(bot_class, "participate")
        check_method(bot_class, "action")
        room = getattr(bot_class, "room", None)
        self.sets_room = not callable(room)  # a method of that name must not be hidden
        self.has_setter = getattr(room, "fset", None) is not None

    def declines(self) -> str | None:
        """Ask participate about the mode, or in AU about both roles."""
        if not hasattr(self.bot_class, "participate"):
            return None
        for mode in ("IP", "CM") if self.settings["mode"] == "AU" else (self.settings["mode"],):
            bot = self.bot_class(mode, 0, Environment((mode, 0, [1, 2, 3], False, False, False, False, 0, [])))
            answer = bot.participate(mode) if takes(self.bot_class, "participate", 1) else bot.participate()
            if not answer:
                return f"participate() returned {answer!r} for mode {mode}"
        return None

    def start(self, seat: int, observation: Any) -> Play:
        """Make the bot of one game."""
        env = Environment(observation)
        bot = self.bot_class(observation[0], observation[1], env)
        sets_room = self.sets_room

        def play(senses: Senses) -> str:
            nonlocal sets_room
            _, room, env._exits, env._bats, env._pits, env._wumpus, env._others, env._arrows, env._corpse = senses
            if sets_room:
                try:
                    bot.room = room
                except AttributeError:
                    if self.has_setter:  # the mistake is the bot's own
                        raise
                    sets_room = False  # it has no such slot, or a property that is only read
            return script_item(bot.action())

        return play


serve(Wumpus)
