#!/usr/bin/env bash
# Packs bin/joinery, as built for this platform, with its manual, completions and every licence that applies to it.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

name=joinery-$1-$(go env GOOS)-$(go env GOARCH)
root=dist/$name
rm -rf "$root"
mkdir -p "$root/completions"
cp -R "bin/joinery$(go env GOEXE)" LICENSE ./*.md docs "$root"

bin/joinery completion bash >"$root/completions/joinery.bash"
bin/joinery completion zsh >"$root/completions/_joinery"
bin/joinery completion fish >"$root/completions/joinery.fish"
bin/joinery completion powershell >"$root/completions/joinery.ps1"

# copy_licences NAME FOLDER copies those at any depth, since a module may carry other people's code.
copy_licences() {
  local file found=""
  while IFS= read -r file; do
    mkdir -p "$root/licences/$1/$(dirname "$file")"
    install -m 644 "$2/$file" "$root/licences/$1/$file"
    found=yes
  done < <(cd "$2" && find . -name testdata -prune -o -type f ! -name '*.go' \
    \( -ipath '*licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) -print)
  [ -n "$found" ] || { echo "No licence was found for $1 in $2." >&2; exit 1; }
}

modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/joinery | sort -u)
while read -r module folder; do
  copy_licences "$module" "$folder"
done <<<"$modules"
copy_licences go "$(go env GOROOT)"
copy_licences page cmd/joinery/internal/web
install -m 644 scripts/duckdb-licences.txt "$root/licences"

tar -czf "$root.tar.gz" -C dist "$name"
rm -r "$root"
echo "Wrote $root.tar.gz"
