"""Speaks Playout's engine protocol on behalf of a game that is a Python class."""

from __future__ import annotations

import gc
import json
import sys
from random import Random

from playout_adapter import load, take_streams
from playout_declared import data_files, declared_params, set_params
from playout_driver import check_method, explain
from playout_lines import Lines, RecordingRandom, trap_outside_chance
from playout_neighbours import neighbours
from playout_prints import Prints
from playout_sampler import Sampler
from playout_search import Searches
from playout_sharing import BotError, own_modules
from playout_table import Table, as_list, duplicate, fork, scores_of, seats_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    Json = dict[str, Any]

PROTOCOL = 1
METHODS = {"__init__": ["random"], "acting": [], "observe": ["seat"], "legal": ["seat"], "apply": ["actions"], "scores": []}
OPTIONAL_METHODS = {"resample": ["seat", "random"], "check": [], "draw": []}


def find_game(module: ModuleType) -> Any:
    """Return the module's game: the class with most of a game's methods, that no other such class extends."""
    classes = {item for item in vars(module).values() if isinstance(item, type)}
    likeness = {item: sum(hasattr(item, name) for name in METHODS) for item in classes}
    classes = {item for item in classes if likeness[item] == max(likeness.values()) > 2}
    classes = {item for item in classes if item.__module__ == module.__name__} or classes
    leaves = [item for item in classes if not any(item in other.__mro__[1:] for other in classes)]
    if not leaves:
        raise BotError(f"it has no class with the methods {', '.join(METHODS)}: 'playout game new DIR' writes one")
    if len(leaves) > 1:
        raise BotError(f"it has several games ({', '.join(sorted(item.__name__ for item in leaves))}): keep one in each file")
    game_class = leaves[0]
    for name, parameters in {**METHODS, **OPTIONAL_METHODS}.items():
        if name in METHODS or hasattr(game_class, name):
            check_method(game_class, name, *parameters)
    if type(getattr(game_class, "seats", None)) is not int:
        raise BotError(f"class {game_class.__name__} must say how many play, with a class attribute such as seats = 2")
    return game_class


def score_range(game_class: Any) -> list[float] | None:
    """Return the range that the class declares, if any."""
    declared = getattr(game_class, "score_range", None)
    try:
        return None if declared is None else [float(end) for end in declared]
    except (TypeError, ValueError):
        raise BotError("score_range must be a class attribute such as score_range = (0, 1)") from None


def plain(value: Any) -> Any:
    """Return the JSON value of numpy's arrays and numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r:.200} is a {type(value).__name__}")


class Host:
    """The games in flight."""

    def __init__(self, greeting: Json) -> None:
        """Load the class, and prepare the answer to the greeting."""
        self.lines = Lines() if greeting.get("fuzz") else None
        self.module = load(sys.argv[1])
        game_class = self.game_class = find_game(self.module)
        params = {name: param for name, param in declared_params(game_class).items() if name not in ("seats", "hidden")}
        set_params(game_class, params, greeting.get("params", {}))
        hidden = bool(getattr(game_class, "hidden", True))
        self.welcome = {
            "engine_protocol": PROTOCOL,
            "seats": game_class.seats,
            "score_range": score_range(game_class),
            "hidden": hidden,
            "can": ["copy", "state"]
            + [name for name in OPTIONAL_METHODS if hasattr(game_class, name) or (name == "resample" and not hidden)],
            "params": params,
            "data_files": neighbours(self.module) + data_files(self.module, game_class, params),
        }
        self.games: dict[int, Table] = {}
        self.sampler = Sampler() if greeting.get("profile") else None
        self.ops: dict[str, Callable[[Json], Json]] = {
            "new": self.new,
            "apply": self.apply,
            "state": lambda request: self.games[request["id"]].state(),
            "copy": lambda request: self.put(request, duplicate(self.games[request["from"]])),
            "resample": lambda request: self.put(request, fork(self.games[request["id"]], request["seat"], request["seed"])),
            "check": self.check,
            "draw": lambda request: {"svg": str(self.games[request["id"]].game.draw())},
            "play": self.play,
            "search": Searches(self.games),
            "lines": lambda _: {"lines": self.lines and self.lines.report(own_modules(self.module).values())},
            "samples": lambda _: {"samples": self.sampler and self.sampler.take()},
        }
        if self.lines:
            trap_outside_chance()

    def put(self, request: Json, table: Table) -> Json:
        """Keep a game in place of the one that had its id, and return its state."""
        self.games[request["id"]] = table
        return table.state()

    def new(self, request: Json) -> Json:
        """Deal a game."""
        random = (RecordingRandom if self.lines else Random)(request["seed"])
        return with_chance(self.put(request, Table(self.game_class(random), random)), random)

    def apply(self, request: Json) -> Json:
        """Play a step."""
        table = self.games[request["id"]]
        table.apply(request["choices"])
        return with_chance(table.state(), table.random)

    def check(self, request: Json) -> Json:
        """Have a game test its invariants."""
        if self.games[request["id"]].game.check() is False:
            raise BotError("check returns False")
        return {}

    def play(self, request: Json) -> Json:
        """Play whole games of random bots, up to the first that goes wrong. Playout steps through that one to tell how."""
        results = []
        try:
            for seed, *states in request["games"]:
                results.append(play_randomly(self.game_class(Random(seed)), dict(enumerate(states)), request["max_steps"]))
        except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
            return {"results": results, "error": explain(error)}
        return {"results": results}


def with_chance(state: Json, random: Random) -> Json:
    """Add to a state what has been drawn since the last one, if that is recorded."""
    if isinstance(random, RecordingRandom) and random.drawn:
        state["chance"], random.drawn = random.drawn, []
    return state


def play_randomly(game: Any, states: dict[int, int], max_steps: int) -> list[float]:
    """Return a game's steps and scores. It makes the calls that stepping makes, and draws as Playout's random bot does."""
    for steps in range(max_steps + 1):
        seats = game.acting()
        if type(seats) is not list:
            seats = seats_of(seats)
        if not seats:
            return [steps, *scores_of(game)]
        actions = {}
        for seat in seats:
            game.observe(seat)
            legal = game.legal(seat)
            if type(legal) is not list:
                legal = as_list(legal, "legal", "actions")
            state = states[seat] = (states[seat] * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
            actions[seat] = legal[(state >> 32) * len(legal) >> 32]
        if len(actions) != len(seats):
            raise BotError("acting lists a seat twice")
        game.apply(actions)
    raise BotError("the game does not end")


def serve() -> None:
    """Answer Playout until it closes standard input."""
    greeting = json.loads(sys.stdin.buffer.readline())
    requests, replies = take_streams()
    prints = Prints(shown=True)
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, allow_nan=False, default=plain).encode

    def send(line: str) -> None:
        prints.flush()
        replies.write(line.encode() + b"\n")
        replies.flush()

    def answer(request: Json) -> str:
        """Return JSON at once, since an observation may be part of a game that the next request changes."""
        try:
            reply = host.ops[request["op"]](request)
        except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
            reply = {"error": explain(error)}
        try:
            return encode(reply)
        except (TypeError, ValueError, RecursionError) as error:
            return encode({"error": f"observations and actions must be JSON values, such as lists and dicts: {error}"})

    gc.set_threshold(20_000)  # or each large message would set off several collections
    try:
        host = Host(greeting)
        send(encode(host.welcome))
    except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
        send(encode({"error": explain(error)}))
        return
    for line in requests:
        send("[" + ",".join(map(answer, json.loads(line))) + "]")
    if host.sampler:
        host.sampler.stop()


serve()
