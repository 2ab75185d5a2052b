"""Steps environments with the playout program that is named, and prints a digest of each one's arrays."""

import hashlib
import json
import sys
from typing import Any

import gymnasium
import numpy as np
import playout_gym

FRAMES = {"observe": "frame", "frame_size": (64, 48), "frame_skip": 4}
CASES: list[tuple[str, dict[str, Any]]] = [
    ("Wumpus", {"mode": "PVP", "bots": ["learner", "hunter"], "workers": 2}),
    ("Wumpus", {"mode": "PVP", "bots": ["learner", "wumpus.wasm"]}),
    ("Battleship", {"mode": "duel", "self_play": True}),
    ("Warrior", {}),
    ("DeadlyCorridor", {"observe": "rays", "frame_skip": 4}),
    ("DefendTheCenter", {**FRAMES, "grayscale": True, "stack": 2}),
    ("VizdoomHealthGathering", {"frame_skip": 4, "observe": ["screen", "depth", "labels", "objects"]}),
    *((scenario.title().replace("_", ""), FRAMES) for scenario in playout_gym.SCENARIOS),
]


def digest(name: str, settings: dict[str, Any], program: str) -> str:
    envs: Any = gymnasium.make_vec(f"Playout/{name}-v0", 4, autoreset_mode="SameStep", program=program, **settings)
    total, random = hashlib.sha256(), np.random.default_rng(1)
    envs.reset(seed=1)
    for _ in range(60):
        chances = random.random((4, envs.single_action_space.n))
        legal = envs.action_masks() if hasattr(envs, "action_masks") else 1
        observations, *results, _ = envs.step((chances * legal).argmax(axis=1))
        for array in *observations.values(), *results:
            total.update(array.tobytes())
    envs.close()
    return total.hexdigest()


if __name__ == "__main__":
    for name, settings in CASES:
        print(json.dumps({name: digest(name, settings, sys.argv[1])}))
