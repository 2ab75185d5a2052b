"""Playout's vectors for Stable-Baselines3, which only this module needs."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

__all__ = ["VecEnv", "make_vec_env"]

_Info = dict[str, Any]
_FINALS = ("final_obs", "final_info")
_METHODS = ("action_masks", "render")  # those of a vector that give a row for each environment


def make_vec_env(
    env_id: str,
    n_envs: int = 1,
    seed: int | None = None,
    *,
    monitor_dir: str | os.PathLike[str] | None = None,
    env_kwargs: dict[str, Any] | None = None,
    **settings: Any,
) -> vec_env.VecMonitor:
    """Return a VecEnv in a VecMonitor, as Stable-Baselines3's function of this name does with a process for each.

    `env_kwargs`, or further keywords, go to `gymnasium.make_vec`.
    """
    log = None
    if monitor_dir is not None:
        os.makedirs(monitor_dir, exist_ok=True)
        log = os.path.join(monitor_dir, "0")
    envs = VecEnv(gymnasium.make_vec(env_id, n_envs, autoreset_mode="SameStep", **(env_kwargs or {}), **settings))
    envs.seed(seed)
    return vec_env.VecMonitor(envs, log)


class VecEnv(vec_env.VecEnv):
    """A VectorEnv with autoreset_mode="SameStep", in the form that Stable-Baselines3 takes.

    It gives what a DummyVecEnv of single environments gives. Gymnasium's vector wrappers may lie between the two.
    """

    def __init__(self, vector: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        if vector.metadata.get("autoreset_mode") != AutoresetMode.SAME_STEP:
            raise ValueError("Stable-Baselines3 resets within a step: make the vector with autoreset_mode='SameStep'")
        if not getattr(vector.unwrapped, "copy", True):
            raise ValueError("Stable-Baselines3 keeps an observation over the next step: leave out copy=False")
        if isinstance(vector.single_action_space, gymnasium.spaces.Dict):
            raise ValueError("Stable-Baselines3 takes no dict of actions: use actions='discrete' or 'multi_binary'")  # noqa: TRY004
        self.vector = vector
        self.spec = vector.spec
        self._native: Any = vector.unwrapped
        self._attributes: dict[str, list[Any]] = {}
        super().__init__(vector.num_envs, vector.single_observation_space, vector.single_action_space)
        self.metadata = {**vector.metadata, **self.metadata}

    def reset(self) -> VecEnvObs:
        if any(self._options):
            self._reset_options()
            raise ValueError("the environments of a vector take no reset options of their own")
        observations: VecEnvObs
        seeds: Any = None if self._seeds[0] is None else self._seeds
        observations, infos = self.vector.reset(seed=seeds)
        self.reset_infos = _rows(infos, self.num_envs)
        self._reset_seeds()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, columns = self.vector.step(self._actions)
        infos, dones = _rows(columns, self.num_envs), terminated | truncated
        if dones.any():
            finals = _rows(columns["final_info"], self.num_envs)
            for row in np.flatnonzero(dones).tolist():
                self.reset_infos[row], infos[row] = infos[row], finals[row]
                infos[row]["terminal_observation"] = columns["final_obs"][row]
        for info, cut in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            info["TimeLimit.truncated"] = cut
        return observations, rewards.astype(np.float32), dones, infos

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        return self.env_method("render")

    def close(self) -> None:
        self.vector.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name in self._attributes:
            return self._pick(self._attributes[attr_name], indices)
        value = getattr(self._native, f"single_{attr_name}" if attr_name.endswith("_space") else attr_name)
        if attr_name in _METHODS:
            return [partial(self._call_one, attr_name, row) for row in self._get_indices(indices)]
        return self._pick([value] * self.num_envs, indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Keep a value for get_attr. What the environments were made with cannot change."""
        if hasattr(self._native, attr_name) or attr_name in (getattr(self._native, "settings", None) or ()):
            raise ValueError(f"{attr_name} is fixed when the environments are made: make new ones to change it")
        values = self._attributes.setdefault(attr_name, [None] * self.num_envs)
        for row in self._get_indices(indices):
            values[row] = value

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        """Call action_masks or render, once for all environments."""
        if method_name not in _METHODS:
            raise AttributeError(f"the environments of a vector have no method {method_name}, only {' and '.join(_METHODS)}")
        rows = getattr(self._native, method_name)(*args, **kwargs)
        return self._pick([None] * self.num_envs if rows is None else rows, indices)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _pick(self, values: Sequence[Any], indices: VecEnvIndices) -> list[Any]:
        return [values[row] for row in self._get_indices(indices)]

    def _call_one(self, name: str, row: int) -> Any:
        return self.env_method(name, indices=row)[0]


def _rows(columns: _Info, count: int) -> list[_Info]:
    """Turn Gymnasium's infos, which have an array and a mask for each key, into a dict for each environment."""
    rows: list[_Info] = [{} for _ in range(count)]
    for name, column in columns.items():
        if f"_{name}" in columns and name not in _FINALS:
            present = np.flatnonzero(columns[f"_{name}"])
            values = np.array(_rows(column, count)) if isinstance(column, dict) else column
            chosen = values[present].tolist() if values.ndim == 1 else values[present]
            for row, value in zip(present.tolist(), chosen, strict=True):
                rows[row][name] = value
    return rows
