#!/usr/bin/env bash
# Lints both programs for macOS. Nothing can link or run them here.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

use_macos
cross clippy "$MACOS" --package netinput --package netinput-replay -- -D warnings
