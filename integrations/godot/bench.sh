#!/usr/bin/env bash
# Prints the Godot add-on's rows of the benchmark. Give it a release build in $NETINPUT_REPLAY.
# Each figure is the best of three. A replay is the whole command, so its baseline has Godot's start too.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
replay=$(realpath "${NETINPUT_REPLAY:-$here/../../target/release/netinput-replay}")
PATH="$("$here/install-tools.sh"):$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_DATA_HOME="$work/data" LC_ALL=C
cd "$work"

party="godot --headless --no-header --log-file user://netinput.log --path '$here' tests/main.tscn -- bench/party.gd"
seed=${NETINPUT_BENCH_SEED:-1}
# GDScript takes a sixth of the ticks: ten minutes of play where a compiled game takes an hour.
ticks=$((${NETINPUT_BENCH_TICKS:-216000} / 6))

seconds() {
    local TIMEFORMAT=%R
    { time "$@" >output 2>&1; } 2>&1 || { cat output >&2; return 1; }
}

best() {
    sort -g "$1" | sed -n 1p
}

for _ in 1 2 3; do
    rm -f party.jsonl
    seconds sh -c "$party $seed 0" >>starting
    sh -c "$party $seed $ticks" >>alone
    sh -c "$party $seed $ticks '$work/party.jsonl'" >>recording
    [ -f party.ron.zst ] || "$replay" import party.jsonl -o party.ron.zst >/dev/null
    seconds "$replay" party.ron.zst --headless --exec "$party buffers" >>replaying
done
whole_process=$(awk "BEGIN { print $(best starting) + $(best alone) }")
printf 'Godot: replaying party\t%s\t%s\n' "$(best replaying)" "$whole_process"
printf 'Godot: recording party\t%s\t%s\n' "$(best recording)" "$(best alone)"
