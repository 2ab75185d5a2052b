"""Measures the Gymnasium package, and prints the figures as Markdown. It needs `playout` on PATH."""

import json
import os
import platform
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from playout_gym import SCENARIOS

SECONDS = 1.5
SAMPLES = 3
REFERENCE_PCG_NS = 2.7
EXAMPLES = Path(__file__).resolve().parents[3] / "examples"


class Workload(NamedTuple):
    name: str
    envs: int
    settings: dict[str, Any]
    target: int = 0
    choices: int = 0  # the first so many actions are drawn from; 0 for all


def frames(target: int = 0, **planes: Any) -> Workload:
    return Workload("DefendTheCenter", 64, {"observe": "frame", "frame_skip": 4, **planes}, target)


WORKLOADS = [
    Workload("Wumpus", 1024, {}, 3_000_000, choices=7),
    Workload("Wumpus", 1024, {"mode": "PVP", "bots": ["cautious"]}, choices=7),
    Workload("Battleship", 1024, {}, 1_500_000),
    Workload("Battleship", 1024, {"mode": "duel", "bots": ["parity"]}),
    Workload("Warrior", 1024, {}, 1_500_000),
    Workload("Warrior", 1024, {"tower": "intermediate", "level": 9}),
    *(Workload(name.title().replace("_", ""), 256, {"observe": "rays"}, 300_000) for name in SCENARIOS),
    frames(45_000),
    frames(planes=["screen"]),
    frames(planes=["screen"], grayscale=True),
    frames(planes=["screen"], grayscale=True, stack=4, channels="first"),
    frames(planes=["screen"], grayscale=True, stack=4),
]


def cpu_seconds() -> float:
    """Count this process and the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def pcg_nanoseconds() -> float:
    command = ["playout", "bench", "doom/basic/random", "--quick", "--samples", "1", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(report["workloads"][0]["samples"][0]["pcg_ns"])


def rates(workload: Workload, workers: int = 1) -> tuple[float, float]:
    """Return the steps in a CPU-second, and in a second."""
    envs: Any = gymnasium.make_vec(f"Playout/{workload.name}-v0", workload.envs, workers=workers, **workload.settings)
    drawn = np.random.default_rng(1).integers(workload.choices or envs.single_action_space.n, size=(251, workload.envs))
    cpu, start, steps = cpu_seconds(), time.perf_counter(), 0
    observations, _ = envs.reset(seed=1)
    while time.perf_counter() - start < SECONDS:
        observations, *_ = envs.step(drawn[steps % len(drawn)])
        steps += 1
    del observations  # it was held while the next was made, as a learner holds it
    envs.close()
    return workload.envs * steps / (cpu_seconds() - cpu), workload.envs * steps / (time.perf_counter() - start)


def learn(example: str, pattern: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        cpu, command = cpu_seconds(), [sys.executable, "-B", str(EXAMPLES / example)]
        output = subprocess.run(command, capture_output=True, check=True, text=True, cwd=folder).stdout
    return f"| `examples/{example}` | {cpu_seconds() - cpu:.0f} | {re.findall(pattern, output)[0]} |"


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


def main() -> None:
    before = pcg_nanoseconds()
    medians = [statistics.median(rates(workload)[0] for _ in range(SAMPLES)) for workload in WORKLOADS]
    one, two = (statistics.median(rates(frames(), workers)[1] for _ in range(SAMPLES)) for workers in (1, 2))
    pcg = min(before, pcg_nanoseconds())

    print(f"""# Learning from Python

Made by `make results-learning` on {platform.machine()} with {os.cpu_count()} cores and Python {platform.python_version()}.
A vector from `gymnasium.make_vec` takes random action numbers, which were drawn in advance; in WumpusWars they are those of the first
three tunnels. CPU time counts Python and `playout` together, with resets and the start of `playout`, but not Python's making of the spaces.
Each figure is the median of {SAMPLES} runs of {SECONDS} s. Frames are 160x120.
`PCG.Uint64` took {pcg:.2f} ns, and takes {REFERENCE_PCG_NS} ns on [the reference core](../docs/bench.md#the-reference-core).

| environment | settings | environments | steps a CPU-second | on the reference core | target |
|---|---|--:|--:|--:|--:|""")
    for workload, rate in zip(WORKLOADS, medians, strict=True):
        settings = ", ".join(f"`{name}={value!r}`" for name, value in workload.settings.items())
        figures = f"{rounded(rate)} | {rounded(rate * pcg / REFERENCE_PCG_NS)} | {rounded(workload.target) if workload.target else ''}"
        print(f"| {workload.name} | {settings} | {workload.envs:,} | {figures} |")
    print(f"""
Frames with all planes came at {rounded(one)} a second on one worker, and at {rounded(two)} on two.

| example | CPU-seconds | what it printed |
|---|--:|---|
{learn("battleship/learn.py", "A minus B.*")}
{learn("doom/learn_basic.py", "mean return.*")}""")


if __name__ == "__main__":
    main()
