# shellcheck shell=bash
# A minute of four players: one press followed, then the raw events of a tick, then a what-if.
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
launch match.ron.zst --tick 1500
await match
xdotool key p sleep 1.5
shoot timeline
