#!/usr/bin/env bash
# Prints every speed and size target beside its peer or baseline. `--help` lists the options.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh tests
cargo build --locked --release --workspace
exec "${CARGO_TARGET_DIR:-target}/release/netinput-bench" "$@"
