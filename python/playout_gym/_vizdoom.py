"""Stand-ins for ViZDoom's Gymnasium environment, on Playout's engine or on the real one."""

import os
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from ._attributes import Attributes
from ._bridge import BridgeEnv
from ._doom import DoomEnv, DoomVectorEnv
from ._vizdoom_config import PLANES, Config

Arrays = dict[str, NDArray[Any]]
Info = dict[str, Any]
Backend = Literal["playout", "vizdoom"]

_KEYS = (*PLANES, "objects", "gamevariables")  # in ViZDoom's order, where a Dict space sorts them
_IDS = {
    "Basic": "basic",
    "Corridor": "deadly_corridor",
    "DefendCenter": "defend_the_center",
    "DefendLine": "defend_the_line",
    "HealthGathering": "health_gathering",
    "MyWayHome": "my_way_home",
    "PredictPosition": "predict_position",
    "TakeCover": "take_cover",
}


def register() -> None:
    """Register ViZDoom's ids, under Playout/."""
    for name, scenario in _IDS.items():
        gymnasium.register(
            id=f"Playout/Vizdoom{name}-v0",
            entry_point="playout_gym:VizdoomEnv",
            vector_entry_point="playout_gym:VizdoomVectorEnv",
            kwargs={"level": f"{scenario}.cfg"},
        )


def _blank(planes: Arrays) -> Arrays:
    return {name: np.zeros_like(plane) for name, plane in planes.items()}


class _Described:
    """The attributes that both kinds of environment take from the file."""

    def _describe(self, config: Config) -> None:
        self._config = config
        self._keys = [name for name in _KEYS if name in config.observation_space.spaces]
        self._first_seed: int | None = config.file["seed"]
        self.frame_skip, self.max_buttons_pressed = config.frame_skip, config.max_buttons_pressed
        self.buttons, self.variables, self.kinds = config.buttons, config.variables, config.kinds
        self.button_map = config.button_map

    def __copy__(self) -> Any:
        """Copy deeply, since two environments that shared an engine would play one game."""
        return deepcopy(self)

    def _observed(self, planes: Arrays) -> Arrays:
        return {name: planes[name] for name in self._keys}


class VizdoomEnv(gymnasium.Env[Arrays, Any], _Described):
    """ViZDoom's Gymnasium environment for one of its eight classic scenarios.

    level is the path of a .cfg file, or the name of one of ViZDoom's own, such as "basic.cfg". Further keywords are
    keys of that file, such as screen_format="GRAY8". observe replaces the file's buffers by any of "screen", "depth",
    "labels" and "objects". backend="vizdoom" plays on the real engine, which must be installed.

    As in ViZDoom 1.2.5, a timeout terminates an episode, the last observation is all zeros, and info is empty.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 35}  # noqa: RUF012

    def __init__(
        self,
        level: "str | os.PathLike[str]",
        frame_skip: int = 1,
        max_buttons_pressed: int = 1,
        render_mode: str | None = None,
        *,
        backend: Backend = "playout",
        observe: str | Sequence[str] | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **keys: object,
    ) -> None:
        config = Config(level, frame_skip, max_buttons_pressed, render_mode, backend, observe, program, keys)
        self._describe(config)
        self.render_mode = render_mode
        self.observation_space, self.action_space = config.observation_space, config.action_space
        self._engine: gymnasium.Env[Arrays, Any] = (
            BridgeEnv(config) if backend == "vizdoom" else DoomEnv(**config.keywords())
        )
        self._running = False
        self._picture: NDArray[np.uint8] | None = None

    @property
    def game(self) -> Any:
        """ViZDoom's DoomGame."""
        if isinstance(self._engine, BridgeEnv):
            return self._engine.game
        raise AttributeError("only backend='vizdoom' has a DoomGame: name what you need in available_game_variables")

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Arrays, Info]:
        """Start the next episode. A seed in the file counts for the first. As in ViZDoom, options mean nothing."""
        seed, self._first_seed = self._first_seed if seed is None else seed, None
        super().reset(seed=seed)
        planes, _ = self._engine.reset(seed=seed)
        self._running = True
        return self._show(planes), {}

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Info]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("call reset before the first step of each episode")
        planes, reward, terminated, truncated, info = self._engine.step(self._config.pressed(action, ()))
        if truncated and self._config.timed_out(info["tic"]):
            terminated, truncated = True, False
        self._running = not (terminated or truncated)
        return self._show(_blank(planes) if terminated else planes), float(reward), terminated, truncated, {}

    def render(self) -> Any:
        return None if self._picture is None else self._picture.copy()

    def close(self) -> None:
        self._engine.close()

    def _show(self, planes: Arrays) -> Arrays:
        if self.render_mode:
            self._picture = self._config.picture(planes)
        return self._observed(planes)


