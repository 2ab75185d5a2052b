#!/usr/bin/env bash
# Tries what make dist built, outside the checkout: the checksums, the Linux archive and the Python package.
set -euo pipefail
dist=$PWD/dist
(cd "$dist" && shasum -a 256 -c --quiet SHA256SUMS)
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
tar -xzf "$dist"/playout-*-linux-"$("${GO:-go}" env GOHOSTARCH)".tar.gz -C "$away" --strip-components 1
cd "$away"
export PATH=$away:$PATH

playout version
playout-cluster version
for game in wumpus battleship warrior doom; do
  playout run "$game" --games 100 --out "$game.html" >/dev/null
  playout bot new "$game" "$game.py" >/dev/null
  playout run "$game" --bot "$game.py" --games 3 --json | grep -q '"faults":0'
done
playout maze gen --count 3 | playout maze solve - --json | grep -c '"status":"unique"' | grep -qx 3
playout battleship odds --shots "e5 miss" --out odds.png >/dev/null
playout fuzz --games 5 >/dev/null

python3 -m pip install -q --no-deps --no-index --target site "$dist"/*.whl
PYTHONPATH=site python3 - <<'PYTHON'
import gymnasium
import playout_gym
import playout_maze

assert "site" in playout_gym.__file__
env = gymnasium.make("Playout/Basic-v0")
env.reset(seed=1)
assert env.step(0)[1] < 0, "a step that kills nothing costs the living reward"
env.close()
assert playout_maze.reward([["1", "X"]], '[["1", "→"]]') == 1
PYTHON
echo "the archive and the Python package work"
