"""The real ViZDoom engine, with Playout's observations."""

import importlib
import math
import os
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._errors import PlayoutError
from ._vizdoom_config import LISTED_OBJECTS, Config

Arrays = dict[str, NDArray[Any]]

_TIC_CAP = 21_000  # of an episode without a timeout, as in Playout's engine

# Playout's kinds, by ViZDoom's class names. The dead have names of their own, and so are nothing.
_KINDS = {
    "DoomPlayer": "player",
    "Zombieman": "zombieman",
    "ShotgunGuy": "shotgun_guy",
    "ChaingunGuy": "chaingun_guy",
    "DoomImp": "imp",
    "Demon": "demon",
    "MarineChainsawVzd": "chainsaw_marine",
    "Cacodemon": "cacodemon",
    "DoomImpBall": "fireball",
    "Rocket": "rocket",
    "Medikit": "medkit",
    "GreenArmor": "vest",
}
_MISSILES = ("DoomImpBall", "Rocket")


class Translator:
    """Turns the parts of a ViZDoom state into what Playout's engine shows."""

    def __init__(self, kinds: Sequence[str], walls: Sequence[Sequence[float]]) -> None:
        self._numbers = {name: kinds.index(kind) for name, kind in _KINDS.items()}
        ends = np.array(walls, float).view(complex)
        self._starts, self._alongs = ends[:, 0], ends[:, 1] - ends[:, 0]

    def _kind(self, name: str, velocity_x: float, velocity_y: float) -> int:
        exploding = name in _MISSILES and velocity_x == velocity_y == 0
        return 0 if exploding else self._numbers.get(name, 0)

    def objects(self, things: Iterable[Any], x: float, y: float, angle: float) -> NDArray[np.float32]:
        """List the nearest things whose centres are in view of a player at x, y."""
        eye, turn = complex(x, y), complex(math.cos(math.radians(angle)), -math.sin(math.radians(angle)))
        seen = []
        for thing in things:
            line = complex(thing.position_x, thing.position_y) - eye
            at = line * turn  # ahead, and to the left
            if abs(at.imag) <= at.real and thing.name != "DoomPlayer":
                kind = self._kind(thing.name, thing.velocity_x, thing.velocity_y)
                if kind:
                    seen.append((abs(at), thing.id, kind, math.degrees(math.atan2(at.imag, at.real)), line))
        listed = np.zeros((LISTED_OBJECTS, 3), np.float32)
        if seen:
            seen.sort()
            rows = np.array([(kind, distance, bearing) for distance, _, kind, bearing, _ in seen])
            rows = rows[self._in_sight(eye, np.array([thing[-1] for thing in seen]))][:LISTED_OBJECTS]
            listed[: len(rows)] = rows
        return listed

    def _in_sight(self, eye: complex, lines: NDArray[Any]) -> Any:
        """Tell which lines from the eye cross no wall. Two segments cross if each has the other's ends on both sides."""
        lines, starts, alongs = lines[:, None], self._starts - eye, self._alongs

        def left(a: NDArray[Any], b: NDArray[Any]) -> Any:
            return (a.conjugate() * b).imag > 0

        crossed = (left(alongs, -starts) != left(alongs, lines - starts)) & (
            left(lines, starts) != left(lines, starts + alongs)
        )
        return ~crossed.any(axis=1)

    def labels(self, buffer: NDArray[np.uint8], labels: Iterable[Any]) -> NDArray[np.uint8]:
        """Number kinds, where ViZDoom numbers the things of each frame, and gives floor and ceiling 1."""
        table = np.zeros(256, np.uint8)
        for label in labels:
            table[label.value] = self._kind(label.object_name, label.object_velocity_x, label.object_velocity_y)
        table[:2] = 0
        return table.take(buffer)


def _import_vizdoom() -> Any:
    try:
        return importlib.import_module("vizdoom")
    except ImportError as error:
        raise PlayoutError(
            f"backend='vizdoom' needs ViZDoom ({error}): install it, or use backend='playout'"
        ) from error


