"""Tests of VizdoomEnv and its bridge. They need `playout` on PATH, and no ViZDoom: record_vizdoom.py kept its states."""

import copy
import gzip
import json
import os
import pickle
import sys
import tempfile
import unittest
import warnings
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit

from playout_gym import SCENARIOS, DoomEnv, PlayoutError, VizdoomEnv, VizdoomVectorEnv

VIEWS = json.loads(gzip.decompress((Path(__file__).parent / "testdata" / "vizdoom.json.gz").read_bytes()))["views"]
SMALL = {"screen_resolution": "RES_160X120"}
ATTACK, MOVE_LEFT = 1, 3


class Case(unittest.TestCase):
    def assert_same(self, got, want):
        self.assertTrue(data_equivalence(got, want, exact=True), f"{got} is not {want}")

    def file(self, text):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name) / "mine.cfg"
        path.write_text(text)
        return path


def pressed(env):
    return ["+".join(name for name, down in zip(env.buttons, row, strict=True) if down) for row in env.button_map]


@unittest.skipUnless("VIZDOOM_REFERENCE" in os.environ, "VIZDOOM_REFERENCE does not name gymnasium.json")
class ReferenceTest(Case):
    def test_has_the_spaces_of_vizdooms_own_environment(self):
        reference = json.loads(Path(os.environ["VIZDOOM_REFERENCE"]).read_text())
        self.assertEqual(tuple(reference), SCENARIOS)
        for scenario, want in reference.items():
            for most in "012":
                with self.subTest(scenario=scenario, most=most), VizdoomEnv(f"{scenario}.cfg", 1, int(most)) as env:
                    self.assertEqual(str(env.action_space), want["action_space"][most])
                    self.assertEqual(pressed(env), want["actions"].get(most, [""]))
                    observation, info = env.reset()
                    shapes = {name: {"shape": list(a.shape), "dtype": str(a.dtype)} for name, a in observation.items()}
                    self.assertEqual((shapes, info), (want["observation"], want["info"]))
                    self.assertEqual(list(env.variables), want["game_variables"])
                    self.assertEqual(list(observation.get("gamevariables", [])), want["first_game_variables"] or [])


