"""The cautious WumpusWars bot, written to the published template."""

from __future__ import annotations

import random
from typing import Any


class Cautious:
    """Walks at random, but steps back when it senses a pit."""

    def __init__(self, mode: str, room: int, env: Any) -> None:
        """Begin a game."""
        self.mode = mode
        self.room = room
        self.env = env
        self.came_from = room
        self.made_for: int | None = None

    def participate(self) -> bool:
        """Play every mode but Among Us."""
        return self.mode in ("SP", "PVE", "PVP")

    def action(self) -> tuple[bool, int]:
        """Shoot if the quarry is near, and else walk."""
        exits = self.env.legal_moves(self)
        quarry = self.env.others(self) if self.mode == "PVP" else self.env.wumpus(self)
        if quarry and self.env.arrows(self) > 0:
            return True, random.choice(exits)

        walked_here = self.room == self.made_for  # or else bats carried it
        if self.env.pits(self) and walked_here:
            print("a pit is near: going back to room", self.came_from)
            target = self.came_from
        else:
            target = random.choice(exits)
        self.came_from, self.made_for = self.room, target
        return False, target
