"""Records a Python game for netinput, and lets netinput drive it. Copy this one file.

`Log` writes the file that netinput reads. `serve` answers
`netinput-replay LOG --headless --exec "python3 game.py"`. It needs Python 3.9.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

PROTOCOL_VERSION = 1

Json = Any
"""None, a bool, a number, a string, or lists and dicts of those."""

Player = Any
"""A slot from 0 to 63, or the game's own id for a player: an int or a string."""


@dataclass
class Turn:
    """What a game is given to run one tick. Read it; do not change it."""

    tick: int
    inputs: Mapping[Player, Json]
    """The input of each player who is in the match, in slot order."""
    previous: Mapping[Player, Json] = field(default_factory=dict)
    """The last tick's inputs, for the players who had one."""
    joined: Sequence[Player] = ()
    left: Sequence[Player] = ()
    commands: Sequence[tuple[Player, Json]] = ()
    """Each command's sender and value, in order."""
    server: Json = None

    def down(self, player: Player, button: str) -> bool:
        """Whether a button is held now and was not on the last tick."""
        return bool(self.inputs[player].get(button)) and not self.previous.get(player, {}).get(button)


class Log:
    """A match as JSON Lines. Each line is flushed, so a crash loses at most one."""

    def __init__(self, path: str | os.PathLike[str], game: str, tick_rate: float, **header: Json) -> None:
        """`header` can have `setup`, `build`, `players` and `local_player`. An existing file is kept."""
        self._file = open(path, "x", encoding="utf-8", buffering=1)  # noqa: SIM115 (`close` closes it)
        self._file.write(_line({"game": game, "tick_rate": tick_rate, **header}))

    def tick(
        self,
        tick: int,
        inputs: Mapping[Player, Json],
        *,
        guessed: Iterable[Player] = (),
        checksum: int | str | None = None,
        state: Json = None,
        join: Iterable[Player] = (),
        leave: Iterable[Player] = (),
        commands: Iterable[tuple[Player, Json]] = (),
    ) -> None:
        """Adds a tick that has just run: its inputs as they were sent, and the checksum or state after it.

        With rollback, call it for every run of every tick, and `confirm` those that are final.
        """
        line = {
            "tick": tick,
            "inputs": dict(inputs),
            "guessed": list(guessed) or None,
            "join": list(join) or None,
            "leave": list(leave) or None,
            "commands": [{"player": player, "value": value} for player, value in commands] or None,
            "checksum": checksum,
            "state": state,
        }
        self._file.write(_line({key: value for key, value in line.items() if value is not None}))

    def confirm(self, tick: int) -> None:
        """No tick up to this one will run again. Call it after the rollback that corrects them."""
        self._file.write(_line({"confirm": tick}))

    def desync(self, tick: int) -> None:
        """The game found that it disagrees with a peer about the state after this tick."""
        self._file.write(_line({"desync": tick}))

    def note(self, text: str) -> None:
        """Marks the last tick with a note."""
        self._file.write(_line({"note": text}))

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Log:  # noqa: PYI034 (Python 3.9 has no `Self`)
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
        # JSON's keys are strings, so inputs are kept under the text of each id.
        self.inputs: dict[str, Json] = {}
        self.ids: dict[str, Player] = {}
        self.players: list[Player] = []
        self.saves: dict[int, tuple[Any, dict[str, Json]]] = {}

    def answer(self, request: Json) -> Json:
        handler = getattr(self, "on_" + request["op"], None)
        return (handler(request) or {}) if handler else {"unsupported": True}

    def on_hello(self, _: Json) -> Json:
        optional = ("checksum", "state", "save", "resume", "sanitize", "sample", "draw")
        return {"hello": {**self.about, "can": [name for name in optional if hasattr(self.game_type, name)]}}

    def on_start(self, request: Json) -> None:
        self.game = self.game_type(request["setup"])
        self.inputs = request.get("inputs", {})
        self.ids = {str(player): player for player in request.get("players", ())}
        self.saves.clear()
        if "resume" in request:
            self.game.resume(request["resume"])

    def on_step(self, request: Json) -> Json:
        previous = self.inputs
        sent = request.get("inputs", {})
        self.inputs = {**previous, **{key: self.clean(value) for key, value in sent.items()}}
        self.players = request.get("players", self.players)
        self.ids.update((str(player), player) for player in request.get("players", ()))
        presence = request.get("presence", ())
        turn = Turn(
            tick=request["tick"],
            inputs={player: self.inputs[str(player)] for player in self.players},
            previous={player: previous[key] for key, player in self.ids.items() if key in previous},
            joined=[change["player"] for change in presence if change["joined"]],
            left=[change["player"] for change in presence if not change["joined"]],
            commands=[(command["player"], command["value"]) for command in request.get("commands", ())],
            server=self.inputs.get("server"),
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
        return {"input": getattr(self.game_type, "sample")(request["devices"])}  # noqa: B009 (it is optional)

    def on_draw(self, _: Json) -> Json:
        return {"shapes": self.game.draw()}


def _line(value: Json) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"
