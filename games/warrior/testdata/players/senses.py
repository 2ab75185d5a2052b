"""Prints every sense that it owns, as senses.rb does."""

import json
from typing import Any

WAYS = ("forward", "right", "backward", "left")
FLAGS = {"W": "wall", "_": "empty", ">": "stairs", "E": "enemy", "C": "captive", "T": "ticking"}
CHARACTERS = {"sludge": "s", "thick_sludge": "S", "archer": "a", "wizard": "w", "captive": "C"}


def record(space: Any) -> list[Any]:
    """Return a space in the form of the gem's recorded games."""
    name = {"empty": "nothing", "wall": "wall"}.get(space.kind, space.kind.replace("_", " ").title())
    flags = "".join(letter for letter, flag in FLAGS.items() if getattr(space, flag))
    return [*space.location, CHARACTERS.get(space.kind, ">" if space.stairs else " "), name, flags]


class Player:
    """Never acts."""

    def play_turn(self, warrior: Any) -> None:
        """Print the senses."""
        senses = {
            "health": warrior.health,
            "direction_of_stairs": warrior.direction_of_stairs,
            "feel": lambda: [record(warrior.feel(way)) for way in WAYS],
            "look": lambda: [[record(space) for space in warrior.look(way)] for way in WAYS],
            "listen": lambda: [record(space) for space in warrior.listen()],
            "direction_of": lambda: [warrior.direction_of(space) for space in warrior.listen()],
            "distance_of": lambda: [warrior.distance_of(space) for space in warrior.listen()],
        }
        for way in WAYS if warrior.can("distance_of") else ():
            far = warrior.look(way)[2]
            assert (warrior.direction_of(far), warrior.distance_of(far)) == (way, 3)
        print(json.dumps({name: sense() for name, sense in senses.items() if warrior.can(name)}))
