"""Speaks Playout's protocol on behalf of a bot that is a Python class.

Each game has a module beside this one, which subclasses Driver and calls serve.
"""

from __future__ import annotations

import _random
import faulthandler
import gc
import io
import json
import os
import random
import signal
import sys
import traceback
import types

from playout_declared import data_files, declared_params, neighbours, set_params
from playout_sampler import Sampler
from playout_sharing import BotError, games_share_state, read_source

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

    Json = dict[str, Any]
    Play = Callable[[Any], object]

PROTOCOL = 1
#: Before Python 3.10, _random.Random(seed) takes the hash of its tuple of arguments for the seed.
SEEDS_BY_HASH = sys.version_info < (3, 10)


class GarbageError(Exception):
    """The bot returned something that is no action. The text says what one looks like."""


class Driver:
    """Turns one game's observations into calls of the user's class."""

    #: The method by which the user's class is told from others in its file.
    method = "action"

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Keep the class and the game's settings. A subclass may check them, and raise BotError."""
        self.bot_class = bot_class
        self.settings: Json = greeting["settings"]
        self.seats: int = greeting["seats"]

    def declines(self) -> str | None:
        """Return the reason why the bot does not play under these settings, if there is one."""
        return None

    def start(self, seat: int, observation: Any) -> Play:
        """Make the bot of one game, given its first observation.

        The result is called with every observation, that first one included. It returns the action, as the game's
        JSON or as an item of a script, or raises GarbageError.
        """
        raise NotImplementedError


def check_method(bot_class: Any, name: str, *parameters: str) -> None:
    """Raise BotError unless the class has a method that takes self and these parameters."""
    wanted = f"def {name}({', '.join(('self', *parameters))})"
    if getattr(bot_class, name, None) in (None, object.__init__):
        raise BotError(f"class {bot_class.__name__} has no method {name}: add {wanted}")
    if takes(bot_class, name, len(parameters)):
        return
    code = getattr(bot_class, name).__code__
    has_self = code.co_varnames[: code.co_argcount][:1] == ("self",)
    problem = "has the wrong parameters" if has_self else "has no self parameter"
    raise BotError(f"line {code.co_firstlineno}: {bot_class.__name__}.{name} {problem}: write {wanted}")


def takes(bot_class: Any, name: str, count: int) -> bool:
    """Tell whether a method can be called with this many arguments besides self."""
    found = next(vars(base)[name] for base in bot_class.__mro__ if name in vars(base))
    if not isinstance(found, types.FunctionType):
        return True
    most, takes_any_number = found.__code__.co_argcount, found.__code__.co_flags & 4
    return most - len(found.__defaults__ or ()) <= count + 1 and (count + 1 <= most or bool(takes_any_number))


class SharedRandom(random.Random):
    """Stands behind the functions of the random module, and draws from the current game's generator.

    Random's methods all draw through self.random and self.getrandbits, so replacing the instance's __dict__ with one
    from new_state switches games in a single step, where getstate and setstate would copy 625 words.
    """

    source: _random.Random
    gauss_next: float | None

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Reseed the current game's generator. Without a seed it goes on as it is, so that the game can be replayed."""
        if a is not None:
            self.setstate(random.Random(a).getstate())

    def getstate(self) -> tuple[Any, ...]:
        """Return the state of the current game's generator."""
        return self.VERSION, self.source.getstate(), self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Restore what getstate returned."""
        self.source.setstate(state[1])
        self.gauss_next = state[2]


def new_state(seed: int) -> Json:
    """Return the __dict__ that gives a SharedRandom a generator of one game's own."""
    source = _random.Random(seed)
    if SEEDS_BY_HASH:
        source.seed(seed)
    return {"source": source, "random": source.random, "getrandbits": source.getrandbits, "gauss_next": None}


def share_random() -> SharedRandom:
    """Put a SharedRandom behind the random module. It must be in place before the bot imports anything."""
    shared = SharedRandom()
    loading = shared.__dict__ = new_state(0)
    for name in random.__all__:
        if isinstance(getattr(random, name), types.MethodType):
            setattr(random, name, getattr(shared, name))
    plain_seed = random.Random.seed
    draws = {"random": lambda: shared.random(), "getrandbits": lambda k: shared.getrandbits(k)}

    def seed_from_game(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, shared.getrandbits(64) if a is None else a, version)
        for name in draws:
            vars(self).pop(name, None)
        # One that is made as the bot loads outlasts each game, so it draws from whichever is current.
        if a is None and shared.__dict__ is loading and type(self) is random.Random:
            vars(self).update(draws)

    vars(random).update(draws)
    random.Random.seed = seed_from_game  # type: ignore[method-assign]
    return shared


class Prints(io.TextIOWrapper):
    """Where a bot prints."""

    def close(self) -> None:
        """Stay open for the other games."""


