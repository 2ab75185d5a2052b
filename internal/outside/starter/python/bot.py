"""A bot for game.py, which believes a bid if it expects that many dice."""

from __future__ import annotations

from typing import Any


class Counter:
    """A new instance plays each game."""

    # A parameter, as in bot.py@daring=0.8
    daring = 0.5

    def __init__(self, seat: int, settings: dict[str, Any]) -> None:
        """Work out how many of the rival's dice to count on for any one face."""
        self.unseen: float = settings["dice"] / settings["faces"] + self.daring

    def action(self, obs: dict[str, Any], legal: list[Any]) -> Any:
        """Make the lowest bid that it believes, or else call."""
        for action in legal:
            if action != "liar" and action[0] <= obs["hand"].count(action[1]) + self.unseen:
                return action
        return legal[0]
