"""A Battleships controller without house rules, which Playout checks against its own. It is told the deal and the spysubs' codes.

playout fuzz battleship --against 'exec:python3 examples/engines/battleship_controller.py'
"""

from __future__ import annotations

import json
import sys
from typing import Any

KNOWN_SETTINGS = {"width", "height", "fleet", "duel", "shots_per_turn", "no_spysubs"}


def cells_of(ship: str) -> set[str]:
    """Return the cells of a ship such as a1-e1."""
    first, _, last = ship.partition("-")
    if "none" in (first, last):
        return {"none"}
    last = last or first
    columns, rows = range(ord(first[0]), ord(last[0]) + 1), range(int(first[1:]), int(last[1:]) + 1)
    return {f"{chr(column)}{row}" for column in columns for row in rows}


class Side:
    """What belongs to one seat."""

    def __init__(self, fleet: list[str]) -> None:
        """Start with the fleet that is dealt."""
        self.fleet = fleet
        self.shots: list[dict[str, str]] = []
        self.guesses = [12, 20]
        self.bonus = self.turns = 0


class Game:
    """A solo game or a duel."""

    def __init__(self, settings: dict[str, Any], deal: dict[str, Any]) -> None:
        """Set up what Playout has dealt. In a solo game the hidden fleet is that of a side that never acts."""
        self.settings = settings
        self.duel: bool = settings.get("duel", False)
        self.board = cells_of(f"a1-{chr(ord('a') + settings['width'] - 1)}{settings['height']}")
        self.sides = [Side(fleet) for fleet in (deal["fleets"] if self.duel else [[], *deal["fleets"]])]
        self.mover: int = deal["first"]
        self.unplaced = 2 if self.duel else 0
        self.shots_left = 0 if self.duel else len(self.board)
        self.scores: list[int] | None = None

    def end(self, winner: int | None) -> None:
        """End the game."""
        self.scores = [int(seat == winner) for seat in range(1 + self.duel)]

    def apply(self, action: Any, chance: list[dict[str, Any]]) -> None:
        """Place a fleet or fire a shot."""
        action = {"shot": action} if isinstance(action, str) else action
        own = self.sides[self.mover]
        own.guesses = [new or old for new, old in zip(action.get("guesses", [0, 0]), own.guesses)]
        if self.unplaced:
            self.place(action.get("fleet") or own.fleet)
        else:
            self.shoot(action["shot"], chance)

    def place(self, fleet: list[str]) -> None:
        """Take a fleet. An illegal one loses."""
        ships, sizes = list(map(cells_of, fleet)), [ship["size"] for ship in self.settings["fleet"]]
        self.sides[self.mover].fleet = fleet
        self.unplaced -= 1
        if list(map(len, ships)) != sizes or len(self.board & set().union(*ships)) != sum(sizes):
            self.end(1 - self.mover)
        elif self.unplaced:
            self.mover = 1 - self.mover
        else:
            self.pass_turn()

    def shoot(self, cell: str, chance: list[dict[str, Any]]) -> None:
        """Answer a shot. One that is repeated or off the board is wasted."""
        own, enemy = self.sides[self.mover], self.sides[1 - self.mover]
        fired = {shot["cell"] for shot in own.shots}
        left = [cells_of(ship) - fired for ship in enemy.fleet]
        result = "wasted" if cell in fired or cell not in self.board else "miss"
        for ship, cells in zip(self.settings["fleet"], left):
            if cell in cells:
                result = "hit" if len(cells) > 1 else "sunk:" + ship["name"]
        own.shots.append({"cell": cell, "result": result})
        self.shots_left -= 1
        if set().union(*left) == {cell}:
            self.end(self.mover)
            return
        if result.startswith("sunk") and self.duel and not self.settings.get("no_spysubs"):
            first, second = chance[0]["codes"]
            enemy.bonus += (first == enemy.guesses[0]) + 2 * (second == enemy.guesses[1])
        if self.shots_left == 0:
            self.pass_turn()

    def pass_turn(self) -> None:
        """Begin the other seat's turn, if it has one left."""
        self.mover = 1 - self.mover
        side = self.sides[self.mover]
        if not self.duel or side.turns == len(self.board):
            self.end(None)
        side.turns += 1
        self.shots_left, side.bonus = self.settings.get("shots_per_turn", 1) + side.bonus, 0

    def observe(self) -> dict[str, Any]:
        """Return what the seat on turn knows."""
        own, enemy = self.sides[self.mover], self.sides[1 - self.mover]
        observation = {
            **{key: self.settings[key] for key in ("width", "height", "fleet")},
            "mode": "duel" if self.duel else "solo",
            "phase": "place" if self.unplaced else "shoot",
            "touching": True,
            "announce": "name",
            "shots": own.shots,
            "shots_left": self.shots_left,
        }
        if self.duel:
            observation["spysubs"] = not self.settings.get("no_spysubs")
            observation["own_fleet"] = [] if self.unplaced else own.fleet
            observation["incoming"] = enemy.shots
        return observation


def answer(games: dict[int, Game], request: dict[str, Any]) -> dict[str, Any]:
    """Deal or step, and return the state."""
    if request["op"] == "new":
        if set(request["settings"]) - KNOWN_SETTINGS:
            return {"declines": "it knows no house rules"}
        games[request["id"]] = Game(request["settings"], request["deal"])
    game = games[request["id"]]
    if request["op"] == "apply":
        game.apply(request["actions"][game.mover], request["chance"])
    if game.scores:
        return {"scores": game.scores}
    return {"turns": [{"seat": game.mover, "observation": game.observe()}]}


def main() -> None:
    """Speak the engine protocol. An exception ends the process, and Playout shows its traceback."""
    games: dict[int, Game] = {}
    sys.stdin.readline()
    print(json.dumps({"engine_protocol": 1}), flush=True)
    for line in sys.stdin:
        print(json.dumps([answer(games, request) for request in json.loads(line)]), flush=True)


if __name__ == "__main__":
    main()
