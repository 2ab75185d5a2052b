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


def cell_of(name: str) -> tuple[int, int] | None:
    """Turn a cell's name into (x, y)."""
    return None if name == "none" else (LETTERS.index(name[0]), int(name[1:]) - 1)


def shot_of(seen: Json, sizes: dict[str, int] | None) -> SimpleNamespace:
    """Turn a shot's JSON into attributes. Without the sizes by name, an answer tells a size and no name."""
    name = seen["cell"]
    result, _, told = seen["result"].partition(":")
    ship, size = None, None
    if told:
        ship, size = (told, sizes[told]) if sizes else (None, int(told))
    return SimpleNamespace(cell=cell_of(name), name=name, result=result, ship=ship, size=size)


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
            **{key: observation.get(key, False) for key in ("spysubs", "name_hits", "again", "salvo")},
        )
        salvo, named = rules.salvo, rules.name_hits or rules.announce != "size"
        sizes = {ship.name: ship.size for ship in rules.fleet} if named else None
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
                # Playout sends only the latest shot, except under salvo.
                new = [shot_of(shot, sizes) for shot in news["shots"][len(shots) if salvo else 0 :]]
                shots.extend(new)
                incoming.extend([shot_of(shot, sizes) for shot in news.get("incoming", [])[len(incoming) :]])
                obs = SimpleNamespace(
                    shots=shots[:],
                    last=shots[-1] if shots else None,
                    new=new,
                    pending=[cell_of(name) for name in news["pending"]] if salvo else [],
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
