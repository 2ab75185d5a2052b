"""Runs a Doom bot: a class with __init__(self, settings) and action(self, obs)."""

from __future__ import annotations

import binascii
import reprlib
from types import SimpleNamespace

from playout_adapter import Driver, GarbageError, check_method, serve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_adapter import Json, Play


def with_attributes(seen: Json) -> SimpleNamespace:
    """Turn an observation's keys into attributes, and a frame's planes into bytes."""
    obs = SimpleNamespace(**{"frame": None, "state": None, **seen})
    obs.objects = [SimpleNamespace(**item) for item in obs.objects]
    obs.rays = [SimpleNamespace(**ray) for ray in obs.rays]
    if obs.frame is not None:
        planes = {name: binascii.a2b_base64(obs.frame[name]) for name in ("rgb", "depth", "labels")}
        obs.frame = SimpleNamespace(**{**obs.frame, **planes})
    if obs.state is not None:
        things = [SimpleNamespace(**thing) for thing in obs.state["things"]]
        obs.state = SimpleNamespace(player=SimpleNamespace(**obs.state["player"]), things=things)
    return obs


def held_buttons(choice: Any, buttons: list[str]) -> str | list[str]:
    """Turn what action returned into names, which Playout checks."""
    if choice is None or isinstance(choice, str):
        return choice or []
    items = choice.tolist() if hasattr(choice, "tolist") else choice  # numpy
    if isinstance(items, (list, tuple, set, frozenset)) and all(isinstance(item, str) for item in items):
        return list(items)
    if isinstance(items, (list, tuple)) and len(items) == len(buttons) and all(item in (0, 1) for item in items):
        return [button for index, button in enumerate(buttons) if items[index]]
    raise GarbageError(
        f"action returned {reprlib.repr(choice)}: it must return button names, such as {buttons[:2]}, "
        f"or a 0 or 1 for each of the {len(buttons)} buttons"
    )


class Doom(Driver):
    """Gives each episode a new instance of the bot."""

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class. It needs no __init__."""
        super().__init__(bot_class, greeting)
        self.takes_settings = bot_class.__init__ is not object.__init__
        if self.takes_settings:
            check_method(bot_class, "__init__", "settings")
        check_method(bot_class, "action", "obs")

    def start(self, seat: int, observation: Any) -> Play:
        """Make the bot of one episode, with a copy of the settings that it may change."""
        buttons = self.settings["buttons"]
        settings = {**self.settings, "buttons": buttons[:], "rewards": SimpleNamespace(**self.settings["rewards"])}
        bot = self.bot_class(SimpleNamespace(**settings)) if self.takes_settings else self.bot_class()
        return lambda seen: held_buttons(bot.action(with_attributes(seen)), buttons)


serve(Doom)
