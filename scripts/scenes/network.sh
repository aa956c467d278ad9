# shellcheck shell=bash
# Four bots on a mobile link: a press that the server never saw, then the same match with rollback.
cat >bots.ron <<'SCRIPT'
(ticks: 3600, players: [0, 1, 2, 3], steps: [
    Bot(player: 0, seed: 1), Bot(player: 1, seed: 2), Bot(player: 2, seed: 3), Bot(player: 3, seed: 4),
])
SCRIPT
netinput-replay run bots.ron --game arena -o match.ron.zst >/dev/null
launch match.ron.zst --tab network --tick 600
await match
point 500 990
sleep 6
shoot network
xdotool key m mousemove $((HEIGHT == 720 ? 856 : 1228)) 92 click 1 sleep 7
shoot network-rollback

# The live match, played over the same link, and a NaN on its way through the pipeline.
launch --tab network --bots 2
sleep 1
sleep 5
xdotool mousemove $((HEIGHT == 720 ? 948 : 1320)) 92 click 1 sleep 0.5
xdotool mousemove $((HEIGHT == 720 ? 780 : 1140)) 150 click 1 sleep 0.5
point 400 300
xdotool click 1 keydown d sleep 0.5 keyup d keydown w click 1 sleep 0.5 key space sleep 0.3
shoot network-live
