"""Measures the Gymnasium package, and prints the figures as Markdown. It needs `playout` on PATH."""

import json
import os
import platform
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from playout_gym import SCENARIOS, DoomVectorEnv

ENVS = 256
STEPS = 1200
SAMPLES = 3
TARGET = 300_000
REFERENCE_PCG_NS = 2.7
EXAMPLE = Path(__file__).parents[3] / "examples" / "doom" / "learn_basic.py"


def cpu_seconds() -> float:
    """Count this process and the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def pcg_nanoseconds() -> float:
    command = ["playout", "bench", "doom/basic/random", "--quick", "--samples", "1", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(report["workloads"][0]["samples"][0]["pcg_ns"])


def steps_a_cpu_second(scenario: str) -> float:
    random, start = np.random.default_rng(1), cpu_seconds()
    envs = DoomVectorEnv(ENVS, scenario, observe="rays")
    envs.reset(seed=1)
    for _ in range(STEPS // 4):
        actions = random.integers(1, len(envs.buttons) + 1, ENVS)
        for _ in range(4):
            envs.step(actions)
    envs.close()
    return ENVS * STEPS / (cpu_seconds() - start)


def main() -> None:
    before = pcg_nanoseconds()
    rates = {name: statistics.median(steps_a_cpu_second(name) for _ in range(SAMPLES)) for name in SCENARIOS}
    pcg = min(before, pcg_nanoseconds())
    start = time.perf_counter()
    learned = subprocess.run([sys.executable, "-B", EXAMPLE], capture_output=True, check=True, text=True).stdout.strip()
    seconds = time.perf_counter() - start

    print(f"""# Doom from Python

Made by `make results-doom-python` on {platform.machine()} with {os.cpu_count()} cores and Python {platform.python_version()}.
A `DoomVectorEnv` of {ENVS} environments with 32 rays plays the random policy, one tic a step. CPU time counts Python and
`playout` together, with start-up and resets. Each figure is the median of {SAMPLES} runs. `PCG.Uint64` took {pcg:.2f} ns, and
takes {REFERENCE_PCG_NS} ns on the reference core, where the target is {TARGET:,} steps a CPU-second.

| scenario | steps a CPU-second | on the reference core |
|---|--:|--:|""")
    for name, rate in rates.items():
        print(f"| {name} | {round(rate, -4):,.0f} | {round(rate * pcg / REFERENCE_PCG_NS, -4):,.0f} |")
    print(f"\n`examples/doom/learn_basic.py` took {seconds:.1f} s, and printed: {learned}.")


if __name__ == "__main__":
    main()
