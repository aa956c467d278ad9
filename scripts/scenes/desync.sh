# shellcheck shell=bash
# A trace against a game whose dash has been made faster, a few ticks after they part.
cp "$ROOT/assets/games/arena.purr" .
netinput-replay run "$ROOT/assets/scripts/demo.ron" --game arena.purr -o match.ron.zst
sed -i 's/const float DASH_SPEED = [0-9.]*/const float DASH_SPEED = 38/' arena.purr
launch match.ron.zst
await Desync
point 660 20
sleep 3
xdotool key --delay 60 Right Right Right Right Right Right Right Right sleep 1
shoot desync
