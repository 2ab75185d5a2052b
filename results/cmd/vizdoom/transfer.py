"""Trains policies on Playout's engine, plays them there and in an installed ViZDoom, and writes the results page.

Usage: transfer.py PAGE. It needs `playout` on PATH. Without ViZDoom it leaves the page as it is.
"""

import contextlib
import hashlib
import importlib
import importlib.util
import os
import platform
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import learner
import numpy as np
from learner import Floats, Weights
from playout_gym import SCENARIOS, VizdoomEnv, VizdoomVectorEnv

FRAME_SKIP = 4
EPISODES_HERE = 512
SPEED_SECONDS = 0.4
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "playout" / "vizdoom"

# For each scenario: what brings its rewards near 1, and how many episodes ViZDoom plays.
SCALES_AND_EPISODES = {
    "basic": (0.01, 200),
    "deadly_corridor": (0.005, 120),
    "defend_the_center": (0.3, 40),
    "defend_the_line": (0.3, 40),
    "health_gathering": (0.01, 60),
    "my_way_home": (1.0, 40),
    "predict_position": (1.0, 200),
    "take_cover": (0.01, 60),
}


class Policy(NamedTuple):
    scenario: str
    observe: str
    steps: int


POLICIES = [
    *(Policy(scenario, "objects", 400_000 if scenario == "basic" else 1_500_000) for scenario in SCENARIOS),
    Policy("basic", "labels", 300_000),
    Policy("defend_the_center", "labels", 800_000),
    Policy("health_gathering", "labels", 800_000),
    Policy("basic", "depth", 300_000),
    Policy("defend_the_center", "depth", 800_000),
    Policy("my_way_home", "depth", 1_500_000),
    Policy("basic", "screen", 300_000),
]


def vector(policy: Policy, count: int, backend: Any = "playout") -> VizdoomVectorEnv:
    return VizdoomVectorEnv(
        count,
        f"{policy.scenario}.cfg",
        FRAME_SKIP,
        backend=backend,
        observe=policy.observe,
        autoreset_mode="SameStep",
        screen_resolution="RES_160X120",
        screen_format="GRAY8",
    )


def trained(policy: Policy) -> Weights:
    """Train, or take the weights that this learner has left in the cache."""
    scale = SCALES_AND_EPISODES[policy.scenario][0]
    key = hashlib.sha256(Path(learner.__file__).read_bytes() + repr((policy, scale)).encode()).hexdigest()[:12]
    path = CACHE / f"{policy.scenario}-{policy.observe}-{key}.npz"
    if not path.exists():
        envs = vector(policy, 128)
        weights = learner.train(envs, policy.steps, scale)
        envs.close()
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(draft := path.with_suffix(".draft.npz"), *weights)
        draft.replace(path)
    with np.load(path) as file:
        return list(file.values())


def returns(policy: Policy, weights: Weights | None, backend: str, count: int, each: int) -> Floats:
    """Play `each` episodes in `count` environments, at random if there are no weights. Short ones get no more weight."""
    envs, random = vector(policy, count, backend), np.random.default_rng(2)
    features, observation = learner.Features(envs), envs.reset(seed=1_000_000)[0]
    actions, ended = np.zeros(count, int), np.ones(count, bool)
    totals, played = np.zeros((count, each + 1)), np.zeros(count, int)
    while played.min() < each:
        if weights is None:
            actions = random.integers(len(envs.button_map), size=count)
        else:
            actions = learner.act(weights, features.of(observation, actions, ended), random)
        observation, rewards, terminated, truncated, _ = envs.step(actions)
        ended = terminated | truncated
        totals[np.arange(count), np.minimum(played, each)] += rewards
        played += ended
    envs.close()
    return totals[:, :each].ravel()


