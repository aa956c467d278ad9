#!/usr/bin/env bash
# Tests other platforms from Debian on x86-64: `test-platforms.sh [NAME...]`, or all of them.
# Each script in scripts/platforms installs what it needs, and fails if it cannot.
set -euo pipefail
cd "$(dirname "$0")/.."

all=(windows windows-desktop windows-pad traces archives macos wayland workflows)
for name in "$@"; do
  [[ " ${all[*]} " == *" $name "* ]] || { echo "There is no $name. Choose from: ${all[*]}" >&2; exit 2; }
done
(($#)) || set -- "${all[@]}"

failed=()
for name in "$@"; do
  echo "== $name"
  began=$SECONDS
  "scripts/platforms/$name.sh" || failed+=("$name")
  echo "== $name took $((SECONDS - began)) s"
done
((${#failed[@]} == 0)) || { echo "Failed: ${failed[*]}" >&2; exit 1; }
