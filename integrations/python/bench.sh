#!/usr/bin/env bash
# Prints Python's rows of the benchmark. Give it a release build in $NETINPUT_REPLAY.
set -euo pipefail
source "$(dirname "$0")/../../scripts/adapter-tools.sh"
source "$root/scripts/party-rows.sh"
need "python3 --version" python3

export PYTHONPATH=$root/examples/python
# Python takes a sixth of the ticks: ten minutes of play where the others take an hour.
party_rows Python $((${NETINPUT_BENCH_TICKS:-216000} / 6)) "python3 '$root/integrations/python/bench/party.py'"
