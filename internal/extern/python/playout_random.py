"""Gives each game a generator of its own behind the random module."""

from __future__ import annotations

import _random
import random
import sys
import types

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from typing import Any

#: Before Python 3.10, _random.Random(seed) takes the hash of its tuple of arguments for the seed.
SEEDS_BY_HASH = sys.version_info < (3, 10)


class SharedRandom(random.Random):
    """Stands behind the functions of the random module, and draws from the current game's generator.

    Random's methods all draw through self.random and self.getrandbits, so replacing the instance's __dict__ with one
    from new_state switches games in a single step, where getstate and setstate would copy 625 words.
    """

    source: _random.Random
    gauss_next: float | None

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Reseed the current game's generator. Without a seed it goes on as it is, so that the game can be replayed."""
        if a is not None:
            self.setstate(random.Random(a).getstate())

    def choice(self, seq: Any) -> Any:
        """Draw as Random's own does, in one call for its two: quick bots spend much of their time here."""
        if not (count := len(seq)):
            return super().choice(seq)
        bits = count.bit_length()
        while (index := self.source.getrandbits(bits)) >= count:
            pass
        return seq[index]

    def getstate(self) -> tuple[Any, ...]:
        """Return the state of the current game's generator."""
        return self.VERSION, self.source.getstate(), self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Restore what getstate returned."""
        self.source.setstate(state[1])
        self.gauss_next = state[2]


def new_state(seed: int) -> dict[str, Any]:
    """Return the __dict__ that gives a SharedRandom a generator of one game's own."""
    source = _random.Random(seed)
    if SEEDS_BY_HASH:
        source.seed(seed)
    return {"source": source, "random": source.random, "getrandbits": source.getrandbits, "gauss_next": None}


def share_random() -> SharedRandom:
    """Put a SharedRandom behind the random module. It must be in place before the bot imports anything."""
    shared = SharedRandom()
    loading = shared.__dict__ = new_state(0)
    for name in random.__all__:
        if isinstance(getattr(random, name), types.MethodType):
            setattr(random, name, getattr(shared, name))
    plain_seed = random.Random.seed
    draws = {"random": lambda: shared.random(), "getrandbits": lambda k: shared.getrandbits(k)}

    def seed_from_game(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, shared.getrandbits(64) if a is None else a, version)
        for name in draws:
            vars(self).pop(name, None)
        # One that is made as the bot loads outlasts each game, so it draws from whichever is current.
        if a is None and shared.__dict__ is loading and type(self) is random.Random:
            vars(self).update(draws)

    vars(random).update(draws)
    random.Random.seed = seed_from_game  # type: ignore[method-assign]
    return shared
