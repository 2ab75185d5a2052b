"""Runs a WumpusWars bot that is written to the published template."""

from __future__ import annotations

import operator
import reprlib

from playout_adapter import Driver, GarbageError, check_method, serve, takes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_adapter import Json, Play

MAX_ROOMS = 1024


class Environment:
    """One player's senses. It holds the latest observation and nothing else, whichever player it is asked about."""

    __slots__ = ("senses",)

    def __init__(self, senses: Any) -> None:
        """Start from an observation."""
        self.senses = senses

    def legal_moves(self, player: object = None) -> Any:
        """Return the adjacent rooms, ascending."""
        return self.senses["legal_moves"][:]

    def bats(self, player: object = None) -> Any:
        """Tell whether bats are in an adjacent room."""
        return self.senses["bats"]

    def pits(self, player: object = None) -> Any:
        """Tell whether a pit is in an adjacent room."""
        return self.senses["pits"]

    def wumpus(self, player: object = None) -> Any:
        """Tell whether the Wumpus is in an adjacent room."""
        return self.senses["wumpus"]

    def others(self, player: object = None) -> Any:
        """Tell whether another living player is at most two tunnels away."""
        return self.senses["others"]

    def arrows(self, player: object = None) -> Any:
        """Return the number of arrows held."""
        return self.senses["arrows"]

    def corpse(self, player: object = None) -> Any:
        """Return the arrows on each corpse in this room."""
        return self.senses["corpse"][:]


def script_item(choice: Any) -> str:
    """Turn what action returned into an item of a script."""
    try:
        shoot, room = choice
        if isinstance(choice, (tuple, list)) and not isinstance(shoot, str) and not isinstance(room, bool):
            room = operator.index(room)
            return f"{'shoot' if shoot else 'move'}:{room if 0 <= room < MAX_ROOMS else -1}"
    except (TypeError, ValueError):
        pass
    raise GarbageError(f"action returned {reprlib.repr(choice)}: it must return (shoot, room), such as (False, 7)")


class Wumpus(Driver):
    """Gives each game a new instance of the bot, and an Environment."""

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class against the template."""
        super().__init__(bot_class, greeting)
        check_method(bot_class, "__init__", "mode", "room", "env")
        if hasattr(bot_class, "participate") and not takes(bot_class, "participate", 1):
            check_method(bot_class, "participate")
        check_method(bot_class, "action")

    def declines(self) -> str | None:
        """Ask participate about the mode, or in AU about both roles."""
        if not hasattr(self.bot_class, "participate"):
            return None
        senses = {"legal_moves": [1, 2, 3], "arrows": 0, "corpse": []}
        senses.update(dict.fromkeys(("bats", "pits", "wumpus", "others"), False))
        for mode in ("IP", "CM") if self.settings["mode"] == "AU" else (self.settings["mode"],):
            bot = self.bot_class(mode, 0, Environment(senses))
            answer = bot.participate(mode) if takes(self.bot_class, "participate", 1) else bot.participate()
            if not answer:
                return f"participate() returned {answer!r} for mode {mode}"
        return None

    def start(self, seat: int, observation: Any) -> Play:
        """Make the bot of one game."""
        env = Environment(observation)
        bot = self.bot_class(observation["mode"], observation["room"], env)

        def play(senses: Any) -> str:
            env.senses = senses
            bot.room = senses["room"]
            return script_item(bot.action())

        return play


serve(Wumpus)
