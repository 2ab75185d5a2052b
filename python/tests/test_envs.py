"""Tests of the package. They need `playout` on PATH; `go test ./internal/gym` builds it and runs them."""

import json
import subprocess
import tempfile
import unittest
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from playout_gym import SCENARIOS, DoomEnv, DoomVectorEnv, PlayoutError

NOOP, MOVE_LEFT, ATTACK = 0, 1, 3


def finish(env: DoomEnv, action: Any) -> tuple[float, bool, bool, dict[str, Any]]:
    total = 0.0
    while True:
        _, reward, terminated, truncated, info = env.step(action)
        total += reward
        if terminated or truncated:
            return total, terminated, truncated, info


class Case(unittest.TestCase):
    def assert_same(self, got: object, want: object) -> None:
        self.assertTrue(data_equivalence(got, want, exact=True), f"{got} is not {want}")


class EnvTest(Case):
    def test_passes_gymnasiums_check_without_a_warning(self) -> None:
        names = [name for name, spec in gymnasium.registry.items() if spec.entry_point == "playout_gym:DoomEnv"]
        self.assertEqual(len(names), len(SCENARIOS))
        for name in names:
            for observe, actions in ("objects", "discrete"), ("rays", "multi_binary"), ("frame", "discrete"):
                with self.subTest(name=name, observe=observe), warnings.catch_warnings():
                    warnings.simplefilter("error")
                    with gymnasium.make(name, observe=observe, actions=actions) as env:
                        check_env(env.unwrapped)

    def test_plays_the_games_of_the_command_line(self) -> None:
        command = "playout run doom --scenario defend_the_line --bot script:ATTACK --games 3 --seed 7 --json"
        result = json.loads(subprocess.run(command.split(), capture_output=True, check=True).stdout)
        with DoomEnv("defend_the_line") as env:
            episodes = []
            for seed in 7, None, None:
                env.reset(seed=seed)
                episodes.append(finish(env, ATTACK))
            env.reset(options={"game": 1})
            self.assertEqual(finish(env, ATTACK), episodes[1])
        self.assertAlmostEqual(sum(episode[0] for episode in episodes) / 3, result["seats"][0]["mean_score"])
        self.assertAlmostEqual(sum(episode[3]["tic"] for episode in episodes) / 3, result["mean_length"])

    def test_only_the_clock_truncates(self) -> None:
        cases: list[tuple[dict[str, Any], tuple[float, bool, bool, dict[str, Any]]]] = [
            ({"scenario": "basic"}, (-300, False, True, {"tic": 300, "ending": "timeout"})),
            ({"scenario": "basic", "timeout": 0}, (-21000, False, True, {"tic": 21000, "ending": "truncated"})),
            ({"scenario": "health_gathering"}, (284, True, False, {"tic": 384, "ending": "died"})),
        ]
        for settings, want in cases:
            with DoomEnv(frame_skip=100, **settings) as env:
                env.reset()
                self.assertEqual(finish(env, NOOP), want)

    def test_unseeded_environments_differ(self) -> None:
        with DoomEnv("health_gathering", fov=360) as first, DoomEnv("health_gathering", fov=360) as second:
            self.assertFalse(data_equivalence(first.reset(), second.reset()))

    def test_a_loaded_state_has_the_same_future(self) -> None:
        with DoomEnv("take_cover") as env, DoomEnv("take_cover") as other, DoomEnv("basic") as unlike:
            env.reset(seed=3)
            for _ in range(80):
                observation = env.step(MOVE_LEFT)[0]
            state = env.save_state()
            self.assert_same(other.load_state(state)[0], observation)
            self.assertEqual(finish(other, NOOP), finish(env, NOOP))
            self.assertRaisesRegex(ValueError, "another scenario", unlike.load_state, state)
            self.assertRaisesRegex(ValueError, "damaged", env.load_state, state[:-1])

    def test_settings_reach_the_game(self) -> None:
        with DoomEnv(observe="frame", frame_size=(64, 48), buttons=["ATTACK", "TURN_LEFT"], living_reward=-2) as env:
            self.assertEqual(env.reset(seed=1)[0]["screen"].shape, (48, 64, 3))
            self.assertEqual(env.buttons, ("ATTACK", "TURN_LEFT"))
            self.assertEqual(env.step(NOOP)[1], -2)

    def test_a_config_key_that_cannot_be_honoured_warns(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "my.cfg")
            path.write_text("doom_scenario_path = take_cover.wad\ngame_args = +sv_cheats 1\n")
            with self.assertWarnsRegex(UserWarning, "game_args"), DoomEnv(config=path) as env:
                self.assertEqual(env.settings["scenario"], "take_cover")

    def test_mistakes_are_named(self) -> None:
        self.assertRaisesRegex(ValueError, "choose from basic", DoomEnv, "basik")
        self.assertRaisesRegex(ValueError, "frame-skipp", DoomEnv, frame_skipp=4)
        self.assertRaisesRegex(ValueError, "environments", DoomVectorEnv, 0)
        self.assertRaisesRegex(PlayoutError, "go install", DoomEnv, program="no-such-playout")
        with DoomEnv() as env:
            self.assertRaises(gymnasium.error.ResetNeeded, env.step, NOOP)
            env.reset()
            for action in -1, 4, 1.5, [1, 2]:
                self.assertRaisesRegex(ValueError, "from 0 to 3", env.step, action)
        self.assertRaisesRegex(PlayoutError, "closed", env.step, NOOP)


