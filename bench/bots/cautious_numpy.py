"""The cautious WumpusWars bot in numpy, which plays about a thousand games in each call."""

from __future__ import annotations

from typing import Any

import numpy as np


class Cautious:
    """Walks at random, but steps back when it senses a pit."""

    settings: Any  # Playout sets it

    def __init__(self, slots: int) -> None:
        """Make room for the state of each game in flight."""
        self.came_from = np.zeros(slots, np.int16)
        self.made_for = np.zeros(slots, np.int16)

    def participate(self) -> bool:
        """Play every mode but Among Us."""
        return self.settings.mode in ("SP", "PVE", "PVP")

    def actions(self, obs: Any, games: Any) -> dict[str, Any]:
        """Shoot where the quarry is near, and walk elsewhere. Every array has a row for each game."""
        slot, room = games.slot, obs.room
        self.made_for[slot[games.new]] = -1
        came_from, made_for = self.came_from[slot], self.made_for[slot]

        quarry = obs.others if self.settings.mode == "PVP" else obs.wumpus
        shoot = quarry & (obs.arrows > 0)
        any_exit = obs.legal_moves[np.arange(len(games)), games.integers(obs.legal_count)]
        walked_here = room == made_for  # or else bats carried it
        target = np.where(obs.pits & walked_here & ~shoot, came_from, any_exit)

        self.came_from[slot] = np.where(shoot, came_from, room)
        self.made_for[slot] = np.where(shoot, made_for, target)
        return {"room": target, "shoot": shoot}
