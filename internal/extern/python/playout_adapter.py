"""Speaks Playout's protocol on behalf of a bot that is a Python class.

Each game has a module beside this one, which subclasses playout_driver.Driver and calls serve.
"""

from __future__ import annotations

import faulthandler
import gc
import json
import os
import signal
import struct
import sys
import types

from playout_arrays import Arrays, calls_count, limit_threads
from playout_counts import Counts
from playout_declared import (
    data_files,
    declared_params,
    set_params,
)
from playout_driver import Driver, check_method, explain, fault_of, frozen
from playout_neighbours import NeighbourFinder, neighbours
from playout_prints import Prints
from playout_random import new_state, share_random
from playout_records import MESSAGE_HEADER, REPLY_HEADER, TURN_HEADER, Layout
from playout_sampler import Sampler
from playout_sharing import BotError, games_share_state, read_source

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from typing import IO, Any

    from playout_driver import Json, Play

PROTOCOL = 1


def take_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep standard input and output for the protocol. The bot reads nothing, and prints to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb", 1 << 16)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(2, all_threads=False)
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, 2, all_threads=False)
    return requests, replies


def load(path: str) -> types.ModuleType:
    """Run the bot's file as a module that can import its neighbours."""
    code = compile(read_source(path), path, "exec", dont_inherit=True)
    module = sys.modules["playout_bot"] = types.ModuleType("playout_bot")
    module.__file__ = os.path.abspath(path)
    sys.argv[:] = [path]
    sys.path.insert(0, os.path.dirname(module.__file__))
    sys.path_importer_cache[sys.path[0]] = NeighbourFinder(sys.path[0])
    limit_threads(code)
    exec(code, vars(module))  # noqa: S102 (running the bot is the job)
    return module


def find_class(module: types.ModuleType, method: str) -> tuple[Any, str]:
    """Return the module's bot and its method: the given one, or else that of a numpy bot."""
    for name in (method, Arrays.method):
        classes = {item for item in vars(module).values() if isinstance(item, type)}
        classes = {item for item in classes if callable(getattr(item, name, None))}
        classes = {item for item in classes if item.__module__ == module.__name__} or classes
        leaves = [item for item in classes if not any(item in other.__mro__[1:] for other in classes)]
        if len(leaves) > 1:
            names = ", ".join(sorted(item.__name__ for item in leaves))
            raise BotError(f"it has several classes with a method named {name} ({names}): keep one bot in each file")
        if leaves:
            return leaves[0], name
    raise BotError(
        f"it has no class with a method named {method}, or {Arrays.method} for numpy: "
        "'playout bot new' writes one to start from"
    )


