"""Tests of playout_gym.sb3, against the real Stable-Baselines3. They need `playout` on PATH."""

import subprocess
import sys
import tempfile
import unittest
import warnings
from contextlib import closing

import gymnasium
import numpy as np
import torch
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common import vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import load_results
from stable_baselines3.common.torch_layers import NatureCNN

from playout_gym.sb3 import VecEnv, make_vec_env

torch.set_num_threads(1)

IDS = [name for name in gymnasium.registry if name.startswith("Playout/")]
FRAMES = {"observe": "frame", "frame_size": (48, 36), "planes": ["screen", "depth"]}
SMALL = {"screen_resolution": "RES_160X120"}
DUEL = {"mode": "duel", "bots": ["learner", "hunt"]}
FURTHER = [
    ("Playout/Basic-v0", {"actions": "multi_binary"}),
    ("Playout/DeadlyCorridor-v0", {"actions": "multi_binary", "observe": "rays"}),
    ("Playout/DefendTheCenter-v0", {"observe": "frame", "frame_size": (48, 36)}),
    ("Playout/Basic-v0", FRAMES),
    ("Playout/Basic-v0", {**FRAMES, "actions": "multi_binary", "grayscale": True, "stack": 4, "channels": "first"}),
    ("Playout/VizdoomBasic-v0", {"max_buttons_pressed": 0, "screen_format": "GRAY8", **SMALL}),
    ("Playout/VizdoomCorridor-v0", {"max_buttons_pressed": 2, "observe": "objects"}),
    ("Playout/Battleship-v0", DUEL),
    ("Playout/Warrior-v0", {"tower": "dark"}),
]
SELF_PLAY = [
    ("Playout/Battleship-v0", {"mode": "duel", "self_play": True}),
    ("Playout/Wumpus-v0", {"mode": "PVP", "self_play": True}),
]


def train(envs, steps=16, algorithm=PPO, **options):
    """Return a model whose weights have moved."""
    options = {PPO: {"n_steps": 8, "batch_size": 8, "n_epochs": 1}}.get(algorithm, {}) | options
    network = {"net_arch": [16], "features_extractor_kwargs": {"cnn_output_dim": 4}}
    model = algorithm("MultiInputPolicy", envs, policy_kwargs=network, seed=1, device="cpu", **options)
    before = model.policy.parameters_to_vector()
    after = model.learn(steps).policy.parameters_to_vector()
    assert np.isfinite(after).all() and (after != before).any()
    return model


def masks_of(envs):
    """Ask as sb3-contrib's MaskablePPO does."""
    assert envs.has_attr("action_masks")
    return np.stack(envs.env_method("action_masks"))


def choose(envs, random):
    if isinstance(envs.action_space, gymnasium.spaces.MultiBinary):
        return random.integers(2, size=(envs.num_envs, envs.action_space.n)).astype(np.float32)
    if not envs.has_attr("action_masks"):
        return random.integers(envs.action_space.n, size=envs.num_envs)
    masks = masks_of(envs)
    return (random.random(masks.shape) * masks).argmax(axis=1)


class Training(unittest.TestCase):
    def test_every_environment_and_mode(self):
        for name, settings in [(name, SMALL if "Vizdoom" in name else {}) for name in IDS] + FURTHER + SELF_PLAY:
            with self.subTest(name, **settings), closing(make_vec_env(name, 2, max_episode_steps=5, **settings)) as envs:
                model = train(envs)
                self.assertGreater(len(model.ep_info_buffer), 0)
                if "planes" in settings or "screen_resolution" in settings:
                    self.assertIsInstance(model.policy.features_extractor.extractors["screen"], NatureCNN)

    def test_single_environments(self):
        for name, settings in [("Playout/Wumpus-v0", {}), *FURTHER]:
            with self.subTest(name, **settings), gymnasium.make(name, **settings) as env:
                train(env)

    def test_other_algorithms(self):
        with closing(make_vec_env("Playout/Basic-v0", 2, max_episode_steps=5, **FRAMES)) as envs:
            train(envs, algorithm=A2C)
            train(envs, algorithm=DQN, buffer_size=64, learning_starts=4)

    def test_it_learns(self):
        with closing(vec_env.VecNormalize(make_vec_env("Playout/Basic-v0", 32, seed=1))) as envs:
            model = PPO("MultiInputPolicy", envs, n_steps=32, batch_size=256, n_epochs=4, learning_rate=3e-3, seed=1)
            before, _ = evaluate_policy(model, envs, 64, deterministic=False)
            after, _ = evaluate_policy(model.learn(20_000), envs, 64, deterministic=False)
        self.assertLess(before, 0)
        self.assertGreater(after, 40)


