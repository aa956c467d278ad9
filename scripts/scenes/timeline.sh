# shellcheck shell=bash
# A minute of four players: one press followed, and then a what-if with a plot.
cat >match.ron <<'SCRIPT'
(
    ticks: 3600,
    players: [0, 1, 2],
    steps: [
        Bot(player: 0, seed: 5), Bot(player: 1, seed: 2), Bot(player: 2, seed: 3), Bot(player: 3, seed: 4),
        Join(tick: 1320, player: 3),
        Leave(tick: 3000, player: 2),
        Marker(tick: 1380, note: "The dash felt late here"),
        Marker(tick: 2700, note: "Stuck on the wall"),
    ],
)
SCRIPT
netinput-replay run match.ron --game arena -o match.ron.zst >/dev/null

# click X Y: clicks at a place in pixels, and waits for what follows.
click() { xdotool mousemove "$1" "$2" sleep 0.3 click 1 sleep 0.6; }
# The left edges of the two right-hand panels.
state=$((WIDTH * 373 / 1000)) press=$((WIDTH * 682 / 1000))

launch match.ron.zst --tick 1500
await match
xdotool mousemove $((WIDTH * 2 / 3)) 18 key p sleep 1.5
shoot timeline

click $((state + 41)) 301
click $((state + 85)) 92
click $((press + 140)) 92
xdotool key Delete key shift+Right sleep 0.5
xdotool mousemove $((WIDTH * 2 / 3)) 18 sleep 1.5
shoot timeline-what-if
