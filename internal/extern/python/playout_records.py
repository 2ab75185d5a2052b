"""Reads the records of a game's flat view."""

from __future__ import annotations

import math
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MESSAGE_HEADER = struct.Struct("<IIII")  # turns, the bytes of each, the seat, the bytes of a request
TURN_HEADER = struct.Struct("<IIQ")  # the game's id, the number of its turn, its seed
REPLY_HEADER = struct.Struct("<II")  # turns, the bytes of the notes
CODES = {"bool": "?", "uint8": "B", "int16": "h", "int32": "i", "float32": "f", "float64": "d"}


class Field:
    """A number or an array in a record."""

    def __init__(self, described: dict[str, Any], earlier: dict[str, Field]) -> None:
        """Read a field of a layout's JSON."""
        self.offset: int = described["offset"]
        self.shape: tuple[int, ...] = tuple(described.get("shape", ()))
        self.values: list[str] = described.get("values", [])
        self.rows: list[str] = described.get("rows", [])
        self.count = earlier.get(described.get("count", ""))
        self.code = CODES[described["type"]]
        element = struct.Struct("<" + self.code)
        self.unpack, self.step, self.length = element.unpack_from, element.size, math.prod(self.shape)

    def get(self, record: bytes, i: int = 0) -> Any:
        """Return one element, counted in row-major order."""
        return self.unpack(record, self.offset + i * self.step)[0]

    def raw(self, record: bytes) -> bytes:
        """Return the bytes of an array."""
        return record[self.offset : self.offset + self.length * self.step]

    def read(self, record: bytes) -> Any:
        """Return the number, or a flat list of the elements in use. A value that has a name is given by that."""
        if not self.shape:
            value = self.unpack(record, self.offset)[0]
            return self.values[value] if self.values else value
        length = self.length // self.shape[0] * self.count.get(record) if self.count else self.length
        elements = struct.unpack_from(f"<{length}{self.code}", record, self.offset)
        return [self.values[value] for value in elements] if self.values else [*elements]


class Layout(dict):  # type: ignore[type-arg]
    """The fields of a record, by name."""

    def __init__(self, described: dict[str, Any]) -> None:
        """Read a layout's JSON."""
        self.size: int = described["size"]
        for field in described["fields"] or ():
            self[field["name"]] = Field(field, self)

    def format(self, names: list[str], size: int) -> str:
        """Return the struct format of some fields, in order, of a record that is cut to a size.

        An array is one value, its bytes, but for the last field, which has a value for each element that fits.
        """
        text, end = "", 0
        for name in names:
            field = self[name]
            length = min(field.length, (size - field.offset) // field.step)
            as_bytes = field.shape and name != names[-1]
            text += f"{field.offset - end}x" + (f"{length * field.step}s" if as_bytes else f"{length}{field.code}")
            end = field.offset + length * field.step
        return f"{text}{size - end}x"