class Session:
    """The games in flight."""

    def __init__(self, driver_class: type[Driver], greeting: Json, replies: IO[bytes]) -> None:
        """Load the bot, and prepare the answer to the greeting."""
        self.shared = share_random()
        self.counts = Counts(self.shared, sys.argv[1])
        module = load(sys.argv[1])
        bot_class, method = find_class(module, driver_class.method)
        declared = getattr(bot_class, "batch", None)
        is_numpy = method == Arrays.method
        self.batch = declared if isinstance(declared, bool) else is_numpy or not games_share_state(module)
        self.params = declared_params(bot_class)
        set_params(bot_class, self.params, greeting.get("params", {}))
        if not hasattr(bot_class, "settings"):
            bot_class.settings = frozen(greeting["settings"])
        if has_outcome := hasattr(bot_class, "on_outcome"):
            check_method(bot_class, "on_outcome", "outcome")
        self.arrays = Arrays(bot_class, greeting) if is_numpy else None
        self.driver = self.arrays or driver_class(bot_class, greeting)
        self.games: dict[int, tuple[Json, Play]] = {}
        self.bots: dict[int, Any] = {}
        self.formats: dict[int, struct.Struct] = {}
        self.no_action = b""
        self.replies = replies
        self.welcome: Json = {
            "protocol": PROTOCOL,
            "batch": self.batch,
            "full_view": getattr(bot_class, "full_view", False) is True,
            "declines": self.driver.declines(),
            "params": self.params,
            "outcomes": has_outcome,
            "counts": self.counts.imported or (is_numpy and calls_count(module)),
            "binary": self.driver.reads_records,
            "trim": True,
            "setup": not is_numpy,
            "json_answers": not self.driver.writes_records,
            **(self.arrays.wants if self.arrays else {}),
        }
        if greeting.get("probe"):
            self.welcome["data_files"] = neighbours(module) + data_files(module, bot_class, self.params)
        self.sampler = Sampler() if greeting.get("profile") else None

    def respond(self, request: Json) -> Json:
        """Answer a message that holds no turn."""
        try:
            if "view" in request:
                action = Layout(request["view"]["action"])
                self.no_action = bytes(action.size)
                self.driver.learn(Layout(request["view"]["observation"]), action)
            elif "params" in request:
                set_params(self.driver.bot_class, self.params, request["params"])
                if self.arrays:
                    self.arrays.make_bot()
            elif "outcomes" in request:
                (self.arrays or self).finish(request["outcomes"])
        except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
            return {"error": explain(error)}
        return {"samples": self.sampler.take()} if self.sampler and "samples" in request else {}

    def finish(self, outcomes: list[Json]) -> None:
        """Tell the bot of each game that has ended. If any raise, the others are told first."""
        errors = []
        for outcome in outcomes:
            game = outcome.pop("id")
            self.shared.__dict__, _ = self.games[game]
            self.shared.__dict__["game"] = None  # it is too late to count
            try:
                self.bots[game].on_outcome(types.SimpleNamespace(**outcome))
            except BaseException as error:  # noqa: BLE001
                errors.append(error)
        if errors:
            raise errors[0]

    def start(self, game: int, seat: int, seed: int, observation: Any, *, alone: bool) -> None:
        """Begin a game, in place of the one that last had its id."""
        state = self.shared.__dict__ = new_state(seed)
        state["game"] = game
        if not self.batch and "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed % 2**32)
        self.bots[game], play = self.driver.start(seat, observation)
        self.games[game] = state, play
        if alone:  # the time for its constructor ends here, and that for its turn begins
            os.write(self.replies.fileno(), b"\n")

    def play_json(self, turns: list[Json]) -> list[Json]:
        """Play one turn in each of several games."""
        answers: list[Json] = []
        shared, games = self.shared, self.games
        for turn in turns:
            try:
                if "start" in turn:
                    seat, seed = turn["start"]["seat"], turn["start"]["seed"]
                    self.start(turn["id"], seat, seed, turn["observation"], alone=len(turns) == 1)
                shared.__dict__, play = games[turn["id"]]
                answers.append({"action": play(turn["observation"])})
            except BaseException as error:  # noqa: BLE001 (even sys.exit ends only the game that calls it)
                answers.append(fault_of(error))
        if self.counts.waiting:
            self.counts.attach([turn["id"] for turn in turns], answers)
        return answers

    def play_records(self, data: bytes, stride: int, seat: int) -> tuple[list[Any], dict[int, Json]]:
        """Play one turn in each of several games. Return the actions, and the faults by their place among those."""
        if stride not in self.formats:
            self.formats[stride] = struct.Struct("<II8x" + self.driver.unpacks(stride - TURN_HEADER.size))
        actions: list[Any] = []
        faults = {}
        shared, games = self.shared, self.games
        for turn in self.formats[stride].iter_unpack(data):
            try:
                if not turn[1]:
                    seed = TURN_HEADER.unpack_from(data, len(actions) * stride)[2]
                    self.start(turn[0], seat, seed, turn, alone=len(data) == stride)
                shared.__dict__, play = games[turn[0]]
                actions.append(play(turn))
            except BaseException as error:  # noqa: BLE001 (even sys.exit ends only the game that calls it)
                faults[len(actions)] = fault_of(error)
                actions.append(self.no_action)
        return actions, faults

    def reply_to_line(self, line: bytes, prints: Prints) -> bytes:
        """Answer a message in JSON."""
        message = json.loads(line)
        if isinstance(message, dict) and "id" not in message:
            return json_line(self.respond(message))
        prints.expect(len(message) if self.batch else 0)
        return json_line(self.play_json(message) if self.batch else self.play_json([message])[0])

    def reply_to_records(self, data: bytes, stride: int, seat: int) -> bytes:
        """Answer turns in the binary form."""
        if self.arrays:
            records, notes = self.arrays.play(data, stride, seat)
        else:
            actions, faults = self.play_records(data, stride, seat)
            if not self.driver.writes_records:
                answers = [faults.get(place) or {"action": action} for place, action in enumerate(actions)]
                if self.counts.waiting:
                    starts = range(0, len(data), stride)
                    self.counts.attach([TURN_HEADER.unpack_from(data, at)[0] for at in starts], answers)
                return json_line(answers if self.batch else answers[0])
            records = b"".join(actions)
            notes = [{"id": TURN_HEADER.unpack_from(data, at * stride)[0], **fault} for at, fault in faults.items()]
            if self.counts.waiting:
                notes += [{"id": game, "counts": counts} for game, counts in self.counts.take().items()]
        text = json_line(notes) if notes else b""
        return REPLY_HEADER.pack(len(data) // stride, len(text)) + records + text


ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=repr)


def json_line(value: object) -> bytes:
    """Encode an answer."""
    return ENCODER.encode(value).encode() + b"\n"


def serve(driver_class: type[Driver]) -> None:
    """Answer Playout until it closes standard input."""
    greeting = json.loads(sys.stdin.buffer.readline())
    requests, replies = take_streams()
    prints = Prints(shown=greeting.get("listen", False))

    def send(reply: bytes) -> None:
        prints.flush()
        replies.write(reply)
        replies.flush()

    gc.set_threshold(20_000)  # or each large message would set off several collections
    try:
        session = Session(driver_class, greeting, replies)
    except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
        send(json_line({"error": explain(error)}))
        return
    send(json_line(session.welcome))
    while line := requests.readline():
        send(session.reply_to_line(line, prints))
        if session.driver.reads_records:  # that line held the layouts
            break
    while header := requests.read(MESSAGE_HEADER.size):
        turns, stride, seat, request_size = MESSAGE_HEADER.unpack(header)
        if turns:
            prints.expect(turns if session.batch else 0)
            send(session.reply_to_records(requests.read(turns * stride), stride, seat))
        else:
            send(session.reply_to_line(requests.read(request_size), prints))
    if session.sampler:
        session.sampler.stop()
