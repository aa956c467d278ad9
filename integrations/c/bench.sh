#!/usr/bin/env bash
# Prints the seconds that recording a tick of party takes: through the C calls, and with the Rust recorder.
set -euo pipefail
cd "$(dirname "$0")/../.."
cargo run --quiet --locked --release --package netinput-c --example c-recording-time
