"""Tests of the environments of any game. They need `playout` and `pig` on PATH; `make test` runs them."""

import contextlib
import copy
import gzip
import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit

from playout_gym import DoomEnv, DoomVectorEnv, Env, PlayoutError, VectorEnv, VizdoomEnv

# Any difference in a key, its order, a shape, a type or a value changes what this plays.
POLICY = """
import zlib
import numpy as np

def policy(obs, count):
    actions = []
    for row in range(len(next(iter(obs.values())))):
        seen = repr([(key, rows[row].shape, rows.dtype.name, zlib.crc32(rows[row].tobytes())) for key, rows in obs.items()])
        legal = np.flatnonzero(obs["action_mask"][row]) if "action_mask" in obs else range(count)
        actions.append(legal[zlib.crc32(seen.encode()) % len(legal)])
    return np.array(actions)
"""
BOT = """
class Trained:
    discrete = True
    def actions(self, obs, games):
        return policy(obs, {count})
"""
WALKER = """
import random

class Walker:
    def __init__(self, mode, room, env):
        self.env = env
    def action(self):
        return False, random.choice(self.env.legal_moves(self))
"""
FAULTY = """
class Faulty:
    discrete = True
    def actions(self, obs, games):
        if (obs.room % 5 == 2).any():
            raise KeyError("a bad room")
        return games.pick(obs.action_mask)
"""
_module: dict[str, Any] = {}
exec(POLICY, _module)  # noqa: S102 - the same text goes into a bot's file
policy = _module["policy"]


def choose(envs: Any, obs: Any) -> Any:
    return policy(obs, envs.single_action_space.n)


def play(envs: Any, obs: Any, steps: int) -> list[Any]:
    results = []
    for _ in range(steps):
        results.append(envs.step(choose(envs, obs)))
        obs = results[-1][0]
    return results


def episodes(envs: VectorEnv, seed: int, games: int) -> list[tuple[list[float], int]]:
    """Play a vector of one game at a time, and return the returns and the steps of each."""
    results = []
    for game in range(games):
        obs, total, steps, ended = envs.reset(seed=None if game else seed)[0], np.zeros(envs.num_envs), 0, False
        while not ended:
            obs, reward, terminated, truncated, _ = envs.step(choose(envs, obs))
            total, steps, ended = total + reward, steps + 1, terminated[0] or truncated[0]
        results.append((total.tolist(), steps))
    return results


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def closing(self, env: Any) -> Any:
        self.addCleanup(env.close)
        return env

    def assert_same(self, got: object, want: object) -> None:
        self.assertTrue(data_equivalence(got, want, exact=True), f"{got} is not {want}"[:2000])


