#!/usr/bin/env bash
# Installs what is missing, builds both programs and opens the window. Arguments go to `netinput`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/scripts/setup.sh" window
cargo build --manifest-path "$root/Cargo.toml" --locked --release -p netinput -p netinput-replay
exec "${CARGO_TARGET_DIR:-$root/target}/release/netinput" "$@"
