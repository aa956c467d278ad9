#!/usr/bin/env bash
# Prints the Godot add-on's rows of the benchmark. Give it a release build in $NETINPUT_REPLAY.
set -euo pipefail
source "$(dirname "$0")/../../scripts/adapter-tools.sh"
source "$root/scripts/party-rows.sh"
project=$root/integrations/godot
PATH="$("$project/install-tools.sh"):$PATH"
export XDG_DATA_HOME=$scratch/data

# GDScript takes a sixth of the ticks: ten minutes of play where a compiled game takes an hour.
party_rows Godot $((${NETINPUT_BENCH_TICKS:-216000} / 6)) \
    "godot --headless --no-header --log-file user://netinput.log --path '$project' tests/main.tscn -- bench/party.gd buffers"