class RunTest(Case):
    def assert_plays_as_run(
        self, game: str, bots: list[str], games: int, program: str = "playout", **flags: Any
    ) -> None:
        envs = self.closing(VectorEnv(bots.count("learner"), game, bots=bots, program=program, **flags))
        trained = self.write("trained.py", POLICY + BOT.format(count=envs.single_action_space.n))
        command = [
            program,
            "run",
            game,
            f"--games={games}",
            "--seed=5",
            "--workers=1",
            "--json",
            f"--python={sys.executable}",
        ]
        command += [f"--bot={trained if bot == 'learner' else bot}" for bot in bots]
        command += [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
        result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        played = episodes(envs, 5, games)
        want = [result["seats"][seat]["mean_score"] for seat in envs.seats]
        if game == "battleship" and len(bots) == 1:
            want = [-result["mean_length"]]
        np.testing.assert_allclose(np.mean([returns for returns, _ in played], axis=0), want)
        if len(bots) == 1 and game != "doom":
            self.assertAlmostEqual(np.mean([steps for _, steps in played]), result["mean_length"])

    def test_a_policy_plays_the_same_games_as_a_bot(self) -> None:
        self.assert_plays_as_run("wumpus", ["learner"], 30, rooms=12, pits=1, bats=1, round_cap=20)
        self.assert_plays_as_run("battleship", ["learner"], 3)
        self.assert_plays_as_run("warrior", ["learner"], 4, level=1, pool=5)
        self.assert_plays_as_run("doom", ["learner"], 4, scenario="deadly_corridor", frame_skip=8)
        frames = {"observe": "frame", "frame_size": "20x9", "grayscale": True, "stack": 4}
        self.assert_plays_as_run("doom", ["learner"], 4, scenario="deadly_corridor", frame_skip=8, **frames)

    def test_other_seats_and_self_play(self) -> None:
        walker = self.write("walker.py", WALKER)
        self.assert_plays_as_run(
            "wumpus", [walker, "learner", "hunter@pit_risk=0.5", "learner"], 20, mode="AU", rooms=20
        )
        self.assert_plays_as_run("battleship", ["mcts@simulations=2", "learner"], 3, mode="duel", openings=3)
        self.assert_plays_as_run("pig", ["learner", "learner"], 10, program="pig", goal=20)

    def test_a_fault_forfeits_as_in_a_run_and_warns(self) -> None:
        bots = ["learner", self.write("faulty.py", FAULTY)]
        with self.assertWarnsRegex(RuntimeWarning, "(?s)faulty.py in seat 1 forfeited game .*a bad room"):
            self.assert_plays_as_run("wumpus", bots, 10, mode="PVP", rooms=16)
        # In a batch the bot cannot say which game is at fault.
        together = self.closing(VectorEnv(6, "wumpus", bots=bots, mode="PVP", rooms=16))
        apart = self.closing(VectorEnv(6, "wumpus", bots=bots, mode="PVP", rooms=16, workers=2))
        with self.assertWarnsRegex(RuntimeWarning, "a bad room"):
            steps = play(together, together.reset(seed=1)[0], 12)
            self.assert_same(steps, play(apart, apart.reset(seed=1)[0], 12))
        self.assertTrue(any(info["fault"].any() for *_, info in steps if "fault" in info))


class EnvTest(Case):
    def test_passes_gymnasiums_check_without_a_warning(self) -> None:
        for name, flags in ("Wumpus", {"mode": "PVP"}), ("Battleship", {}), ("Warrior", {"level": 3}):
            with self.subTest(name=name), warnings.catch_warnings():
                warnings.simplefilter("error")
                with gymnasium.make(f"Playout/{name}-v0", **flags) as env:
                    check_env(env.unwrapped)
                with gymnasium.make(f"Playout/{name}-v0", render_mode="rgb_array", **flags) as env:
                    env.reset(seed=1)
                    picture: Any = env.render()
                    self.assertEqual(picture.shape, (480, 640, 3))
                    self.assertGreater(len(np.unique(picture)), 50)

    def test_any_action_is_taken_and_observations_stay_in_their_space(self) -> None:
        cases: list[tuple[str, dict[str, Any]]] = [
            ("wumpus", {"mode": "AU", "seats": 4, "self_play": True, "round_cap": 30}),
            ("wumpus", {"actions": "fields", "round_cap": 5}),
            ("battleship", {"mode": "duel", "self_play": True, "size": 6}),
            ("warrior", {"tower": "intermediate", "level": 6, "full_view": True}),
            ("warrior", {"tower": "dark", "pool": 8}),
        ]
        for game, flags in cases:
            with self.subTest(game=game, flags=flags):
                envs, ends = self.closing(VectorEnv(8, game, **flags)), 0
                envs.reset(seed=1)
                envs.action_space.seed(1)
                for step in range(1001 if game == "warrior" else 80):
                    obs, _, terminated, truncated, _ = envs.step(envs.action_space.sample())
                    if (terminated | truncated).any() or step % 50 == 0:
                        self.assertEqual(
                            [key for key, box in envs.observation_space.items() if obs[key] not in box], []
                        )
                    ends += (terminated | truncated).sum()
                self.assertGreater(ends, 0)

    def test_only_the_clock_truncates(self) -> None:
        with Env("wumpus", round_cap=1) as env:
            env.reset(seed=1)
            obs, *rest = env.step(0)
            info = {"score": 0, "won": False, "fault": False, "length": 1, "ending": "round_cap"}
            self.assertEqual(rest, [0, False, True, info])
            self.assertEqual(obs["arrows"], [5])

    def test_mistakes_are_named(self) -> None:
        self.assertRaisesRegex(ValueError, "wumpus", Env, "wumpuss")
        self.assertRaisesRegex(ValueError, "use a VectorEnv", Env, "wumpus", mode="PVP", self_play=True)
        self.assertRaisesRegex(ValueError, "multiple", VectorEnv, 3, "wumpus", mode="PVP", self_play=True)
        self.assertRaisesRegex(ValueError, "give it to reset", Env, "wumpus", seed=3)
        self.assertRaisesRegex(ValueError, "no picture", Env, "pig", program="pig", render_mode="rgb_array")
        self.assertRaisesRegex(ValueError, "--observe frame", DoomEnv, stack=4)
        with Env("warrior", actions="fields") as env:
            env.reset()
            self.assertRaisesRegex(ValueError, "direction is 9", env.step, {"action": 1, "direction": 9})
            self.assertRaisesRegex(ValueError, "uint8", env.step, {"action": 257})
            self.assertEqual(env.step({"action": 1})[0]["turn"], 2)


class VectorTest(Case):
    def test_matches_gymnasiums_own_vector_in_every_mode(self) -> None:
        flags: dict[str, Any] = {"mode": "PVP", "rooms": 16}
        for mode in AutoresetMode:
            with self.subTest(mode=mode):
                ours = gymnasium.make_vec(
                    "Playout/Wumpus-v0", 3, max_episode_steps=3, autoreset_mode=mode, workers=2, **flags
                )
                theirs = SyncVectorEnv([lambda: TimeLimit(Env("wumpus", **flags), 3)] * 3, autoreset_mode=mode)
                self.closing(ours), self.closing(theirs)
                self.assertEqual(ours.observation_space, theirs.observation_space)
                obs, info = ours.reset(seed=5)
                self.assert_same((obs, info), theirs.reset(seed=5))
                terminations = truncations = 0
                for _ in range(40):
                    self.assert_same(
                        ours.call("action_masks"), tuple(env.unwrapped.action_masks() for env in theirs.envs)
                    )  # type: ignore[attr-defined]
                    actions = choose(ours, obs)
                    obs, _, terminated, truncated, _ = step = ours.step(actions)
                    self.assert_same(step, theirs.step(actions))
                    terminations, truncations = terminations + terminated.sum(), truncations + truncated.sum()
                    if mode == AutoresetMode.DISABLED and (ended := terminated | truncated).any():
                        obs = ours.reset(options={"reset_mask": ended})[0]
                        self.assert_same(obs, theirs.reset(options={"reset_mask": ended})[0])
                self.assertGreater(min(terminations, truncations), 0)

    def test_a_seat_that_waits_sees_nothing(self) -> None:
        envs = self.closing(VectorEnv(4, "battleship", mode="duel", self_play=True))
        obs, info = envs.reset(seed=1)
        self.assertEqual((envs.seats.tolist(), info["acting"].tolist()), ([0, 1, 0, 1], [True, False] * 2))
        self.assertEqual(obs["width"].ravel().tolist(), [10, 0, 10, 0])
        self.assertEqual(envs.step([0, 99, 0, 99])[4]["acting"].tolist(), [False, True] * 2)
        self.assertTrue(envs.action_masks().any(axis=1).all())

    def test_a_pool_is_shared_out(self) -> None:
        envs = self.closing(VectorEnv(3, "warrior", tower="dark", level=5, pool=6))
        env = self.closing(Env("warrior", tower="dark", level=5, pool=6))
        for options in {"seed": 9}, {}:
            contents = envs.reset(**options)[0]["contents"]
            self.assert_same(contents, np.stack([env.reset(**({} if i else options))[0]["contents"] for i in range(3)]))

    def test_arrays_are_overwritten_only_without_copy(self) -> None:
        kept, lent = (self.closing(VectorEnv(2, "battleship", copy=choice)) for choice in (True, False))
        kept.reset(seed=1), lent.reset(seed=1)
        rows = [(kept.step([cell, cell])[0]["board"][1], lent.step([cell, cell])[0]["board"][1]) for cell in range(8)]
        kept.close()
        self.assertEqual([np.count_nonzero(own) for own, _ in rows], [*range(1, 9)])
        self.assertEqual([np.count_nonzero(shared) for _, shared in rows], [8] * 8)

    @unittest.skipUnless(sys.platform == "linux", "reads /proc")
    def test_a_killed_client_leaves_no_server_and_no_file(self) -> None:
        client = """
import os, playout_gym
envs = playout_gym.VectorEnv(2, "wumpus")
server = envs._batch.server._process.pid
print(server, *(line.split(None, 5)[5] for line in open(f"/proc/{server}/maps") if " rw-s " in line), flush=True)
os.kill(os.getpid(), 9)
"""
        output = subprocess.run([sys.executable, "-c", client], capture_output=True, text=True, check=False).stdout
        server, shared = output.strip().split(None, 1)
        self.assertTrue(shared.endswith("(deleted)"), shared)
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            deadline = time.monotonic() + 60
            while Path(f"/proc/{server}/maps").read_text():
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)

    @unittest.skipUnless(hasattr(os, "fork"), "needs fork")
    def test_a_forked_process_keeps_its_arrays(self) -> None:
        envs, (wait, go) = self.closing(VectorEnv(1, "battleship")), os.pipe()
        board = envs.reset(seed=1)[0]["board"]
        if (child := os.fork()) == 0:
            os.read(wait, 1)
            os._exit(int(np.count_nonzero(board)))
        del board
        for cell in range(6):
            envs.step([cell])
        os.write(go, b"!")
        self.assertEqual(os.waitpid(child, 0)[1], 0)


