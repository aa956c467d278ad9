"""The game that `conform` checks an adapter with. Its state is what it was last given."""

from __future__ import annotations

import sys

import netinput
from netinput import Json, Player, Turn


class Echo:
    def __init__(self, setup: Json, local_player: Player) -> None:
        self.seen = {"ticks": 0, "inputs": None, "setup": setup, "local_player": local_player}

    def step(self, turn: Turn) -> None:
        inputs = list(turn.inputs.values())
        self.seen = {
            **self.seen,
            "ticks": netinput.probe("ticks", self.seen["ticks"] + 1),
            "inputs": inputs,
            "commands": [value for _, value in turn.commands],
            "players": list(turn.inputs),
        }
        netinput.probe("real", inputs[0]["real"])

    def state(self) -> Json:
        return self.seen

    def load(self, saved: Json) -> None:
        self.seen = saved

    save = state
    resume = load


if __name__ == "__main__":
    netinput.serve(Echo, "echo", reusable=True, buffers="buffers" in sys.argv)
