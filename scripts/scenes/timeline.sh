# shellcheck shell=bash
# A minute of four players: one press followed, the raw events around it, and a what-if with a plot.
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
# The left edges of the two right-hand panels, and the top of the first lane.
state=$((WIDTH * 373 / 1000)) press=$((WIDTH * 682 / 1000)) lanes=$((HEIGHT * 45 / 100 + 155))

launch match.ron.zst --tick 1500
await match
xdotool mousemove $((WIDTH / 2)) 18 key p sleep 1.5
shoot timeline

click $((state + 41)) 301
click $((state + 85)) 92
click $((press + 140)) 92
xdotool key Delete key shift+Right mousemove $((WIDTH / 2)) 18 sleep 1.5
shoot timeline-what-if

launch match.ron.zst --tick 1500
await match
click 80 $((lanes + 11))
click 80 $((lanes + 11))
xdotool key p sleep 0.5 key Escape key z key o mousemove 100 $((lanes + 60)) sleep 0.5 click --repeat 3 5 sleep 1
shoot timeline-close
