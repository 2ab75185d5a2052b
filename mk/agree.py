"""Runs each command of agree.txt with the native build and with another platform's, and compares what they write."""

import argparse
import itertools
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GO = os.environ.get("GO", "go")
PACKAGES = {"playout": "./cmd/playout", "gobot": "./examples/gobot", "connect4": "./examples/connect4"}
GAMES = ("wumpus", "battleship", "warrior", "doom")
STARTERS = {"python": "{}.py", "numpy": "{}_numpy.py", "c": "{}.c"}
MAX_SECONDS = 600

# Keys whose values depend on the machine.
TIMING = re.compile(r"second|^workers$")
# Statistics take logarithms, whose last bits differ between processors. Digests and whole numbers must be equal.
TOLERANCE = 1e-9
# The code that plays, solves and generates, and the part of it that only draws.
EXACT_CODE = r"playout/(sim/[^m]|solver/|gen/|board|rng|internal/(ship|maze|searchtree)|games/doom/|internal/serve)"
DRAWING_FILES = ("floorplan.go", "paint.go", "canvas.go")


def build(folder: Path, names: set[str], platform: str | None) -> None:
    system, _, processor = (platform or "").partition("/")
    environment = {**os.environ, "CGO_ENABLED": "0", "GOOS": system, "GOARCH": processor}
    packages = [PACKAGES[name] for name in sorted(names)]
    subprocess.run([GO, "build", "-o", f"{folder}/", *packages], cwd=ROOT, env=environment, check=True)


def fused_lines(program: Path) -> list[str]:
    """Return where an arm64 program rounds a product and a sum as one, which few games would be enough to show."""
    listing = subprocess.check_output([GO, "tool", "objdump", "-s", EXACT_CODE, program], cwd=ROOT, text=True)
    places = re.findall(r"^\s+(\S+:\d+)\s.*\tFN?M(?:ADD|SUB)[SD] ", listing, re.MULTILINE)
    return sorted({place for place in places if not place.startswith(DRAWING_FILES)})


def make_inputs(folder: Path, playout: Path) -> None:
    """Copy the examples and the Python package, and add each game's starter bots. Compilers need not run on the other platform."""
    shutil.copytree(ROOT / "examples", folder)
    shutil.copy(ROOT / "mk/agree_envs.py", folder)
    for package in "playout_gym", "playout_program":
        shutil.copytree(ROOT / "python" / package, folder / package)
    commands = [["bot", "new", "warrior", "player.rb"], ["game", "new", "liars"]]
    for game in GAMES:
        commands += [["bot", "new", game, name.format(game), "--lang", lang] for lang, name in STARTERS.items()]
        commands.append(["bot", "build", game, f"{game}.c"])
    commands.append(["bot", "build", "wumpus", "bots/cautious.go"])
    for command in commands:
        subprocess.run([playout, *command], cwd=folder, stdout=subprocess.DEVNULL, check=True)


def command_for(case: str, folder: Path, emulator: list[str], windows: bool) -> list[str]:
    """A script is told which program to start. It shares memory with it, so for Windows it must run there too."""
    name, *arguments = shlex.split(case)
    program = str(folder / (name if name in PACKAGES else "playout")) + (".exe" if windows else "")
    if name in PACKAGES:
        return [*emulator, program, *arguments]
    if windows:
        return [*emulator, name, *arguments, program]
    launcher = folder / "launcher"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*emulator, program])} "$@"\n')
    launcher.chmod(0o755)
    return [name, *arguments, str(launcher)]


def run(command: list[str], inputs: Path) -> dict[str, bytes]:
    """Return what a command prints and the files that it leaves, when it is run among the inputs."""
    # Files, since Wine's server would hold a pipe open.
    with tempfile.TemporaryDirectory() as away, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        shutil.copytree(inputs, away, dirs_exist_ok=True)
        status = subprocess.call(
            command, cwd=away, stdin=subprocess.DEVNULL, stdout=out, stderr=err, timeout=MAX_SECONDS
        )
        out.seek(0)
        err.seek(0)
        if status:
            raise ValueError(f"{command[0]} ended with status {status}: {err.read().decode(errors='replace').strip()}")
        written = {"standard output": out.read()}
        for path in Path(away).rglob("*"):
            name = path.relative_to(away)
            if path.is_file() and not (inputs / name).exists() and "__pycache__" not in name.parts:
                written[str(name)] = path.read_bytes()
    if not any(written.values()):
        raise ValueError("it wrote nothing")
    return written


def compare_values(place: str, ours: object, theirs: object) -> None:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        if ours.get("faults"):
            raise ValueError(f"{place}: a bot has faults, so its play is not compared")
        for key in sorted(ours.keys() | theirs.keys()):
            if not TIMING.search(key):
                compare_values(f"{place}.{key}", ours.get(key), theirs.get(key))
    elif isinstance(ours, list) and isinstance(theirs, list):
        for index, pair in enumerate(itertools.zip_longest(ours, theirs)):
            compare_values(f"{place}[{index}]", *pair)
    elif ours != theirs and not (
        isinstance(ours, float) and isinstance(theirs, float) and math.isclose(ours, theirs, rel_tol=TOLERANCE)
    ):
        raise ValueError(f"{place} is {ours!r:.200} here and {theirs!r:.200} there")


def lines_of(content: bytes) -> list[object]:
    try:
        return [json.loads(line) for line in content.splitlines()]
    except ValueError:
        return list(content.split(b"\n"))


def compare(ours: dict[str, bytes], theirs: dict[str, bytes]) -> None:
    """Raise ValueError at the first difference. What is not JSON lines must be equal byte for byte."""
    compare_values("files", sorted(ours), sorted(theirs))
    for name, content in ours.items():
        compare_values(name, lines_of(content), lines_of(theirs[name]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="take the commands that match this pattern")
    parser.add_argument("--except", default="", dest="omit", help="leave out those that match this one")
    parser.add_argument("platform", help="OS/ARCH")
    parser.add_argument("emulator", nargs="+", help="the command that runs its programs")
    flags = parser.parse_args()
    lines = [line for line in (ROOT / "mk/agree.txt").read_text().splitlines() if line and not line.startswith("#")]
    cases = [line for line in lines if re.search(flags.only, line) and not (flags.omit and re.search(flags.omit, line))]
    if not cases or not shutil.which(flags.emulator[0]):
        parser.error(f"cannot find {flags.emulator[0]}" if cases else "no command matches")
    windows = flags.platform.startswith("windows/")

    with tempfile.TemporaryDirectory() as stage:
        native, other, inputs = Path(stage, "native"), Path(stage, "other"), Path(stage, "inputs")
        names = {"playout"} | {case.split()[0] for case in cases} & PACKAGES.keys()
        build(native, names, None)
        build(other, names, flags.platform)
        make_inputs(inputs, native / "playout")
        fused = fused_lines(other / "playout") if flags.platform == "linux/arm64" else []
        for place in fused:
            print(f"FUSED   {place}: write float64(x*y) + z")
        agreed = 0
        for case in cases:
            try:
                ours = run(command_for(case, native, [], False), inputs)
                compare(ours, run(command_for(case, other, flags.emulator, windows), inputs))
            except (ValueError, subprocess.TimeoutExpired) as error:
                print(f"FAILED  {case}\n        {error}", flush=True)
            else:
                print(f"same    {case}", flush=True)
                agreed += 1
    print(f"{flags.platform} agrees on {agreed} of {len(cases)} commands; {len(lines) - len(cases)} were left out")
    return int(agreed < len(cases) or bool(fused))


if __name__ == "__main__":
    sys.exit(main())
