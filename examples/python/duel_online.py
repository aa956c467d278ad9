"""The duel with rollback: the other player's inputs come three ticks late, and are guessed until then.

python3 duel_online.py a.jsonl b.jsonl
netinput-replay a.jsonl --headless --exec "python3 duel.py"

The first log is from player 0's machine, and the second, which is optional, from player 1's.
"""

from __future__ import annotations

import random
import sys

import netinput
from duel import BUILD, Duel
from netinput import Json, Turn

TICKS = 600
DELAY = 3
IDLE: Json = {"move": {"x": 0, "y": 0}, "fire": False}


def bot(seed: int) -> list[Json]:
    """One player's input for every tick."""
    choices = random.Random(seed)
    inputs = [IDLE]
    while len(inputs) < TICKS:
        move = {axis: choices.choice((-1, 0, 0.5, 1)) for axis in "xy"}
        changed = {"move": move, "fire": choices.random() < 0.5}
        inputs.append(changed if choices.random() < 0.1 else inputs[-1])
    return inputs


class Peer:
    """Stands in for a rollback library, on the local player's machine."""

    def __init__(self, game: Duel, log: netinput.Log, local: int) -> None:
        self.game = game
        self.log = log
        self.local = local
        self.remote = 1 - local
        self.own = bot(1 + local)
        self.arrived: list[Json] = []
        self.saves: dict[int, Json] = {}

    def sent(self, tick: int) -> dict[int, Json]:
        """A tick's inputs. One that has not arrived is guessed to be as the last that has."""
        known = self.arrived[: tick + 1] or [IDLE]
        return {player: self.own[tick] if player == self.local else known[-1] for player in (0, 1)}

    def sanitized(self, tick: int) -> dict[int, Json]:
        return {player: Duel.sanitize(sent) for player, sent in self.sent(tick).items()}

    def run(self, tick: int) -> None:
        self.saves[tick] = self.game.save()
        self.game.step(Turn(tick, self.sanitized(tick), self.sanitized(tick - 1) if tick else {}))
        guessed = [self.remote] if tick >= len(self.arrived) else []
        self.log.tick(tick, self.sent(tick), guessed=guessed, checksum=self.game.checksum())

    def receive(self, remote: Json, next_tick: int) -> None:
        tick = len(self.arrived)
        guess = self.sent(tick)[self.remote]
        self.arrived.append(remote)
        if remote != guess:
            self.game.load(self.saves[tick])
            for again in range(tick, next_tick):
                self.run(again)
        self.log.confirm(tick)


def play(path: str, local: int) -> None:
    setup = {"hp": 100}
    with netinput.Log(path, "duel", 60, setup=setup, build=BUILD, local_player=local) as log:
        peer = Peer(Duel(setup), log, local)
        remote = bot(1 + peer.remote)
        for tick in range(TICKS):
            if tick >= DELAY:
                peer.receive(remote[tick - DELAY], tick)
            peer.run(tick)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    for player, path in enumerate(sys.argv[1:]):
        play(path, player)