def episodes_to_pickle() -> list[tuple[Any, Any]]:
    """Return environments in the middle of an episode, each with an action."""
    envs = [
        (Env("wumpus", mode="PVP", bots=["hunter"]), 0),
        (VectorEnv(2, "battleship"), [3, 4]),
        (DoomEnv("basic"), 1),
        (VizdoomEnv("basic.cfg", screen_resolution="RES_160X120"), 1),
    ]
    for env, action in envs:
        env.reset(seed=1)
        env.step(action)
    return envs


class CopyTest(Case):
    def test_a_copy_goes_on_as_the_original_does(self) -> None:
        cave = self.write("cave.txt", "".join(f"{a} {(a + step) % 20}\n" for a in range(20) for step in (1, 3)))
        makers = [
            partial(VectorEnv, 4, "wumpus", mode="PVP", bots=["hunter"], cave=cave, max_episode_steps=9),
            partial(VectorEnv, 4, "battleship", mode="duel", self_play=True, autoreset_mode="SameStep"),
            partial(VectorEnv, 4, "warrior", tower="dark", pool=6),
            partial(DoomVectorEnv, 2, "take_cover", observe="frame", frame_size=(16, 8), stack=3, frame_skip=20),
        ]
        for make in makers:
            envs = self.closing(make())
            Path(cave).unlink(missing_ok=True)
            obs = play(envs, envs.reset(seed=3)[0], 7)[-1][0]
            twins = [self.closing(twin) for twin in (pickle.loads(pickle.dumps(envs)), copy.copy(envs))]
            future = play(envs, obs, 20)
            for twin in twins:
                self.assert_same(play(twin, obs, 20), future)

    def test_an_env_is_copied_behind_wrappers_and_after_load_state(self) -> None:
        env: Any = self.closing(gymnasium.make("Playout/DefendTheLine-v0", actions="multi_binary", frame_skip=9))
        self.closing(copy.deepcopy(env))
        env.reset(seed=2)
        for _ in range(5):
            env.step(np.array([1, 0, 1], np.float32))
        env.unwrapped.load_state(env.unwrapped.save_state())
        env.step([0, 1, 1])
        twin = self.closing(copy.deepcopy(env))
        self.assert_same([twin.step([0, 0, 1]), twin.reset()], [env.step([0, 0, 1]), env.reset()])
        self.assertRaisesRegex(ValueError, "from 0 to 1", env.step, [0.5, 0, 1])

    def test_pickles_of_format_1_go_on_with_their_episodes(self) -> None:
        saved = pickle.loads(gzip.decompress((Path(__file__).parent / "testdata" / "pickled-1.gz").read_bytes()))
        for stored, (new, action) in zip(saved, episodes_to_pickle(), strict=True):
            self.assert_same(self.closing(stored).step(action), self.closing(new).step(action))

    def test_a_bot_that_plays_otherwise_is_noticed(self) -> None:
        text = "class Placer:\n discrete = True\n def actions(self, obs, games):\n  return obs.action_mask.argmax(1) * {}\n"
        with Env("battleship", mode="duel", bots=[self.write("bot.py", text.format(1))]) as env:
            env.reset(seed=1)
            for cell in range(5):
                env.step(cell)
            saved = pickle.dumps(env)
        self.write("bot.py", text.format(0))
        self.assertRaisesRegex(PlayoutError, "went differently", pickle.loads, saved)


