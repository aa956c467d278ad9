#!/usr/bin/env bash
# Installs what is missing, then checks the formatting and the lints, and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh tests
scripts/check-python.sh
python3 scripts/import_cycles.py
cargo fmt --all --check
cargo clippy --locked --workspace --all-targets -- -D warnings
# A workspace build turns every feature on, so the lean builds that users get are checked apart.
cargo clippy --locked -p netinput-recorder -- -D warnings
cargo clippy --locked -p netinput-replay --no-default-features -- -D warnings
# Some tests start the other packages' programs.
cargo build --locked --workspace --all-targets
cargo test --locked --workspace --no-fail-fast
