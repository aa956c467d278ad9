#!/usr/bin/env bash
# Tests the integrations, each in its own engine: `test-engines.sh [NAME...]`, or all of them.
# Each one's test.sh installs what it needs. They use $NETINPUT_REPLAY, which is built unless it is set.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts=()
for name in "$@"; do
  [[ -f integrations/$name/test.sh ]] || { echo "There is no integrations/$name/test.sh." >&2; exit 2; }
  scripts+=("integrations/$name/test.sh")
done
(($#)) || scripts=(integrations/*/test.sh)

if [[ -z ${NETINPUT_REPLAY:-} ]]; then
  scripts/setup.sh window
  cargo build --locked --workspace --bin netinput-replay
  NETINPUT_REPLAY=${CARGO_TARGET_DIR:-target}/debug/netinput-replay
fi
NETINPUT_REPLAY=$(realpath "$NETINPUT_REPLAY")
export NETINPUT_REPLAY

failed=()
for script in "${scripts[@]}"; do
  echo "== $script"
  "$script" || failed+=("$script")
done
((${#failed[@]} == 0)) || { echo "Failed: ${failed[*]}" >&2; exit 1; }
