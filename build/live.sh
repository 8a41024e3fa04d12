#!/usr/bin/env bash
# Runs one turn of the built Foyer against a real model: llama.cpp on loopback,
# with the published filesystem server. It fails unless the model calls a tool.
# THREADS sets how many cores the model gets.
set -euo pipefail
cd "$(dirname "$0")/.."

foyer=$PWD/build/bin/foyer
node=$PWD/build/peers/node_modules/node/bin/node
files=$PWD/build/peers/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js
llama=.tools/llama/bin/llama-server

fail() {
	echo "$1" >&2
	exit 1
}

[ -x "$foyer" ] || fail "Foyer is not built. Run: make build"
[ -x "$node" ] && [ -f "$files" ] || fail "The filesystem server is not installed. Run: make setup"

if [ ! -x "$llama" ]; then
	command -v micromamba >/dev/null ||
		fail "This check installs llama.cpp with micromamba, which is missing. Get it from https://mamba.readthedocs.io"
	echo "Installing llama.cpp from conda-forge into .tools/llama"
	micromamba create -y -q -p "$PWD/.tools/llama" --override-channels -c conda-forge 'llama.cpp=*=cpu*'
fi

# download REPOSITORY FILE
download() {
	model=.tools/models/$2
	[ -f "$model" ] && return
	echo "Downloading $1 from huggingface.co into .tools/models"
	curl -fsSL -o "$model.part" "https://huggingface.co/$1/resolve/main/$2" && mv "$model.part" "$model"
}

# convert REPOSITORY
convert() {
	model=.tools/models/${1#*/}.gguf
	options+=(--chat-template-file build/live/tools.jinja)
	[ -f "$model" ] && return
	echo "Downloading $1 from huggingface.co, and converting it into .tools/models"
	.tools/bin/uv run -q build/live/to_gguf.py "$1" "$model.part" && mv "$model.part" "$model"
}

mkdir -p .tools/models
options=(--host 127.0.0.1 --port 0 --offline --threads "${THREADS:--1}" --ctx-size 8192 --parallel 1 --temp 0 --predict 1024)
download Qwen/Qwen3-0.6B-GGUF Qwen3-0.6B-Q8_0.gguf ||
	download Qwen/Qwen2.5-0.5B-Instruct-GGUF qwen2.5-0.5b-instruct-q8_0.gguf ||
	convert HuggingFaceTB/SmolLM2-1.7B-Instruct ||
	fail "No model could be downloaded from huggingface.co."

work=$(mktemp -d)
"$llama" --model "$model" "${options[@]}" >"$work/llama.log" 2>&1 &
server=$!
trap 'kill $server 2>/dev/null && wait $server || true; rm -rf "$work"' EXIT
until address=$(grep -so 'listening on http://[0-9.:]*' "$work/llama.log"); do
	kill -0 $server 2>/dev/null || fail "llama-server did not start: $(tail "$work/llama.log")"
	sleep 1
done

mkdir "$work/notes"
echo "The door code is 4711." >"$work/notes/door.txt"
export FOYER_HOME=$work/home OPENAI_BASE_URL=${address##* }/v1 OPENAI_API_KEY='' FOYER_MODEL=${model##*/}
echo "Model: $FOYER_MODEL"
"$foyer" add --yes files -- "$node" "$files" "$work/notes"
"$foyer" ask --allow-tools "Read the text file door.txt and tell me what it says."

calls=$("$foyer" log --json | "$node" -p 'JSON.parse(fs.readFileSync(0)).filter((entry) => entry.kind === "call").length')
[ "$calls" -gt 0 ] || fail "$FOYER_MODEL answered, but called no tool."
echo "$FOYER_MODEL called a tool. Calls recorded: $calls"
