# shellcheck shell=bash disable=SC2154 # `launch` sets $window.
# A playtest of the bundled game, recorded from outside as any other program is, and then watched.
launch --bots 3
await arena
netinput record -o playtest.ron.zst --window arena --pictures >/dev/null 2>&1 &
recorder=$!
until [[ -e playtest.ron.zst ]]; do kill -0 "$recorder" && sleep 0.1; done

# fight KEY X Y: runs one way, and shoots at a place.
fight() {
    xdotool keydown "$1" sleep 0.3
    point "$2" "$3"
    xdotool sleep 0.2 mousedown 1 sleep 0.5 mouseup 1 key space sleep 0.3 keyup "$1" sleep 0.2
}
fight d 420 260
fight w 200 200
fight a 330 380
# The tester looks at another window with a key still down.
root=$(xdotool search --maxdepth 0 --name '.*')
xdotool mousemove $((WIDTH - 1)) $((HEIGHT - 1)) keydown s sleep 0.4 windowunmap "$window" windowfocus "$root" keyup s sleep 1.2
xdotool windowmap --sync "$window" windowfocus --sync "$window" sleep 0.6
fight w 380 180
fight d 150 300
fight s 300 240
kill -INT "$recorder"
wait "$recorder"

last_click=$(netinput-replay inputs playtest.ron.zst --stage devices | grep ',mouse.left,1,' | sed -n 5p | cut -d, -f1)
launch playtest.ron.zst --tick $((last_click + 15))
await playtest
xdotool mousemove $((WIDTH * 2 / 3)) 18 sleep 6
shoot playtest
