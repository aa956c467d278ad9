"""Records a Python game for netinput, and lets netinput drive it. Install it with pip, or copy this one file.

`Log` writes the file that netinput reads. `serve` answers
`netinput-replay LOG --headless --exec "python3 game.py"`. `probe` marks a place inside a tick.
It needs Python 3.9.
"""

from __future__ import annotations

import json
import marshal
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

__all__ = ["PROTOCOL_VERSION", "Json", "Log", "Player", "Turn", "is_driven", "probe", "serve"]

PROTOCOL_VERSION = 1

Json = Any
"""None, a bool, a number, a string, or lists and dicts of those."""

Player = Any
"""A slot from 0 to 63, or the game's own id for a player: an int or a string."""

_Value = TypeVar("_Value")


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


# The lists that each probe's JSON is added to: one for each log that keeps probes, and one during a
# step that asked for them.
_listeners: dict[object, list[str]] = {}


def probe(name: str, value: _Value, *, stacklevel: int = 1) -> _Value:
    """Marks this line with a value, and returns the value. Two runs part at their first probe that differs.

    It does nothing unless netinput asked for this tick's probes, or a `Log` that keeps them is open.
    In a helper such as a random generator, `stacklevel=2` gives the line that called the helper.
    """
    if _listeners:
        frame = sys._getframe(stacklevel)
        file = _short_path(frame.f_code.co_filename)
        text = _encode({"name": name, "file": file, "line": frame.f_lineno, "value": value})
        for probes in _listeners.values():
            probes.append(text)
    return value