class VectorTest(Case):
    def test_matches_gymnasiums_own_vector_in_every_mode(self) -> None:
        settings: dict[str, Any] = {"scenario": "basic", "observe": "rays", "frame_skip": 8, "timeout": 60}
        makers: list[Callable[[], gymnasium.Env[Any, Any]]] = [partial(DoomEnv, **settings)] * 3
        for mode in AutoresetMode:
            with self.subTest(mode=mode):
                ours, theirs = (
                    DoomVectorEnv(3, autoreset_mode=mode, **settings),
                    SyncVectorEnv(makers, autoreset_mode=mode),
                )
                self.addCleanup(ours.close)
                self.addCleanup(theirs.close)
                self.assertEqual(ours.observation_space, theirs.observation_space)
                self.assertEqual(ours.action_space, theirs.action_space)
                self.assert_same(ours.reset(seed=5), theirs.reset(seed=5))
                ours.action_space.seed(1)
                terminations = truncations = 0
                for _ in range(100):
                    actions = ours.action_space.sample()
                    step = ours.step(actions)
                    self.assert_same(step, theirs.step(actions))
                    terminations, truncations = terminations + step[2].sum(), truncations + step[3].sum()
                    ended = step[2] | step[3]
                    if mode == AutoresetMode.DISABLED and ended.any():
                        self.assertRaises(gymnasium.error.ResetNeeded, ours.step, actions)
                        self.assert_same(
                            ours.reset(options={"reset_mask": ended}), theirs.reset(options={"reset_mask": ended})
                        )
                self.assertGreater(min(terminations, truncations), 0)
                self.assert_same(ours.reset(seed=[9, None, 2]), theirs.reset(seed=[9, None, 2]))

    def test_observations_stay_in_their_space_and_are_the_callers_to_keep(self) -> None:
        for scenario in SCENARIOS:
            for observe in "objects", "rays":
                envs = DoomVectorEnv(16, scenario, observe=observe, fov=360, frame_skip=8, actions="multi_binary")
                first = envs.reset(seed=1)[0]
                kept = {name: array.copy() for name, array in first.items()}
                envs.action_space.seed(1)
                for _ in range(40):
                    self.assertIn(envs.step(envs.action_space.sample())[0], envs.observation_space)
                self.assert_same(first, kept)
                envs.close()

    def test_works_with_make_vec_and_wrappers(self) -> None:
        envs = gymnasium.make_vec("Playout/Basic-v0", num_envs=2, frame_skip=300, render_mode="rgb_array")
        self.assertIsInstance(envs, DoomVectorEnv)
        recorded = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
        self.addCleanup(recorded.close)
        recorded.reset(seed=1)
        self.assertEqual(recorded.step(np.array([NOOP, NOOP]))[4]["episode"]["r"].tolist(), [-300, -300])
        self.assertEqual([np.shape(frame) for frame in envs.render() or ()], [(240, 320, 3)] * 2)


if __name__ == "__main__":
    unittest.main()
