"""Records a Python game for netinput, and lets netinput drive it. Copy this one file.

`Log` writes the file that `netinput-replay import` reads. `serve` answers
`netinput-replay TRACE --headless --exec "python3 game.py"`. It needs Python 3.9.
"""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

PROTOCOL_VERSION = 1

Json = Any
"""None, a bool, a number, a string, or lists and dicts of those."""


@dataclass
class Turn:
    """What a game is given to run one tick. Read it; do not change it."""

    tick: int
    inputs: Mapping[int, Json]
    """The input of each player who is in the match, lowest player first."""
    previous: Mapping[int, Json] = field(default_factory=dict)
    """The last tick's inputs, for the players who had one."""
    joined: Sequence[int] = ()
    left: Sequence[int] = ()
    commands: Sequence[tuple[int, Json]] = ()
    """Each command's sender and value, in order."""
    server: Json = None

    def down(self, player: int, button: str) -> bool:
        """Whether a button is held now and was not on the last tick."""
        return bool(self.inputs[player].get(button)) and not self.previous.get(player, {}).get(button)


class Log:
    """A match as JSON Lines. Each line is flushed, so a crash loses at most one."""

    def __init__(self, path: str | os.PathLike[str], game: str, tick_rate: float, **header: Json) -> None:
        """`header` can have `setup`, `build` and `local_player`. An existing file is not replaced."""
        self._file = open(path, "x", encoding="utf-8", buffering=1)
        self._file.write(_line({"game": game, "tick_rate": tick_rate, **header}))

    def tick(
        self,
        tick: int,
        inputs: Mapping[int, Json],
        *,
        checksum: int | str | None = None,
        state: Json = None,
        join: Iterable[int] = (),
        leave: Iterable[int] = (),
        commands: Iterable[tuple[int, Json]] = (),
    ) -> None:
        """Adds a confirmed tick: its inputs as they were sent, and the checksum or state after it."""
        line = {
            "tick": tick,
            "inputs": dict(inputs),
            "join": list(join) or None,
            "leave": list(leave) or None,
            "commands": [{"player": player, "value": value} for player, value in commands] or None,
            "checksum": checksum,
            "state": state,
        }
        self._file.write(_line({key: value for key, value in line.items() if value is not None}))

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Log:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def is_driven() -> bool:
    """Whether netinput started this process."""
    return "NETINPUT_PROTOCOL" in os.environ


def serve(game: type, name: str, **hello: Json) -> None:
    """Answers netinput until stdin ends. `hello` can have `build`, `input`, `controls` and `reusable`.

    `game(setup)` starts a match, and `step(turn)` runs a tick of it. The other methods are optional:

    checksum()                  a number or a string, as the log has it
    state()                     the state as JSON, as the log has it
    save(), load(saved)         the game's own way to roll back
    resume(state)               carries on from a state(), for a trimmed trace
    sanitize(input)             a static method: the input that the match reads
    sample(devices)             a static method: the input that the devices mean
    draw()                      a list of shapes for the window
    """
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    server = _Server(game, {"version": PROTOCOL_VERSION, "game": name, **hello})
    for line in sys.stdin.buffer:
        request = json.loads(line)
        replies.write(_line({"netinput": request["id"], **server.answer(request)}).encode())
        # If the game crashes or hangs, the first missing reply tells on which tick.
        replies.flush()


class _Server:
    def __init__(self, game_type: type, hello: dict[str, Json]) -> None:
        self.game_type = game_type
        self.about = hello
        self.clean: Callable[[Json], Json] = getattr(game_type, "sanitize", lambda sent: sent)
        self.game: Any = None
        self.inputs: dict[int, Json] = {}
        self.players: list[int] = []
        self.saves: dict[int, tuple[Any, dict[int, Json]]] = {}

    def answer(self, request: Json) -> Json:
        handler = getattr(self, "on_" + request["op"], None)
        return (handler(request) or {}) if handler else {"unsupported": True}

    def on_hello(self, _: Json) -> Json:
        optional = ("checksum", "state", "save", "resume", "sanitize", "sample", "draw")
        return {"hello": {**self.about, "can": [name for name in optional if hasattr(self.game_type, name)]}}

    def on_start(self, request: Json) -> None:
        self.game = self.game_type(request["setup"])
        self.inputs = {_slot(key): last for key, last in request.get("inputs", {}).items()}
        self.saves.clear()
        if "resume" in request:
            self.game.resume(request["resume"])

    def on_step(self, request: Json) -> Json:
        previous = self.inputs
        sent = request.get("inputs", {})
        self.inputs = {**previous, **{_slot(key): self.clean(value) for key, value in sent.items()}}
        self.players = request.get("players", self.players)
        presence = request.get("presence", ())
        turn = Turn(
            tick=request["tick"],
            inputs={player: self.inputs[player] for player in self.players},
            previous=previous,
            joined=[change["player"] for change in presence if change["joined"]],
            left=[change["player"] for change in presence if not change["joined"]],
            commands=[(command["player"], command["value"]) for command in request.get("commands", ())],
            server=self.inputs.get(_SERVER),
        )
        self.game.step(turn)
        return self.answer({"op": request["then"]}) if "then" in request else None

    def on_save(self, request: Json) -> None:
        self.saves[request["save"]] = (self.game.save(), self.inputs)

    def on_load(self, request: Json) -> None:
        saved, self.inputs = self.saves[request["save"]]
        self.game.load(saved)

    def on_forget(self, request: Json) -> None:
        self.saves.pop(request["save"], None)

    def on_checksum(self, _: Json) -> Json:
        return {"checksum": self.game.checksum()}

    def on_state(self, _: Json) -> Json:
        return {"state": self.game.state()}

    on_export = on_state

    def on_sanitize(self, request: Json) -> Json:
        return {"input": self.clean(request["input"])}

    def on_sample(self, request: Json) -> Json:
        return {"input": getattr(self.game_type, "sample")(request["devices"])}

    def on_draw(self, _: Json) -> Json:
        return {"shapes": self.game.draw()}


_SERVER = -1


def _slot(key: str) -> int:
    return _SERVER if key == "server" else int(key)


def _line(value: Json) -> str:
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False) + "\n"
    except ValueError:
        return json.dumps(_finite(value), separators=(",", ":")) + "\n"


def _finite(value: Json) -> Json:
    """JSON has no NaN or infinity, so netinput takes them as strings."""
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else str(value)
    if isinstance(value, dict):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [_finite(item) for item in value]
    return value
