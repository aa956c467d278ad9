"""Two thieves in a vault, with three faults that ordinary play does not meet. The set-up plants one.

netinput-replay explore --exec "python3 vault.py" --setup '"Lock"'

"Lock"      opening the safe raises an exception
"Map"       a load does not restore the echoes, which only change at the well
"Together"  the scales tilt by NaN if both thieves begin to pull at them on one tick
"""

from __future__ import annotations

import math
import sys
import zlib

import netinput
from netinput import Json, Turn

# The keys that open the safe, out of fifteen. A wrong one starts it again.
COMBINATION = (11, 3, 14, 7, 2, 9, 13, 5)

SIDE = 160
# The gap in the wall at each x. The way to the well winds through all three.
WALLS = {40: range(140, 151), 80: range(10, 21), 120: range(140, 151)}
WELL = (150, 20)
SCALES = (25, 60)
REACH = 5

INPUT = [
    {"name": "walk[0]", "type": "int", "min": -1, "max": 1},
    {"name": "walk[1]", "type": "int", "min": -1, "max": 1},
    {"name": "key", "type": "int", "min": 0, "max": 15},
    {"name": "pull", "type": "bool"},
]


def is_at(thief: tuple[int, int], place: tuple[int, int]) -> bool:
    return abs(thief[0] - place[0]) <= REACH and abs(thief[1] - place[1]) <= REACH


def walked(thief: tuple[int, int], walk: list[int]) -> tuple[int, int]:
    x = max(0, min(SIDE, thief[0] + walk[0]))
    y = max(0, min(SIDE, thief[1] + walk[1]))
    return thief if x in WALLS and y not in WALLS[x] else (x, y)


class Vault:
    def __init__(self, setup: Json) -> None:
        self.fault = setup
        self.thieves = [(5, 5), (15, 5)]
        self.room: dict[str, Json] = {
            "tick": 0,
            "dice": 1,
            "dialled": 0,
            "safes_opened": 0,
            "echoes": 0,
            "tilt": 0.0,
        }

    def step(self, turn: Turn) -> None:
        room = self.room
        room["tick"] += 1
        room["dice"] = (room["dice"] * 1664525 + 1013904223) % 2**32
        weights = [0.0, 0.0]
        for player, controls in turn.inputs.items():
            thief = walked(self.thieves[player], controls["walk"])
            self.thieves[player] = thief
            room["echoes"] += is_at(thief, WELL)
            if turn.down(player, "pull") and is_at(thief, SCALES):
                weights[player] = math.inf if self.fault == "Together" else 100.0
            key = controls["key"]
            if key not in (0, turn.previous.get(player, {}).get("key")):
                room["dice"] ^= key
                self.dial(key)
        # `min` and `max` keep a NaN that comes first.
        room["tilt"] = max(min(room["tilt"] + weights[0] - weights[1], 1.0), -1.0)

    def dial(self, key: int) -> None:
        room = self.room
        room["dialled"] = room["dialled"] + 1 if key == COMBINATION[room["dialled"]] else 0
        if room["dialled"] == len(COMBINATION):
            if self.fault == "Lock":
                raise RuntimeError("the safe has no inside")
            room["dialled"] = 0
            room["safes_opened"] += 1

    def state(self) -> Json:
        return {"thieves": [{"x": x, "y": y} for x, y in self.thieves], **self.room}

    def checksum(self) -> int:
        return zlib.crc32(repr((self.thieves, *self.room.values())).encode())

    def save(self) -> Json:
        return self.thieves.copy(), self.room.copy()

    def load(self, saved: Json) -> None:
        echoes = self.room["echoes"]
        self.thieves = saved[0].copy()
        self.room = saved[1].copy()
        if self.fault == "Map":
            self.room["echoes"] = echoes


if __name__ == "__main__":
    if netinput.is_driven():
        netinput.serve(Vault, "vault", input=INPUT, buffers=True)
    else:
        sys.exit(__doc__)
