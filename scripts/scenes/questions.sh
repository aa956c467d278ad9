# shellcheck shell=bash
# The input delay to ship with, one rollback of two peers, and the way in for a new game.
cat >bots.ron <<'SCRIPT'
(ticks: 3600, players: [0, 1], steps: [Bot(player: 0, seed: 1), Bot(player: 1, seed: 2)])
SCRIPT
netinput-replay run bots.ron --game arena -o match.ron.zst >/dev/null
launch match.ron.zst --tab network --tick 600
await match
point 500 990
xdotool key m sleep 0.5 key d
sleep 5
shoot input-delay

for peer in 0 1; do
    netinput-replay simulate match.ron.zst --mode rollback --link mobile --peer $peer -o peer$peer.ron.zst >/dev/null
done
launch peer0.ron.zst peer1.ron.zst --tick 900
await Desync
xdotool key ctrl+2 sleep 1 key r sleep 0.5 key i sleep 0.5 key i
sleep 4
shoot peers

launch
xdotool mousemove $((WIDTH - 110)) 18 sleep 0.5 click 1
sleep 2
shoot own-game
