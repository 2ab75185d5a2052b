"""Gives a bot the module playout, whose function count adds to a count of the game that is being played."""

from __future__ import annotations

import math
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_random import SharedRandom

#: Enough for Playout to see that a name is too long.
MAX_NAME = 80
MAX_AMOUNT = 1e12


def check_name(name: object) -> str:
    """Return a count's name, cut short."""
    if not isinstance(name, str):
        raise TypeError(f"a count's name must be a string, not {type(name).__name__}")
    return name[:MAX_NAME]


class Counts:
    """Holds what games have counted since the last answer, and is the finder and loader of the module playout."""

    def __init__(self, shared: SharedRandom, bot_file: str) -> None:
        """Offer the module, unless the bot has one of that name beside it. The shared generator knows whose turn it is."""
        self.shared = shared
        self.imported = False
        self.waiting: dict[int, dict[str, float]] = {}
        own = os.path.join(os.path.dirname(bot_file), "playout")
        if not os.path.isfile(own + ".py") and not os.path.isfile(os.path.join(own, "__init__.py")):
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: Any, **__: Any) -> Any:
        """Claim the module."""
        return type(sys.__spec__)(name, self) if name == "playout" else None  # type: ignore[arg-type]

    def create_module(self, _: Any) -> None:
        """Leave that to Python."""

    def exec_module(self, module: Any) -> None:
        """Fill the module."""
        shared, waiting, self.imported = self.shared, self.waiting, True

        def count(name: str, amount: float = 1) -> None:
            """Add to a count of this game, which reports give for wins and for losses."""
            if (game := shared.__dict__.get("game")) is None:
                raise RuntimeError("count works in a game's turns, not in on_outcome; a numpy bot calls games.count")
            if math.isnan(amount):
                raise ValueError(f"the amount counted for {name!r} is NaN")
            if amount:
                counts, name = waiting.setdefault(game, {}), check_name(name)
                counts[name] = min(max(counts.get(name, 0) + float(amount), -MAX_AMOUNT), MAX_AMOUNT)

        module.count = count

    def take(self) -> dict[int, dict[str, float]]:
        """Return what is waiting, by game."""
        taken = self.waiting.copy()
        self.waiting.clear()
        return taken

    def attach(self, games: list[int], answers: list[dict[str, Any]]) -> None:
        """Add what is waiting to the answers of these games."""
        taken = self.take()
        for game, answer in zip(games, answers):
            if game in taken:
                answer["counts"] = taken[game]
