"""Runs a bot for a game that has no adapter of its own: a class with action(self, obs), which takes and returns JSON values.

For a game in a file it is action(self, obs, legal), and a turn's observation is the pair of those.
"""

from __future__ import annotations

import copy

from playout_adapter import serve
from playout_driver import Driver, check_method, takes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_driver import Json, Play


class Plain(Driver):
    """Gives each game a new instance of the bot."""

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class. Its __init__, if it has one, takes nothing or the seat and the settings."""
        super().__init__(bot_class, greeting)
        self.takes_seat = bot_class.__init__ is not object.__init__ and not takes(bot_class, "__init__", 0)
        if self.takes_seat:
            check_method(bot_class, "__init__", "seat", "settings")
        self.takes_legal = greeting.get("legal", False)
        check_method(bot_class, "action", *(("obs", "legal") if self.takes_legal else ("obs",)))

    def start(self, seat: int, observation: Any) -> tuple[Any, Play]:
        """Make the bot of one game, with a copy of the settings that it may change."""
        bot = self.bot_class(seat, copy.deepcopy(self.settings)) if self.takes_seat else self.bot_class()
        if not self.takes_legal:
            return bot, bot.action

        def play(turn: list[Any]) -> Any:
            choice = bot.action(*turn)
            return choice.tolist() if hasattr(choice, "tolist") else choice  # numpy's numbers are no JSON

        return bot, play


serve(Plain)
