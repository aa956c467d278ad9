#!/usr/bin/env bash
# Lints the headers and every C and C++ file, and then records and replays with the real netinput-replay.
# It builds the libraries, unless $NETINPUT_LIBRARY_DIR has them.
set -euo pipefail
cd "$(dirname "$0")/../.."
source_dir=$PWD/integrations/c
build=$PWD/target/tools/c
replay=$(realpath "${NETINPUT_REPLAY:-target/debug/netinput-replay}")

missing=()
for tool in clang clang-tidy cmake g++ jq make valgrind; do
  command -v "$tool" >/dev/null || missing+=("$tool")
done
if ((${#missing[@]})); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi
if [[ -z ${NETINPUT_LIBRARY_DIR:-} ]]; then
  # Naming the package would build its dependencies again, with other features.
  cargo build --locked --workspace --lib
  NETINPUT_LIBRARY_DIR=${CARGO_TARGET_DIR:-target}/debug
fi

echo "Building and linting"
CC=gcc CXX=g++ cmake -S "$source_dir/tests" -B "$build" -DNETINPUT_LIBRARY_DIR="$(realpath "$NETINPUT_LIBRARY_DIR")" >/dev/null
cmake --build "$build" >/dev/null
clang-tidy --quiet -p "$build" "$source_dir"/example/*.c "$source_dir"/tests/programs/*.{c,cpp} 2> >(grep -Ev 'warnings? generated' >&2)
for compiler in 'gcc -xc -std=c99' 'clang -xc -std=c99' 'g++ -xc++ -std=c++20' 'clang++ -xc++ -std=c++11'; do
  $compiler -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I"$source_dir/include" \
    -I"$source_dir/tests/programs/stand_in" - <<<'#include <netinput_gekkonet.h>'
done

PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Rust keeps each thread's handle by a pointer into it, which valgrind calls possibly lost.
checked='valgrind --quiet --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=definite,indirect --show-leak-kinds=definite,indirect'

# expect CODE CONDITION ARGUMENT...: runs netinput-replay, whose JSON must meet a condition in jq.
expect() {
  local code=0
  "$replay" "${@:3}" --json >output.json 2>errors.txt || code=$?
  if ((code != $1)) || ! jq --exit-status "$2" output.json >/dev/null; then
    echo "netinput-replay ${*:3} exited with $code, and should exit with $1 and have $2" >&2
    cat output.json errors.txt >&2
    exit 1
  fi
}

# The line of a source file that has these words.
line_of() { grep -nF "$1" "$source_dir/$2" | cut -d: -f1; }

echo "Wrong calls"
$checked wrong_calls 2>errors.txt || { cat errors.txt >&2; exit 1; }
expect 0 '.ticks == 40 and .complete == false' info stopped.ron.zst

echo "The sound game raises no alarm"
$checked joust a.ron.zst b.ron.zst
expect 0 '.verdict == "ok" and .ticks == 595' a.ron.zst --headless --exec "$checked --log-file=valgrind.%p.log joust"
expect 0 '.verdict == "ok" and .ticks == 595' b.ron.zst --headless --exec joust
expect 0 '.verdict == "ok"' diff a.ron.zst b.ron.zst
expect 0 '.verdict == "ok"' synctest a.ron.zst --exec joust

echo "A load that forgets a field is found, with the field and the line"
joust-bug bug-a.ron.zst bug-b.ron.zst
found="any(.fields[]; .path == \"random\") and .system == \"generator\" and (.place.file | endswith(\"joust.c\"))
  and .place.line == $(line_of 'NETINPUT_PROBE("generator"' example/joust.c)"
expect 1 "$found" diff bug-a.ron.zst bug-b.ron.zst
expect 1 ".cause == \"rollback\" and $found" diff bug-a.ron.zst bug-b.ron.zst --exec joust-bug
expect 1 ".cause == \"rollback\" and $found" bug-a.ron.zst --headless --exec joust-bug
"$replay" shrink bug-a.ron.zst --exec joust-bug -o small.ron.zst >/dev/null 2>&1
expect 1 '.cause == "rollback"' small.ron.zst --headless --exec joust-bug
# One knight needs about twenty ticks to ride within reach.
expect 0 '.ticks < 30' info small.ron.zst

echo "With no tables, a difference is a range of bytes"
tally tally.ron.zst 0
expect 0 '.verdict == "ok" and .ticks == 100' tally.ron.zst --headless --exec "$checked --log-file=valgrind.%p.log tally"
expect 0 '.verdict == "ok"' synctest tally.ron.zst --exec tally
"$replay" info tally.ron.zst | grep -F 'the last bell' >/dev/null
TALLY=checksum tally own.ron.zst 0
expect 0 '.verdict == "ok" and .ticks == 100' own.ron.zst --headless --exec 'TALLY=checksum tally'
expect 1 '.cause == "checksum"' own.ron.zst --headless --exec tally
TALLY=local tally host.ron.zst 0
TALLY=local tally guest.ron.zst 1
expect 1 ".tick == 39 and [.fields[].path] == [\"bytes 160-163\"]
  and .place.line == $(line_of NETINPUT_PROBE_MEMORY tests/programs/tally.cpp)" diff host.ron.zst guest.ron.zst
for trace in host.ron.zst guest.ron.zst; do
  expect 1 '.cause == "local-player" and .tick == 39' $trace --headless --exec 'TALLY=local tally'
done

echo "GekkoNet's events"
run_ahead ahead.ron.zst
expect 0 '.verdict == "ok" and .ticks == 90' ahead.ron.zst --headless --exec run_ahead

echo "conform"
"$replay" conform --exec echo_game
"$replay" conform --exec joust a.ron.zst

if grep . valgrind.*.log; then
  exit 1
fi
echo "C and C++ pass"
