"""The Env of any game."""

import copy
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._batch import LEARNER, Arrays, Batch, Info, bot_names, check_options, draw_seed
from ._server import RESET, STEP


class Env(gymnasium.Env[Arrays, Any]):
    """One episode at a time of any game that has a flat view, with bots in the other seats.

    Further keywords are the flags of `playout run GAME`, with underscores. The learner takes seat 0, unless `bots` has
    the word "learner" in another place. `program` is the playout program, or one of your own that has the game.

    After reset(seed=s), the episodes are games 0, 1, 2, ... of `playout run GAME --seed s`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": Batch.frames_per_second}  # noqa: RUF012
    _batch_class: type[Batch] = Batch

    def __init__(
        self,
        game: str,
        *,
        bots: Sequence[str] = (),
        actions: str | None = None,
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: Any,
    ) -> None:
        if settings.pop("self_play", False) or bot_names(bots).count(LEARNER) > 1 or "envs" in settings:
            raise ValueError("an Env gives the learner one seat of one game: use a VectorEnv for more")
        batch = self._batch_class(
            game, bots=bots, actions=actions, render_mode=render_mode, program=program, **settings
        )
        self._batch = batch
        modes = self.metadata["render_modes"] if batch.server.greeting["draws"] else []
        self.metadata = {**self.metadata, "render_modes": modes, "render_fps": batch.frames_per_second}
        self.render_mode = render_mode
        self.observation_space = batch.observation_space
        self.action_space = batch.action_space
        self.settings = batch.settings
        self._seed: int | None = None
        self._started = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Arrays, Info]:
        """Start the next episode. The option "game" chooses its number."""
        game = check_options(options, "game").get("game")
        super().reset(seed=seed)
        if seed is not None or game is not None or self._seed is None:
            if seed is None:
                seed = draw_seed(self.np_random) if self._seed is None else self._seed
            if self._batch.pooled:
                self._batch.server.use_pool(seed)
            self._batch.server.seed(0, seed, game or 0)
            self._seed = seed
        return self._begin(RESET)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Info]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset before step")
        batch = self._batch
        buffer, observations = batch.step(bytes([STEP]), batch.encode(action, ()))
        reward, terminated, truncated, over = batch.first_status(buffer)
        return _first(observations), reward, terminated, truncated, batch.first_info(buffer, over)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal now."""
        return np.asarray(self._batch.masks()[0])

    def render(self) -> Any:
        return self._batch.render(0) if self.render_mode else None

    def close(self) -> None:
        self._batch.server.close()

    def __copy__(self) -> Any:
        """Copy deeply, since two environments that shared a server would play one game."""
        return copy.deepcopy(self)

    def _begin(self, command: int) -> tuple[Arrays, Info]:
        buffer, observations = self._batch.step(bytes([command]), self._batch.no_actions)
        self._started = True
        return _first(observations), self._batch.first_info(buffer, False)


def _first(observations: Arrays) -> Arrays:
    return {name: rows[0, ...] for name, rows in observations.items()}
