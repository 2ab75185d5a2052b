#!/usr/bin/env bash
# Usage: pgo.sh FILE
# Writes a CPU profile of every benchmark workload, for profile-guided optimization.
set -euo pipefail
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
"${GO:-go}" build -pgo=off -trimpath -o "$stage/playout" ./cmd/playout
"$stage/playout" bench --quick --samples 3 --profile cpu --profile-dir "$stage" >/dev/null 2>"$stage/log" || { cat "$stage/log" >&2; exit 1; }
"${GO:-go}" run ./results/cmd/pgo "$stage/cpu.pprof" "$1"
