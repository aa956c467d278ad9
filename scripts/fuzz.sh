#!/usr/bin/env bash
# Fuzzes one parser with libFuzzer, on Linux: `fuzz.sh TARGET [SECONDS]`.
# The targets are the folders in fuzz/inputs. Keep what it finds there as NAME.fault, for the tests.
set -euo pipefail

# Cargo calls this script as the compiler of the workspace's own crates, which alone are instrumented.
if [[ -n ${FUZZ_COMPILING:-} ]]; then
  exec "$@" -C opt-level=1 -C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=3 \
    -C llvm-args=-sanitizer-coverage-inline-8bit-counters -C llvm-args=-sanitizer-coverage-pc-table \
    -C llvm-args=-sanitizer-coverage-trace-compares
fi

cd "$(dirname "$0")/.."
target=${1:?name one of: $(echo fuzz/inputs/*)}
built=${CARGO_TARGET_DIR:-target}
FUZZ_COMPILING=1 RUSTC_WORKSPACE_WRAPPER=$PWD/scripts/fuzz.sh \
  cargo build --locked --workspace --bin netinput-fuzz --features netinput-fuzz/libfuzzer
mkdir -p "$built/fuzz/$target"
# A Rust program ignores this signal, and libFuzzer's own main does not.
trap "" PIPE
FUZZ_TARGET=$target exec "$built/debug/netinput-fuzz" "$built/fuzz/$target" "fuzz/inputs/$target" \
  -max_total_time="${2:-600}" -max_len=8192 -timeout=30 -artifact_prefix="$built/fuzz/$target-"
