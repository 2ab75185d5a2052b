"""What the adapter of a game builds on."""

from __future__ import annotations

import traceback
import types

from playout_sharing import BotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from playout_records import Layout

    Json = dict[str, Any]
    Play = Callable[[Any], Any]


class GarbageError(Exception):
    """The bot returned something that is no action. The text says what one looks like."""


class Driver:
    """Turns one game's observations into calls of the user's class."""

    #: The method by which the user's class is told from others in its file.
    method = "action"
    #: Observations come as the flat view's records, and not as JSON.
    reads_records = False
    #: Actions are returned as its records too.
    writes_records = False

    def __init__(self, bot_class: Any, greeting: Json) -> None:
        """Keep the class and the game's settings. A subclass may check them, and raise BotError."""
        self.bot_class = bot_class
        self.settings: Json = greeting["settings"]
        self.seats: int = greeting["seats"]

    def declines(self) -> str | None:
        """Return the reason why the bot does not play under these settings, if there is one."""
        return None

    def learn(self, observation: Layout, action: Layout) -> None:
        """Take the layouts of the records, before the first game."""

    def unpacks(self, size: int) -> str:
        """Return the format, for the module struct, of a record that is cut to this size after the last row in use.

        An observation is the game's id, the number of its turn, and then these values.
        """
        return f"{size}s"

    def start(self, seat: int, observation: Any) -> tuple[Any, Play]:
        """Make the bot of one game, given its first observation, and return it with a function.

        That is called with every observation, the first one included. It returns the action, as the game's JSON, as
        an item of a script or as a record, or raises GarbageError.
        """
        raise NotImplementedError


class Settings(dict):  # type: ignore[type-arg]
    """A game's public settings, by key or by attribute. All games share them, so they cannot be changed."""

    def __init__(self, values: Json) -> None:
        """Make each an attribute too."""
        super().__init__(values)
        vars(self).update(values)

    def refuse(self, *_: Any, **__: Any) -> Any:
        """Stand in for each method that would change them."""
        raise TypeError("the settings cannot be changed: copy them with dict(settings)")

    __setitem__ = __setattr__ = __delitem__ = clear = pop = popitem = setdefault = update = refuse

    def __reduce__(self) -> tuple[Any, ...]:
        """Let them be copied."""
        return Settings, (dict(self),)


def frozen(value: Any) -> Any:
    """Return a JSON value that cannot be changed."""
    if isinstance(value, dict):
        return Settings({key: frozen(item) for key, item in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, list) else value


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


def explain(error: BaseException) -> str:
    """Return a traceback that holds the bot's own frames alone."""
    if isinstance(error, BotError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith("<playout_")]
    return "".join(report.format())


def fault_of(error: BaseException) -> Json:
    """Return the answer for a turn that raised."""
    return {"garbage": str(error)} if isinstance(error, GarbageError) else {"error": explain(error)}
