"""Reads a bot's source for signs that its games share variables, and so must be played one at a time.

A wrong yes costs only speed. What this misses, 'playout bot check' can still find.
"""

from __future__ import annotations

import ast
import collections
import enum
import os
import sys
import types

CONTAINERS = (list, dict, set, bytearray, collections.deque)
#: What holds no state of its own. A slot belongs to a class, but its value to each instance.
UNCHANGING = (types.FunctionType, types.MemberDescriptorType, int, float, str, type(None))
#: Methods that change their object, and functions that change their first argument.
METHODS = {"add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "pop", "popitem", "popleft"}
METHODS |= {"remove", "reverse", "rotate", "seed", "setdefault", "sort", "update"}
FUNCTIONS = {"heappop", "heappush", "next", "setattr", "shuffle"}


class BotError(Exception):
    """The bot's file is not written as the game needs. The text says how to mend it."""


def own_modules(bot: types.ModuleType) -> dict[types.ModuleType, str]:
    """Return the bot's module and the neighbours that it has imported, each with its file."""
    found = {bot: str(bot.__file__)}
    folder = os.path.dirname(found[bot])
    for name, module in sys.modules.copy().items():
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        if file.endswith(".py") and file.startswith(os.path.join(folder, name.partition(".")[0])):
            found[module] = file
    return found


def read_source(path: str) -> str | bytes:
    """Return a file in a form that compile takes."""
    with open(path, "rb") as file:
        source = file.read()
    return source.decode("utf-16") if source.startswith((b"\xff\xfe", b"\xfe\xff")) else source


def last_name(node: ast.AST) -> str:
    """Return grid for grid, self.grid or grid[3], and type for type(self)."""
    while isinstance(node, (ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def changed_name(node: ast.AST) -> str:
    """Return the name of what this code changes in place, if anything."""
    if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
        return last_name(node.value)
    if isinstance(node, ast.Call) and node.args and last_name(node.func) in FUNCTIONS:
        return last_name(node.args[0])
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in METHODS:
        return last_name(node.func.value)
    return ""


def games_share_state(bot: types.ModuleType) -> bool:
    """Tell whether games could change something that belongs to a module or a class, or draw from numpy's generator."""
    modules = own_modules(bot)
    own = {module.__name__ for module in modules}
    classes = [item for module in modules for item in vars(module).values() if isinstance(item, type)]
    owners = [*modules, *(item for item in classes if item.__module__ in own and not issubclass(item, enum.Enum))]
    shared = {"cls", "type", "__class__"}
    for name, value in (item for owner in owners for item in vars(owner).items() if not item[0].startswith("__")):
        # These may be changed under another name, or by methods of their own.
        if type(value) in CONTAINERS or isinstance(value, dict):
            if not value and name != "_field_defaults":  # which every named tuple has
                return True
        elif type(value) in owners and not isinstance(value, (tuple, type)):
            return True
        # Each game has its own generator behind the random module.
        if not isinstance(value, UNCHANGING) and name != "random":
            shared.add(name)
    trees = [ast.parse(read_source(file)) for file in modules.values()]
    functions = [node for tree in trees for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.Lambda))]
    nodes = [node for function in functions for node in ast.walk(function)]
    if "numpy" in sys.modules and ("numpy.random" in sys.modules or any(last_name(node) == "random" for node in nodes)):
        return True
    return any(isinstance(node, ast.Global) or changed_name(node) in shared for node in nodes)
