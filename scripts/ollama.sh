# shellcheck shell=bash
# Finds or installs Ollama, runs a private server, and imports models. Source it from the checkout's root.

cache=$PWD/.cache
scratch=$(mktemp -d)
server_pid=""

say() { printf '\n%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

clean_up() {
  trap '' INT TERM
  if [ -n "$server_pid" ]; then
    kill "$server_pid" 2>/dev/null || true
    wait "$server_pid" 2>/dev/null || true
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# download URL FILE resumes where an earlier try stopped, and names the file only once it is whole.
download() {
  [ -f "$2" ] || { curl --fail --location --retry 3 --continue-at - --progress-bar --output "$2.part" "$1" && mv "$2.part" "$2"; }
}

# find_ollama puts an ollama on the PATH.
find_ollama() {
  command -v ollama >/dev/null && return
  if [ ! -f "$cache/ollama/installed" ]; then
    say "Installing Ollama in $cache/ollama"
    rm -rf "$cache/ollama"
    mkdir -p "$cache"
    install_from_conda_forge || install_from_makers ||
      die "Ollama could not be installed. Get it from https://ollama.com/download and run this again."
    touch "$cache/ollama/installed"
  fi
  PATH=$cache/ollama/bin:$PATH
}

install_from_conda_forge() {
  command -v micromamba >/dev/null && micromamba create --yes --quiet --prefix "$cache/ollama" --channel conda-forge 'ollama=*=cpu*' >&2
}

install_from_makers() {
  local archive into=$cache/ollama
  case $(uname -sm) in
    Darwin*) archive=ollama-darwin.tgz into=$into/bin ;;
    "Linux x86_64") archive=ollama-linux-amd64.tar.zst ;;
    "Linux aarch64") archive=ollama-linux-arm64.tar.zst ;;
    *) return 1 ;;
  esac
  mkdir -p "$into"
  download "https://ollama.com/download/$archive" "$cache/$archive" && tar -xf "$cache/$archive" -C "$into" && rm "$cache/$archive"
}

# start_ollama runs a server on a free loopback port until the script ends, and points OLLAMA_HOST at it.
start_ollama() {
  local log=$cache/ollama.log address=""
  mkdir -p "$cache"
  : >"$log"
  OLLAMA_HOST=127.0.0.1:0 OLLAMA_NO_CLOUD=1 ollama serve >"$log" 2>&1 &
  server_pid=$!
  for _ in $(seq 300); do
    address=$(sed -n 's/.*Listening on \(127\.0\.0\.1:[0-9]*\).*/\1/p' "$log")
    if [ -n "$address" ] || ! kill -0 "$server_pid" 2>/dev/null; then break; fi
    sleep 0.2
  done
  [ -n "$address" ] || die "Ollama did not start: see $log"
  export OLLAMA_HOST=$address
}

has_model() { ollama show "$1" >/dev/null 2>&1; }

# import_smollm2 SIZE NAME makes an Ollama model of SmolLM2's published weights, unless there is one.
import_smollm2() {
  has_model "$2" && return
  local weights=$cache/SmolLM2-$1 file
  say "Downloading SmolLM2 $1"
  mkdir -p "$weights"
  for file in config.json generation_config.json special_tokens_map.json tokenizer.json tokenizer_config.json model.safetensors; do
    download "https://huggingface.co/HuggingFaceTB/SmolLM2-$1-Instruct/resolve/main/$file" "$weights/$file" ||
      die "$file could not be downloaded. Run this again to resume."
  done
  cp scripts/smollm2.Modelfile "$weights/Modelfile"
  ollama create "$2" --file "$weights/Modelfile" --quantize q8_0
  rm -r "$weights"
}
