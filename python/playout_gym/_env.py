"""The Env and the VectorEnv."""

import os
from collections.abc import Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._server import RESET, STAY, Arrays, Server

ActionStyle = Literal["discrete", "multi_binary"]
Info = dict[str, Any]

_TICS_PER_SECOND = 35
_RENDER_SIZE = (320, 240)


class _Batch:
    """What both kinds of environment share: a server, its spaces, and the meaning of its replies."""

    def __init__(
        self,
        envs: int,
        actions: ActionStyle,
        render_mode: str | None,
        program: "str | os.PathLike[str] | None",
        settings: dict[str, object],
    ) -> None:
        if actions not in ("discrete", "multi_binary"):
            raise ValueError(f"unknown actions {actions!r}: choose from 'discrete', 'multi_binary'")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"unknown render_mode {render_mode!r}: choose from None, 'rgb_array'")
        self.server = Server(envs, settings, program)
        greeting = self.server.greeting
        self.settings: dict[str, Any] = greeting["settings"]
        self.kinds: tuple[str, ...] = tuple(greeting["kinds"])
        self.frames_per_second = max(round(_TICS_PER_SECOND / self.settings["frame_skip"]), 1)
        self.endings = np.array(greeting["endings"], dtype=object)
        self.truncates = np.isin(self.endings, ["timeout", "truncated"])
        self.terminates = (self.endings != "running") & ~self.truncates

        self._discrete = actions == "discrete"
        self._bits = np.array(greeting["button_bits"], np.uint8)
        self._choices = np.insert(self._bits, 0, 0)
        self.action_space: spaces.Space[Any] = (
            spaces.Discrete(len(self._choices)) if self._discrete else spaces.MultiBinary(len(self._bits))
        )
        self.observation_space = spaces.Dict(
            {field["name"]: _box(field) for field in greeting["fields"] if "low" in field}
        )
        self._observed = list(self.observation_space.keys())

    def commands(self, actions: object, batch_shape: tuple[int, ...]) -> NDArray[np.uint8]:
        """Turn actions into sets of buttons."""
        given = np.asarray(actions)
        shape, limit = (batch_shape, len(self._choices)) if self._discrete else ((*batch_shape, len(self._bits)), 2)
        if given.shape != shape or given.dtype.kind not in "iub" or given.min() < 0 or given.max() >= limit:
            raise ValueError(f"actions must be integers from 0 to {limit - 1} in the shape {shape}, not {actions!r}")
        small = given.astype(np.uint8)
        return np.asarray(self._choices[small] if self._discrete else small @ self._bits)

    def observations(self, reply: Arrays) -> Arrays:
        return {name: reply[name] for name in self._observed}

    def observation(self, reply: Arrays, index: int) -> Arrays:
        return {name: reply[name][index] for name in self._observed}

    def info(self, reply: Arrays, index: int) -> Info:
        return {"tic": int(reply["tic"][index]), "ending": self.endings[reply["ending"][index]]}


def _box(field: dict[str, Any]) -> spaces.Box:
    dtype = np.dtype(field["dtype"]).type
    low, high = (np.full(field["shape"], field[bound], dtype) for bound in ("low", "high"))
    return spaces.Box(low, high, dtype=dtype)


def _draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63))


def _check_options(options: Info | None, known: str) -> Info:
    for name in options or {}:
        if name != known:
            raise ValueError(f"unknown reset option {name!r}: the only one is {known!r}")
    return options or {}


class DoomEnv(gymnasium.Env[Arrays, Any]):
    """One episode of a scenario at a time.

    Further keywords are the game flags of `playout run doom`, with underscores: preset, observe, frame_skip, config
    and the rest. With actions="discrete", action 0 presses nothing and action i presses buttons[i - 1].

    After reset(seed=s), the episodes are games 0, 1, 2, ... of `playout run doom --seed s`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": _TICS_PER_SECOND}  # noqa: RUF012

    def __init__(
        self,
        scenario: str | None = None,
        *,
        actions: ActionStyle = "discrete",
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: object,
    ) -> None:
        self._batch = _Batch(1, actions, render_mode, program, {"scenario": scenario, **settings})
        self.metadata = {**self.metadata, "render_fps": self._batch.frames_per_second}
        self.render_mode = render_mode
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space
        self.settings = self._batch.settings
        self.buttons: tuple[str, ...] = tuple(self.settings["buttons"])
        self.kinds = self._batch.kinds
        self._seed: int | None = None
        self._started = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Arrays, Info]:
        """Start the next episode. The option "game" chooses its number."""
        game = _check_options(options, "game").get("game")
        super().reset(seed=seed)
        if seed is not None or game is not None or self._seed is None:
            if seed is None:
                seed = _draw_seed(self.np_random) if self._seed is None else self._seed
            self._batch.server.seed(0, seed, game or 0)
            self._seed = seed
        return self._begin(RESET)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Info]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset before step")
        batch = self._batch
        reply = batch.server.step(batch.commands(action, ()).tobytes())
        ending = reply["ending"][0]
        terminated, truncated = bool(batch.terminates[ending]), bool(batch.truncates[ending])
        return batch.observation(reply, 0), float(reply["reward"][0]), terminated, truncated, batch.info(reply, 0)

    def save_state(self) -> bytes:
        """Return the episode's exact state, with the chance that is still to come in it."""
        return self._batch.server.save(0)

    def load_state(self, state: bytes) -> tuple[Arrays, Info]:
        """Go on from a state that was saved under the same settings. Returns what reset does."""
        self._batch.server.load(0, state)
        return self._begin(STAY)

    def render(self) -> Any:
        return self._batch.server.render(0, *_RENDER_SIZE) if self.render_mode else None

    def close(self) -> None:
        self._batch.server.close()

    def _begin(self, command: int) -> tuple[Arrays, Info]:
        reply = self._batch.server.step(bytes([command]))
        self._started = True
        return self._batch.observation(reply, 0), self._batch.info(reply, 0)


