#!/usr/bin/env bash
# Fuzzes each target in turn, for the time given.
set -euo pipefail
cd "$(dirname "$0")/.."

git grep --untracked -o -E '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go' | while IFS=: read -r file declaration; do
  go test -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "$1" "./$(dirname "$file")"
done
