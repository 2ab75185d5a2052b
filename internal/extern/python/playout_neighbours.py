"""Finds the modules that a bot imports from its own folder."""

from __future__ import annotations

import ast
import os
import sys
import types
from importlib import machinery

from playout_sharing import own_modules, read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def is_installed(name: str, folder: str) -> bool:
    """Tell whether Python has a module of this name without looking in the folder."""
    spec = machinery.PathFinder.find_spec(name, [path for path in sys.path if path != folder])
    return name in sys.builtin_module_names or (spec is not None and spec.loader is not None)


def parse(file: str) -> list[ast.AST]:
    """Return every node of a source file, or none if it cannot be read."""
    try:
        return list(ast.walk(ast.parse(read_source(file))))
    except (OSError, SyntaxError, ValueError):
        return []


def names_used(file: str, module: str) -> set[str]:
    """Return the names that a file takes from a module."""
    nodes = parse(file)
    imports = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    aliases = {alias.asname or module for alias in imports if alias.name == module}
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in aliases}
    froms = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == module]
    return used | {alias.name for node in froms for alias in node.names}


def names_defined(file: str) -> set[str]:
    """Return the names of a file's functions, classes and variables."""
    nodes = parse(file)
    names = {node.name for node in nodes if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    return names | {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def means_neighbour(importer: str, name: str, folder: str) -> bool:
    """Tell whether an import is of the folder's module of that name, if there is one.

    One that is named like an installed module may be a helper or a rival. A helper defines all that is asked of it.
    """
    if not is_installed(name, folder):
        return True
    files = [os.path.join(folder, name + ".py"), os.path.join(folder, name, "__init__.py")]
    defined = {item for file in files for item in names_defined(file)}
    used = names_used(importer, name) if defined else set()
    return bool(used) and used <= defined


class NeighbourFinder(machinery.FileFinder):
    """Finds the modules beside a bot, where a rival's file may have any name.

    No library finds one, whether in place of an installed module or as an optional import.
    """

    def __init__(self, folder: str) -> None:
        """Look for the usual kinds of file."""
        super().__init__(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )

    def find_spec(self, fullname: str, target: types.ModuleType | None = None) -> machinery.ModuleSpec | None:
        """Answer only the code of the folder."""
        spec = super().find_spec(fullname, target)
        if spec is None:
            return None
        frame = sys._getframe(1)  # inspect is slow to import
        while frame.f_back and "importlib" in str(frame.f_globals.get("__name__")):
            frame = frame.f_back
        importer = str(frame.f_globals.get("__file__", self.path))
        is_own = os.path.join(importer, "").startswith(os.path.join(self.path, ""))
        return spec if is_own and means_neighbour(importer, fullname, self.path) else None


def imported_by(file: str, folder: str) -> Iterator[str]:
    """Yield the files that a file's import statements would find in the bot's folder, whether or not they have run."""
    for node in parse(file):
        if isinstance(node, ast.Import):
            start, names = folder, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = os.path.normpath(os.path.join(file, *[".."] * node.level)) if node.level else folder
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            if not getattr(node, "level", 0) and not means_neighbour(file, name.partition(".")[0], folder):
                continue
            path = start
            for part in filter(None, name.split(".")):
                path = os.path.join(path, part)
                yield from filter(os.path.isfile, (path + ".py", os.path.join(path, "__init__.py")))


def neighbours(bot: types.ModuleType) -> list[str]:
    """Return the other source files in the bot's folder that it imports, at once or later."""
    own = str(bot.__file__)
    found = list(own_modules(bot).values())
    for file in found:  # which grows
        found.extend(set(imported_by(file, os.path.dirname(own))).difference(found))
    return sorted(set(found) - {own})
