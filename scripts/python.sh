#!/usr/bin/env bash
# Runs a command with the Python of .python-version and the packages of requirements.txt on the PATH, installing them once.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=python$(cat "$root/.python-version")
environment=${ENGINES_CACHE:-$root/.cache/engines}/$python

if ! cmp -s "$root/scripts/requirements.txt" "$environment/installed.txt"; then
  "$python" -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$root/scripts/requirements.txt"
  cp "$root/scripts/requirements.txt" "$environment/installed.txt"
fi
PATH=$environment/bin:$PATH exec "$@"