def take_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep standard input and output for the protocol. The bot reads nothing, and prints to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = Prints(os.fdopen(os.dup(2), "wb"), "utf-8", "backslashreplace", line_buffering=True)
    faulthandler.enable(all_threads=False)
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, all_threads=False)
    return requests, replies


def load(path: str) -> types.ModuleType:
    """Run the bot's file as a module that can import its neighbours."""
    code = compile(read_source(path), path, "exec", dont_inherit=True)
    module = sys.modules["playout_bot"] = types.ModuleType("playout_bot")
    module.__file__ = os.path.abspath(path)
    sys.argv[:] = [path]
    sys.path.insert(0, os.path.dirname(module.__file__))
    exec(code, vars(module))  # noqa: S102 (running the bot is the job)
    return module


def find_class(module: types.ModuleType, method: str) -> Any:
    """Return the module's bot: the class with the given method that no other such class extends."""
    classes = {item for item in vars(module).values() if isinstance(item, type)}
    classes = {item for item in classes if callable(getattr(item, method, None))}
    classes = {item for item in classes if item.__module__ == module.__name__} or classes
    leaves = [item for item in classes if not any(item in other.__mro__[1:] for other in classes)]
    if not leaves:
        raise BotError(f"it has no class with a method named {method}: 'playout bot new' writes one to start from")
    if len(leaves) > 1:
        names = ", ".join(sorted(item.__name__ for item in leaves))
        raise BotError(f"it has several classes with a method named {method} ({names}): keep one bot in each file")
    return leaves[0]


def explain(error: BaseException) -> str:
    """Return a traceback that holds the bot's own frames alone."""
    if isinstance(error, BotError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith("<playout_")]
    return "".join(report.format())


class Session:
    """The games in flight."""

    def __init__(self, driver_class: type[Driver], greeting: Json) -> None:
        """Load the bot, and prepare the answer to the greeting."""
        self.shared = share_random()
        module = load(sys.argv[1])
        bot_class = find_class(module, driver_class.method)
        self.params = declared_params(bot_class)
        set_params(bot_class, self.params, greeting.get("params", {}))
        self.driver = driver_class(bot_class, greeting)
        self.games: dict[int, tuple[Json, Play]] = {}
        declared = getattr(bot_class, "batch", None)
        self.batch = declared if isinstance(declared, bool) else not games_share_state(module)
        self.welcome = {
            "protocol": PROTOCOL,
            "batch": self.batch,
            "full_view": getattr(bot_class, "full_view", False) is True,
            "declines": self.driver.declines(),
            "params": self.params,
            "data_files": neighbours(module) + data_files(module, bot_class, self.params),
        }
        self.sampler = Sampler() if greeting.get("profile") else None

    def respond(self, request: Json) -> Json:
        """Answer a message that holds no turn."""
        try:
            if "params" in request:
                set_params(self.driver.bot_class, self.params, request["params"])
        except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
            return {"error": explain(error)}
        return {"samples": self.sampler.take()} if self.sampler and "samples" in request else {}

    def answer(self, turns: list[Json]) -> list[Json]:
        """Play one turn in each of several games."""
        answers: list[Json] = []
        shared, games = self.shared, self.games
        for turn in turns:
            try:
                if "start" in turn:
                    self.start(turn)
                shared.__dict__, play = games[turn["id"]]
                answers.append({"action": play(turn["observation"])})
            except GarbageError as error:
                answers.append({"garbage": str(error)})
            except BaseException as error:  # noqa: BLE001 (even sys.exit ends only the game that calls it)
                answers.append({"error": explain(error)})
        return answers

    def start(self, turn: Json) -> None:
        """Begin a game, in place of the one that last had its id."""
        seed = turn["start"]["seed"]
        state = self.shared.__dict__ = new_state(seed)
        if not self.batch and "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed % 2**32)
        self.games[turn["id"]] = state, self.driver.start(turn["start"]["seat"], turn["observation"])


def flush(stream: IO[str]) -> None:
    """Flush a stream that the bot may have closed, detached or replaced with None."""
    try:
        stream.flush()
    except (AttributeError, ValueError):
        return


def serve(driver_class: type[Driver]) -> None:
    """Answer Playout until it closes standard input."""
    greeting = json.loads(sys.stdin.buffer.readline())
    requests, replies = take_streams()
    prints = sys.stderr
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=repr).encode

    def send(reply: object) -> None:
        flush(prints)
        flush(sys.stdout)
        replies.write(encode(reply).encode() + b"\n")
        replies.flush()

    gc.set_threshold(20_000)  # or each large message would set off several collections
    try:
        session = Session(driver_class, greeting)
    except BaseException as error:  # noqa: BLE001 (whatever it is, the user must see it)
        send({"error": explain(error)})
        return
    send(session.welcome)
    for line in requests:
        turns = json.loads(line)
        if isinstance(turns, dict) and "id" not in turns:
            send(session.respond(turns))
        else:
            send(session.answer(turns) if session.batch else session.answer([turns])[0])
    if session.sampler:
        session.sampler.stop()
