#!/usr/bin/env bash
# Builds the program of docs/library.md as a module outside the checkout, and checks that it gets rows.
# A mock stands in for Ollama.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
module=$(mktemp -d)
trap 'rm -rf "$module"' EXIT

(cd "$checkout" && go run ./cmd/joinery sample "$module/exports")
cd "$module"
awk '/^```$/ && inside { exit } inside; /^```go$/ { inside = 1 }' "$checkout/docs/library.md" >main.go
cat >mock.go <<'END'
package main

import (
	"os"

	"joinery/llm/ollamatest"
)

func init() { os.Setenv("OLLAMA_HOST", ollamatest.New(ollamatest.Reply("SELECT count(*) FROM orders")).URL) }
END
go mod init report
go mod edit -require joinery@v0.0.0 -replace "joinery=$checkout"
cp "$checkout/go.sum" .
JOINERY_MODEL="" JOINERY_STORE=store go run -mod=mod . | tee output
grep -qF 'answered [[14544]]' output
