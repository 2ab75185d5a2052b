"""Runs a Ruby Warrior player that is written in Python: a class with play_turn(self, warrior)."""

from __future__ import annotations

from playout_adapter import Driver, GarbageError, check_method, serve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from playout_adapter import Json, Play

DIRECTIONS = ("forward", "right", "backward", "left")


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


class Warrior:
    """One turn's senses and actions. Using an ability that is not owned raises AttributeError."""

    def __init__(self, observation: Json) -> None:
        """Begin a turn."""
        self.observation = observation
        self.action: str | None = None

    def can(self, ability: str) -> bool:
        """Tell whether the warrior owns an action or a sense."""
        return ability.rstrip("!") in self.observation["abilities"]

    def _need(self, ability: str) -> Any:
        if ability not in self.observation["abilities"]:
            raise AttributeError(f"the warrior does not have {ability} here: ask warrior.can({ability!r}) first")
        return self.observation.get(ability)

    def _choose(self, ability: str, argument: str = "") -> None:
        self._need(ability)
        if self.action is not None:
            raise RuntimeError(f"only one action can be performed in a turn, and {self.action} is already chosen")
        self.action = f"{ability}:{argument}" if argument else ability

    def _offset(self, space: Space) -> tuple[int, int]:
        """Return how far east and south a space lies, from the locations of the squares around the warrior."""
        self._need("feel")
        ahead, behind = self.observation["feel"]["forward"], self.observation["feel"]["backward"]
        x, y = space.location or (0, 0)
        return x - (ahead["x"] + behind["x"]) // 2, y - (ahead["y"] + behind["y"]) // 2

    def _heard(self, space: Space) -> Json | None:
        return next((unit for unit in self.observation.get("listen", ()) if (unit["x"], unit["y"]) == space.location), None)

    def feel(self, direction: str = "forward") -> Space:
        """Return the adjacent square."""
        return Space(self._need("feel")[checked(direction)])

    def look(self, direction: str = "forward") -> list[Space]:
        """Return the next three squares; in the dark, none unless the torch burns."""
        return [Space(sensed) for sensed in self._need("look")[checked(direction)]]

    def listen(self) -> list[Space]:
        """Return a space for each unit that is heard."""
        return [Space(sensed) for sensed in self._need("listen")]

    def health(self) -> int:
        """Return the warrior's health."""
        return int(self._need("health"))

    def distance(self) -> int:
        """Return the number of steps to the stairs."""
        return int(self._need("distance"))

    def direction_of_stairs(self) -> str:
        """Return the direction of the stairs."""
        return str(self._need("direction_of_stairs"))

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

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Check the class."""
        super().__init__(bot_class, greeting)
        check_method(bot_class, "play_turn", "warrior")
        if bot_class.__init__ is not object.__init__:
            check_method(bot_class, "__init__")

    def start(self, seat: int, observation: Any) -> Play:
        """Make the player of one game."""
        player = self.bot_class()

        def play(senses: Any) -> str:
            warrior = Warrior(senses)
            returned = player.play_turn(warrior)
            if warrior.action is None and isinstance(returned, str):
                raise GarbageError(f"play_turn returned {returned!r}: call an action instead, such as warrior.walk()")
            return warrior.action or "none"

        return play


serve(Tower)
