#!/usr/bin/env bash
# Lints the Godot add-on, and runs it in Godot against netinput-replay ($NETINPUT_REPLAY).
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
replay=$(realpath "${NETINPUT_REPLAY:-$here/../../target/debug/netinput-replay}")
PATH="$("$here/install-tools.sh"):$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_DATA_HOME="$work/data" XDG_CONFIG_HOME="$work/config" XDG_CACHE_HOME="$work/cache"
cp -r "$here" "$work/project"
cd "$work/project"

game="godot --headless --fixed-fps 60"
tests="$game tests/main.tscn --"

# expect STATUS COMMAND...: runs a command, keeps its output for `shows`, and fails on another status.
expect() {
    local wanted=$1 status=0
    shift
    timeout 300 "$@" >"$work/output" 2>&1 || status=$?
    if [ "$status" != "$wanted" ]; then
        cat "$work/output"
        echo "FAILED: $* gave $status, not $wanted"
        exit 1
    fi
}

# shows TEXT...: fails unless the last command printed each text.
shows() {
    for text in "$@"; do
        grep -qF -- "$text" "$work/output" || { cat "$work/output"; echo "FAILED: no $text"; exit 1; }
    done
}

# play LOG ARGUMENT: plays a game that is recorded with no call of its own, and fetches its log.
play() {
    expect 0 sh -c "$game -- $2"
    mv "$(sed -n 's/^netinput is recording to //p' "$work/output")" "$1"
}

line_of() {
    grep -nF -- "$1" "$2" | cut -d: -f1
}

echo "gdlint, gdformat and Godot's type checks"
gdlint .
gdformat --check .
expect 0 sh -c "$tests tests/compile_all.gd"

echo "Values, logs and lines"
expect 0 sh -c "$tests tests/units.gd ."
for name in exact_values deferring; do
    expect 0 sh -c "$tests tests/$name.gd $name.jsonl"
    expect 0 "$replay" $name.jsonl --headless --exec "$tests tests/$name.gd"
done
printf '%s\n' '{"game":"faulty","tick_rate":60}' '{"tick":'{0..5}',"inputs":{"0":1},"checksum":0}' >faulty.jsonl
expect 2 "$replay" faulty.jsonl --headless --exec "$tests tests/faulty.gd"
shows "tick 3" "tests/faulty.gd:$(line_of '+= 1' tests/faulty.gd)"
expect 2 env QUIT=1 "$replay" faulty.jsonl --headless --exec "$tests tests/faulty.gd"
shows "The game quit"

echo "The example: two peers with rollbacks"
expect 0 godot --headless -- host.jsonl guest.jsonl
expect 0 "$replay" info guest.jsonl
shows " rollbacks, the deepest of 4 ticks"
expect 0 "$replay" diff host.jsonl guest.jsonl
godot_logs=$(cksum "$XDG_DATA_HOME"/godot/app_userdata/*/logs/*)
expect 0 "$replay" host.jsonl guest.jsonl --headless
[ "$godot_logs" = "$(cksum "$XDG_DATA_HOME"/godot/app_userdata/*/logs/*)" ] || { echo "FAILED: godot.log changed"; exit 1; }
expect 0 "$replay" synctest host.jsonl

echo "conform"
expect 0 "$replay" conform --exec "$tests tests/echo.gd"
expect 0 "$replay" conform --exec "$tests tests/echo.gd buffers"
expect 0 "$replay" conform --exec "$game" host.jsonl

echo "The example's planted bug"
export JOUST_BUG=1
expect 0 godot --headless -- bad-host.jsonl bad-guest.jsonl
expect 1 "$replay" bad-host.jsonl --headless --json
shows '"cause":"rollback"' '].stamina"' '"system":"stamina"' '"file":"example/joust.gd"' \
    "\"line\":$(line_of 'probe("stamina"' example/joust.gd)"
expect 0 "$replay" shrink bad-host.jsonl -o small.ron.zst --reuse-process
expect 1 "$replay" small.ron.zst --headless --json
shows '"cause":"rollback"' '].stamina"'

echo "The bridge to Godot Rollback Netcode"
cp tests/snopek/override.cfg .
play arena-host.jsonl 1
play arena-guest.jsonl 1804289383
expect 0 "$replay" diff arena-host.jsonl arena-guest.jsonl
expect 0 "$replay" arena-host.jsonl arena-guest.jsonl --headless --exec "$game" --reuse-process --jobs 1
export TRAP_BUG=1
play bad-arena.jsonl 1804289383
expect 1 "$replay" bad-arena.jsonl --headless --json --exec "$game"
shows '"cause":"rollback"' '"path":"/root/Arena/Guest.health"' '"system":"/root/Arena/Trap"' \
    '"file":"tests/snopek/trap.gd"' "\"line\":$(line_of 'func _network_process' tests/snopek/trap.gd)"

echo "The bridge to netfox"
cp tests/netfox/override.cfg .
play meadow.jsonl play
expect 0 "$replay" meadow.jsonl --headless --exec "$game"
# Of its 120 ticks, 5 and 14 are skipped, and have no state.
shows "118 ticks verified"
expect 0 "$replay" synctest meadow.jsonl --exec "$game"
export HORSE_BUG=1
play bad-meadow.jsonl play
expect 1 "$replay" bad-meadow.jsonl --headless --json --exec "$game"
shows '"cause":"rollback"' '"path":"/root/Meadow/Horse1.position.x"'

echo "The Godot add-on passed"
