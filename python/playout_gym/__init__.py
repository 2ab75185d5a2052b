"""Gymnasium environments for Playout's headless ViZDoom scenarios.

Importing the package registers Playout/Basic-v0, Playout/DeadlyCorridor-v0 and the other six.
"""

import gymnasium

from ._env import DoomEnv, DoomVectorEnv
from ._errors import PlayoutError

__all__ = ["SCENARIOS", "DoomEnv", "DoomVectorEnv", "PlayoutError"]

SCENARIOS = (
    "basic",
    "deadly_corridor",
    "defend_the_center",
    "defend_the_line",
    "health_gathering",
    "my_way_home",
    "predict_position",
    "take_cover",
)

for _scenario in SCENARIOS:
    gymnasium.register(
        id=f"Playout/{_scenario.title().replace('_', '')}-v0",
        entry_point="playout_gym:DoomEnv",
        vector_entry_point="playout_gym:DoomVectorEnv",
        kwargs={"scenario": _scenario},
    )
