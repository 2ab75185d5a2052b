"""A small PPO learner in numpy, and the features that it takes from each kind of observation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from playout_gym import VizdoomVectorEnv

Floats = NDArray[Any]
Weights = list[Floats]

HIDDEN = 64
_ROLLOUT, _EPOCHS, _BATCH = 32, 3, 1024
_DISCOUNT, _TRACE, _CLIP, _ENTROPY, _RATE = 0.98, 0.92, 0.2, 0.01, 2e-3
_NEAREST = 3
_GROUPS = ((3, 9), (10, 11), (12, 13))  # the kinds of monsters, missiles and items
_ROWS = [46, 50, 53, 57, 62, 66, 74]  # of 120, around the horizon with and without a status bar


def _object_features(objects: Floats) -> Floats:
    """Describe the nearest few monsters, missiles and items."""
    parts = []
    for low, high in _GROUPS:
        chosen = (objects[..., 0] >= low) & (objects[..., 0] <= high)
        order = np.argsort(~chosen, axis=1, kind="stable")[:, :_NEAREST]
        rows = np.arange(len(objects))[:, None]
        there, distance, bearing = chosen[rows, order], objects[rows, order, 1], objects[rows, order, 2]
        left = distance * np.sin(np.radians(bearing))
        parts += [there * part for part in (200 / (distance + 100), bearing / 20, np.tanh(left / 40), there)]
    return np.concatenate(parts, axis=1)


def _plane_features(name: str, plane: Floats) -> Floats:
    """Average a few rows over runs of four pixels."""
    rows = plane[..., 0][:, _ROWS]
    values = (rows > 2) * np.float32(2) if name == "labels" else rows * np.float32(1 / 32) - 2
    return (
        np.asarray(values[..., ::4] + values[..., 1::4] + values[..., 2::4] + values[..., 3::4]).reshape(len(plane), -1)
        / 4
    )


class Features:
    """The input of a policy: the observation, the game variables and the last action. Objects also give their motion."""

    def __init__(self, envs: VizdoomVectorEnv) -> None:
        self._choices = np.eye(len(envs.button_map), dtype=np.float32)
        self._before: Floats | None = None

    def of(self, observation: dict[str, Floats], actions: Floats, fresh: Floats) -> Floats:
        parts = [self._choices[actions * ~fresh]]
        for name, array in observation.items():
            if name == "gamevariables":
                parts.append(array / 100)
            elif name == "objects":
                now = _object_features(array)
                parts += [now, now - (now if self._before is None else np.where(fresh[:, None], now, self._before))]
                self._before = now
            else:
                parts.append(_plane_features(name, array))
        return np.concatenate(parts, axis=1, dtype=np.float32)


def _forward(weights: Weights, inputs: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return both hidden layers, the logarithms of the actions' chances, and the value."""
    first = np.maximum(inputs @ weights[0] + weights[1], 0)
    second = np.maximum(first @ weights[2] + weights[3], 0)
    out = second @ weights[4] + weights[5]
    logits = out[:, 1:] - out[:, 1:].max(axis=1, keepdims=True)
    return (first, second, logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)), out[:, 0])


def _draw(logs: Floats, random: np.random.Generator) -> Floats:
    return np.asarray((logs + random.gumbel(size=logs.shape)).argmax(axis=1))


def act(weights: Weights, inputs: Floats, random: np.random.Generator) -> Floats:
    return _draw(_forward(weights, inputs)[2], random)


def _gradients(
    weights: Weights, inputs: Floats, actions: Floats, old: Floats, gains: Floats, targets: Floats
) -> Weights:
    first, second, logs, values = _forward(weights, inputs)
    rows, chances = np.arange(len(inputs)), np.exp(logs)
    ratio = np.exp(logs[rows, actions] - old)
    gains = (gains - gains.mean()) / (gains.std() + 1e-8)
    push = gains * ratio * np.where(gains > 0, ratio < 1 + _CLIP, ratio > 1 - _CLIP)
    policy = chances * (push[:, None] + _ENTROPY * (logs - (chances * logs).sum(axis=1, keepdims=True)))
    policy[rows, actions] -= push
    out = np.concatenate([(values - targets)[:, None], policy], axis=1) / len(inputs)
    to_second = (out @ weights[4].T) * (second > 0)
    to_first = (to_second @ weights[2].T) * (first > 0)
    layers = (inputs, to_first), (first, to_second), (second, out)
    return [part for below, error in layers for part in (below.T @ error, error.sum(axis=0))]


def train(envs: VizdoomVectorEnv, steps: int, reward_scale: float) -> Weights:
    """Learn from a vector that resets in the same step."""
    random, features, count = np.random.default_rng(1), Features(envs), envs.num_envs
    inputs = features.of(envs.reset(seed=1)[0], np.zeros(count, int), np.ones(count, bool))
    sizes = inputs.shape[1], HIDDEN, HIDDEN, 1 + len(envs.button_map)
    weights: Weights = []
    for rows, columns, spread in zip(sizes, sizes[1:], (1, 1.4, 0.01), strict=False):
        weights += [
            random.normal(0, spread / rows**0.5, (rows, columns)).astype(np.float32),
            np.zeros(columns, np.float32),
        ]
    means, squares = [0 * w for w in weights], [0 * w for w in weights]
    rounds, updates = steps // (count * _ROLLOUT), 0
    for done in range(rounds):
        played = []
        for _ in range(_ROLLOUT):
            _, _, logs, values = _forward(weights, inputs)
            actions = _draw(logs, random)
            observation, rewards, terminated, truncated, _ = envs.step(actions)
            ended = terminated | truncated
            played.append((inputs, actions, logs[np.arange(count), actions], values, rewards * reward_scale, ended))
            inputs = features.of(observation, actions, ended)
        ahead, gain, samples = _forward(weights, inputs)[3], np.zeros(count, np.float32), []
        for seen, actions, logs, values, rewards, ended in reversed(played):
            gain = (rewards - values + _DISCOUNT * ~ended * (ahead + _TRACE * gain)).astype(np.float32)
            samples.append((seen, actions, logs, gain, gain + values))
            ahead = values
        table = [np.concatenate(column) for column in zip(*samples, strict=True)]
        for _ in range(_EPOCHS):
            for batch in random.permutation(count * _ROLLOUT).reshape(-1, _BATCH):
                updates += 1
                rate = _RATE * (1 - done / rounds) * (1 - 0.999**updates) ** 0.5 / (1 - 0.9**updates)
                slopes = _gradients(weights, *(column[batch] for column in table))
                for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):  # Adam
                    mean += 0.1 * (slope - mean)
                    square += 0.001 * (slope * slope - square)
                    weight -= rate * mean / (np.sqrt(square) + 1e-6)
    return weights
