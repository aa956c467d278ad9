"""A game in which `sparks` and `cheers` each turn on a faulty draw. `loot.py LOG [sparks]` plays it."""

import sys

import netinput

SPARKS = "sparks" in sys.argv


class Loot:
    def __init__(self, setup: None) -> None:
        self.seed = 1
        self.gold = 0
        self.has_cheered = False
        self.roll()

    def roll(self) -> int:
        self.seed = (self.seed * 75 + 74) % 65537
        return netinput.probe("roll", self.seed, stacklevel=2)

    def update(self, tick: int, digs: bool) -> None:
        if tick == 20 and "cheers" in sys.argv and not self.has_cheered:
            self.has_cheered = True
            self.roll()  # Only the first time.
        if tick == 40 and SPARKS:
            self.roll()  # Only on some machines.
        if digs:
            self.gold += self.roll()

    def step(self, turn: netinput.Turn) -> None:
        self.update(turn.tick, turn.inputs[0]["digs"])

    def checksum(self) -> int:
        return self.gold * 65537 + self.seed

    def save(self) -> list[int]:
        return [self.seed, self.gold]

    def load(self, saved: list[int]) -> None:
        self.seed, self.gold = saved


if netinput.is_driven():
    netinput.serve(Loot, "loot")
else:
    with netinput.Log(sys.argv[1], "loot", 60, probes=True) as log:
        game = Loot(None)
        for tick in range(60):
            game.update(tick, tick % 8 == 0)
            log.tick(tick, {0: {"digs": tick % 8 == 0}}, checksum=game.checksum())
