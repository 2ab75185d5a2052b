"""A bot to start from. It picks at random among the legal actions."""

from __future__ import annotations

import random
from typing import Any


class MyBot:
    """A new instance plays each game. Keep what it learns on self; print and random are free to use."""

    def __init__(self, seat: int, settings: dict[str, Any]) -> None:
        """Begin a game. Seats count from 0, and settings holds the game's."""
        self.seat = seat

    def action(self, obs: Any, legal: list[Any]) -> Any:
        """Return one of the legal actions: any other forfeits. obs is what the game's observe gives for this seat."""
        return random.choice(legal)
