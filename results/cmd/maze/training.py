"""Prints a page of results as Markdown: `credit`, or `training` for time and memory. It needs `playout` on PATH."""

import importlib
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from playout_maze import MazeReward

Grid = list[list[str]]
Ray = list[tuple[int, int]]

STEPS = {"↖": (-1, -1), "↑": (-1, 0), "↗": (-1, 1), "←": (0, -1), "→": (0, 1), "↙": (1, -1), "↓": (1, 0), "↘": (1, 1)}
MAZES = 300
REFERENCE_PCG_NS = 2.7
SHARED = Path(__file__).resolve().parents[4] / "shared"


def playout(*words: str) -> str:
    return subprocess.run(["playout", *words], capture_output=True, check=True, encoding="utf-8").stdout


def generate(side: int, *flags: str) -> list[tuple[Grid, Grid]]:
    lines = playout("maze", "gen", f"--count={MAZES}", f"--width={side}", f"--height={side}", *flags).splitlines()
    return [(m["maze"], m["solution"]) for m in (json.loads(line)["metadata"] for line in lines)]


def numbers(grid: Grid) -> Ray:
    return [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell.isdigit()]


def run_from(grid: Grid, row: int, column: int, arrow: str, cells: tuple[str, ...]) -> Ray:
    """List the places in one direction, as far as they hold one of the cells."""
    run: Ray = []
    while True:
        row, column = row + STEPS[arrow][0], column + STEPS[arrow][1]
        if not (0 <= row < len(grid) and 0 <= column < len(grid[0]) and grid[row][column] in cells):
            return run
        run.append((row, column))


def drawn(grid: Grid, ray: Ray, arrow: str) -> Grid:
    return [[arrow if (r, c) in ray else cell for c, cell in enumerate(row)] for r, row in enumerate(grid)]


def greedy(maze: Grid, _: Grid) -> Grid:
    for r, c in numbers(maze):
        left = int(maze[r][c])
        for arrow in STEPS:
            ray = run_from(maze, r, c, arrow, ("X", arrow))[:left]
            maze, left = drawn(maze, ray, arrow), left - len(ray)
    return maze


def part(share: float) -> Callable[[Grid, Grid], Grid]:
    def answer(maze: Grid, solution: Grid) -> Grid:
        for r, c in random.sample(numbers(maze), round(share * len(numbers(maze)))):
            for arrow in STEPS:
                maze = drawn(maze, run_from(solution, r, c, arrow, (arrow,)), arrow)
        return maze

    return answer


def one_wrong_ray(_: Grid, solution: Grid) -> Grid:
    rays = [(ray, a) for r, c in numbers(solution) for a in STEPS if (ray := run_from(solution, r, c, a, (a,)))]
    ray, arrow = random.choice(rays)
    return drawn(solution, ray, random.choice([other for other in STEPS if other != arrow]))


def credit() -> None:
    sys.path.append(str(SHARED / "cases" / "maze"))
    guess = importlib.import_module("guess").guess
    answers: dict[str, Callable[[Grid, Grid], Grid]] = {
        "copy": lambda maze, _: maze,
        "guess": lambda maze, _: guess(maze),
        "greedy": greedy,
        "a quarter": part(0.25),
        "half": part(0.5),
        "three quarters": part(0.75),
        "one wrong ray": one_wrong_ray,
    }
    sets = {f"easy {side}x{side}": generate(side) for side in (4, 5, 6, 8, 10, 15)}
    sets["medium 10x10"] = generate(10, "--difficulty=medium")
    sets["easy 10x10, half pre-filled"] = generate(10, "--arrow-fill-rate=0.5")
    print(f"""# Partial credit for Arrow Maze

Made by `make results-maze-credit`. Each figure is the mean credit over {MAZES} mazes, with the least in brackets for one wrong ray.
*Guess* points each cell away from the largest, nearest number. *Greedy* completes the numbers in reading order and never
goes back; it solves many of the smallest mazes outright. *Half* has the right rays of half of the numbers, and the other cells empty.

| mazes | {" | ".join(answers)} |
|---|{"--:|" * len(answers)}""")
    random.seed(1)
    reward = MazeReward(partial=True)
    for name, mazes in sets.items():
        credits = [[reward(m, json.dumps(answer(m, s))) for m, s in mazes] for answer in answers.values()]
        print(f"| {name} | {' | '.join(f'{statistics.mean(c):.2f}' for c in credits)} ({min(credits[-1]):.2f}) |")


def dataset(flags: str) -> tuple[float, float]:
    """Return the CPU-seconds and the peak megabytes of maze dataset."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["playout", "maze", "dataset", *flags.split(), "--out", folder]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"maze dataset {flags} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def reward_microseconds() -> float:
    calls = [(m, f"So:\n```python\n{json.dumps(one_wrong_ray(m, s), ensure_ascii=False)}\n```") for m, s in generate(10)] * 50
    reward, start = MazeReward(partial=True), sum(os.times()[:4])
    for maze, response in calls:
        reward(maze, response)
    reward.close()
    return 1e6 * (sum(os.times()[:4]) - start) / len(calls)


def training() -> None:
    report = json.loads(playout("bench", "maze/verify/8x8", "--quick", "--samples=1", "--json"))
    pcg = float(report["workloads"][0]["samples"][0]["pcg_ns"])
    scale, micros = REFERENCE_PCG_NS / pcg, reward_microseconds()
    print(f"""# Arrow Maze for training

Made by `make results-maze-training` on {platform.machine()} with {os.cpu_count()} cores and Python {platform.python_version()}, from one run of each.
CPU time counts Python and `playout` together. `PCG.Uint64` took {pcg:.2f} ns; the reference core takes {REFERENCE_PCG_NS}.

| work | CPU time | on the reference core | memory | target |
|---|--:|--:|--:|---|
| `reward(partial=True)` of a wrong 10x10 answer | {micros:.0f} µs | {micros * scale:.0f} µs | | 150 µs |""")
    for flags, target in [
        ("--count 20k --size 4..15", "60 s, 200 MB"),
        ("--count 200k --size 4..15 --difficulty easy", "about 200 MB"),
    ]:
        seconds, megabytes = dataset(flags)
        print(f"| `maze dataset {flags}` | {seconds:.0f} s | {seconds * scale:.0f} s | {megabytes:.0f} MB | {target} |")


if __name__ == "__main__":
    {"credit": credit, "training": training}[sys.argv[1]]()