def _bridge(config: Config, max_episode_steps: int | None) -> gymnasium.Env[Arrays, Any]:
    return BridgeEnv(config) if max_episode_steps is None else TimeLimit(BridgeEnv(config), max_episode_steps)


class VizdoomVectorEnv(VectorEnv[Arrays, Any, NDArray[Any]], _Described, Attributes):
    """What a SyncVectorEnv of VizdoomEnv gives. Playout's engine steps them all with one message, on `workers` cores."""

    metadata: dict[str, Any] = {**VizdoomEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        level: "str | os.PathLike[str]",
        frame_skip: int = 1,
        max_buttons_pressed: int = 1,
        render_mode: str | None = None,
        *,
        backend: Backend = "playout",
        observe: str | Sequence[str] | None = None,
        program: "str | os.PathLike[str] | None" = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        copy: bool = True,
        observation_mode: str = "same",
        workers: int = 1,
        **keys: object,
    ) -> None:
        self.closed = True  # until there is an engine to close
        config = Config(level, frame_skip, max_buttons_pressed, render_mode, backend, observe, program, keys)
        self._describe(config)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        max_episode_steps = None if max_episode_steps == -1 else max_episode_steps  # as make has it
        options: Info = {"autoreset_mode": self.autoreset_mode, "copy": copy, "observation_mode": observation_mode}
        self._engine: VectorEnv[Arrays, Any, NDArray[Any]]
        if backend == "playout":
            options.update(max_episode_steps=max_episode_steps, workers=workers)
            self._engine = DoomVectorEnv(num_envs, **options, **config.keywords())
        elif workers == 1:
            self._engine = SyncVectorEnv([partial(_bridge, config, max_episode_steps)] * num_envs, **options)
        else:
            raise ValueError("workers is for Playout's engine: for ViZDoom on several cores, use an AsyncVectorEnv")
        self.closed = False
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.num_envs, self.render_mode, self.copy = num_envs, render_mode, copy
        self.single_observation_space, self.single_action_space = config.observation_space, config.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._max_steps = max_episode_steps or np.inf
        self._shown: Arrays = {}
        self._attributes: dict[str, tuple[Any, ...]] = {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Arrays, Info]:
        """Start new episodes, everywhere or where the option "reset_mask" is true. Seed s gives s, s + 1, ..."""
        seeds: Any = self._first_seed if seed is None else seed
        self._first_seed = None
        mask = {name: value for name, value in (options or {}).items() if name == "reset_mask"}
        planes, _ = self._engine.reset(seed=seeds, options=mask or None)
        self._np_random, self._np_random_seed = self._engine._np_random, self._engine._np_random_seed
        return self._show(planes), {}

    def step(self, actions: Any) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        planes, rewards, terminated, truncated, told = self._engine.step(
            self._config.pressed(actions, (self.num_envs,))
        )
        if truncated.any():
            tics = told.get("final_info", told)["tic"]
            timed_out = truncated & self._config.timed_out(tics)
            terminated = terminated | timed_out
            truncated = truncated & (~timed_out | (tics > (self._max_steps - 1) * self.frame_skip))
        infos: Info = {}
        if "final_obs" in told:
            finals = told["final_obs"]
            for index in np.flatnonzero(told["_final_obs"]):
                final = self._observed(finals[index])
                finals[index] = _blank(final) if terminated[index] else final
            infos = {
                "final_obs": finals,
                "_final_obs": told["_final_obs"],
                "final_info": {},
                "_final_info": told["_final_info"],
            }
        elif terminated.any():
            for plane in planes.values():
                plane[terminated] = 0
        return self._show(planes), rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...] | None:
        if not self._shown:
            return None
        rows = ({name: plane[index] for name, plane in self._shown.items()} for index in range(self.num_envs))
        return tuple(map(self._config.picture, rows))

    def close_extras(self, **kwargs: Any) -> None:
        self._engine.close()

    def _show(self, planes: Arrays) -> Arrays:
        if self.render_mode:
            self._shown = {name: plane.copy() for name, plane in planes.items()}
        return self._observed(planes)
