"""Runs a Battleships bot: a class with action(self, obs) and, if it likes, __init__(self, rules) and place(self)."""

from __future__ import annotations

import operator
import reprlib
from types import SimpleNamespace

from playout_adapter import Driver, GarbageError, check_method, serve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_adapter import Json, Play

LETTERS = "abcdefghijklmnopqrstuvwxyz"
LAST_ROW = 999


def cell_name(cell: Any, method: str) -> str:
    """Turn (x, y) into a name. A name passes as it is, for Playout to check."""
    if isinstance(cell, str):
        return cell
    try:
        x, y = map(operator.index, cell)
    except (TypeError, ValueError):
        raise GarbageError(f'{method} gave {reprlib.repr(cell)} for a cell: write (x, y) or a name like "e5"') from None
    return f"{LETTERS[x]}{y + 1}" if 0 <= x < len(LETTERS) and 0 <= y < LAST_ROW else "none"


def ship_ends(ship: Any) -> str:
    """Turn a ship's two ends into text. An end that no board has becomes a cell off every board."""
    if isinstance(ship, str):
        return ship
    try:
        first, last = ship
    except (TypeError, ValueError):
        raise GarbageError(f'place gave {reprlib.repr(ship)} for a ship: write its two ends, or "a1-e1"') from None
    ends = [cell_name(first, "place"), cell_name(last, "place")]
    return f"a{LAST_ROW}" if "none" in ends else "-".join(ends)


def shot_of(seen: Json) -> SimpleNamespace:
    """Turn a shot's JSON into attributes."""
    name = seen["cell"]
    result, _, ship = seen["result"].partition(":")
    cell = None if name == "none" else (LETTERS.index(name[0]), int(name[1:]) - 1)
    return SimpleNamespace(cell=cell, name=name, result=result, ship=ship or None)


class Battleship(Driver):
    """Gives each game a new instance of the bot."""

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class."""
        super().__init__(bot_class, greeting)
        self.takes_rules = bot_class.__init__ is not object.__init__
        if self.takes_rules:
            check_method(bot_class, "__init__", "rules")
        if hasattr(bot_class, "place"):
            check_method(bot_class, "place")
        check_method(bot_class, "action", "obs")

    def start(self, seat: int, observation: Any) -> Play:
        """Make the bot of one game."""
        rules = SimpleNamespace(
            **{key: observation[key] for key in ("mode", "width", "height", "touching", "announce")},
            fleet=[SimpleNamespace(**ship) for ship in observation["fleet"]],
            spysubs=observation.get("spysubs", False),
        )
        bot = self.bot_class(rules) if self.takes_rules else self.bot_class()
        shots: list[SimpleNamespace] = []
        incoming: list[SimpleNamespace] = []

        def play(news: Any) -> Json:
            action: Json = {}
            if news["phase"] == "place":
                fleet = bot.place() if hasattr(bot, "place") else None
                if fleet is not None and not isinstance(fleet, (list, tuple)):
                    raise GarbageError(f"place returned {reprlib.repr(fleet)}: it must return a list of ships, or None")
                action["fleet"] = [ship_ends(ship) for ship in fleet or ()]
            else:
                shots.extend(map(shot_of, news["shots"]))  # Playout sends only the latest
                incoming.extend(map(shot_of, news.get("incoming", [])[len(incoming) :]))
                obs = SimpleNamespace(
                    shots=shots[:],
                    last=shots[-1] if shots else None,
                    shots_left=news["shots_left"],
                    own_fleet=news.get("own_fleet", []),
                    incoming=incoming[:],
                )
                action["shot"] = cell_name(bot.action(obs), "action")
            if hasattr(bot, "guesses"):
                action["guesses"] = [operator.index(guess) for guess in bot.guesses]
            return action

        return play


serve(Battleship)