def transfer_row(policy: Policy) -> str:
    weights, episodes = trained(policy), SCALES_AND_EPISODES[policy.scenario][1]
    here, real = (
        returns(policy, weights, "playout", EPISODES_HERE, 1),
        returns(policy, weights, "vizdoom", 2, episodes // 2),
    )
    chance = returns(policy._replace(observe="objects"), None, "playout", EPISODES_HERE, 1).mean()
    errors = [sample.std(ddof=1) / len(sample) ** 0.5 for sample in (here, real)]
    digits = 0 if abs(here.mean()) >= 200 else 1 if abs(here.mean()) >= 3 else 2
    cells = [
        f"{sample.mean():,.{digits}f} ± {1.96 * error:,.{digits}f}"
        for sample, error in zip((here, real), errors, strict=True)
    ]
    z = (real.mean() - here.mean()) / max(np.hypot(*errors), 1e-9)
    return f"| {policy.scenario} | {policy.observe} | {policy.steps:,} | {chance:,.{digits}f} | {' | '.join(cells)} | {episodes} | {z:.1f} |"


def cpu_seconds() -> float:
    """Count this process and the engines that it is running."""
    total = time.process_time()
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # it has ended
            if int(stat.read_text().rpartition(")")[2].split()[1]) == os.getpid():
                total += time.clock_gettime(~int(stat.parent.name) << 3 | 2)  # Linux's CPU clock of that process
    return total


def speed(scenario: str, count: int, **keywords: Any) -> float:
    """Measure the steps a CPU-second of random play, with resets and without start-up."""
    random, steps = np.random.default_rng(3), 0
    env: Any = (
        VizdoomEnv(scenario, FRAME_SKIP, **keywords)
        if count == 1
        else VizdoomVectorEnv(count, scenario, FRAME_SKIP, **keywords)
    )
    actions = random.integers(len(env.button_map), size=(997, count))
    env.reset(seed=1)
    start, deadline = cpu_seconds(), time.perf_counter() + SPEED_SECONDS
    while time.perf_counter() < deadline:
        if count > 1:
            env.step(actions[steps % len(actions)])
        elif any(env.step(actions[steps % len(actions), 0])[2:4]):
            env.reset()
        steps += 1
    rate = steps * count / (cpu_seconds() - start)
    env.close()
    return rate


def speed_row(scenario: str) -> str:
    cells = []
    for count, keywords in ((256, {"observe": "objects"}), (16, {"screen_resolution": "RES_160X120"})):
        real, one, many = (
            speed(scenario, 1, backend="vizdoom", **keywords),
            speed(scenario, 1, **keywords),
            speed(scenario, count, **keywords),
        )
        cells += [f"{float(f'{rate:.2g}'):,.0f}" for rate in (real, one, many)]
    return f"| {scenario} | {' | '.join(cells)} |"


def page() -> str:
    with ProcessPoolExecutor(2) as pool:
        transfers = "\n".join(pool.map(transfer_row, POLICIES))
    speeds = "\n".join(map(speed_row, SCENARIOS))
    return f"""# From Playout to ViZDoom

Made by `make results-vizdoom` with ViZDoom {importlib.import_module("vizdoom").__version__}. The make target needs Linux and an installed ViZDoom, and without one leaves
this page as it is. It keeps the trained weights in `~/.cache/playout/vizdoom`: delete that folder to train again.

## Returns

Each policy is a network of two layers of {learner.HIDDEN} units, trained once by PPO on Playout's engine alone. It then plays new
episodes, unchanged, on both backends of `VizdoomEnv`: {EPISODES_HERE} here, and fewer in ViZDoom. The settings are those of ViZDoom's
own files, with a frame skip of {FRAME_SKIP} and gray frames of 160x120. Of a frame the policy sees seven rows around the horizon.
A return is a mean with its 95% interval, and z is the difference of the two in standard errors. A row tells of transfer only
where the policy has learned to beat random play.

| scenario | observes | training steps | random play | here | in ViZDoom | its episodes | z |
|---|---|--:|--:|--:|--:|--:|--:|
{transfers}

## Speed

Steps a CPU-second of random play through `VizdoomEnv` and `VizdoomVectorEnv`, with a frame skip of {FRAME_SKIP}, on {platform.machine()} with
{os.cpu_count()} cores and Python {platform.python_version()}. CPU time counts Python and the engine together, with resets and without start-up. The screen
is RGB of 160x120. ViZDoom draws a frame for `objects` too, and has a process for each environment, so it gains nothing
from a vector.

| scenario | objects: ViZDoom | here | 256 here | screen: ViZDoom | here | 16 here |
|---|--:|--:|--:|--:|--:|--:|
{speeds}
"""


def main() -> None:
    target = Path(sys.argv[1]).resolve()
    if importlib.util.find_spec("vizdoom") is None:
        print(f"ViZDoom is not installed, so {sys.argv[1]} stays as it is.")
        return
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # ViZDoom leaves files where it runs
        target.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
