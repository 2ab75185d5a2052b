"""The VectorEnv of any game."""

import copy as copying
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.spaces.utils import is_space_dtype_shape_equiv
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._attributes import Attributes
from ._batch import LEARNER, Arrays, Batch, Info, check_options, draw_seed
from ._env import Env
from ._memory import Buffer
from ._server import RESET, STAY, STEP_AND_RESTART

Mask = NDArray[np.bool_]


class VectorEnv(gymnasium.vector.VectorEnv[Arrays, Any, NDArray[Any]], Attributes):
    """Many environments in one process, all stepped by one message. It takes the keywords of Env and of SyncVectorEnv.

    It gives what a SyncVectorEnv of Env gives, in each of Gymnasium's autoreset modes and on any number of `workers`.

    With self_play, or "learner" more than once in `bots`, each game has a row for each of the learner's seats, and
    num_envs counts rows. `seats` says whose each is, and info["acting"] marks those whose next action counts.
    """

    metadata: dict[str, Any] = {**Env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    _batch_class: type[Batch] = Batch

    def __init__(
        self,
        num_envs: int,
        game: str,
        *,
        bots: Sequence[str] = (),
        self_play: bool = False,
        max_episode_steps: int | None = None,
        copy: bool = True,
        observation_mode: str | tuple[spaces.Space[Any], spaces.Space[Any]] = "same",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        actions: str | None = None,
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: Any,
    ) -> None:
        self.closed = True  # until there is a server to close
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        if self_play and bots:
            raise ValueError(f"self_play leaves no seat for bots: name {LEARNER!r} in bots for each seat that learns")
        if max_episode_steps is not None and max_episode_steps < 1 and max_episode_steps != -1:  # as make has it
            raise ValueError(f"max_episode_steps is {max_episode_steps}: it must be at least 1")
        if observation_mode not in ("same", "different") and not isinstance(observation_mode, tuple):
            raise ValueError("observation_mode must be 'same', 'different', or the batch's space and a single one")
        settings |= {"envs": num_envs, "max_episode_steps": max(max_episode_steps or 0, 0)}
        bots = [LEARNER] if self_play else bots
        batch = self._batch_class(
            game, bots=bots, actions=actions, render_mode=render_mode, program=program, **settings
        )
        self._batch, self.closed = batch, False
        self.metadata = {
            **self.metadata,
            "render_modes": self.metadata["render_modes"] if batch.server.greeting["draws"] else [],
            "render_fps": batch.frames_per_second,
            "autoreset_mode": self.autoreset_mode,
        }
        self.num_envs, self.render_mode, self.copy, self.observation_mode = (
            num_envs,
            render_mode,
            copy,
            observation_mode,
        )
        self.single_action_space = batch.action_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        if not isinstance(observation_mode, tuple):
            observation_mode = batch_space(batch.observation_space, num_envs), batch.observation_space
        self.observation_space, self.single_observation_space = observation_mode
        if not is_space_dtype_shape_equiv(self.single_observation_space, batch.observation_space):
            self.close()
            raise ValueError(
                f"the single space of observation_mode must have the shapes and types of {batch.observation_space}"
            )
        self.settings = batch.settings
        self._width = len(batch.seats)
        games = num_envs // self._width
        self.seats: NDArray[np.int64] = np.tile(batch.seats, games)
        self._started = np.zeros(games, bool)
        self._ended: Mask = np.zeros(games, bool)
        self._attributes: dict[str, tuple[Any, ...]] = {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Arrays, Info]:
        """Start new episodes, everywhere or where the option "reset_mask" is true. Seed s gives s, s + 1, ..."""
        rows = np.array(check_options(options, "reset_mask").get("reset_mask", np.ones(self.num_envs, bool)))
        if rows.shape != (self.num_envs,) or rows.dtype != bool:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        mask = rows[:: self._width]
        if (mask.repeat(self._width) != rows).any():
            raise ValueError(f"reset_mask must be the same for the {self._width} rows of each game")
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * len(mask)
        elif isinstance(seed, (int, np.integer)):
            self._np_random, self._np_random_seed = seeding.np_random(int(seed))
            seeds = range(int(seed), int(seed) + len(mask))
        elif len(seed) == self.num_envs:
            seeds = seed[:: self._width]
        else:
            raise ValueError(f"there are {len(seed)} seeds for {self.num_envs} environments")
        (self._seed_pool if self._batch.pooled else self._seed_each)(seeds, mask)
        commands = np.where(mask, RESET, STAY).astype(np.uint8).tobytes()
        buffer, observations = self._batch.step(commands, self._batch.no_actions, self.copy)
        self._started |= mask
        self._ended = self._ended & ~mask
        return observations, _masked(self._batch.state_info(buffer), rows)

    def _seed_each(self, seeds: Sequence[int | None], mask: Mask) -> None:
        for index in map(int, np.flatnonzero(mask)):
            own = seeds[index]
            if own is not None or not self._started[index]:
                self._batch.server.seed(index, draw_seed(self.np_random) if own is None else own, 0)

    def _seed_pool(self, seeds: Sequence[int | None], mask: Mask) -> None:
        """Share out the games of one seed, since game 0 of each of many would be the same deal, or need a pool each."""
        seed = next((seed for seed, wanted in zip(seeds, mask, strict=True) if wanted and seed is not None), None)
        if seed is None and self._started.any():
            return
        if self._started[~mask].any():
            raise ValueError("these environments share a pool of deals: seed all of them at once, or none")
        seed = draw_seed(self.np_random) if seed is None else int(seed)
        self._batch.server.use_pool(seed)
        for index in range(len(mask)):
            self._batch.server.seed(index, seed, index, len(mask))

    def step(self, actions: Any) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        batch, restarts = self._batch, self.autoreset_mode == AutoresetMode.SAME_STEP
        if not self._started.all():
            raise gymnasium.error.ResetNeeded("call reset before step")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            rows = np.flatnonzero(self._ended.repeat(self._width))
            raise gymnasium.error.ResetNeeded(f"environments {rows} have ended: reset them")
        # False and True are the bytes STEP and RESET.
        commands = bytes([STEP_AND_RESTART]) * len(self._ended) if restarts else self._ended.tobytes()
        buffer, observations = batch.step(commands, batch.encode(actions, (self.num_envs,)), self.copy)
        # Views would keep the whole batch of frames alive.
        rewards, terminated, truncated = (
            batch.status(buffer, name).copy() for name in ("reward", "terminated", "truncated")
        )
        ended, infos = terminated | truncated, _masked(batch.state_info(buffer), None)
        if not restarts:
            self._ended = ended[:: self._width]
            infos |= self._outcomes(buffer)
        elif ended.any():
            infos |= self._finals(buffer, ended)
        return observations, rewards, terminated, truncated, infos

    def _outcomes(self, buffer: Buffer) -> Info:
        over = self._batch.status(buffer, "over")
        columns = self._batch.outcome_info(buffer) if over.any() else {}
        return columns | {f"_{name}": over.copy() for name in columns}

    def _finals(self, buffer: Buffer, ended: Mask) -> Info:
        finals, rows = self._batch.server.finals(), np.flatnonzero(ended)
        columns = {name: column[rows] for name, column in self._batch.observations(finals).items()}
        observations = np.full(self.num_envs, None, object)
        observations[rows] = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        infos = _masked(self._batch.state_info(finals), ended) | self._outcomes(buffer)
        return {"final_obs": observations, "_final_obs": ended.copy(), "final_info": infos, "_final_info": ended.copy()}

    def action_masks(self) -> Mask:
        """Return which actions are legal now, with a row for each environment."""
        return self._batch.masks()

    def render(self) -> tuple[Any, ...] | None:
        if not self.render_mode:
            return None
        return tuple(self._batch.render(row // self._width) for row in range(self.num_envs))

    def _is_fixed(self, name: str) -> bool:
        return name in (self.settings or ())

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.server.close()

    def __copy__(self) -> Any:
        """Copy deeply, since two vectors that shared a server would play the same games."""
        return copying.deepcopy(self)


def _masked(columns: Arrays, mask: Mask | None) -> Info:
    """Return infos in Gymnasium's form, from new arrays of which only some rows count, or all."""
    infos = {}
    for name, column in columns.items():
        if mask is not None:
            column[~mask] = None if column.dtype == object else 0
        infos[name], infos[f"_{name}"] = column, np.ones(len(column), bool) if mask is None else mask.copy()
    return infos