class DoomVectorEnv(VectorEnv[Arrays, Any, NDArray[Any]]):
    """Many environments in one process, all stepped by one message. It takes the keywords of DoomEnv.

    It gives what a SyncVectorEnv of DoomEnv gives, in each of Gymnasium's autoreset modes.
    """

    metadata: dict[str, Any] = {**DoomEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        scenario: str | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        actions: ActionStyle = "discrete",
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: object,
    ) -> None:
        self.closed = True  # until there is a server to close
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._batch = _Batch(num_envs, actions, render_mode, program, {"scenario": scenario, **settings})
        self.closed = False
        self.metadata = {
            **self.metadata,
            "render_fps": self._batch.frames_per_second,
            "autoreset_mode": self.autoreset_mode,
        }
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.settings = self._batch.settings
        self.buttons: tuple[str, ...] = tuple(self.settings["buttons"])
        self.kinds = self._batch.kinds
        self._started = np.zeros(num_envs, bool)
        self._ended: NDArray[np.bool_] = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Arrays, Info]:
        """Start new episodes, everywhere or where the option "reset_mask" is true. Seed s gives s, s + 1, ..."""
        mask = np.array(_check_options(options, "reset_mask").get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, (int, np.integer)):
            self._np_random, self._np_random_seed = seeding.np_random(int(seed))
            seeds = range(int(seed), int(seed) + self.num_envs)
        elif len(seeds := seed) != self.num_envs:
            raise ValueError(f"there are {len(seeds)} seeds for {self.num_envs} environments")
        for index in map(int, np.flatnonzero(mask)):
            own = seeds[index]
            if own is not None or not self._started[index]:
                self._batch.server.seed(index, _draw_seed(self.np_random) if own is None else own, 0)
        reply = self._restart(mask)
        self._started |= mask
        return self._batch.observations(reply), self._infos(reply, mask)

    def step(self, actions: Any) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        batch = self._batch
        if not self._started.all():
            raise gymnasium.error.ResetNeeded("call reset before step")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise gymnasium.error.ResetNeeded(f"environments {np.flatnonzero(self._ended)} have ended: reset them")
        commands = batch.commands(actions, (self.num_envs,))
        commands[self._ended] = RESET
        reply = batch.server.step(commands.tobytes())
        rewards, terminated, truncated = (
            reply["reward"].copy(),  # a view would keep the whole batch of frames alive
            batch.terminates[reply["ending"]],
            batch.truncates[reply["ending"]],
        )
        self._ended = terminated | truncated
        finals: Info = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._ended.any():
            finals = self._finals(reply)
            reply = self._restart(self._ended)
        infos = self._infos(reply, np.ones(self.num_envs, bool))
        return batch.observations(reply), rewards, terminated, truncated, {**infos, **finals}

    def render(self) -> tuple[Any, ...] | None:
        if not self.render_mode:
            return None
        return tuple(self._batch.server.render(index, *_RENDER_SIZE) for index in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.server.close()

    def _restart(self, mask: NDArray[np.bool_]) -> Arrays:
        self._ended = self._ended & ~mask
        return self._batch.server.step(np.where(mask, RESET, STAY).astype(np.uint8).tobytes())

    def _infos(self, reply: Arrays, mask: NDArray[np.bool_]) -> Info:
        tics, endings = reply["tic"].astype(np.int64), self._batch.endings[reply["ending"]]
        tics[~mask], endings[~mask] = 0, None
        return {"tic": tics, "_tic": mask.copy(), "ending": endings, "_ending": mask.copy()}

    def _finals(self, reply: Arrays) -> Info:
        observations = np.full(self.num_envs, None, object)
        for index in map(int, np.flatnonzero(self._ended)):
            observations[index] = {name: row.copy() for name, row in self._batch.observation(reply, index).items()}
        return {
            "final_obs": observations,
            "_final_obs": self._ended.copy(),
            "final_info": self._infos(reply, self._ended),
            "_final_info": self._ended.copy(),
        }
