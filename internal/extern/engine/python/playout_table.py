"""One game of a user's class: its state as the engine protocol tells it, its steps and its copies."""

from __future__ import annotations

import copy
import math
import operator
from random import Random

from playout_sharing import BotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_list(value: Any, method: str, items: str) -> list[Any]:
    """Return what a method gave as a list of its own."""
    if isinstance(value, (str, bytes)) or not hasattr(value, "__iter__"):
        raise BotError(f"{method} returns {value!r:.200}, and must return a list of {items}")
    return list(value)


def seats_of(acting: Any) -> list[int]:
    """Return what acting gave as a list of whole numbers."""
    seats = as_list(acting, "acting", "seats, such as [0], which is empty when the game is over")
    if not all(hasattr(seat, "__index__") for seat in seats):
        raise BotError(f"acting returns {acting!r:.200}, and seats are whole numbers from 0")
    return list(map(operator.index, seats))


def scores_of(game: Any) -> list[float]:
    """Return the scores of a game that is over."""
    given = game.scores()
    try:
        scores = [score + 0.0 for score in given] if not isinstance(given, dict) else [math.nan]
    except TypeError:
        scores = [math.nan]
    if not all(map(math.isfinite, scores)):
        raise BotError(f"scores returns {given!r:.200}, and must return a list of finite numbers, one for each seat")
    return scores


class Table:
    """A game, with its generator and the legal actions that it last listed."""

    def __init__(self, game: Any, random: Random) -> None:
        """Take a game that draws from this generator."""
        self.game = game
        self.random = random
        self.legal: dict[int, list[Any]] = {}

    def state(self) -> dict[str, Any]:
        """Return the acting seats' turns, or else the scores."""
        game, turns = self.game, []
        self.legal = {}
        for seat in seats_of(game.acting()):
            observation = game.observe(seat)
            legal = self.legal[seat] = as_list(game.legal(seat), "legal", "actions")
            turns.append({"seat": seat, "observation": observation, "legal": legal})
        return {"turns": turns} if turns else {"scores": scores_of(game)}

    def apply(self, choices: list[int]) -> None:
        """Play a step. The game gets its own objects back, so that a tuple stays one."""
        self.game.apply({seat: legal[choices[seat]] for seat, legal in self.legal.items()})


def duplicate(table: Table) -> Table:
    """Return a deep copy that has the same future."""
    random = Random.__new__(Random)
    random.setstate(table.random.getstate())  # deepcopy would take ten times as long over it
    return Table(copy.deepcopy(table.game, {id(table.random): random}), random)


def fork(table: Table, seat: int, seed: int) -> Table:
    """Return a deep copy with fresh chance, in which what the seat cannot know is redrawn if the class can do that."""
    random = Random(seed)
    copies: dict[int, Any] = {id(table.random): random}
    game = copy.deepcopy(table.game, copies)
    for item in copies.values():
        if isinstance(item, Random) and item is not random:  # one that the game has seeded from its own
            item.seed(random.getrandbits(64))
    if hasattr(game, "resample"):
        game.resample(seat, random)
    return Table(game, random)
