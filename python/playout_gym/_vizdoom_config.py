"""What a ViZDoom .cfg file and the keywords make of an environment: its spaces and the settings of both engines."""

import itertools
import json
import os
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._errors import PlayoutError
from ._program import find_program

BACKENDS = ("playout", "vizdoom")
PLANES = ("screen", "depth", "labels")
LISTED_OBJECTS = 16
_MAX_DISTANCE = 2048
_DESCRIPTION_FORMAT = 1
_USAGE_STATUS = 2
_LABEL_COLOURS = np.array(
    [(0, 0, 0)] + [(64 + k * 67 % 192, 64 + k * 109 % 192, 64 + k * 151 % 192) for k in range(255)]
)


def _line(key: str, value: object) -> str:
    def word(item: object) -> str:
        if key.endswith("_path") and isinstance(item, (str, os.PathLike)):
            return os.path.abspath(item)
        return str(getattr(item, "name", item))  # ViZDoom's own enumerations have names

    return (
        f"{key} = {{ {' '.join(map(word, value))} }}" if isinstance(value, (list, tuple)) else f"{key} = {word(value)}"
    )


def _describe(level: str, lines: Sequence[str], program: "str | os.PathLike[str] | None") -> dict[str, Any]:
    path = find_program(program)
    done = subprocess.run([path, "doom", "config", "--", level, *lines], capture_output=True, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise ValueError(reason) if done.returncode == _USAGE_STATUS else PlayoutError(reason)
    description: dict[str, Any] = json.loads(done.stdout)
    if description["format"] != _DESCRIPTION_FORMAT:
        raise PlayoutError(f"{path} and this package do not match: install both from one release")
    return description


def _check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise ValueError(f"unknown {name} {value!r}: choose from {', '.join(map(repr, choices))}")


class Config:
    """Holds no process, and does not read the file again, so it can be pickled."""

    def __init__(
        self,
        level: "str | os.PathLike[str]",
        frame_skip: int,
        max_buttons_pressed: int,
        render_mode: str | None,
        backend: str,
        observe: str | Sequence[str] | None,
        program: "str | os.PathLike[str] | None",
        keys: Mapping[str, object],
    ) -> None:
        _check_choice("backend", backend, BACKENDS)
        if render_mode == "human":
            raise ValueError(
                "for a window, give render_mode='human' to gymnasium.make, or wrap 'rgb_array' in HumanRendering"
            )
        _check_choice("render_mode", render_mode, (None, "rgb_array"))
        if not isinstance(frame_skip, (int, np.integer)) or frame_skip < 1:
            raise ValueError(f"frame_skip is {frame_skip!r}: it must be a whole number from 1")
        self.frame_skip, self.program = int(frame_skip), program
        self.lines = [_line(key, value) for key, value in keys.items()]
        self.file = file = _describe(os.fspath(level), self.lines, program)
        for note in file["notes"]:
            warnings.warn(f"{os.fspath(level)}: {note}", stacklevel=3)
        self.buttons: tuple[str, ...] = tuple(file["buttons"])
        self.variables: tuple[str, ...] = tuple(file["variables"])
        self.kinds: tuple[str, ...] = tuple(file["kinds"])

        self.buffers = [plane for plane in PLANES if file.get(plane, True)]
        observed = self.buffers if observe is None else [observe] if isinstance(observe, str) else list(observe)
        for name in observed or [""]:
            _check_choice("observation", name, (*PLANES, "objects"))
        self.objects = "objects" in observed
        self.planes = [plane for plane in PLANES if plane in observed or (render_mode and plane in self.buffers)]
        self.observation_space = self.space_of(observed)
        self._choose_actions(max_buttons_pressed)

    def space_of(self, names: Sequence[str]) -> spaces.Dict:
        boxes: dict[str, spaces.Space[Any]] = {}
        for name in names:
            if name == "objects":
                low, high = np.array([[0, 0, -180], [len(self.kinds) - 1, _MAX_DISTANCE, 180]], np.float32)
                boxes[name] = spaces.Box(np.tile(low, (LISTED_OBJECTS, 1)), np.tile(high, (LISTED_OBJECTS, 1)))
            else:
                channels = 3 if name == "screen" and not self.file["gray"] else 1
                boxes[name] = spaces.Box(0, 255, (self.file["height"], self.file["width"], channels), np.uint8)
        if self.variables:
            most = float(np.finfo(np.float32).max)
            boxes["gamevariables"] = spaces.Box(-most, most, (len(self.variables),), np.float32)
        return spaces.Dict(boxes)

    def _choose_actions(self, most: int) -> None:
        count = len(self.buttons)
        if most < 0:  # the type of this error is ViZDoom's
            raise RuntimeError(f"max_buttons_pressed is {most}: it must be 0, for any number, or more")
        if most > count > 0:
            warnings.warn(f"max_buttons_pressed is {most}, and there are only {count} buttons", stacklevel=4)
            most = count
        self.max_buttons_pressed = most
        # Counting in binary, with the first button as the highest bit.
        rows = [row for row in itertools.product((0, 1), repeat=count) if sum(row) <= most]
        self.button_map = np.array(rows, np.int8)
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(rows)) if most else spaces.MultiDiscrete([2] * count)

    def pressed(self, actions: object, batch_shape: tuple[int, ...]) -> NDArray[np.int8]:
        """Turn actions into a 0 or 1 for each of the engine's buttons."""
        given = np.asarray(actions)
        discrete = self.max_buttons_pressed > 0
        shape, limit = (batch_shape, len(self.button_map)) if discrete else ((*batch_shape, len(self.buttons)), 2)
        whole = given.dtype.kind in "iub" or (given.dtype.kind == "f" and (given == given.round()).all())
        if given.shape != shape or not whole or not ((given >= 0) & (given < limit)).all():
            raise ValueError(f"actions must be integers from 0 to {limit - 1} in the shape {shape}, not {actions!r}")
        if not self.buttons:
            return np.zeros((*batch_shape, 1), np.int8)
        return self.button_map[given.astype(np.intp)] if discrete else given.astype(np.int8)

    def keywords(self) -> dict[str, Any]:
        """Return the keywords of the DoomEnv that plays this game."""
        same = ("scenario", "skill", "start_time", "timeout", "living_reward", "death_penalty", "kill_reward")
        keywords = {name: self.file[name] for name in same}
        keywords.update(actions="multi_binary", program=self.program, frame_skip=self.frame_skip)
        keywords.update(buttons=self.buttons or "ATTACK", variables=self.variables or None)
        if self.planes:
            keywords.update(observe="frame", frame_size=(self.file["width"], self.file["height"]), camera="vizdoom")
            keywords.update(planes=self.planes + ["objects"] * self.objects)
            keywords.update(grayscale=(self.file["gray"] and "screen" in self.planes) or None)
            keywords.update(status_bar=self.file["status_bar"], weapon=self.file["weapon"])
        return keywords

    def timed_out(self, tics: Any) -> Any:
        """Tell whether episodes of these lengths have reached the file's timeout."""
        return tics >= (self.file["timeout"] or np.inf)

    def picture(self, planes: Mapping[str, NDArray[Any]]) -> NDArray[np.uint8]:
        """Put the file's buffers side by side, in RGB."""
        parts = [_LABEL_COLOURS[planes[name][..., 0]] if name == "labels" else planes[name] for name in self.buffers]
        return np.concatenate([np.broadcast_to(part, (*part.shape[:2], 3)) for part in parts], axis=1).astype(np.uint8)