class EnvTest(Case):
    def test_passes_gymnasiums_check(self):
        names = [name for name in gymnasium.registry if name.startswith("Playout/Vizdoom")]
        self.assertEqual(len(names), len(SCENARIOS))
        for number, name in enumerate(names):
            keywords = {"max_buttons_pressed": number % 3, "labels_buffer_enabled": number > 3, **SMALL}
            with self.subTest(name=name), gymnasium.make(name, **keywords) as env, warnings.catch_warnings():
                warnings.simplefilter("error")
                check_env(env.unwrapped, skip_render_check=number > 0)

    def test_actions_count_in_binary(self):
        with VizdoomEnv("take_cover.cfg") as env:
            self.assertEqual(pressed(env), ["", "MOVE_RIGHT", "MOVE_LEFT"])
        with self.assertWarnsRegex(UserWarning, "only 2 buttons"), VizdoomEnv("take_cover.cfg", 1, 3) as env:
            self.assertEqual(pressed(env), ["", "MOVE_RIGHT", "MOVE_LEFT", "MOVE_LEFT+MOVE_RIGHT"])
        for most, left in (1, MOVE_LEFT), (2, np.array(4)), (0, np.array([1.0, 0, 0], np.float32)):
            with VizdoomEnv("basic", 4, most, observe="objects", available_game_variables=["POSITION_Y"]) as env:
                env.reset()
                self.assertGreater(env.step(left)[0]["gamevariables"][0], 32)
                for bad in -1, 7, 0.5, [2, 0, 0], [1], "ATTACK":
                    self.assertRaisesRegex(ValueError, "actions must be", env.step, bad)

    def test_a_file_has_vizdooms_defaults_and_its_own_keys(self):
        text = "doom_scenario_path = basic.wad\navailable_buttons = { ATTACK }\n"
        with VizdoomEnv(self.file(text)) as env:
            self.assertEqual({name: a.shape for name, a in env.reset()[0].items()}, {"screen": (240, 320, 3)})
            self.assertEqual({env.step(0)[1:4] for _ in range(320)}, {(0, False, False)})
        text += "screen_format = GRAY8\nscreen_resolution = RES_256X144\ndepth_buffer_enabled = true\n"
        text += "available_game_variables = { HEALTH AMMO2 }"
        with VizdoomEnv(self.file(text), render_mode="rgb_array", labels_buffer_enabled=True) as env:
            observation, _ = env.reset(seed=1)
            self.assertEqual(list(observation), ["screen", "depth", "labels", "gamevariables"])
            self.assertEqual(observation.pop("gamevariables").tolist(), [100, 50])
            self.assertEqual([a.shape for a in observation.values()], [(144, 256, 1)] * 3)
            self.assertEqual(set(observation["labels"].flat), {0, env.kinds.index("cacodemon")})
            self.assertEqual(env.render().shape, (144, 3 * 256, 3))

    def test_a_file_without_buttons_has_one_action(self):
        with self.assertWarnsRegex(UserWarning, "available_buttons"):
            env = VizdoomEnv(self.file("doom_scenario_path = basic.wad\nliving_reward = 2"), 30)
        with env:
            env.reset()
            self.assertEqual((env.action_space.n, env.step(0)[1]), (1, 60))

    def test_a_timeout_terminates_with_zeros_and_only_the_cap_truncates(self):
        with VizdoomEnv("basic.cfg", frame_skip=200, **SMALL) as env:
            env.reset()
            self.assertEqual(env.step(0)[1:], (-200, False, False, {}))
            observation, *rest = env.step(0)
            self.assertEqual((rest, [a.any() for a in observation.values()]), ([-100, True, False, {}], [False, False]))
            self.assertRaises(gymnasium.error.ResetNeeded, env.step, 0)
        with VizdoomEnv("basic.cfg", frame_skip=30_000, episode_timeout=0, **SMALL) as env:
            env.reset()
            self.assertEqual(env.step(0)[1:], (-21_000, False, True, {}))

    def test_the_files_seed_counts_once(self):
        with VizdoomEnv("basic", observe="objects", seed=7) as env, DoomEnv("basic") as plain:
            self.assert_same(env.reset()[0]["objects"], plain.reset(seed=7)[0]["objects"])
            self.assert_same(env.reset()[0]["objects"], plain.reset()[0]["objects"])

    def test_refuses_with_the_cause(self):
        for cause, keywords in {
            "no automap": {"automap_buffer_enabled": True},
            "TURN_LEFT_RIGHT_DELTA": {"available_buttons": ["TURN_LEFT_RIGHT_DELTA"]},
            "frame_skips.* is not a known key": {"frame_skips": 4},
            "frame_skip is 0": {"frame_skip": 0},
            "unknown backend": {"backend": "doom"},
            "unknown observation 'rays'": {"observe": "rays"},
            "HumanRendering": {"render_mode": "human"},
        }.items():
            self.assertRaisesRegex(ValueError, cause, VizdoomEnv, "basic.cfg", **keywords)
        self.assertRaisesRegex(ValueError, "no file", VizdoomEnv, "deathmatch.cfg")
        self.assertRaisesRegex(RuntimeError, "max_buttons_pressed", VizdoomEnv, "basic.cfg", 1, -1)

    def test_a_copy_goes_on_alike_without_the_file(self):
        path = self.file("doom_scenario_path = defend_the_line.wad\navailable_buttons = { ATTACK }")
        keywords = {"observe": ["objects", "depth"], "available_game_variables": ["HITCOUNT", "DAMAGE_TAKEN"], **SMALL}
        pairs = (VizdoomEnv(path, 60, **keywords), ATTACK), (VizdoomVectorEnv(2, path, 60, **keywords), [ATTACK, 0])
        path.unlink()
        for env, action in pairs:
            env.reset(seed=1)
            env.step(action)
            twins = pickle.loads(pickle.dumps(env)), copy.deepcopy(env), copy.copy(env)
            want = env.step(action)
            self.assertTrue(want[0]["gamevariables"].any())
            for twin in *twins, env:
                if twin is not env:
                    self.assert_same(twin.step(action), want)
                twin.close()


