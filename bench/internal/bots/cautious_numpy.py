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
        quarry = obs.others if self.settings.mode == "PVP" else obs.wumpus
        shoot = quarry & (obs.arrows > 0)
        target = obs.legal_moves[np.arange(len(games)), games.integers(obs.legal_count)]

        self.made_for[slot[games.new]] = -1
        walks, walked_here = ~shoot, room == self.made_for[slot]  # or else bats carried it
        back = (obs.pits & walked_here & walks).nonzero()
        target[back] = self.came_from[slot[back]]

        walkers = slot[walks]
        self.came_from[walkers], self.made_for[walkers] = room[walks], target[walks]
        return {"room": target, "shoot": shoot}
