#!/usr/bin/env bash
# Prints this package's rows of the benchmark. Give it a release build in $NETINPUT_REPLAY.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

node dist/bench/rows.js
