#!/usr/bin/env bash
# Type-checks for macOS and Windows each package that needs no C compiler: those that do not reach DuckDB, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=$(go list -test -f '{{.ImportPath}} {{join .Deps " "}}' ./... | awk '
  { name = $1; sub(/(\.test|_test)$/, "", name); all[name]; if (/duckdb-go/) native[name] }
  END { for (name in all) if (!(name in native)) print name }' | sort)
echo "$packages"
for system in darwin windows; do
  GOOS=$system xargs go vet <<<"$packages"
done
