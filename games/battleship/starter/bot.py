"""A Battleships bot to start from. It searches a checkerboard, and shoots around each hit."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Cell = tuple[int, int]  # (x, y), counted from 0: (4, 6) is e7


class MyBot:
    """A new instance plays each game. Keep what it learns on self; print and random are free to use."""

    guesses = (12, 20)  # at the two spysub codes, in a duel

    def __init__(self, rules: Any) -> None:
        """Begin a game. The rules have mode, width, height, fleet (each with name and size), touching and announce."""
        self.rules = rules
        self.unshot = {(x, y) for x in range(rules.width) for y in range(rules.height)}
        self.plan = sorted(self.unshot)  # shot from the end
        random.shuffle(self.plan)
        self.plan.sort(key=lambda cell: sum(cell) % 2)

    def place(self) -> list[tuple[Cell, Cell]] | None:
        """Return the two ends of each ship of rules.fleet for a duel, or None for a random fleet.

        This one tries a ship in every second row. An illegal fleet loses.
        """
        rows = list(range(0, self.rules.height, 2))
        if len(rows) < len(self.rules.fleet) or any(ship.size > self.rules.width for ship in self.rules.fleet):
            return None
        random.shuffle(rows)
        fleet = []
        for ship in self.rules.fleet:
            x, y = random.randint(0, self.rules.width - ship.size), rows.pop()
            fleet.append(((x, y), (x + ship.size - 1, y)))
        return fleet

    def action(self, obs: Any) -> Cell:
        """Return the cell to shoot. obs.shots lists the shots so far, and obs.new those answered since the last call.

        A shot has cell, result ("miss", "hit", "sunk" or "wasted") and, where the answer tells them, ship and size.
        """
        for shot in obs.new:
            if shot.result == "hit":
                x, y = shot.cell
                self.plan += [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)]
        while (cell := self.plan.pop()) not in self.unshot:
            pass
        self.unshot.remove(cell)
        return cell
