#!/usr/bin/env bash
# Checks that installed programs record a trace and verify it, away from the source: `test-programs.sh FOLDER`.
# The window records too on Linux, under Xvfb. $RUN_WITH, such as `wine`, starts programs for another platform.
set -euo pipefail
programs=$(cd "${1:?name the folder that has the programs}" && pwd)
suffix=
[[ ! -f $programs/netinput.exe ]] || suffix=.exe
replay() { ${RUN_WITH:+"$RUN_WITH"} "$programs/netinput-replay$suffix" "$@"; }

scratch=$(mktemp -d)
started=()
trap '((${#started[@]} == 0)) || kill "${started[@]}" 2>/dev/null || true; cd /; rm -rf "$scratch"' EXIT
cd "$scratch"

echo '(ticks: 120, players: [0], steps: [Bot(player: 0, seed: 1)])' >bot.ron
replay run bot.ron --game arena -o bot.ron.zst
replay bot.ron.zst --headless
${RUN_WITH:+"$RUN_WITH"} "$programs/netinput$suffix" --version

[[ $(uname) == Linux && -z ${RUN_WITH:-} ]] || exit 0
mkfifo display
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display 2>/dev/null &
started+=($!)
read -r number <display
export DISPLAY=:$number XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch XDG_STATE_HOME=$scratch
unset WAYLAND_DISPLAY

"$programs/netinput" --record window.ron.zst &
started+=($!)
window=$(timeout 120 xdotool search --sync --onlyvisible --name '^netinput')
xdotool windowfocus --sync "$window"
for _ in 1 2 3 4 5; do xdotool sleep 0.5 keydown d sleep 0.5 keyup d; done
kill $!
wait $!
replay window.ron.zst --headless
replay inputs window.ron.zst --stage devices >events
grep -q 'keyboard\.d\b' events || { echo "The window did not record the key." >&2; exit 1; }
