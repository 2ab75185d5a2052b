#!/usr/bin/env bash
# Usage: dist.sh VERSION OS/ARCH...
# Fills dist/ with an archive and a wheel for each platform, the Python package without the program, and SHA256SUMS.
# Python needs its packages build, setuptools and wheel.
set -euo pipefail
version=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/dist"

quietly() { "$@" >"$stage/log" 2>&1 || { cat "$stage/log" >&2; exit 1; }; }

# copy FOLDER PATH... copies the files that git knows.
copy() {
  mkdir "$1"
  git ls-files -z "${@:2}" | tar --null -T - -cf - | tar -xf - -C "$1"
}

# The program is static, so one Linux wheel serves glibc and musl. Go needs macOS 12.
wheel_tag() {
  case $1 in
  linux/amd64) echo manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64 ;;
  linux/arm64) echo manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64 ;;
  darwin/amd64) echo macosx_12_0_x86_64 ;;
  darwin/arm64) echo macosx_12_0_arm64 ;;
  windows/amd64) echo win_amd64 ;;
  windows/arm64) echo win_arm64 ;;
  esac
}

# wheel PROGRAM TAG. Only these wheels declare the command: without the program it would hide the one on PATH.
wheel() {
  local source=$stage/wheel/python
  copy "$stage/wheel" python
  install -m 755 "$1" "$source/playout_program/"
  printf '\n[project.scripts]\nplayout = "playout_program.__main__:main"\n' >>"$source/pyproject.toml"
  quietly python3 -m build --no-isolation --wheel "$source"
  quietly python3 -m wheel tags --remove --platform-tag "$2" "$source"/dist/*.whl
  mv "$source"/dist/*.whl "$stage/dist/"
  rm -rf "$stage/wheel"
}

# Built from a copy, since setuptools leaves its working files beside the source.
copy "$stage/plain" python
quietly python3 -m build --no-isolation --outdir "$stage/dist" "$stage/plain/python"

for platform in "$@"; do
  name=playout-$version-${platform/\//-}
  echo "$name"
  copy "$stage/$name" README.md LICENSE docs examples results
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} "${GO:-go}" build -trimpath -o "$stage/$name/" \
    -ldflags "-s -w -X github.com/playout/playout/internal/program.release=$version" ./cmd/...
  if [[ $platform == windows/* ]]; then
    program=playout.exe
    (cd "$stage" && python3 -m zipfile -c "dist/$name.zip" "$name")
  else
    program=playout
    tar -czf "$stage/dist/$name.tar.gz" -C "$stage" "$name"
  fi
  tag=$(wheel_tag "$platform")
  if [[ $tag ]]; then
    wheel "$stage/$name/$program" "$tag"
  else
    echo "no wheel for $platform: mk/dist.sh has no tag for it" >&2
  fi
done

(cd "$stage/dist" && shasum -a 256 -- * >../SHA256SUMS && mv ../SHA256SUMS .)
rm -rf dist
mv "$stage/dist" dist
