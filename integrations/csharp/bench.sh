#!/usr/bin/env bash
# Prints the C# adapter's rows of the benchmark, on .NET. Give it a release build in $NETINPUT_REPLAY.
set -euo pipefail
source "$(dirname "$0")/dotnet.sh"
source "$root/scripts/party-rows.sh"

build "$csharp/bench"
party_rows "C#" "${NETINPUT_BENCH_TICKS:-216000}" "dotnet '$csharp/artifacts/bin/Party/release/Party.dll'"
