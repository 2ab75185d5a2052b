"""Runs a Doom bot: a class with __init__(self, settings) and action(self, obs)."""

from __future__ import annotations

import reprlib
from itertools import compress
from types import SimpleNamespace

from playout_adapter import serve
from playout_driver import Driver, GarbageError, check_method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_driver import Json, Play
    from playout_records import Layout

THING = ("id", "kind", "x", "y", "vx", "vy", "angle", "radius", "health")


def whole(value: Any) -> Any:
    """Return a whole number as an int, as the protocol's JSON has it."""
    return int(value) if type(value) is float and value.is_integer() else value


class Reader:
    """Turns records into attributes."""

    def __init__(self, layout: Layout) -> None:
        """Keep the layout, which has only the fields of the sense that the settings ask for."""
        self.layout = layout

    def things(self, record: bytes, prefix: str, *keys: str) -> list[SimpleNamespace]:
        """Return the items of a list that is spread over several fields."""
        if f"{prefix}_kind" not in self.layout:
            return []
        columns = {key: self.layout[f"{prefix}_{key}"].read(record) for key in keys}
        items = [SimpleNamespace() for _ in columns["kind"]]
        for key, column in columns.items():
            for i, value in enumerate(column):
                setattr(items[i], key, whole(value))
        return items

    def read(self, record: bytes) -> SimpleNamespace:
        """Return an observation."""
        layout, buttons, frame, state = self.layout, self.layout["buttons"], None, None
        if "rgb" in layout:
            height, width = layout["depth"].shape
            planes = {name: layout[name].raw(record) for name in ("rgb", "depth", "labels")}
            frame = SimpleNamespace(width=width, height=height, **planes)
        if "player_id" in layout:
            player = SimpleNamespace(**{key: whole(layout[f"player_{key}"].read(record)) for key in THING})
            state = SimpleNamespace(player=player, things=self.things(record, "thing", *THING))
        return SimpleNamespace(
            frame=frame,
            state=state,
            tic=layout["tic"].get(record),
            health=layout["health"].get(record),
            ammo=layout["ammo"].get(record),
            kills=layout["kills"].get(record),
            reward=whole(layout["reward"].get(record)),
            buttons=[*compress(buttons.rows, buttons.raw(record))],
            objects=self.things(record, "object", "kind", "distance", "bearing"),
            rays=self.things(record, "ray", "kind", "distance"),
        )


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

    reads_records = True

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class. It needs no __init__."""
        super().__init__(bot_class, greeting)
        self.takes_settings = bot_class.__init__ is not object.__init__
        if self.takes_settings:
            check_method(bot_class, "__init__", "settings")
        check_method(bot_class, "action", "obs")

    def learn(self, observation: Layout, action: Layout) -> None:
        """Keep the layout."""
        self.read = Reader(observation).read

    def start(self, seat: int, observation: Any) -> tuple[Any, Play]:
        """Make the bot of one episode, with a copy of the settings that it may change."""
        buttons = self.settings["buttons"]
        settings = {**self.settings, "buttons": buttons[:], "rewards": SimpleNamespace(**self.settings["rewards"])}
        bot = self.bot_class(SimpleNamespace(**settings)) if self.takes_settings else self.bot_class()
        return bot, lambda turn: held_buttons(bot.action(self.read(turn[2])), buttons)


serve(Doom)
