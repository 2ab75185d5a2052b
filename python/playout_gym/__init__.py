"""Gymnasium environments for Playout's games, and for your own.

Importing the package registers Playout/Wumpus-v0, Playout/Battleship-v0 and Playout/Warrior-v0, and for Doom
Playout/Basic-v0, Playout/DeadlyCorridor-v0 and the other six. Playout/VizdoomBasic-v0 and the like stand in for ViZDoom's.
"""

import gymnasium

from ._doom import DoomEnv, DoomVectorEnv
from ._env import Env
from ._errors import PlayoutError
from ._vector import VectorEnv
from ._vizdoom import VizdoomEnv, VizdoomVectorEnv
from ._vizdoom import register as _register_vizdoom

__all__ = [
    "SCENARIOS",
    "DoomEnv",
    "DoomVectorEnv",
    "Env",
    "PlayoutError",
    "VectorEnv",
    "VizdoomEnv",
    "VizdoomVectorEnv",
]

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

for _game in "wumpus", "battleship", "warrior":
    gymnasium.register(
        id=f"Playout/{_game.title()}-v0",
        entry_point="playout_gym:Env",
        vector_entry_point="playout_gym:VectorEnv",
        kwargs={"game": _game},
    )

for _scenario in SCENARIOS:
    gymnasium.register(
        id=f"Playout/{_scenario.title().replace('_', '')}-v0",
        entry_point="playout_gym:DoomEnv",
        vector_entry_point="playout_gym:DoomVectorEnv",
        kwargs={"scenario": _scenario},
    )

_register_vizdoom()
