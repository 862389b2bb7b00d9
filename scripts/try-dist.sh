#!/usr/bin/env bash
# Unpacks an archive outside the checkout, and uses it as a new user would. It needs a model, so roundtrip.sh runs it.
set -euo pipefail

tar -xzf "$1" -C "$2" --strip-components 1
cd "$2"
export JOINERY_STORE=$2/store
ls LICENSE completions/joinery.bash licences/github.com/dgraph-io/badger/v4/LICENSE
./joinery version
./joinery sample shop
./joinery doctor -d shop
./joinery sql -d shop --format csv "SELECT count(*) FROM orders JOIN customers USING (customer_id)" | grep '^14544'
./joinery why -d shop revenue 2025-05 | grep Germany

# The page's path: it is served, an answer is pinned, and the command line runs the same report for another year.
./joinery serve -d shop --addr 127.0.0.1:0 >serve.log 2>&1 &
trap 'kill $!' EXIT
for _ in $(seq 300); do
  address=$(grep -om1 'http://127.0.0.1:[0-9]*' serve.log) && break
  sleep 0.1
done
curl -fsS "$address/" | grep '<script'
curl -fsS "$address/api/pin" -d '{"name": "Sales", "title": "Revenue", "query": "SELECT customers.country, revenue WHERE year = 2025"}'
./joinery report -d shop joinery-reports/Sales.md --period 2024 --output sales.html
grep -c Austria sales.html

# So small a model may well be wrong, which is not the archive's fault.
{ ./joinery ask -d shop --format json "How many customers exist?" || true; } | grep '"model_calls":[1-9]'
