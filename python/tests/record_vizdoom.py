"""Records states of an installed ViZDoom, for the tests of the bridge and of sim/doom's camera.

Run it with `playout` on PATH and this package on PYTHONPATH. The committed states come from ViZDoom 1.2.5 with
Freedoom 0.12.1. They hold places, names, depths and labels, and none of its pictures.
"""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np
import vizdoom

from playout_gym import SCENARIOS
from playout_gym._bridge import BridgeEnv
from playout_gym._vizdoom_config import Config

FILE = Path(__file__).parent / "testdata" / "vizdoom.json.gz"
SIZES = {
    "RES_160X120": 2,
    "RES_320X240": 4,
    "RES_400X225": 5,
    "RES_320X256": 4,
}  # with the pixels from one sample to the next
POSE = ["POSITION_X", "POSITION_Y", "ANGLE"]
VARIABLES = [
    *POSE,
    *(f"{name}{slot}" for name in ("AMMO", "WEAPON") for slot in range(10)),
    *(
        "POSITION_Z",
        "VELOCITY_X",
        "VELOCITY_Y",
        "VELOCITY_Z",
        "PITCH",
        "ROLL",
        "HEALTH",
        "DEAD",
        "ARMOR",
        "ATTACK_READY",
    ),
    *("SELECTED_WEAPON", "SELECTED_WEAPON_AMMO", "KILLCOUNT", "ITEMCOUNT", "SECRETCOUNT", "FRAGCOUNT"),
    *("HITCOUNT", "DAMAGECOUNT", "HITS_TAKEN", "DAMAGE_TAKEN"),
]


def bridge(scenario: str, frame_skip: int, observe: list[str], **keys: object) -> tuple[BridgeEnv, Config]:
    config = Config(scenario, frame_skip, 1, None, "vizdoom", observe, None, keys)
    return BridgeEnv(config), config


def views(scenario: str, size: str) -> list[dict[str, Any]]:
    """Play at random. Keep what ViZDoom shows now and then, and what the bridge makes of it."""
    observe = ["depth", "labels", "objects"]
    env, config = bridge(
        scenario, 4, observe, screen_resolution=size, available_game_variables=POSE, render_weapon=False
    )
    random, stride, kept = np.random.default_rng(len(scenario)), SIZES[size], []
    env.reset(seed=1)
    for step in range(1, 91 if size == "RES_160X120" else 19):
        shown, _, ended, _, _ = env.step(config.button_map[random.integers(len(config.button_map))])
        if ended:
            shown, _ = env.reset()
        if step % 18 == 0:
            state = env.game.get_state()
            things = [[o.id, o.name, o.position_x, o.position_y, o.velocity_x, o.velocity_y] for o in state.objects]
            labels = [
                [mark.value, mark.object_name, mark.object_velocity_x, mark.object_velocity_y] for mark in state.labels
            ]
            planes = {"depth": state.depth_buffer, "raw_labels": state.labels_buffer, "kinds": shown["labels"][..., 0]}
            kept.append(
                {name: plane[::stride, ::stride].tolist() for name, plane in planes.items()}
                | {name: config.file[name] for name in ("scenario", "width", "height", "status_bar")}
                | {"stride": stride, "pose": state.game_variables.tolist(), "things": things, "labels": labels}
                | {"objects": shown["objects"].tolist()}
            )
    env.close()
    return kept


def trace(scenario: str) -> dict[str, Any]:
    """Follow every variable from the first tic, for as long as chance plays no part."""
    names = [name for name in VARIABLES if scenario != "my_way_home" or name not in (*POSE, "VELOCITY_X", "VELOCITY_Y")]
    env, config = bridge(scenario, 1, ["objects"], available_game_variables=names, episode_start_time=1)
    first, attack = ([int(button == name) for button in config.buttons] for name in (config.buttons[0], "ATTACK"))
    actions = ([first] * 22 + [attack] * 2 + [first] * 26)[: 9 if scenario == "deadly_corridor" else 50]
    rows = [env.reset(seed=3)[0]["gamevariables"].tolist()]
    rows += [env.step(np.array(action))[0]["gamevariables"].tolist() for action in actions]
    env.close()
    return {"scenario": scenario, "variables": names, "actions": actions, "values": rows}


if __name__ == "__main__":
    recording = {
        "vizdoom": vizdoom.__version__,
        "views": [view for scenario in SCENARIOS for size in SIZES for view in views(scenario, size)],
        "traces": [trace(scenario) for scenario in SCENARIOS],
    }
    FILE.write_bytes(gzip.compress(json.dumps(recording, separators=(",", ":")).encode(), mtime=0))
