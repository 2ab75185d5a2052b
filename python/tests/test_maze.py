"""Tests of playout_maze. They need `playout` on PATH; the Go tests of the maze commands run them."""

import importlib.util
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import playout_maze
from playout_maze import MazeReward, compute_score, reward

MAZE = [["1", "X"]]
RIGHT, WRONG = '[["1", "→"]]', '[["1", "←"]]'
SHARED = MazeReward()
posix = unittest.skipUnless(os.name == "posix", "needs fork and signals")


def misjudged(i, score=SHARED):
    return score(MAZE, RIGHT if i % 2 else WRONG) != i % 2


def process_of(score):
    return score._client._own()[1][0]._process


class Interrupted(BaseException):
    pass


class Rewards(unittest.TestCase):
    def test_forms(self):
        self.assertEqual([reward(MAZE, text) for text in (RIGHT, WRONG, "", "\ud800" + RIGHT)], [1, 0, 0, 1])
        self.assertEqual(reward(MAZE, RIGHT, strict=True), 0)
        self.assertEqual(reward(MAZE, f"```python\n{RIGHT}\n```<|im_end|>", strict=True), 1)
        self.assertEqual(reward("1 .", [{"role": "assistant", "content": RIGHT}]), 1)
        self.assertEqual(reward(MAZE, "Long. " * 200_000 + RIGHT), 1)

    def test_partial(self):
        maze, half = [["1", "X"], ["X", "1"]], '[["1", "→"], ["X", "1"]]'
        self.assertTrue(0 < reward(maze, half, partial=True) < 1)
        self.assertEqual([reward(maze, half), compute_score("m", half, {"maze": maze})], [0, 0])
        self.assertEqual([reward(MAZE, text, partial=True) for text in (RIGHT, "")], [1, 0])

    def test_bad_input_spoils_no_later_call(self):
        for maze, response in ([["1", "?"]], RIGHT), (MAZE, None), (MAZE, 7), (MAZE, "a" * (17 << 20)):
            self.assertRaises(ValueError, reward, maze, response)
            self.assertEqual(reward(MAZE, RIGHT), 1)

    def test_verl(self):
        spec = importlib.util.spec_from_file_location("custom_module", playout_maze.__file__)
        by_path = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(by_path)
        published = {"game_data_str": json.dumps({"metadata": {"maze": MAZE}, "gpt_response": ""})}
        for truth, info in [
            (json.dumps({"maze": MAZE, "solution": json.loads(RIGHT)}), {"index": 3}),
            ({"maze": MAZE}, None),
            (json.dumps(MAZE), None),
            ("", published),
            (None, json.dumps(published)),
        ]:
            for score in compute_score, by_path.compute_score:
                got = [score(data_source="m", solution_str=s, ground_truth=truth, extra_info=info) for s in (RIGHT, WRONG)]
                self.assertEqual(got, [1, 0])

    def test_imports_alone(self):
        check = "import sys, playout_maze; sys.exit('numpy' in sys.modules or 'gymnasium' in sys.modules)"
        subprocess.run([sys.executable, "-c", check], check=True)

    def test_threads(self):
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(sum(pool.map(misjudged, range(400))), 0)

    def test_pickling(self):
        strict = MazeReward(strict=True)
        strict(MAZE, RIGHT)
        copy = pickle.loads(pickle.dumps(strict))
        strict.close()
        self.assertEqual([copy(MAZE, RIGHT), copy(MAZE, f"```python\n{RIGHT}\n```")], [0, 1])

    @posix
    def test_forks_while_a_thread_calls(self):
        done, faults = threading.Event(), []

        def keep_calling():
            while not done.is_set():
                faults.append(misjudged(len(faults)))

        misjudged(0)
        thread = threading.Thread(target=keep_calling)
        thread.start()
        try:
            with multiprocessing.get_context("fork").Pool(3) as pool:
                self.assertEqual(sum(pool.map_async(misjudged, range(300), 1).get(60)), 0)
                SHARED.close()
        finally:
            done.set()
            thread.join()
        self.assertEqual(sum(faults), 0)

    @posix
    def test_an_interrupted_call_shifts_no_verdict(self):
        def interrupt(*_):
            raise Interrupted

        score = MazeReward()
        score(MAZE, RIGHT)
        process = process_of(score)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
        with self.assertRaises(Interrupted):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            score(MAZE, RIGHT)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(sum(misjudged(i, score) for i in range(6)), 0)

    def test_a_dead_verifier_is_replaced(self):
        score = MazeReward()
        for i in range(4):
            self.assertFalse(misjudged(i, score))
            process_of(score).kill()

    def test_a_program_that_cannot_verify_is_named(self):
        with self.assertRaisesRegex(FileNotFoundError, "on PATH"):
            MazeReward(playout="no-such-playout")(MAZE, RIGHT)
        with self.assertRaisesRegex(RuntimeError, "without a verdict.*maze"):
            MazeReward(playout=sys.executable)(MAZE, RIGHT)


if __name__ == "__main__":
    unittest.main()