def _configure(vizdoom: Any, config: Config, folder: str) -> Any:
    """Let ViZDoom read the file for its pixels, and then set all that Playout has read from it."""
    file, game = config.file, vizdoom.DoomGame()
    stock = os.path.join(vizdoom.scenarios_path, file["scenario"])
    game.set_doom_config_path(os.path.join(folder, "engine.ini"))  # or it would read and write one where Python runs
    game.load_config(file["file"] or stock + ".cfg")
    with open(keywords := os.path.join(folder, "keywords.cfg"), "w", encoding="utf-8") as out:
        out.write("\n".join(line for line in config.lines if "reward" not in line))  # it would warn of some
    game.load_config(keywords)

    game.set_doom_scenario_path(stock + ".wad")
    game.clear_game_args()
    if file["scenario"] == "predict_position":
        game.add_game_args("+sv_noautoaim 1")
    game.set_window_visible(False)
    game.set_doom_skill(file["skill"])
    game.set_episode_start_time(file["start_time"])
    game.set_episode_timeout(file["timeout"])
    game.set_living_reward(file["living_reward"])
    game.set_death_penalty(file["death_penalty"])
    if hasattr(game, "set_kill_reward"):  # 1.2.5 has none, so step pays it
        game.set_kill_reward(0)
    game.set_available_buttons([getattr(vizdoom.Button, name) for name in config.buttons])
    game.set_available_game_variables([getattr(vizdoom.GameVariable, name) for name in config.variables])

    size = f"RES_{file['width']}X{file['height']}" if config.planes else "RES_160X120"
    game.set_screen_resolution(getattr(vizdoom.ScreenResolution, size))
    colour = "screen" in config.planes and not file["gray"]
    game.set_screen_format(vizdoom.ScreenFormat.RGB24 if colour else vizdoom.ScreenFormat.GRAY8)
    game.set_render_weapon(file["weapon"])
    game.set_render_hud(file["hud"])
    game.set_depth_buffer_enabled("depth" in config.planes)
    game.set_labels_buffer_enabled("labels" in config.planes)
    game.set_objects_info_enabled(config.objects or game.is_objects_info_enabled())
    return game


def _stop(game: Any, folder: "tempfile.TemporaryDirectory[str]", owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's engine alone
        game.close()
        folder.cleanup()


class BridgeEnv(gymnasium.Env[Arrays, Any]):
    """Plays the part of DoomEnv under VizdoomEnv. ViZDoom cannot copy an episode, so a copy must be reset."""

    def __init__(self, config: Config) -> None:
        vizdoom = _import_vizdoom()
        self._config = config
        self._translator = Translator(config.kinds, config.file["walls"])
        self._shapes = config.space_of(config.planes + ["objects"] * config.objects)
        self.observation_space = self._shapes
        self.action_space = spaces.MultiBinary(max(len(config.buttons), 1))
        self._place = [getattr(vizdoom.GameVariable, name) for name in ("POSITION_X", "POSITION_Y", "ANGLE")]
        self._kill_count = vizdoom.GameVariable.KILLCOUNT
        self._tics: int | None = None
        self._kills = 0.0
        folder = tempfile.TemporaryDirectory()
        self.game = _configure(vizdoom, config, folder.name)
        self._stop = weakref.finalize(self, _stop, self.game, folder, os.getpid())
        self.game.init()

    def __reduce__(self) -> tuple[Any, ...]:
        return BridgeEnv, (self._config,)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self.game.set_seed(seed % 2**32)
        self.game.new_episode()
        self._tics, self._kills = 0, self.game.get_game_variable(self._kill_count)
        return self._observe(), {"tic": 0}

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        if self._tics is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        file, game = self._config.file, self.game
        last = file["timeout"] or _TIC_CAP
        tics = min(self._config.frame_skip, last - self._tics)
        reward = game.make_action(action.tolist(), tics)
        self._tics += tics
        if file["extra_kill_reward"]:
            before, self._kills = self._kills, game.get_game_variable(self._kill_count)
            reward += file["extra_kill_reward"] * (self._kills - before)
        ended = game.is_episode_finished()
        return self._observe(), reward, ended, not ended and self._tics == last, {"tic": self._tics}

    def close(self) -> None:
        self._stop()

    def _observe(self) -> Arrays:
        state, config = self.game.get_state(), self._config
        if state is None:
            return {name: np.zeros(box.shape or (), box.dtype) for name, box in self._shapes.items()}
        shown = {}
        if "screen" in config.planes:
            shown["screen"] = np.atleast_3d(state.screen_buffer)
        if "depth" in config.planes:
            shown["depth"] = np.atleast_3d(state.depth_buffer)
        if "labels" in config.planes:
            shown["labels"] = np.atleast_3d(self._translator.labels(state.labels_buffer, state.labels))
        if config.objects:
            shown["objects"] = self._translator.objects(state.objects, *map(self.game.get_game_variable, self._place))
        if config.variables:
            shown["gamevariables"] = state.game_variables.astype(np.float32)
        return shown
