#!/usr/bin/env bash
# Tries what make dist built, outside the checkout and without Go: the checksums, the Linux archive, the wheel that pip
# chooses for this machine, and the wheel without the program. python3 must have numpy and Gymnasium, so nothing is downloaded.
set -euo pipefail
dist=$PWD/dist
(cd "$dist" && shasum -a 256 -c --quiet SHA256SUMS)
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
mkdir "$away/archive"
tar -xzf "$dist"/playout-*-linux-"$("${GO:-go}" env GOHOSTARCH)".tar.gz -C "$away/archive" --strip-components 1
cd "$away"

# A virtual environment that sees this Python's numpy and Gymnasium.
python=$(python3 -c 'import sys; print(sys.executable)')
"$python" -m venv --without-pip venv
"$python" -c 'import gymnasium, numpy; print(*{m.__path__[0] + "/.." for m in (gymnasium, numpy)}, sep="\n")' \
  >"$(echo venv/lib/python3*/site-packages)/borrowed.pth"
pip() { "$python" -m pip --python venv/bin/python --quiet "$@"; }
# with FOLDERS COMMAND... runs a command that has nothing of this environment, and only those folders on its PATH.
with() { env -i HOME="$away" PATH="$1" "${@:2}"; }
venv=$away/venv/bin archive=$away/archive

try_command() {
  with "$1" playout version
  for game in wumpus battleship warrior doom; do
    with "$1" playout run "$game" --games 100 --out "$game.html" >/dev/null
    with "$1" playout bot new "$game" "$game.py" >/dev/null
    with "$1" playout run "$game" --bot "$game.py" --games 3 --json | grep -q '"faults":0'
    rm "$game.html" "$game.py"
  done
  with "$1" playout maze gen --count 3 | with "$1" playout maze solve - --json | grep -c '"status":"unique"' | grep -qx 3
  with "$1" playout battleship odds --shots "e5 miss" --out odds.png >/dev/null
  with "$1" playout fuzz --games 5 >/dev/null
  local status=0
  with "$1" playout no-such-command 2>/dev/null || status=$?
  ((status == 2))
}

# try_packages FOLDERS HOME: the packages must take the program from below HOME.
try_packages() {
  with "$1" python - "$2" <<'PYTHON'
import sys

import gymnasium
import playout_gym
import playout_maze
import playout_program

assert playout_gym.__file__.startswith(sys.prefix), playout_gym.__file__
assert playout_program.find().startswith(sys.argv[1]), playout_program.find()
for name in [name for name in gymnasium.registry if name.startswith("Playout/")]:
    envs = gymnasium.make_vec(name, num_envs=2)
    envs.reset(seed=1)
    assert envs.step(envs.action_space.sample())[0] in envs.observation_space, name
    envs.close()
env = gymnasium.make("Playout/Basic-v0")
env.reset(seed=1)
assert env.step(0)[1] < 0, "a step that kills nothing costs the living reward"
env.close()
assert playout_maze.reward([["1", "X"]], '[["1", "→"]]') == 1
PYTHON
}

with "$archive" playout-cluster version
try_command "$archive:$venv"
echo "the archive works"

pip install --no-index --ignore-installed --no-deps --find-links "$dist" playout-gym
try_command "$venv"
try_packages "$venv" "$away/venv/lib"
try_packages "$archive:$venv" "$away/venv/lib"
echo "the wheel works alone, and prefers its own program"

pip uninstall --yes playout-gym
pip install --no-index --ignore-installed --no-deps "$dist"/*-any.whl
try_packages "$venv:$archive" "$archive"
echo "the wheel without the program works with the one on PATH"
