"""A reward function for Arrow Maze that keeps one `playout maze verify` process open.

Run as a program, it prints the reward of each record in a file:

    python3 examples/maze/reward.py examples/maze/responses.jsonl
"""

import json
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path


class MazeReward:
    """Gives 1.0 for a response that solves its maze and 0.0 for any other. Threads may share it."""

    def __init__(self, *, strict: bool = False, playout: str = "playout") -> None:
        """Start the verifier."""
        command = [playout, "maze", "verify", "-", "--json", "--no-summary"]
        if strict:
            command.append("--strict")
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self._lock = threading.Lock()

    def __call__(self, maze: Sequence[Sequence[str]], response: str) -> float:
        """Score one response. A malformed maze raises ValueError, and later calls still work."""
        requests, verdicts = self._process.stdin, self._process.stdout
        if requests is None or verdicts is None:
            raise RuntimeError("the verifier has no pipes")
        with self._lock:
            requests.write(json.dumps({"maze": maze, "response": response}) + "\n")
            requests.flush()
            line = verdicts.readline()
        if not line:
            raise RuntimeError("playout maze verify has stopped")
        verdict = json.loads(line)
        if "error" in verdict:
            raise ValueError(verdict["error"])
        return 1.0 if verdict["correct"] else 0.0

    def close(self) -> None:
        """Stop the verifier."""
        self._process.communicate()


def main(path: str) -> None:
    """Print the reward of each record."""
    reward = MazeReward()
    try:
        with Path(path).open(encoding="utf-8") as records:
            for line in records:
                record = json.loads(line)
                print(reward(record["maze"], record["response"]))
    finally:
        reward.close()


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit("usage: reward.py RECORDS.jsonl")
    main(sys.argv[1])
