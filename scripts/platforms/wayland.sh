#!/usr/bin/env bash
# Opens the window under Weston and records keys. Weston shows its screen on Xvfb, which is how real key
# codes reach it. netinput is not told of that X server.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

build_linux
"$root/scripts/setup.sh" packages weston libwayland-egl1
start_display
export XDG_RUNTIME_DIR=$scratch XDG_DATA_HOME=$scratch/data XDG_CONFIG_HOME=$scratch/config
weston --no-config --backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --width=1280 --height=720 \
  --socket=wayland >weston.log 2>&1 &
wait_for "Weston" test -S wayland
netinput=(env -u DISPLAY -u DBUS_SESSION_BUS_ADDRESS WAYLAND_DISPLAY=wayland "$linux/netinput")

echo "The window records keys"
"${netinput[@]}" --record play.ron.zst --theme dark 2>window.log &
window=$!
xdotool mousemove 300 250
wait_for "the match to have the keys" match_has_keys
xdotool key space w
wait_for "the last key" has_event play.ron.zst keyboard.w
kill "$window"
wait "$window" || fail "the window exited with $?"
is_whole play.ron.zst
same "the keys" "keyboard.space=1 keyboard.space=0 keyboard.w=1 keyboard.w=0" "$(events play.ron.zst keyboard)"

echo "Another program's keys are refused"
status=0
"${netinput[@]}" record -o other.ron.zst --any-window --seconds 1 2>record.log || status=$?
same "the exit code" 2 "$status"
grep -q Wayland record.log || fail "the refusal does not name Wayland"
[[ ! -e other.ron.zst ]] || fail "a refused recording left a file"
