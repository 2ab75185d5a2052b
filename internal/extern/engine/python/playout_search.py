"""Monte Carlo tree search inside a game's own process, by the method of Playout's package searchtree."""

from __future__ import annotations

import time
from math import fsum, inf, sqrt
from random import Random

from playout_sharing import BotError
from playout_table import Table, as_list, fork, scores_of, seats_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MAX_STEPS = 10_000  # a simulation that is longer counts as a draw
MAX_NODES = 1_000_000
SLICE = 0.2  # the seconds after which a search reports that it is alive
LN2 = 0.6931471805599453


class Node:
    """What one seat has seen and done since the root, with the results of each of its legal actions there."""

    __slots__ = ("counts", "sums", "untried", "visits")

    def __init__(self, actions: int) -> None:
        """Start with no action tried."""
        self.visits = 0
        self.counts = [0] * actions
        self.sums = [0.0] * actions
        self.untried = list(range(actions))

    def choose(self, scale: float, random: Random) -> int:
        """Try each action once, in random order, and then the one with the highest upper confidence bound."""
        if self.untried:
            return self.untried.pop(int(random.random() * len(self.untried)))
        power = self.visits.bit_length() - 1  # math.log is not the same on every machine
        bonus = scale * sqrt((power + self.visits / (1 << power) - 1) * LN2)
        bounds = [self.sums[at] / count + bonus / sqrt(count) for at, count in enumerate(self.counts)]
        return bounds.index(max(bounds))


class Search:
    """One seat's search for one choice."""

    def __init__(self, table: Table, seat: int, seed: int, params: dict[str, Any]) -> None:
        """Prepare it."""
        self.table, self.seat, self.params = table, seat, params
        self.random = Random(seed)
        self.seats: int = table.game.seats
        self.root = Node(len(table.legal[seat]))
        self.legal = repr(table.legal[seat])
        self.nodes: dict[int, Node] = {}
        self.low, self.high = [inf] * self.seats, [-inf] * self.seats
        self.deadline = 0.0
        self.work = self.run()

    def resume(self) -> int:
        """Search for a while. Return the place of the choice among the legal actions, or -1 if there is more to do."""
        self.deadline = time.monotonic() + SLICE
        return next(self.work)

    def run(self) -> Iterator[int]:
        """Yield -1 at each deadline, and at last the most visited action."""
        draw, clock = self.random.random, time.monotonic
        for _ in range(self.params["simulations"]):
            game = fork(self.table, self.seat, self.random.getrandbits(53)).game
            history: dict[int, Any] = {seat: seat for seat in range(self.seats)}  # of the seats still in their trees
            path: list[tuple[Node, int, int]] = []
            scores = [0.0] * self.seats
            for step in range(MAX_STEPS):
                if clock() > self.deadline:
                    yield -1
                acting = game.acting()
                if type(acting) is not list:
                    acting = seats_of(acting)
                if not acting:
                    scores = scores_of(game)
                    break
                actions = {}
                for seat in acting:
                    legal = game.legal(seat)
                    if type(legal) is not list:
                        legal = as_list(legal, "legal", "actions")
                    if not legal:
                        raise BotError(f"seat {seat} must act, but has no legal action: end the game, or let it pass")
                    node = self.find(game, seat, legal, step, history) if seat in history else None
                    if node is None:
                        actions[seat] = legal[int(draw() * len(legal))]
                        continue
                    choice = node.choose(self.scale(seat), self.random)
                    actions[seat], history[seat] = legal[choice], (history[seat], choice)
                    path.append((node, choice, seat))
                game.apply(actions)
            self.credit(path, scores)
        root = self.root
        yield max(range(len(root.counts)), key=lambda at: (root.counts[at], root.sums[at], draw()))

    def find(self, game: Any, seat: int, legal: list[Any], step: int, history: dict[int, Any]) -> Node | None:
        """Return a seat's node, if it has a choice. If the node is new, the seat leaves its tree."""
        if step == 0 and seat == self.seat:
            if repr(legal) != self.legal:
                raise BotError(f"resample changes the legal actions of seat {seat} from {self.legal:.200} to {legal!r:.200}")
            return self.root
        key = history[seat] = hash((history[seat], repr(game.observe(seat)), repr(legal)))
        if len(legal) == 1:
            return None
        node = self.nodes.get(key)
        if node is None:
            del history[seat]
            if len(self.nodes) < MAX_NODES:
                self.nodes[key] = Node(len(legal))
        return node

    def scale(self, seat: int) -> float:
        """Return the weight of exploration, for the range of the rewards so far."""
        return float(self.params["exploration"] * (self.high[seat] - self.low[seat])) if self.low[seat] < self.high[seat] else 1.0

    def credit(self, path: list[tuple[Node, int, int]], scores: list[float]) -> None:
        """Add a simulation's result to its choices."""
        if len(scores) != self.seats:
            raise BotError(f"scores returns {scores!r:.200}, and must return one number for each seat")
        total, weight = fsum(scores), self.params["rivalry"] / max(self.seats - 1, 1)
        rewards = [score - weight * (total - score) for score in scores]
        self.low, self.high = list(map(min, self.low, rewards)), list(map(max, self.high, rewards))
        for node, choice, seat in path:
            node.visits += 1
            node.counts[choice] += 1
            node.sums[choice] += rewards[seat]


class Searches:
    """The op search. A request with a seed begins one, and a request without goes on with it."""

    def __init__(self, games: dict[int, Table]) -> None:
        """Serve these games."""
        self.games = games

    def __call__(self, request: dict[str, Any]) -> dict[str, Any]:
        """Answer one request."""
        if "seed" in request:
            self.search = Search(self.games[request["id"]], request["seat"], request["seed"], request["params"])
        return {"choice": self.search.resume()}
