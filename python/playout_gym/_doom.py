"""Doom's Env and VectorEnv, which have arrays and actions of their own."""

import os
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode

from ._batch import Arrays, Batch, Field, Info
from ._env import Env
from ._memory import Buffer
from ._server import STAY
from ._vector import VectorEnv

ActionStyle = Literal["discrete", "multi_binary"]

_TICS_PER_SECOND = 35


class _DoomBatch(Batch):
    render_size = (320, 240)

    def __init__(self, game: str, *, actions: ActionStyle, **settings: Any) -> None:
        if actions not in ("discrete", "multi_binary"):
            raise ValueError(f"unknown actions {actions!r}: choose from 'discrete', 'multi_binary'")
        super().__init__(game, actions=actions, layout="gymnasium", **settings)
        self.settings = {name: value for name, value in self.settings.items() if name != "gymnasium"}
        self.frames_per_second = max(round(_TICS_PER_SECOND / self.settings["frame_skip"]), 1)
        self.endings = np.array(self.server.greeting["details"]["endings"], dtype=object)

    def box(self, field: Field) -> spaces.Box:
        own = next(own for own in self.server.greeting["details"]["fields"] if own["name"] == field["name"])
        dtype = np.dtype(field["type"]).type
        low, high = (np.full(field["shape"], own[bound], dtype) for bound in ("low", "high"))
        return spaces.Box(low, high, dtype=dtype)

    def state_info(self, buffer: Buffer) -> Arrays:
        tics, endings = self.info_field(buffer, "tic"), self.info_field(buffer, "ending")
        return {"tic": tics.astype(np.int64), "ending": self.endings[endings]}

    def outcome_info(self, buffer: Buffer) -> Arrays:
        return {}

    def first_info(self, buffer: Buffer, over: bool) -> Info:
        tic, ending = self.info_field(buffer, "tic").item(), self.info_field(buffer, "ending").item()
        return {"tic": tic, "ending": self.endings[ending]}


class DoomEnv(Env):
    """One episode of a scenario at a time.

    Further keywords are the game flags of `playout run doom`, with underscores: preset, observe, frame_skip, config
    and the rest. With actions="discrete", action 0 presses nothing and action i presses buttons[i - 1].

    After reset(seed=s), the episodes are games 0, 1, 2, ... of `playout run doom --seed s`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": _TICS_PER_SECOND}  # noqa: RUF012
    _batch_class = _DoomBatch

    def __init__(
        self,
        scenario: str | None = None,
        *,
        actions: ActionStyle = "discrete",
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: Any,
    ) -> None:
        super().__init__(
            "doom", actions=actions, render_mode=render_mode, program=program, scenario=scenario, **settings
        )
        self.buttons: tuple[str, ...] = tuple(self.settings["buttons"])
        self.kinds: tuple[str, ...] = tuple(self._batch.server.greeting["details"]["kinds"])

    def save_state(self) -> bytes:
        """Return the episode's exact state, with the chance that is still to come in it."""
        return self._batch.server.save_engine(0)

    def load_state(self, state: bytes) -> tuple[Arrays, Info]:
        """Go on from a state that was saved under the same settings. Returns what reset does."""
        self._batch.server.load_engine(0, state)
        return self._begin(STAY)


class DoomVectorEnv(VectorEnv):
    """Many environments in one process, all stepped by one message. It takes the keywords of DoomEnv and VectorEnv.

    It gives what a SyncVectorEnv of DoomEnv gives, in each of Gymnasium's autoreset modes.
    """

    metadata: dict[str, Any] = {**DoomEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    _batch_class = _DoomBatch

    def __init__(
        self,
        num_envs: int = 1,
        scenario: str | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        actions: ActionStyle = "discrete",
        render_mode: str | None = None,
        program: "str | os.PathLike[str] | None" = None,
        **settings: Any,
    ) -> None:
        settings |= {"scenario": scenario, "actions": actions, "render_mode": render_mode, "program": program}
        super().__init__(num_envs, "doom", autoreset_mode=autoreset_mode, **settings)
        self.buttons: tuple[str, ...] = tuple(self.settings["buttons"])
        self.kinds: tuple[str, ...] = tuple(self._batch.server.greeting["details"]["kinds"])