class Log:
    """A match as JSON Lines. Each line is flushed, so a crash loses at most one."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        game: str,
        tick_rate: float,
        *,
        probes: bool = False,
        **header: Json,
    ) -> None:
        """`header` can have `setup`, `build`, `players` and `local_player`. An existing file is not replaced.

        With `probes`, each tick keeps the calls of `probe` since the tick before.
        """
        first_line = _encode({"game": game, "tick_rate": tick_rate, **header})
        self._file = open(path, "xb")  # noqa: SIM115 (`close` closes it)
        self._write(first_line)
        self._next_tick: int | None = None
        self._written: dict[Player, bytes] = {}
        if probes:
            _listeners[self] = []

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
        # A tick that goes back, a join and a leave each change what a player who is left out would repeat.
        if tick != self._next_tick or join or leave:
            self._written.clear()
        self._next_tick = None
        line: dict[str, Json] = {"tick": tick, "inputs": self._changed(inputs)}
        if guessed:
            line["guessed"] = list(guessed)
        if join:
            line["join"] = list(join)
        if leave:
            line["leave"] = list(leave)
        if commands:
            line["commands"] = [{"player": player, "value": value} for player, value in commands]
        if checksum is not None:
            line["checksum"] = checksum
        if state is not None:
            line["state"] = state
        text = _encode(line)
        if _listeners:
            text = self._with_probes(text)
        self._write(text)
        if not leave:
            self._next_tick = tick + 1

    def confirm(self, tick: int) -> None:
        """No tick up to this one will run again. Call it after the rollback that corrects them."""
        self._write(_encode({"confirm": tick}))

    def desync(self, tick: int) -> None:
        """The game found that it disagrees with a peer about the state after this tick."""
        self._write(_encode({"desync": tick}))

    def note(self, text: str) -> None:
        """Marks the last tick with a note."""
        self._write(_encode({"note": text}))

    def close(self) -> None:
        """Closes the file, and stops keeping probes."""
        _listeners.pop(self, None)
        self._file.close()

    def __enter__(self) -> Log:  # noqa: PYI034 (Python 3.9 has no `Self`)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _changed(self, inputs: Mapping[Player, Json]) -> dict[Player, Json]:
        """The inputs that differ from the last written. Unlike `==`, marshal tells 0 from 0.0 and False."""
        changed = {}
        for player, sent in inputs.items():
            try:
                exact = marshal.dumps(sent, 2)
            except ValueError:
                exact = _encode(sent).encode()
            if self._written.get(player) != exact:
                self._written[player] = exact
                changed[player] = sent
        return changed

    def _with_probes(self, line: str) -> str:
        """Adds this run's probes to its line, and takes them from any other peer's log in this process."""
        probes = _listeners.get(self)
        for listener in _listeners:
            if isinstance(listener, Log):
                _listeners[listener] = []
        return line if probes is None else f'{line[:-1]},"probes":[{",".join(probes)}]}}'

    def _write(self, line: str) -> None:
        self._file.write(f"{line}\n".encode())
        self._file.flush()


def is_driven() -> bool:
    """Whether netinput started this process."""
    return "NETINPUT_PROTOCOL" in os.environ


def serve(game: type, name: str, **hello: Json) -> None:
    """Answers until stdin ends. `hello` can have `build`, `input`, `controls`, `reusable` and `buffers`.

    `game(setup)` starts a match, and `step(turn)` runs a tick of it. A game that also takes `local_player`
    is told whose machine the run stands for. The other methods are optional:

    checksum()                  a number or a string, as the log has it
    state()                     the state as JSON, as the log has it
    save(), load(saved)         the game's own way to roll back
    resume(state)               carries on from a state(), for a trimmed trace
    sanitize(input)             a static method: the input that the match reads
    sample(devices)             a static method: the input that the devices mean
    draw()                      a list of shapes for the window
    """
    # Stdout's own buffer will not do, as PYTHONUNBUFFERED takes it away.
    with open(sys.stdout.fileno(), "wb", closefd=False) as replies:
        sys.stdout = sys.stderr
        server = _Server(game, {"version": PROTOCOL_VERSION, "game": name, **hello})
        buffers = hello.get("buffers")
        for requests in _batches():
            for request in requests:
                replies.write(f'{{"netinput":{request["id"]}{server.answer(request)}}}\n'.encode())
                # If the game crashes or hangs, the first missing reply tells on which tick.
                if not buffers:
                    replies.flush()
            replies.flush()


def _batches() -> Iterator[list[Json]]:
    """The requests that each read of stdin completes. As one list, they are parsed in far less time."""
    unread = bytearray()
    while chunk := os.read(sys.stdin.fileno(), 1 << 16):
        unread += chunk
        if b"\n" in chunk:
            lines, _, unread = unread.rpartition(b"\n")
            yield json.loads(b"[" + lines.replace(b"\n", b",") + b"]")


class _Server:
    """Carries out requests. Each `on_` method returns the text of its reply's members, if it has any."""

    def __init__(self, game_type: Any, hello: dict[str, Json]) -> None:
        self.game_type = game_type
        self.about = hello
        self.clean: Callable[[Json], Json] | None = getattr(game_type, "sanitize", None)
        self.handlers = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")}
        self.game: Any = None
        # JSON's keys are strings, so this finds each player's id from its text.
        self.ids: dict[str, Player] = {}
        self.players: list[Player] = []
        self.inputs: dict[Player, Json] = {}
        self.server_input: Json = None
        # The inputs that came before their players were named, by the text of each id.
        self.unclaimed: dict[str, Json] = {}
        self.saves: dict[int, tuple[Any, dict[Player, Json], Json, dict[str, Json]]] = {}

    def answer(self, request: Json) -> str:
        handler = self.handlers.get(request["op"])
        return (handler(request) or "") if handler else _member("unsupported", True)

    def on_hello(self, _: Json) -> str:
        optional = ("checksum", "state", "save", "resume", "sanitize", "sample", "draw")
        can = [name for name in optional if hasattr(self.game_type, name)]
        return _member("hello", {**self.about, "can": [*can, "probes", "changes"]})

    def on_start(self, request: Json) -> None:
        options = {}
        wanted = signature(self.game_type).parameters.get("local_player")
        if wanted and ("local_player" in request or wanted.default is wanted.empty):
            options["local_player"] = request.get("local_player")
        self.game = self.game_type(request["setup"], **options)
        self.ids = {}
        self.inputs = {}
        self.server_input = None
        self.unclaimed = {}
        self.saves.clear()
        self.set_players(request.get("players", []))
        self.set_inputs(request.get("inputs", {}), None)
        if "resume" in request:
            self.game.resume(request["resume"])

    def set_players(self, players: list[Player]) -> None:
        self.players = players
        self.ids.update((str(player), player) for player in players)
        claimed = {self.ids[key]: held for key, held in self.unclaimed.items() if key in self.ids}
        self.inputs = {**self.inputs, **claimed}
        self.unclaimed = {key: held for key, held in self.unclaimed.items() if key not in self.ids}

    def set_inputs(self, sent: dict[str, Json], clean: Callable[[Json], Json] | None) -> None:
        """Saves and earlier turns share the old dicts, so this makes new ones."""
        self.inputs = self.inputs.copy()
        for key, value in sent.items():
            held = clean(value) if clean else value
            if key in self.ids:
                self.inputs[self.ids[key]] = held
            elif key == "server":
                self.server_input = held
            else:
                self.unclaimed = {**self.unclaimed, key: held}

    def on_step(self, request: Json) -> str:
        if "players" in request:
            self.set_players(request["players"])
        previous = self.inputs
        if "inputs" in request:
            self.set_inputs(request["inputs"], self.clean)
        if "changes" in request:
            self.inputs = held = self.inputs.copy()
            for key, members in request["changes"].items():
                held[self.ids[key]] = held[self.ids[key]] | members
        inputs = {player: self.inputs[player] for player in self.players}
        turn = Turn(request["tick"], inputs, previous, [], [], [], self.server_input)
        if "presence" in request:
            turn.joined = [change["player"] for change in request["presence"] if change["joined"]]
            turn.left = [change["player"] for change in request["presence"] if not change["joined"]]
        if "commands" in request:
            turn.commands = [(command["player"], command["value"]) for command in request["commands"]]
        reply = ""
        if request.get("probes"):
            _listeners[self] = []
            self.game.step(turn)
            reply = f',"probes":[{",".join(_listeners.pop(self))}]'
        else:
            self.game.step(turn)
        if "then" in request:
            reply += self.handlers[request["then"]](request)
        return reply

    def on_save(self, request: Json) -> None:
        self.saves[request["save"]] = (self.game.save(), self.inputs, self.server_input, self.unclaimed)

    def on_load(self, request: Json) -> None:
        saved, self.inputs, self.server_input, self.unclaimed = self.saves[request["save"]]
        self.game.load(saved)

    def on_forget(self, request: Json) -> None:
        self.saves.pop(request["save"], None)

    def on_checksum(self, _: Json) -> str:
        checksum = self.game.checksum()
        return f',"checksum":{checksum if type(checksum) is int else _encode(checksum)}'

    def on_state(self, _: Json) -> str:
        return _member("state", self.game.state())

    on_export = on_state

    def on_sanitize(self, request: Json) -> str:
        return _member("input", self.game_type.sanitize(request["input"]))

    def on_sample(self, request: Json) -> str:
        return _member("input", self.game_type.sample(request["devices"]))

    def on_draw(self, _: Json) -> str:
        return _member("shapes", self.game.draw())


def _as_json(value: object) -> Json:
    """What to write for a value that is not JSON already."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=_encode)
    if is_dataclass(value):
        return {part.name: getattr(value, part.name) for part in fields(value)}
    raise TypeError(f"netinput cannot write a {type(value).__qualname__}: give lists, dicts and numbers")


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_as_json).encode


def _member(key: str, value: Json) -> str:
    return f',"{key}":{_encode(value)}'


@cache
def _short_path(file: str) -> str:
    """A file's path below the working directory, or else its name, so that no log names a home folder."""
    path = Path(file).resolve()
    folder = Path.cwd().resolve()
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
