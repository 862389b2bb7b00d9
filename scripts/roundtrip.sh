#!/usr/bin/env bash
# Runs the tests that need a real Ollama, and then the release archive, on a private server with a very small model.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/ollama.sh

export OLLAMA_MODELS=$cache/models JOINERY_LIVE_MODEL=joinery-smollm2:135m
find_ollama
start_ollama
import_smollm2 135M "$JOINERY_LIVE_MODEL"
go test -count=1 -v -run Live ./llm ./cmd/joinery

make dist VERSION=trial
JOINERY_MODEL=$JOINERY_LIVE_MODEL scripts/try-dist.sh dist/joinery-trial-*.tar.gz "$scratch"
