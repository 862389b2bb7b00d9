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
# So small a model may well be wrong, which is not the archive's fault.
{ ./joinery ask -d shop --format json "How many customers exist?" || true; } | grep '"model_calls":[1-9]'
