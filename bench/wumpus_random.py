"""The random WumpusWars bot. As the published template does, it reads every sense in every round."""

from __future__ import annotations

import random
from typing import Any


class RandomWalker:
    """Walks at random, and shoots at random when its quarry is near."""

    def __init__(self, mode: str, room: int, env: Any) -> None:
        """Begin a game."""
        self.mode = mode
        self.room = room
        self.env = env

    def participate(self) -> bool:
        """Play every mode."""
        return True

    def action(self) -> tuple[bool, int]:
        """Choose an adjacent room."""
        legal_moves = self.env.legal_moves(self)
        self.env.bats(self)
        self.env.pits(self)
        wumpus = self.env.wumpus(self)
        others = self.env.others(self)
        arrows = self.env.arrows(self)
        self.env.corpse(self)
        quarry = wumpus if self.mode in ("SP", "PVE") else others
        return quarry and arrows > 0, random.choice(legal_moves)
