#!/usr/bin/env bash
# Records an Xbox pad that umockdev emulates, under Wine and with no window. Wine 10 cannot list the
# devices that PlayStation and Switch pads are found among, so those are not tried.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

build_linux
build_windows
"$root/scripts/setup.sh" packages umockdev

node=/dev/input/event1
# Wine also asks for relative axes, of which a pad has none.
printf '%s\n' "@DEV $node" "$(<"$root/app/tests/behaviour/playtest/xbox_360.ioctl")" "EVIOCGBIT(2) 2 0000" >pad.ioctl
# shellcheck disable=SC2016 # The inner shell fills this in.
umockdev-run -d "$platform_scripts/xbox_pad.umockdev" -i "$node=pad.ioctl" -- \
  sh -c 'echo "$UMOCKDEV_DIR" >testbed; exec sleep 600' &
wait_for "umockdev" test -s testbed
testbed=$(<testbed)
rm "$testbed$node"
mkfifo "$testbed$node"
exec 3<>"$testbed$node"
UMOCKDEV_DIR=$testbed LD_PRELOAD=libumockdev-preload.so.0 start_wine

closable "$windows/netinput.exe" record -o pad.ron.zst >record.log 2>&1 &
recorder=$!
wait_for "the pad" grep -q "is player 0" record.log
python3 "$platform_scripts/xbox_pad.py" >&3
wait_for "the bounces" has_event pad.ron.zst buttonEast
close_console "$recorder"
is_whole pad.ron.zst
same "the controls" "gamepad.leftStick.y=1 gamepad.rightTrigger=1 gamepad.buttonSouth=1 gamepad.buttonSouth=0" \
  "$(events pad.ron.zst 'leftStick.y|rightTrigger|buttonSouth')"

"$linux/netinput-replay" inputs pad.ron.zst --stage devices >events.csv
awk -F, '/buttonEast/ { if ($5 == 1 && $2 - last < 8000) seen = 1; last = $2 } END { exit !seen }' events.csv ||
  fail "no bounce of 4 ms was seen"
