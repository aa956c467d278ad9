# shellcheck shell=bash
# The first screen, in the middle of a fight: two keys held, and a tap shorter than a tick.
launch --bots 3
await arena
point 420 260
xdotool keydown a sleep 0.5 keyup a keydown s mousedown 1 sleep 0.6 keyup s
for step in 1 2 3 4 5 6 7 8 9 10 11 12; do
    point $((420 - step * 22)) $((260 + step * step))
    sleep 0.1
done
xdotool keydown w sleep 0.05 keydown d sleep 0.06 keydown --delay 0 space sleep 0.004 keyup --delay 0 space
for step in 1 2 3 4 5 6 7 8; do xdotool mousemove_relative 3 2 sleep 0.02; done
sleep 0.2
shoot live
