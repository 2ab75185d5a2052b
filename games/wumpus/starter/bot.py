"""A WumpusWars bot to start from. It explores, backs away from pits, and shoots when its quarry is near."""

from __future__ import annotations

import random
from typing import Any


class MyBot:
    """A new instance plays each game. Keep what it learns on self; print and random are free to use."""

    def __init__(self, mode: str, room: int, env: Any) -> None:
        """Begin a game. The mode is SP, PVE or PVP or, in Among Us, IP (impostor) or CM (crewmate)."""
        self.mode = mode
        self.room = room  # Playout keeps this current
        self.env = env
        self.visited: set[int] = set()
        self.safe: set[int] = set()

    def participate(self) -> bool:
        """Say whether the bot plays self.mode."""
        return True

    def action(self) -> tuple[bool, int]:
        """Return (True, room) to shoot into an adjacent room, or (False, room) to walk there."""
        exits = self.env.legal_moves(self)
        pits = self.env.pits(self)  # in an adjacent room, as with self.env.bats(self)
        wumpus = self.env.wumpus(self)
        others = self.env.others(self)  # another player is at most two tunnels away
        arrows = self.env.arrows(self)  # self.env.corpse(self) lists the arrows on each corpse here

        self.visited.add(self.room)
        self.safe.add(self.room)
        if not pits and not wumpus:
            self.safe.update(exits)

        quarry_is_near = wumpus if self.mode in ("SP", "PVE") else others
        if quarry_is_near and arrows > 0:
            return True, random.choice(exits)

        safe = [room for room in exits if room in self.safe]
        new = [room for room in safe if room not in self.visited]
        return False, random.choice(new or safe or exits)
