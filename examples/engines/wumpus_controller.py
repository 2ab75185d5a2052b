"""A WumpusWars controller, which Playout checks against its own rules. It is told the deal and each chance event.

playout fuzz wumpus --against 'exec:python3 examples/engines/wumpus_controller.py'
"""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class Player:
    """A player, or its corpse."""

    seat: int
    room: int
    arrows: int
    impostor: bool
    died_in: int = 0  # the round
    in_pit: bool = False


class Game:
    """One game, in any mode."""

    def __init__(self, settings: dict[str, Any], deal: dict[str, Any]) -> None:
        """Set up what Playout has dealt."""
        self.mode: str = settings["mode"]
        self.round_cap: int = settings["round_cap"]
        self.tunnels: list[list[int]] = deal["tunnels"]
        self.bats, self.pits, self.wumpus = set(deal["bats"]), set(deal["pits"]), deal["wumpus"]
        self.players = [Player(seat, **start) for seat, start in enumerate(deal["players"])]
        self.loose: dict[int, int] = {}
        self.slayers: list[Player] = []
        self.round = 0
        self.chance: list[dict[str, Any]] = []

    def living(self, room: int | None = None) -> list[Player]:
        """Return those alive, in one room or in all."""
        return [p for p in self.players if not p.died_in and room in (None, p.room)]

    def corpses(self, room: int) -> list[Player]:
        """Return the dead who lie in a room."""
        return [p for p in self.players if p.died_in and not p.in_pit and p.room == room]

    def draw(self, kind: str) -> dict[str, Any]:
        """Take the next chance event, which must be the one that these rules call for."""
        if not self.chance or self.chance[0]["kind"] != kind:
            raise ValueError(f"the rules call for {kind}, but the chance events left are {self.chance}")
        return self.chance.pop(0)

    def share(self, kind: str, room: int, arrows: int) -> None:
        """Give arrows to one player in a room. There is an event only if there are several."""
        here = self.living(room)
        if arrows:
            lucky = here[0] if len(here) == 1 else self.players[self.draw(kind)["seat"]]
            lucky.arrows += arrows

    def play_round(self, actions: list[Any], chance: list[dict[str, Any]]) -> None:
        """Play one round. An illegal action does nothing."""
        self.round, self.chance = self.round + 1, chance
        moves, shots = {}, {}
        for p in self.living():
            room, is_shot = actions[p.seat]["room"], actions[p.seat]["shoot"]
            if is_shot and p.arrows and room in (p.room, *self.tunnels[p.room]):
                shots[p] = room
            elif not is_shot and room in self.tunnels[p.room]:
                moves[p] = room
        for p in self.living():
            self.share("robs", p.room, sum(corpse.arrows for corpse in self.corpses(p.room)))
            for corpse in self.corpses(p.room):
                corpse.arrows = 0
        self.move(moves)
        for p in self.living():
            self.share("picks_up", p.room, self.loose.pop(p.room, 0))
        self.shoot(shots)
        roams_after = {"SP": 100, "PVE": 20 * len(self.players), "PVP": 0, "AU": self.round_cap}[self.mode]
        if not self.slayers and (shots or self.round > roams_after):
            self.wumpus = self.draw("wumpus_moves")["room"]
            for p in self.living(self.wumpus):
                p.died_in = self.round
        if self.scores() is None and self.round % 10 == 0:
            room = self.draw("arrow_appears")["room"]
            self.loose[room] = self.loose.get(room, 0) + 1
        if self.chance:
            raise ValueError(f"the rules do not call for {self.chance}")

    def move(self, moves: dict[Player, int]) -> None:
        """Move all at once, and then let the bats carry those that they hold."""
        for p, room in moves.items():
            p.room = room
            if room == self.wumpus or room in self.pits:
                p.died_in, p.in_pit = self.round, room != self.wumpus
        for p in self.living():
            if p.room in self.bats:
                p.room = self.draw("bats")["room"]

    def shoot(self, shots: dict[Player, int]) -> None:
        """Land all arrows at once."""
        for shooter, room in shots.items():
            shooter.arrows -= 1
            if room == shooter.room:
                shooter.died_in = self.round
            elif self.mode in ("SP", "PVE"):
                self.slayers += [shooter] if room == self.wumpus else []
            else:
                for p in self.living(room):
                    if self.mode == "PVP" or shooter.impostor or p.impostor:
                        p.died_in = self.round

    def scores(self) -> list[float] | None:
        """Return the scores, once the game is over."""
        living = self.living()
        sides = {p.impostor for p in living}
        if self.mode == "AU" and len(sides) < 2:
            return [float((not p.impostor) not in sides) for p in self.players]
        winners = self.slayers
        if self.mode == "PVP" and len(living) < 2:
            winners = living or [p for p in self.players if p.died_in == self.round]
        if winners or not living or self.round == self.round_cap:
            return [1 / len(winners) if p in winners else 0 for p in self.players]
        return None

    def observe(self, me: Player) -> dict[str, Any]:
        """Return what a player senses."""
        exits = self.tunnels[me.room]
        near = {*exits, *(beyond for room in exits for beyond in self.tunnels[room])}
        return {
            "mode": ("IP" if me.impostor else "CM") if self.mode == "AU" else self.mode,
            "room": me.room,
            "legal_moves": exits,
            "bats": not self.bats.isdisjoint(exits),
            "pits": not self.pits.isdisjoint(exits),
            "wumpus": self.wumpus in exits,
            "others": any(p is not me and p.room in near for p in self.living()),
            "arrows": me.arrows,
            "corpse": [corpse.arrows for corpse in self.corpses(me.room)],
        }


def answer(games: dict[int, Game], request: dict[str, Any]) -> dict[str, Any]:
    """Deal or step, and return the state."""
    if request["op"] == "new":
        games[request["id"]] = Game(request["settings"], request["deal"])
    game = games[request["id"]]
    if request["op"] == "apply":
        game.play_round(request["actions"], request["chance"])
    if (scores := game.scores()) is not None:
        return {"scores": scores}
    return {"turns": [{"seat": p.seat, "observation": game.observe(p)} for p in game.living()]}


def main() -> None:
    """Speak the engine protocol. An exception ends the process, and Playout shows its traceback."""
    games: dict[int, Game] = {}
    sys.stdin.readline()
    print(json.dumps({"engine_protocol": 1}), flush=True)
    for line in sys.stdin:
        print(json.dumps([answer(games, request) for request in json.loads(line)]), flush=True)


if __name__ == "__main__":
    main()
