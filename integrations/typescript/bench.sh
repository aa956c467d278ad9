#!/usr/bin/env bash
# Prints this package's rows of the benchmark. Give it a release build in $NETINPUT_REPLAY.
set -euo pipefail
source "$(dirname "$0")/tools.sh"
source "$root/scripts/party-rows.sh"

party_rows TypeScript "${NETINPUT_BENCH_TICKS:-216000}" "node dist/bench/play.js"
