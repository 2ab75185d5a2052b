"""Runs a Ruby Warrior player that is written in Python: a class with play_turn(self, warrior)."""

from __future__ import annotations

from functools import cached_property

from playout_adapter import serve
from playout_driver import Driver, GarbageError, check_method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_driver import Json, Play
    from playout_records import Layout

DIRECTIONS = ("forward", "right", "backward", "left")
RANGE = 3  # of look


class Space:
    """One square, as it was when sensed."""

    __slots__ = ("captive", "empty", "enemy", "kind", "location", "stairs", "ticking", "wall")

    def __init__(self, sensed: Json) -> None:
        """Read a space of the observation."""
        self.kind: str = sensed["kind"]
        self.wall = self.kind == "wall"
        self.empty = self.kind == "empty"
        self.stairs = "stairs" in sensed
        self.captive = "bound" in sensed
        self.ticking = "ticking" in sensed
        self.enemy = not (self.wall or self.empty or self.captive)
        self.location: tuple[int, int] | None = (sensed["x"], sensed["y"]) if "x" in sensed else None

    def __repr__(self) -> str:
        """Name what is there."""
        return f"<Space {self.kind}>"


def checked(direction: str) -> str:
    """Return a direction, or raise if it is none."""
    if direction not in DIRECTIONS:
        raise ValueError(f"unknown direction {direction!r}: use one of {', '.join(DIRECTIONS)}")
    return direction


class Senses:
    """Reads records, in the terms of the protocol's JSON."""

    def __init__(self, layout: Layout) -> None:
        """Keep the layout."""
        self.layout = layout
        self.parts = {
            group: [layout[f"{group}_{part}"] for part in ("kind", "x", "y", "stairs", "bound", "ticking")]
            for group in ("feel", "look", "listen", "unit")
            if f"{group}_kind" in layout
        }
        self.dark = layout["dark"].offset
        self.abilities = {name: layout["abilities"].offset + i for i, name in enumerate(layout["abilities"].rows) if i}

    def space(self, record: bytes, group: str, i: int) -> Json:
        """Return one of a group of spaces."""
        kind, x, y, stairs, bound, ticking = self.parts[group]
        space: Json = {"kind": kind.values[record[kind.offset + i]]}
        if not record[self.dark]:
            space["x"], space["y"] = x.get(record, i), y.get(record, i)
        if record[stairs.offset + i]:
            space["stairs"] = True
        if record[bound.offset + i]:
            space["bound"] = True
        if record[ticking.offset + i]:
            space["ticking"] = True
        return space

    def look(self, record: bytes, direction: int) -> list[Json]:
        """Return the spaces that are seen in a direction."""
        spaces = [self.space(record, "look", RANGE * direction + i) for i in range(RANGE)]
        return [space for space in spaces if space["kind"] != "unknown"]

    def listen(self, record: bytes) -> list[Json]:
        """Return the units that are heard."""
        heard = [self.space(record, "listen", i) for i in range(self.layout["listen_count"].get(record))]
        for key in ("direction", "distance"):
            if record[self.abilities[f"{key}_of"]]:
                for i, value in enumerate(self.layout[f"listen_{key}"].read(record)):
                    heard[i][key] = value
        return heard

    def observation(self, record: bytes) -> Json:
        """Return all that a record tells."""
        layout, owned = self.layout, [name for name, offset in self.abilities.items() if record[offset]]
        counts = layout["contents"].read(record)
        contents = {kind: counts[i] for i, kind in enumerate(layout["contents"].rows) if counts[i]}
        floor = {"width": layout["width"].get(record), "height": layout["height"].get(record), "contents": contents}
        seen: Json = {"turn": layout["turn"].get(record), "abilities": owned, "floor": floor}
        for key in ("health", "torch", "distance", "direction_of_stairs"):
            if ("light" if key == "torch" else key) in owned:
                seen[key] = layout[key].read(record)
        if "feel" in owned:
            seen["feel"] = {way: self.space(record, "feel", i) for i, way in enumerate(DIRECTIONS)}
        if "look" in owned:
            seen["look"] = {way: self.look(record, i) for i, way in enumerate(DIRECTIONS)}
        if "listen" in owned:
            seen["listen"] = self.listen(record)
        if "unit" in self.parts:
            seen["view"] = self.full_view(record)
        return seen

    def full_view(self, record: bytes) -> Json:
        """Return the true state."""
        layout, units = self.layout, []
        for i, facing in enumerate(layout["unit_facing"].read(record)):
            unit = {**self.space(record, "unit", i), "facing": facing, "health": layout["unit_health"].get(record, i)}
            units.append({**unit, "timer": layout["unit_timer"].get(record, i)} if "ticking" in unit else unit)
        return {
            "stairs": {key: layout[f"stairs_{key}"].get(record) for key in "xy"},
            "warrior": {key: layout[f"warrior_{key}"].read(record) for key in ("x", "y", "facing", "health", "points")},
            "units": units,
        }