class FrameTest(Case):
    def test_planes_are_those_of_the_plain_frame(self) -> None:
        self.check_planes(frame_size=(37, 21))
        self.check_planes(frame_size=(40, 60), weapon=True, status_bar=True)

    def check_planes(self, **settings: Any) -> None:
        make = partial(DoomEnv, "defend_the_line", observe="frame", frame_skip=6, **settings)

        def run(**flags: Any) -> list[Any]:
            with make(**flags) as env:
                seen = [env.reset(seed=1)[0], *(env.step(1)[0] for _ in range(5)), env.reset()[0]]
                self.assertIn(seen[-2], env.observation_space)
                return seen

        plain = run()
        for gray, stack, channels in (
            (True, 4, "last"),
            (False, 2, "last"),
            (True, 3, "last"),
            (False, 2, "first"),
            (True, 1, None),
        ):
            for at, obs in enumerate(run(planes=["screen", "labels"], grayscale=gray, stack=stack, channels=channels)):
                frames = [plain[max(at - age, 0) if at < 6 else 6] for age in reversed(range(stack))]
                screens = [f["screen"] @ [[21], [72], [7]] // 100 if gray else f["screen"] for f in frames]
                want = {
                    "screen": np.dstack(screens).astype(np.uint8),
                    "labels": np.dstack([f["labels"] for f in frames]),
                }
                if channels == "first":
                    want = {name: plane.transpose(2, 0, 1) for name, plane in want.items()}
                self.assert_same(obs, {"gamevariables": plain[at]["gamevariables"], **want})


if __name__ == "__main__":
    unittest.main()
