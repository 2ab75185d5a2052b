"""Learns Battleships from nothing, and then meets the built-in bot parity: python3 learn.py

The policy shoots where a hit is likeliest. It learns those odds from its own shots, by logistic regression on the
pattern of answers in each cell's row and in its column. This file is also the trained bot.
"""

import subprocess
import sys
from typing import Any

import numpy as np

# A pattern has this many cells on each side: unknown, a miss or the edge, a hit, or a sinking.
REACH, STATES = 3, 4
MISS, HIT = 1, 2


def patterns(board: Any) -> Any:
    """Number what lies to the left and right of each cell."""
    padded, width = np.pad(board, [(0, 0), (0, 0), (REACH, REACH)], constant_values=MISS), board.shape[2]
    number = np.zeros(board.shape, np.int16)
    for start in [*range(REACH), *range(REACH + 1, 2 * REACH + 1)]:
        number = number * STATES + padded[:, :, start : start + width]
    return number


def policy(weights: Any, obs: Any) -> tuple[Any, Any]:
    """Return the best cell of each game, and its two patterns."""
    board, games = obs["board"], np.arange(len(obs["board"]))
    across, down = patterns(board), patterns(board.swapaxes(1, 2)).swapaxes(1, 2)
    both = np.stack([across, down]).reshape(2, len(games), -1)
    cells = np.where(obs["action_mask"], weights[both].sum(axis=0), -np.inf).argmax(axis=1)
    return cells, both[:, games, cells]


class Learned:
    discrete = True
    weights = "weights.npy"
    data_files = ("{weights}",)

    def __init__(self) -> None:
        self.table = np.load(self.weights)

    def actions(self, obs: Any, games: Any) -> Any:
        return policy(self.table, obs)[0]


def learn(steps: int) -> Any:
    import gymnasium

    envs = gymnasium.make_vec("playout_gym:Playout/Battleship-v0", num_envs=1024)
    weights, squares = np.zeros(STATES ** (2 * REACH), np.float32), np.ones(STATES ** (2 * REACH))
    obs, _ = envs.reset(seed=1000)
    ended = np.zeros(envs.num_envs, bool)
    for _ in range(steps):
        cells, seen = policy(weights, obs)
        obs, _, terminated, truncated, _ = envs.step(cells)
        struck = obs["board"].reshape(envs.num_envs, -1)[np.arange(envs.num_envs), cells] >= HIT
        # A game that had ended took no shot in this step: it was reset.
        errors = np.where(ended, 0, struck - 1 / (1 + np.exp(-weights[seen].sum(axis=0))))
        gradient = np.bincount(seen.ravel(), np.tile(errors, 2), len(weights))
        squares += gradient**2
        weights += 0.5 * gradient / np.sqrt(squares)  # AdaGrad
        ended = terminated | truncated
    envs.close()
    return weights


if __name__ == "__main__":
    np.save(Learned.weights, learn(steps=1000))
    bots = ["--bot", __file__, "--bot", "parity", "--python", sys.executable]
    subprocess.run(["playout", "compare", "battleship", *bots], check=True)
