# shellcheck shell=bash
# Two peers' logs of a Python game, one of whose machines draws a random number too many.
cp "$ROOT/replay/tests/behaviour/probes/loot.py" "$ROOT/examples/python/netinput.py" .
python3 loot.py host.jsonl
python3 loot.py guest.jsonl sparks
launch host.jsonl guest.jsonl
await Desync
point 660 20
sleep 3
shoot probes
