"""Two ships that shoot at each other: a game that netinput records and replays.

python3 duel.py match.jsonl
netinput-replay match.jsonl --headless --exec "python3 duel.py"
"""

from __future__ import annotations

import copy
import json
import random
import sys
import zlib
from pathlib import Path

import netinput
from netinput import Json, Turn

# Changes with the game, so that a replay can tell a changed game from a fault.
BUILD = f"{zlib.crc32(Path(__file__).read_text('utf-8').encode()):08x}"

SPEED = 3.0
DAMAGE = 10
RANGE = 150.0
ARENA = 200.0


class Duel:
    def __init__(self, setup: Json) -> None:
        self.ships: list[dict[str, Json]] = [
            {"x": x, "y": 0.0, "hp": setup["hp"], "cooldown": 0} for x in (-50.0, 50.0)
        ]

    def step(self, turn: Turn) -> None:
        for player, controls in turn.inputs.items():
            ship = self.ships[player]
            other = self.ships[1 - player]
            for axis in "xy":
                ship[axis] = max(-ARENA, min(ARENA, ship[axis] + controls["move"][axis] * SPEED))
            ship["cooldown"] = netinput.probe("cooldown", max(0, ship["cooldown"] - 1))
            if turn.down(player, "fire") and ship["cooldown"] == 0:
                ship["cooldown"] = 20
                if abs(ship["x"] - other["x"]) + abs(ship["y"] - other["y"]) < RANGE:
                    other["hp"] = netinput.probe("hit", other["hp"] - DAMAGE)
        for player, command in turn.commands:
            self.ships[player]["hp"] += command["repair"]

    @staticmethod
    def sanitize(sent: Json) -> Json:
        """A ship cannot be faster on a diagonal."""
        x = sent["move"]["x"]
        y = sent["move"]["y"]
        length = max(1.0, abs(x) + abs(y))
        return {**sent, "move": {"x": x / length, "y": y / length}}

    def state(self) -> Json:
        return {"ships": self.ships}

    def checksum(self) -> str:
        return f"{zlib.crc32(json.dumps(self.ships).encode()):08x}"

    def save(self) -> Json:
        return copy.deepcopy(self.ships)

    def load(self, saved: Json) -> None:
        self.ships = copy.deepcopy(saved)

    def resume(self, state: Json) -> None:
        self.ships = state["ships"]

    def draw(self) -> list[Json]:
        shapes: list[Json] = [{"camera": {"center": [0, 0], "half_height": ARENA + 30}}]
        for ship, color in zip(self.ships, ([0.3, 0.6, 1, 1], [1, 0.6, 0.2, 1])):
            x = ship["x"]
            y = ship["y"]
            shapes.append({"circle": {"center": [x, y], "radius": 12, "color": color, "filled": True}})
            label = {"text": str(ship["hp"]), "top_left": [x - 12, y + 30], "height": 14, "color": color}
            shapes.append({"text": label})
        return shapes


def play(path: str) -> None:
    """Stands in for the game's own loop, with two bots for players."""
    bots = random.Random(7)
    setup = {"hp": 100}
    game = Duel(setup)
    sent: dict[int, Json] = {player: {"move": {"x": 0, "y": 0}, "fire": False} for player in (0, 1)}
    previous: dict[int, Json] = {}
    with netinput.Log(path, "duel", 60, setup=setup, build=BUILD) as log:
        for tick in range(600):
            for player in sent:
                if bots.random() < 0.1:
                    move = {axis: bots.choice((-1, 0, 0.5, 1)) for axis in "xy"}
                    sent[player] = {"move": move, "fire": bots.random() < 0.5}
            commands = [(1, {"repair": 5})] if tick % 200 == 199 else []
            inputs = {player: Duel.sanitize(controls) for player, controls in sent.items()}
            game.step(Turn(tick, inputs, previous, commands=commands))
            previous = inputs
            log.tick(tick, sent, commands=commands, checksum=game.checksum(), state=game.state())


if __name__ == "__main__":
    if netinput.is_driven():
        netinput.serve(Duel, "duel", build=BUILD)
    elif len(sys.argv) == 2:
        play(sys.argv[1])
    else:
        sys.exit(__doc__)
