# shellcheck shell=bash
# For the bench.sh of each adapter that writes JSON. Give it a release build in $NETINPUT_REPLAY.

# seconds COMMAND...: prints how long a command that must succeed took.
seconds() {
  local LC_ALL=C TIMEFORMAT=%R
  { time "$@" >output 2>&1; } 2>&1 || { cat output >&2; return 1; }
}

least() {
  LC_ALL=C sort -g "$1" | sed -n '1s/ .*//;1p'
}

# party_rows NAME TICKS GAME: prints two rows of the benchmark, each the best of five, in time on the clock.
# `GAME SEED TICKS [LOG]` prints the seconds that its loop took, and its last checksum. A replay is the
# whole command, so its baseline has the engine's start too. It keeps its files in the working directory.
party_rows() {
  local play="$3 ${NETINPUT_BENCH_SEED:-1}" whole
  for _ in 1 2 3 4 5; do
    rm -f party.jsonl
    seconds sh -c "$play 0" >>starting
    sh -c "$play $2" >>alone
    sh -c "$play $2 '$PWD/party.jsonl'" >>recording
    [[ -f party.ron.zst ]] || "$NETINPUT_REPLAY" import party.jsonl -o party.ron.zst >/dev/null
    seconds "$NETINPUT_REPLAY" party.ron.zst --headless --exec "$3" >>replaying
  done
  if (($(cut -d' ' -f2 alone recording | sort -u | wc -l) != 1)); then
    echo "$1: the game ends in another state when it records" >&2
    return 1
  fi
  whole=$(LC_ALL=C awk "BEGIN { print $(least starting) + $(least alone) }")
  printf '%s: replaying party\t%s\t%s\n' "$1" "$(least replaying)" "$whole"
  printf '%s: recording party\t%s\t%s\n' "$1" "$(least recording)" "$(least alone)"
}
