#!/usr/bin/env bash
# Answers a question about a small shop with a real model, then catches a multiplied total.
# NO_PULL=1 leaves Ollama's library alone. JOINERY_MODEL names a model other than the default.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/ollama.sh

model=${JOINERY_MODEL:-qwen2.5-coder:7b}
question="What was the growth in revenue in each quarter of 2025?"
plain_sql="SELECT printf('%.1f', 100 * (total / lag(total) OVER (ORDER BY start) - 1))
FROM (SELECT date_trunc('quarter', ordered_at) AS start, sum(quantity * unit_price * (1 - discount))::DOUBLE AS total
      FROM orders JOIN order_items USING (order_id) GROUP BY 1)
QUALIFY row_number() OVER (ORDER BY start DESC) <= 4 ORDER BY start"
multiplied_sql="SELECT sum(o.shipping_fee) FROM orders o JOIN order_items i ON i.order_id = o.order_id"

find_ollama
if ollama list >/dev/null 2>&1; then
  say "Using the Ollama server that is running."
else
  start_ollama
  say "Started Ollama at $OLLAMA_HOST for this demo."
fi
if ! has_model "$model" && { [ -n "${NO_PULL:-}" ] || ! ollama pull "$model"; }; then
  [ -z "${JOINERY_MODEL:-}" ] || die "The model $model could not be had."
  say "$model could not be had, so the demo uses the smaller SmolLM2 1.7B."
  model=joinery-smollm2:1.7b
  import_smollm2 1.7B "$model"
fi

PATH=$PWD/bin:$PATH
export JOINERY_STORE=$scratch/store JOINERY_MODEL=$model
cd "$scratch"

# show prints a command as one would type it, and runs it.
show() {
  local word line=""
  for word in "$@"; do
    case $word in *" "*) line+=" \"$word\"" ;; *) line+=" $word" ;; esac
  done
  say "\$$line"
  "$@"
}

show joinery sample shop
show joinery discover -d shop
show joinery ask -d shop "$question" --format markdown | tee answer.md

# Any further columns are the model's choice.
paste <(joinery sql -d shop "$plain_sql" --format csv | tail -n +2) <(grep '^|' answer.md | tail -n +3) |
  awk -F '\t' '$1 == "" || !index($2, " " $1 "% |") { wrong = 1 } END { exit wrong || !NR }' ||
  die "The answer differs from that of plain SQL: $plain_sql"
say "Those figures are the same as plain SQL gives."

say "A join to the items repeats each order's shipping fee. The total looks plausible, and is wrong:"
status=0
show joinery check -d shop "$multiplied_sql" || status=$?
[ "$status" -eq 3 ] || die "The multiplied total was not caught."

say "Try your own files: bin/joinery ask -d FOLDER --model $model \"your question\""
[ -z "$server_pid" ] || echo "Start a server first: $(command -v ollama) serve" >&2
