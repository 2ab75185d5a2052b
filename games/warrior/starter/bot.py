"""A Ruby Warrior player to start from. It fights what it meets, frees captives, and rests when nothing hurts it."""

from __future__ import annotations

import random
from typing import Any

DIRECTIONS = ("forward", "left", "right", "backward")


class Player:
    """A new instance plays each level. Keep what it learns on self; print and random are free to use."""

    def __init__(self) -> None:
        """Begin a level."""
        self.last_health = 20

    def play_turn(self, warrior: Any) -> None:
        """Sense freely, and call one action."""
        # Abilities come level by level, so ask before using one.
        if not warrior.can("feel"):
            warrior.walk()
            return
        health = warrior.health() if warrior.can("health") else 20
        under_fire, self.last_health = health < self.last_health, health
        enemies = [way for way in DIRECTIONS if warrior.feel(way).enemy]
        captives = [way for way in DIRECTIONS if warrior.feel(way).captive]

        if enemies:
            warrior.attack(enemies[0])
        elif health < 20 and not under_fire:
            warrior.rest()
        elif captives:
            warrior.rescue(captives[0])
        elif warrior.can("direction_of_stairs"):
            warrior.walk(warrior.direction_of_stairs())
        else:
            self.explore(warrior)

    def explore(self, warrior: Any) -> None:
        """Take the stairs if they are at hand, and otherwise wander."""
        ways = [way for way in DIRECTIONS if not warrior.feel(way).wall]
        stairs = [way for way in ways if warrior.feel(way).stairs]
        if stairs:
            warrior.walk(stairs[0])
        elif "forward" in ways and (len(ways) < 3 or random.random() < 0.7):
            warrior.walk()
        elif warrior.can("pivot"):
            warrior.pivot(random.choice(ways))
        else:
            warrior.walk(random.choice(ways))
