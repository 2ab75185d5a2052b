"""Learns the basic scenario from scratch: Q-learning on a fan of rays, with numpy alone.

Install the package first, with `pip install ./python`.
"""

import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray
from playout_gym import DoomVectorEnv

ENVS = 256
RAYS = 32
ACTIONS = 4  # nothing, left, right, fire
STEPS = 3000
DISCOUNT = 0.95


def states_of(envs: DoomVectorEnv, observations: dict[str, NDArray[Any]], last_actions: NDArray[Any]) -> NDArray[Any]:
    """Number each situation by the ray at the monster's middle, and by the last action, which hints at momentum."""
    hits = observations["ray_kinds"] == envs.kinds.index("cacodemon")
    counts = hits.sum(axis=1)
    middles = np.where(counts > 0, hits @ np.arange(RAYS) // np.maximum(counts, 1), RAYS)
    return np.asarray(middles * ACTIONS + last_actions)


def train(envs: DoomVectorEnv, seed: int) -> NDArray[np.float64]:
    random = np.random.default_rng(seed)
    values = np.zeros(((RAYS + 1) * ACTIONS, ACTIONS))
    states = states_of(envs, envs.reset(seed=seed)[0], np.zeros(ENVS, int))
    playing = np.ones(ENVS, bool)  # the step after an episode's end only starts the next, and teaches nothing
    for step in range(STEPS):
        left = 1 - step / STEPS
        explores = random.random(ENVS) < max(left**4, 0.03)
        actions = np.where(explores, random.integers(ACTIONS, size=ENVS), values[states].argmax(axis=1))
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        following = states_of(envs, observations, actions * playing)

        errors = rewards + DISCOUNT * values[following].max(axis=1) * ~terminated - values[states, actions]
        cells = (states * ACTIONS + actions)[playing]
        totals, visits = np.bincount(cells, errors[playing], values.size), np.bincount(cells, minlength=values.size)
        values += 0.1 * left * (totals / np.maximum(visits, 1)).reshape(values.shape)
        states, playing = following, ~(terminated | truncated)
    return values


def evaluate(envs: DoomVectorEnv, values: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """Return what the greedy policy earns in one whole episode of each environment."""
    observations, _ = envs.reset(seed=seed)
    actions, returns, playing = np.zeros(ENVS, int), np.zeros(ENVS), np.ones(ENVS, bool)
    while playing.any():
        actions = values[states_of(envs, observations, actions)].argmax(axis=1)
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return returns


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the basic scenario, then test on new episodes.")
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    envs = DoomVectorEnv(ENVS, "basic", observe="rays", rays=RAYS, frame_skip=4)
    values = train(envs, seed)
    returns = np.concatenate([evaluate(envs, values, seed + ENVS * batch) for batch in range(1, 5)])
    envs.close()
    margin = 1.96 * returns.std(ddof=1) / np.sqrt(len(returns))
    print(f"mean return {returns.mean():.1f} +- {margin:.1f} over {len(returns)} new episodes")


if __name__ == "__main__":
    main()