class Warrior:
    """One turn's senses and actions. Using an ability that is not owned raises AttributeError."""

    def __init__(self, senses: Senses, record: bytes) -> None:
        """Begin a turn."""
        self._senses, self._record = senses, record
        self.action: str | None = None

    @cached_property
    def observation(self) -> Json:
        """The turn's observation, as the protocol's JSON."""
        return self._senses.observation(self._record)

    def can(self, ability: str) -> bool:
        """Tell whether the warrior owns an action or a sense."""
        offset = self._senses.abilities.get(ability.rstrip("!"))
        return offset is not None and self._record[offset] == 1

    def _sense(self, ability: str) -> Any:
        self._need(ability)
        return self._senses.layout[ability].read(self._record)

    def _need(self, ability: str) -> None:
        if not self._record[self._senses.abilities[ability]]:
            raise AttributeError(f"the warrior does not have {ability} here: ask warrior.can({ability!r}) first")

    def _choose(self, ability: str, argument: str = "") -> None:
        self._need(ability)
        if self.action is not None:
            raise RuntimeError(f"only one action can be performed in a turn, and {self.action} is already chosen")
        self.action = f"{ability}:{argument}" if argument else ability

    def _offset(self, space: Space) -> tuple[int, int]:
        """Return how far east and south a space lies, from the locations of the squares around the warrior."""
        self._need("feel")
        ahead, behind = self._senses.space(self._record, "feel", 0), self._senses.space(self._record, "feel", 2)
        x, y = space.location or (0, 0)
        return x - (ahead["x"] + behind["x"]) // 2, y - (ahead["y"] + behind["y"]) // 2

    def _heard(self, space: Space) -> Json | None:
        return next((unit for unit in self._units if (unit["x"], unit["y"]) == space.location), None)

    @cached_property
    def _units(self) -> list[Json]:
        return self._senses.listen(self._record)

    def feel(self, direction: str = "forward") -> Space:
        """Return the adjacent square."""
        self._need("feel")
        return Space(self._senses.space(self._record, "feel", DIRECTIONS.index(checked(direction))))

    def look(self, direction: str = "forward") -> list[Space]:
        """Return the next three squares; in the dark, none unless the torch burns."""
        self._need("look")
        return [Space(sensed) for sensed in self._senses.look(self._record, DIRECTIONS.index(checked(direction)))]

    def listen(self) -> list[Space]:
        """Return a space for each unit that is heard."""
        self._need("listen")
        return [Space(sensed) for sensed in self._units]

    def health(self) -> int:
        """Return the warrior's health."""
        return int(self._sense("health"))

    def distance(self) -> int:
        """Return the number of steps to the stairs."""
        return int(self._sense("distance"))

    def direction_of_stairs(self) -> str:
        """Return the direction of the stairs."""
        return str(self._sense("direction_of_stairs"))

    def direction_of(self, space: Space) -> str:
        """Return the direction of a space. Diagonals resolve to north or south."""
        self._need("direction_of")
        if heard := self._heard(space):
            return str(heard["direction"])
        east, south = self._offset(space)
        step = (east // abs(east), 0) if abs(east) > abs(south) else (0, 1 if south > 0 else -1)
        return next(way for way in DIRECTIONS if self._offset(self.feel(way)) == step)

    def distance_of(self, space: Space) -> int:
        """Return the number of steps to a space."""
        self._need("distance_of")
        heard = self._heard(space)
        return int(heard["distance"]) if heard else sum(map(abs, self._offset(space)))

    def walk(self, direction: str = "forward") -> None:
        """Move one square."""
        self._choose("walk", checked(direction))

    def attack(self, direction: str = "forward") -> None:
        """Strike the adjacent square."""
        self._choose("attack", checked(direction))

    def shoot(self, direction: str = "forward") -> None:
        """Hit the first unit within three squares."""
        self._choose("shoot", checked(direction))

    def rescue(self, direction: str = "forward") -> None:
        """Untie the adjacent unit."""
        self._choose("rescue", checked(direction))

    def bind(self, direction: str = "forward") -> None:
        """Tie up the adjacent unit."""
        self._choose("bind", checked(direction))

    def pivot(self, direction: str = "backward") -> None:
        """Turn to face a direction."""
        self._choose("pivot", checked(direction))

    def detonate(self, direction: str = "forward") -> None:
        """Blast the adjacent square and the four around it."""
        self._choose("detonate", checked(direction))

    def throw(self, direction: str = "forward") -> None:
        """Bomb the nine squares centred two away."""
        self._choose("throw", checked(direction))

    def rest(self) -> None:
        """Regain some health."""
        self._choose("rest")

    def light(self) -> None:
        """Light the torch."""
        self._choose("light")


class Tower(Driver):
    """Gives each game a new instance of the player, and each turn a new Warrior."""

    method = "play_turn"
    reads_records = True

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class."""
        super().__init__(bot_class, greeting)
        check_method(bot_class, "play_turn", "warrior")
        if bot_class.__init__ is not object.__init__:
            check_method(bot_class, "__init__")

    def learn(self, observation: Layout, action: Layout) -> None:
        """Keep the layout."""
        self.senses = Senses(observation)

    def start(self, seat: int, observation: Any) -> tuple[Any, Play]:
        """Make the player of one game."""
        player = self.bot_class()

        def play(turn: Any) -> str:
            warrior = Warrior(self.senses, turn[2])
            returned = player.play_turn(warrior)
            if warrior.action is None and isinstance(returned, str):
                raise GarbageError(f"play_turn returned {returned!r}: call an action instead, such as warrior.walk()")
            return warrior.action or "none"

        return player, play


serve(Tower)
