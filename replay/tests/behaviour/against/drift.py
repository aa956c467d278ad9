"""A boat that drifts while `row` is held. Each argument makes another build of it.

`drift.py play LOG` records 200 ticks, in which the rower rows on ticks 20 to 29 and from tick 120 on.
"""

from __future__ import annotations

import math
import os
import sys
import zlib
from typing import Any

import netinput

BUILD = next((word[3:] for word in sys.argv if word.startswith("id=")), "1")


def has(word: str) -> bool:
    return word in sys.argv


class Drift:
    def __init__(self, setup: None) -> None:
        self.shown: dict[str, Any] = {"strokes": 0, "boat": {"x": 0.5}, "buoys": [], "cargo": {}}
        self.hidden = 0
        if has("gains"):
            self.shown["wind"] = 3
        if has("starts-ahead"):
            self.shown["boat"]["x"] = 1.5
        if has("camera"):
            self.shown["camera"] = os.getpid()

    def step(self, turn: netinput.Turn) -> None:
        if has("crashes") and turn.tick == 140:
            os._exit(3)
        if not has("frozen") and any(held["row"] for held in turn.inputs.values()):
            self.row()

    def row(self) -> None:
        self.shown["strokes"] += 1
        # The 15th stroke is on tick 124, and the 18th on tick 127.
        stroke = self.shown["strokes"]
        x = self.shown["boat"]["x"] + 0.1
        if stroke == 15:
            for _ in range(has("rounds") + 1000 * has("far") + (os.getpid() % 1000) * has("random")):
                x = math.nextafter(x, math.inf)
            self.hidden += has("hides")
            self.shown["buoys"].append({"x": 7, **({"colour": 1} if has("gains") else {})})
            if has("loads"):
                self.shown["cargo"]["salt"] = 1
        if stroke == 18:
            x += self.hidden
        self.shown["boat"]["x"] = netinput.probe("drift", x)  # The drift.

    def checksum(self) -> int:
        covered = self.shown["strokes"] if has("weak") else {**self.shown, "camera": 0}
        return zlib.crc32(repr([covered, self.hidden]).encode()) + has("pads")

    def state(self) -> dict[str, Any]:
        return self.shown


if has("no-state"):
    del Drift.state
if has("no-checksum"):
    del Drift.checksum
if netinput.is_driven():
    netinput.serve(Drift, "sail" if has("sail") else "drift", build=BUILD, buffers=True)
else:
    with netinput.Log(sys.argv[2], "drift", 60, build=BUILD) as log:
        game = Drift(None)
        for tick in range(200):
            inputs = {0: {"row": 20 <= tick < 30 or tick >= 120}, 1: {"row": False}}
            game.step(netinput.Turn(tick, inputs))
            checksum = None if has("bare") or has("hashed") else game.checksum()
            log.tick(tick, inputs, checksum=checksum, state=game.state() if has("hashed") else None)
