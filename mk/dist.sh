#!/usr/bin/env bash
# Usage: dist.sh VERSION OS/ARCH...
# Fills dist/ with an archive for each platform, the Python package and SHA256SUMS. Python needs its build package.
set -euo pipefail
version=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/dist"

# Built from a copy, since setuptools leaves its working files beside the source.
cp -R python "$stage/python"
python3 -m build --no-isolation --outdir "$stage/dist" "$stage/python" >"$stage/log" 2>&1 || { cat "$stage/log" >&2; exit 1; }

for platform in "$@"; do
  name=playout-$version-${platform/\//-}
  echo "$name"
  mkdir "$stage/$name"
  git ls-files -z README.md LICENSE docs examples results | tar --null -T - -cf - | tar -xf - -C "$stage/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} "${GO:-go}" build -trimpath -o "$stage/$name/" \
    -ldflags "-s -w -X github.com/playout/playout/internal/program.release=$version" ./cmd/...
  if [[ $platform == windows/* ]]; then
    (cd "$stage" && python3 -m zipfile -c "dist/$name.zip" "$name")
  else
    tar -czf "$stage/dist/$name.tar.gz" -C "$stage" "$name"
  fi
done

(cd "$stage/dist" && shasum -a 256 -- * >../SHA256SUMS && mv ../SHA256SUMS .)
rm -rf dist
mv "$stage/dist" dist
