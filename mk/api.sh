#!/usr/bin/env bash
# "check" fails if the exported API breaks one that was released. "record VERSION" keeps the present one as a release's.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GOFLAGS="${GOFLAGS:-} -trimpath -pgo=off"
go build -o "$work/apidiff" golang.org/x/exp/cmd/apidiff

# Writes the API of the module in the current folder, without the packages that no user can import.
record() {
  "$work/apidiff" -m -w "$work/all.zip" "$(go list -m)"
  python3 - "$work/all.zip" "$1" <<'END'
import re, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as whole, zipfile.ZipFile(sys.argv[2], "w") as public:
    for entry in whole.infolist():
        if not re.search("/(internal|cmd|examples)/", entry.filename):
            public.writestr(entry, whole.read(entry))
END
}

# apidiff exits with 0 on a break, so its output decides.
compatible() {
  local breaks
  breaks=$("$work/apidiff" -m -incompatible "$1" "$(go list -m)" 2>"$work/log") || { cat "$work/log" >&2; exit 1; }
  [[ -z $breaks ]] || { printf 'These changes break programs written against %s:\n%s\n' "$1" "$breaks" >&2; return 1; }
}

# Shows on a tiny module that the check passes an addition and fails a break.
self_test() (
  mkdir "$work/tiny" && cd "$work/tiny"
  printf 'module example.com/tiny\ngo 1.26\n' >go.mod
  echo 'package tiny; func F() {}' >tiny.go
  record "$work/tiny.zip"
  echo 'package tiny; func F() {}; func G() {}' >tiny.go
  compatible "$work/tiny.zip"
  echo 'package tiny; func F(int) {}' >tiny.go
  if compatible "$work/tiny.zip" 2>/dev/null; then
    echo "The API check lets a changed signature pass." >&2
    exit 1
  fi
)

case ${1:-} in
record) record ".ci/api/${2:?name the release}.zip" ;;
check)
  self_test
  for released in .ci/api/*.zip; do compatible "$released"; done
  ;;
*) echo "usage: $0 check | record VERSION" >&2 && exit 2 ;;
esac