class Agreement(unittest.TestCase):
    def compare(self, name, settings, wrap=lambda envs: envs, steps=30):
        """Step a VecEnv beside a DummyVecEnv, and return how each episode ended."""
        plain = vec_env.DummyVecEnv([lambda: gymnasium.make(name, **settings)] * 3)
        ours = VecEnv(gymnasium.make_vec(name, 3, autoreset_mode="SameStep", **settings))
        random, cut = np.random.default_rng(1), set()
        with closing(wrap(plain)) as a, closing(wrap(ours)) as b:
            self.assertEqual((a.observation_space, a.action_space), (b.observation_space, b.action_space))
            self.assertEqual(a.seed(7), b.seed(7))
            np.testing.assert_equal(dict(b.reset()), dict(a.reset()))
            for _ in range(steps):
                if a.has_attr("action_masks"):
                    np.testing.assert_equal(masks_of(b), masks_of(a))
                actions = choose(a, random)
                want, got = a.step(actions), b.step(actions)
                np.testing.assert_equal((dict(got[0]), *got[1:]), (dict(want[0]), *want[1:]))
                self.assertEqual([x.dtype for x in got[1:3]], [x.dtype for x in want[1:3]])
                np.testing.assert_equal(ours.reset_infos, plain.reset_infos)
                cut |= {info["TimeLimit.truncated"] for info in got[3] if "terminal_observation" in info}
            np.testing.assert_equal(dict(b.reset()), dict(a.reset()))
            if settings.get("render_mode"):
                np.testing.assert_equal(b.render(), a.render())
        return cut

    def test_it_gives_what_a_dummy_vec_env_gives(self):
        for name, settings in [
            ("Playout/Wumpus-v0", {"max_episode_steps": 8, "render_mode": "rgb_array"}),
            ("Playout/Basic-v0", {"actions": "multi_binary", "frame_skip": 4, "timeout": 60, "render_mode": "rgb_array"}),
            ("Playout/Battleship-v0", {**DUEL, "size": 4, "fleet": "2", "max_episode_steps": 6}),
        ]:
            with self.subTest(name):
                self.assertEqual(self.compare(name, settings), {False, True})
        self.assertTrue(self.compare("Playout/Warrior-v0", {"max_episode_steps": 12}))
        self.assertTrue(self.compare("Playout/VizdoomBasic-v0", {"frame_skip": 20, "render_mode": "rgb_array", **SMALL}))

    def test_under_wrappers(self):
        def wrap(envs):
            envs = vec_env.VecTransposeImage(vec_env.VecFrameStack(envs, 3))
            return vec_env.VecNormalize(envs, norm_obs_keys=["gamevariables"])

        self.assertTrue(self.compare("Playout/Basic-v0", {**FRAMES, "max_episode_steps": 7}, wrap))


class Interface(unittest.TestCase):
    def test_the_monitor_has_the_games_scores(self):
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            with closing(make_vec_env("Playout/Wumpus-v0", 4, 1, monitor_dir=folder, env_kwargs={"pits": 2})) as envs:
                self.assertEqual(envs.get_attr("settings", 0)[0]["pits"], 2)
                random, scores = np.random.default_rng(1), []
                envs.reset()
                while len(scores) < 30:
                    ended = [info for info in envs.step(choose(envs, random))[3] if "episode" in info]
                    self.assertEqual([info["episode"]["r"] for info in ended], [info["score"] for info in ended])
                    scores += [info["score"] for info in ended]
            self.assertEqual(sorted(load_results(folder)["r"]), sorted(scores))

    def test_attributes_and_methods(self):
        with closing(make_vec_env("Playout/Battleship-v0", 3)) as envs:
            envs.reset()
            envs.step(np.array([0, 1, 2]))
            masks = masks_of(envs)
            self.assertEqual(masks.argmin(axis=1).tolist(), [0, 1, 2])
            np.testing.assert_equal(envs.env_method("action_masks", indices=[2, 0]), list(masks[[2, 0]]))
            np.testing.assert_equal(envs.get_attr("action_masks", 1)[0](), masks[1])
            self.assertEqual(envs.get_attr("action_space"), [envs.action_space] * 3)
            self.assertFalse(envs.has_attr("note"))
            envs.set_attr("note", "odd", indices=1)
            self.assertEqual(envs.get_attr("note"), [None, "odd", None])
            self.assertRaisesRegex(ValueError, "is fixed", envs.set_attr, "render_mode", "rgb_array")
            self.assertRaisesRegex(AttributeError, "only action_masks", envs.env_method, "reset")
            envs.set_options({"game": 3})
            self.assertRaisesRegex(ValueError, "no reset options", envs.reset)
            envs.reset()

    def test_a_vector_that_would_mislead_is_refused(self):
        for settings, want in [
            ({}, "SameStep"),
            ({"autoreset_mode": "SameStep", "copy": False}, "copy=False"),
            ({"autoreset_mode": "SameStep", "actions": "fields"}, "no dict of actions"),
        ]:
            with closing(gymnasium.make_vec("Playout/Wumpus-v0", 2, **settings)) as vector:
                self.assertRaisesRegex(ValueError, want, VecEnv, vector)

    def test_the_package_alone_imports_no_torch(self):
        code = "import sys, playout_gym; assert not {'torch', 'stable_baselines3'} & set(sys.modules)"
        subprocess.run([sys.executable, "-c", code], check=True)


if __name__ == "__main__":
    unittest.main()
