"""Reads what a bot's class declares: its parameters, and the files besides its own that decide its play."""

from __future__ import annotations

import glob
import os
import types

from playout_sharing import BotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: Class attributes that speak to Playout.
RESERVED = ("batch", "data_files", "discrete", "full_view")
MAX_TEXT = 4096


def is_value(value: Any) -> bool:
    """Tell whether a parameter can have this default."""
    if type(value) is str:
        return len(value) <= MAX_TEXT
    return type(value) in (bool, int, float) and abs(value) < (2**63 if type(value) is int else float("inf"))


def is_real(value: Any, annotation: Any) -> bool:
    """Tell whether a parameter takes any number, and not only a whole one."""
    return type(value) is float or (type(value) is int and annotation in (float, "float"))


def declared_params(bot_class: Any) -> dict[str, dict[str, Any]]:
    """Return the class's public attributes of plain types, as the answer to the greeting declares them."""
    attributes: dict[str, Any] = {}
    annotations: dict[str, Any] = {}
    for base in reversed(bot_class.__mro__):
        attributes.update(vars(base))
        try:
            annotations.update(getattr(base, "__annotations__", {}))
        except NameError:  # since Python 3.14 they are worked out only now
            continue
    params = {
        name: {"default": value, "real": is_real(value, annotations.get(name))}
        for name, value in attributes.items()
        if not name.startswith("_") and name not in RESERVED and is_value(value)
    }
    ranges = attributes.get("param_ranges", {})
    if not isinstance(ranges, dict):
        raise BotError('param_ranges must be a dict, such as {"risk": (0, 1)}')
    for name, values in ranges.items():
        if name not in params:
            raise BotError(f"param_ranges names {name!r}, but the parameters are: {', '.join(params) or 'none'}")
        params[name].update(read_range(name, values))
    return params


def read_range(name: str, values: Any) -> dict[str, Any]:
    """Read one entry of param_ranges."""
    if isinstance(values, list) and values and all(map(is_value, values)):
        return {"choices": values}
    if isinstance(values, tuple) and len(values) > 1 and values[2:] in ((), ("log",)):
        low, high = values[:2]
        if all(is_value(end) and not isinstance(end, str) for end in (low, high)) and low < high:
            return {"min": float(low), "max": float(high), "log": "log" in values}
    raise BotError(f'the range of {name} must be (low, high), (low, high, "log") or a list of choices')


def set_params(bot_class: Any, declared: dict[str, dict[str, Any]], values: dict[str, Any]) -> None:
    """Set the class's attributes, and a dataclass's defaults for them."""
    init = bot_class.__init__
    is_dataclass = hasattr(bot_class, "__dataclass_fields__") and isinstance(init, types.FunctionType)
    for name, given in values.items():
        value = float(given) if declared[name]["real"] else given
        setattr(bot_class, name, value)
        if is_dataclass and name in (init.__kwdefaults__ or ()):
            init.__kwdefaults__[name] = value
        elif is_dataclass and init.__defaults__:
            names = init.__code__.co_varnames[: init.__code__.co_argcount][-len(init.__defaults__) :]
            init.__defaults__ = tuple(value if names[i] == name else old for i, old in enumerate(init.__defaults__))


def data_files(bot: types.ModuleType, bot_class: Any, params: dict[str, dict[str, Any]]) -> list[str]:
    """Return the files that data_files names, beside the bot or in the working directory."""
    declared = getattr(bot_class, "data_files", ())
    if isinstance(declared, (str, os.PathLike)):
        declared = [declared]
    if not isinstance(declared, (list, tuple)) or not all(isinstance(item, (str, os.PathLike)) for item in declared):
        raise BotError('data_files must be a list of names, such as ["weights.json"]')
    files: list[str] = []
    for item in declared:
        name = os.fspath(item)
        for param in params:
            name = name.replace("{" + param + "}", str(getattr(bot_class, param)))
        found = matching(os.path.dirname(str(bot.__file__)), name) + matching(os.getcwd(), name)
        files += dict.fromkeys(map(os.path.realpath, found)) or [name]  # Playout reports one that is missing
    return files


def matching(folder: str, name: str) -> list[str]:
    """Return the files that a name stands for: itself, all in that folder, or those that match it as a pattern."""
    path = os.path.join(folder, name)
    if os.path.isfile(path):
        return [path]
    pattern = os.path.join(glob.escape(path), "**") if os.path.isdir(path) else os.path.join(glob.escape(folder), name)
    return sorted(filter(os.path.isfile, glob.glob(pattern, recursive=True)))
