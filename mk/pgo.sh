#!/usr/bin/env bash
# Usage: pgo.sh FILE
# Writes a CPU profile of every benchmark workload, for profile-guided optimization.
set -euo pipefail
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
"${GO:-go}" build -pgo=off -o "$stage/playout" ./cmd/playout
"$stage/playout" bench --quick --samples 3 --profile cpu --profile-dir "$stage" >/dev/null
# The compiler reads neither labels nor the harness's own timing loop.
"${GO:-go}" tool pprof -proto -taghide . -ignore 'bench\.PCGNanos' -output "$stage/default.pgo" "$stage/cpu.pprof"
mv "$stage/default.pgo" "$1"
