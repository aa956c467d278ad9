# shellcheck shell=bash
# Inside one tick: two taps of the dash key, and the story of the second, which the match never saw.
cat >taps.ron <<'SCRIPT'
(
    ticks: 600,
    players: [0, 1],
    steps: [
        Bot(player: 0, seed: 5),
        Device(ms: 4400, player: 1, control: "keyboard.d", value: 1),
        Device(ms: 5001.5, player: 1, control: "keyboard.space", value: 1),
        Device(ms: 5006, player: 1, control: "keyboard.space", value: 0),
        Device(ms: 5010, player: 1, control: "keyboard.space", value: 1),
        Device(ms: 5014.2, player: 1, control: "keyboard.space", value: 0),
        Device(ms: 5026, player: 1, control: "keyboard.d", value: 0),
    ],
)
SCRIPT
netinput-replay run taps.ron --game arena -o taps.ron.zst >/dev/null
launch taps.ron.zst --tick 300
await taps

# Scrolled to their end, the lanes finish at the foot of the panel with player 1's raw events.
last=$((HEIGHT - 45))
scroll_down() { xdotool mousemove 100 $((last - 60)) sleep 0.3 click --repeat 12 5 sleep 0.8; }
xdotool key z
scroll_down
xdotool mousemove 80 $last sleep 0.3 click 1 sleep 0.5
scroll_down
# The view is 3.2 ticks wide from tick 298.9 on, and the second tap is at 300.7.
xdotool mousemove $((206 + (WIDTH - 230) * 18 / 32)) $last sleep 0.3 click 1
xdotool mousemove $((WIDTH * 2 / 3)) 18 sleep 1.5
shoot timeline-tick
