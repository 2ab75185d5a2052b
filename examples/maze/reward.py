"""Prints the reward of each record in a file, with the package playout_maze:

python3 examples/maze/reward.py examples/maze/responses.jsonl
"""

import json
import sys
from pathlib import Path

try:
    from playout_maze import MazeReward
except ModuleNotFoundError:  # not installed: take it from this checkout
    sys.path.append(str(Path(__file__).resolve().parents[2] / "python"))
    from playout_maze import MazeReward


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
