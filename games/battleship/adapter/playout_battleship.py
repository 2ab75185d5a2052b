"""Runs a Battleships bot: a class with action(self, obs) and, if it likes, __init__(self, rules) and place(self)."""

from __future__ import annotations

import operator
import reprlib
from types import SimpleNamespace

from playout_adapter import serve
from playout_driver import Driver, GarbageError, check_method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_driver import Json, Play
    from playout_records import Layout

LETTERS = "abcdefghijklmnopqrstuvwxyz"
LAST_ROW = 999


def cell_name(cell: Any, method: str) -> str:
    """Turn (x, y) into a name. A name passes as it is, for Playout to check."""
    if isinstance(cell, str):
        return cell
    try:
        x, y = map(operator.index, cell)
    except (TypeError, ValueError):
        raise GarbageError(f'{method} gave {reprlib.repr(cell)} for a cell: write (x, y) or a name like "e5"') from None
    return f"{LETTERS[x]}{y + 1}" if 0 <= x < len(LETTERS) and 0 <= y < LAST_ROW else "none"


def ship_ends(ship: Any) -> str:
    """Turn a ship's two ends into text. An end that no board has becomes a cell off every board."""
    if isinstance(ship, str):
        return ship
    try:
        first, last = ship
    except (TypeError, ValueError):
        raise GarbageError(f'place gave {reprlib.repr(ship)} for a ship: write its two ends, or "a1-e1"') from None
    ends = [cell_name(first, "place"), cell_name(last, "place")]
    return f"a{LAST_ROW}" if "none" in ends else "-".join(ends)


def name_of(x: int, y: int) -> str:
    """Return the name of a cell of a record."""
    return "none" if x < 0 else f"{LETTERS[x]}{y + 1}"


class ShotList:
    """Reads one of the lists of shots in a record."""

    def __init__(self, layout: Layout, prefix: str) -> None:
        """Find its fields."""
        self.count = layout[f"{prefix}_count"].get
        self.x, self.y, self.result, self.ship = (layout[f"{prefix}_{part}"] for part in ("x", "y", "result", "ship"))

    def since(self, known: int, record: bytes, rules: SimpleNamespace) -> list[SimpleNamespace]:
        """Return the shots after those that are known."""
        shots = []
        for i in range(known, self.count(record)):
            x, y, result = self.x.get(record, i), self.y.get(record, i), self.result.values[self.result.get(record, i)]
            ship = size = None
            if result == "sunk" or result == "hit" and rules.name_hits:
                told = rules.fleet[self.ship.get(record, i)]
                if rules.name_hits or rules.announce == "name":
                    ship, size = told.name, told.size
                elif rules.announce == "size":
                    size = told.size
            cell = None if x < 0 else (x, y)
            shots.append(SimpleNamespace(cell=cell, name=name_of(x, y), result=result, ship=ship, size=size))
        return shots


class Battleship(Driver):
    """Gives each game a new instance of the bot."""

    reads_records = True

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class."""
        super().__init__(bot_class, greeting)
        self.takes_rules = bot_class.__init__ is not object.__init__
        if self.takes_rules:
            check_method(bot_class, "__init__", "rules")
        if hasattr(bot_class, "place"):
            check_method(bot_class, "place")
        check_method(bot_class, "action", "obs")

    def learn(self, observation: Layout, action: Layout) -> None:
        """Keep the layout."""
        self.layout = observation
        self.shots, self.incoming = ShotList(observation, "shot"), ShotList(observation, "incoming")

    def rules_in(self, record: bytes) -> SimpleNamespace:
        """Return the rules, which every record repeats."""
        layout, fleet = self.layout, self.layout["fleet"]
        return SimpleNamespace(
            **{key: layout[key].read(record) for key in ("mode", "width", "height", "touching", "announce")},
            fleet=[SimpleNamespace(name=name, size=fleet.get(record, i)) for i, name in enumerate(fleet.rows)],
            **{key: layout[key].read(record) for key in ("spysubs", "name_hits", "again", "salvo")},
        )

    def own_fleet(self, record: bytes) -> list[str]:
        """Return the seat's ships, each by its ends."""
        numbers = self.layout["own_fleet"].read(record)
        ends = [name_of(numbers[i], numbers[i + 1]) for i in range(0, len(numbers), 2)]
        return ["-".join(dict.fromkeys(ends[i : i + 2])) for i in range(0, len(ends), 2)]

    def pending(self, record: bytes) -> list[tuple[int, int] | None]:
        """Return the cells that this volley is aimed at so far."""
        numbers = self.layout["pending"].read(record)
        return [None if numbers[i] < 0 else (numbers[i], numbers[i + 1]) for i in range(0, len(numbers), 2)]

    def start(self, seat: int, observation: Any) -> tuple[Any, Play]:
        """Make the bot of one game, with a copy of the rules that it may change."""
        bot = self.bot_class(self.rules_in(observation[2])) if self.takes_rules else self.bot_class()
        rules = self.rules_in(observation[2])
        is_placing, shots_left, duel = self.layout["phase"].get, self.layout["shots_left"].get, rules.mode == "duel"
        shots: list[SimpleNamespace] = []
        incoming: list[SimpleNamespace] = []
        own_fleet: list[str] = []

        def play(turn: Any) -> Json:
            record = turn[2]
            action: Json = {}
            if is_placing(record):
                fleet = bot.place() if hasattr(bot, "place") else None
                if fleet is not None and not isinstance(fleet, (list, tuple)):
                    raise GarbageError(f"place returned {reprlib.repr(fleet)}: it must return a list of ships, or None")
                action["fleet"] = [ship_ends(ship) for ship in fleet or ()]
            else:
                shots.extend(new := self.shots.since(len(shots), record, rules))
                if duel:
                    incoming.extend(self.incoming.since(len(incoming), record, rules))
                    own_fleet[:] = own_fleet or self.own_fleet(record)
                obs = SimpleNamespace(
                    shots=shots[:],
                    last=shots[-1] if shots else None,
                    new=new,
                    pending=self.pending(record) if rules.salvo else [],
                    shots_left=shots_left(record),
                    own_fleet=own_fleet[:],
                    incoming=incoming[:],
                )
                action["shot"] = cell_name(bot.action(obs), "action")
            if hasattr(bot, "guesses"):
                action["guesses"] = [operator.index(guess) for guess in bot.guesses]
            return action

        return bot, play


serve(Battleship)