class VectorTest(Case):
    def test_gives_what_a_sync_vector_gives(self):
        keywords = {"frame_skip": 10, "episode_timeout": 40, "observe": ["objects", "labels"], **SMALL}
        for mode, most, limit in (AutoresetMode.NEXT_STEP, 1, 9), (AutoresetMode.SAME_STEP, 0, 4), ("Disabled", 2, 3):
            one = partial(VizdoomEnv, "basic.cfg", max_buttons_pressed=most, **keywords)
            plain = SyncVectorEnv([lambda one=one, limit=limit: TimeLimit(one(), limit)] * 3, autoreset_mode=mode)
            native = gymnasium.make_vec(
                "Playout/VizdoomBasic-v0",
                3,
                max_buttons_pressed=most,
                autoreset_mode=mode,
                max_episode_steps=limit,
                **keywords,
            )
            self.assertIsInstance(native, VizdoomVectorEnv)
            self.assert_same(native.reset(seed=5), plain.reset(seed=5))
            plain.action_space.seed(1)
            for _ in range(30):
                actions = plain.action_space.sample()
                got, want = native.step(actions), plain.step(actions)
                self.assert_same(got, want)
                if mode == "Disabled" and (ended := got[2] | got[3]).any():
                    native.reset(options={"reset_mask": ended})
                    plain.reset(options={"reset_mask": ended})
            native.close()
            plain.close()


def recorded_state(view):
    things = [
        dict(zip(("id", "name", "position_x", "position_y", "velocity_x", "velocity_y"), row, strict=True))
        for row in view["things"]
    ]
    labels = [
        dict(zip(("value", "object_name", "object_velocity_x", "object_velocity_y"), row, strict=True))
        for row in view["labels"]
    ]
    return SimpleNamespace(
        objects=[SimpleNamespace(**thing) for thing in things],
        labels=[SimpleNamespace(**label) for label in labels],
        labels_buffer=np.array(view["raw_labels"], np.uint8),
        depth_buffer=np.array(view["depth"], np.uint8),
        game_variables=np.array([100.0]),
    )


class BridgeTest(Case):
    """sim/doom's tests show that the objects, kinds and depths of these views are also Playout's."""

    def setUp(self):
        self.vizdoom = mock.MagicMock(scenarios_path="stock")
        self.game = self.vizdoom.DoomGame.return_value
        self.game.is_episode_finished.return_value = False
        self.game.make_action.return_value = -4.0
        self.kills = 0
        patch = mock.patch.dict(sys.modules, vizdoom=self.vizdoom)
        patch.start()
        self.addCleanup(patch.stop)

    def show(self, view):
        names = self.vizdoom.GameVariable
        pose = dict(zip((names.POSITION_X, names.POSITION_Y, names.ANGLE), view["pose"], strict=True))
        self.game.get_state.return_value = recorded_state(view)
        self.game.get_game_variable.side_effect = lambda name: pose.get(name, self.kills)

    def test_translates_recorded_states(self):
        for scenario in SCENARIOS:
            with VizdoomEnv(scenario, backend="vizdoom", observe=["objects", "labels", "depth"]) as env:
                for view in (view for view in VIEWS if view["scenario"] == scenario):
                    self.show(view)
                    observation, _ = env.reset()
                    np.testing.assert_allclose(observation["objects"], view["objects"], atol=1e-3)
                    np.testing.assert_array_equal(observation["labels"][..., 0], view["kinds"])
                    np.testing.assert_array_equal(observation["depth"][..., 0], view["depth"])

    def test_passes_on_the_settings_and_the_actions(self):
        self.show(VIEWS[0])
        with VizdoomEnv("basic.cfg", 4, backend="vizdoom", observe="objects", kill_reward=10, doom_skill=2) as env:
            self.game.set_doom_skill.assert_called_with(2)
            self.game.set_doom_scenario_path.assert_called_with(os.path.join("stock", "basic.wad"))
            buttons = self.vizdoom.Button
            self.game.set_available_buttons.assert_called_with([buttons.MOVE_LEFT, buttons.MOVE_RIGHT, buttons.ATTACK])
            env.reset(seed=2**32 + 5)
            self.game.set_seed.assert_called_with(5)
            self.assertEqual(env.step(MOVE_LEFT)[1:], (-4, False, False, {}))
            self.game.make_action.assert_called_with([1, 0, 0], 4)
            with pickle.loads(pickle.dumps(env)) as twin:
                self.assertRaises(gymnasium.error.ResetNeeded, twin.step, 0)

            self.kills, self.game.get_state.return_value, self.game.is_episode_finished.return_value = 1, None, True
            observation, *rest = env.step(ATTACK)
            self.assertEqual((rest, observation["objects"].any()), ([6, True, False, {}], False))
        self.game.close.assert_called()

    def test_says_when_vizdoom_is_missing(self):
        sys.modules["vizdoom"] = None
        self.assertRaisesRegex(PlayoutError, "needs ViZDoom", VizdoomEnv, "basic.cfg", backend="vizdoom")


if __name__ == "__main__":
    unittest.main()
