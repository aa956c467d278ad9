#!/usr/bin/env bash
# Packs the test builds as release archives for Linux and Windows, unpacks each elsewhere, and runs it.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

build_linux
build_windows
"$root/scripts/setup.sh" tests
pack() { python3 -B "$root/scripts/release/archive.py" --out "$scratch" "$@"; }

archive=$(pack --programs "$linux")
python3 -B "$root/scripts/release/test_archive.py" "$archive"

archive=$(pack --programs "$windows" --target "$WINDOWS")
python3 -m zipfile --extract "$archive" unpacked
start_wine
RUN_WITH=wine "$root/scripts/release/test-programs.sh" "unpacked/netinput-$WINDOWS"
