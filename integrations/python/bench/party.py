"""The party workload of docs/performance.md: four players whose sticks turn on half the ticks, and 100 bodies.

`party.py SEED TICKS` steps and hashes alone, and with a LOG it also records. Each prints the seconds
that its loop took, and its last checksum. Driven by netinput, it replays.
"""

from __future__ import annotations

import math
import random
import struct
import sys
import time
import zlib
from dataclasses import dataclass

import netinput
from netinput import Json, Turn

PLAYERS = 4
DT = 1 / 60
pack_body = struct.Struct("<5d").pack


@dataclass
class Body:
    x: float
    y: float
    vx: float
    vy: float
    spin: float = 0.0


class Party:
    def __init__(self, setup: Json) -> None:
        self.bodies = [
            Body(n * 7 % 190 - 95.0, n * 13 % 190 - 95.0, n % 9 * 5 - 21.0, n % 7 * 6 - 17.0)
            for n in range(100)
        ]

    def step(self, turn: Turn) -> None:
        for player, held in turn.inputs.items():
            body = self.bodies[player]
            body.vx = (body.vx + held["move"]["x"] + held["aim"]["x"] * 0.25) * 0.99
            body.vy = (body.vy + held["move"]["y"] + held["aim"]["y"] * 0.25 + held["jump"]) * 0.99
            body.spin += held["fire"] * held["slot"]
        for body in self.bodies:
            body.x += body.vx * DT
            body.y += body.vy * DT
            body.spin += DT
            if abs(body.x) > 100:
                body.vx = -math.copysign(body.vx, body.x)
            if abs(body.y) > 100:
                body.vy = -math.copysign(body.vy, body.y)

    def checksum(self) -> int:
        return zlib.crc32(b"".join([pack_body(b.x, b.y, b.vx, b.vy, b.spin) for b in self.bodies]))


def bot(seed: int, ticks: int) -> list[Json]:
    """One player's input for every tick."""
    choices = random.Random(seed)
    held: Json = {
        "move": {"x": 0.0, "y": 0.0},
        "aim": {"x": 0.0, "y": 0.0},
        "jump": False,
        "fire": False,
        "slot": 0,
    }
    angle = 0.0
    inputs = []
    for _ in range(ticks):
        held = {**held, "move": dict(held["move"])}
        for axis, chance in (("x", 0.04), ("y", 0.03)):
            if choices.random() < chance:
                held["move"][axis] = float(choices.randint(-1, 1))
        for button, down, up in (("jump", 0.015, 0.15), ("fire", 0.03, 0.12)):
            held[button] ^= choices.random() < (up if held[button] else down)
        if choices.random() < 0.002:
            held["slot"] = choices.randrange(4)
        if choices.random() < 0.5:
            angle += (choices.random() - 0.5) * 0.2
            held["aim"] = {
                "x": round(math.cos(angle) * 32767) / 32767,
                "y": round(math.sin(angle) * 32767) / 32767,
            }
        inputs.append(held)
    return inputs


def play(seed: int, ticks: int, log: netinput.Log | None) -> str:
    bots = [bot(seed + player, ticks) for player in range(PLAYERS)]
    turns = [Turn(tick, dict(enumerate(inputs))) for tick, inputs in enumerate(zip(*bots))]
    party = Party(None)
    before = time.perf_counter()
    for turn in turns:
        party.step(turn)
        checksum = party.checksum()
        if log:
            log.tick(turn.tick, turn.inputs, checksum=checksum)
    return f"{time.perf_counter() - before} {party.checksum()}"


if __name__ == "__main__":
    if netinput.is_driven():
        netinput.serve(Party, "party", buffers=True)
    else:
        recording = netinput.Log(sys.argv[3], "party", 60) if sys.argv[3:] else None
        print(play(int(sys.argv[1]), int(sys.argv[2]), recording))
