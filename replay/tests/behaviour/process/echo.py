"""An echo game with no adapter. Each argument names a way in which it departs from the plain, sound one."""

import copy
import json
import os
import struct
import sys
import time
from collections.abc import Iterator
from typing import Any

ways = set(sys.argv[1:])


def untag(value: Any) -> Any:
    if isinstance(value, list):
        return [untag(item) for item in value]
    if isinstance(value, dict):
        return {key: untag(item) for key, item in value.items()}
    if not isinstance(value, str) or not value.startswith("#"):
        return value
    if value[1] == "i":
        return int(value[2:])
    if value[1] == "f":
        return struct.unpack(">d", bytes.fromhex(value[2:]))[0]
    return value if "keeps-escapes" in ways else value[2:]


def read_integer(digits: str) -> int:
    return int(float(digits)) if "rounds-integers" in ways else int(digits)


def read_float(digits: str) -> float:
    if "rounds-floats" in ways:
        return float(f"{float(digits):.14g}")
    return float(digits) + 0.0 if "loses-minus-zero" in ways else float(digits)


def lines() -> Iterator[bytes]:
    if "takes-a-read-for-lines" in ways:
        while chunk := os.read(0, 1 << 24):
            yield from chunk.splitlines()
    while line := sys.stdin.buffer.readline(65536 if "cuts-lines" in ways else -1):
        yield line


class Echo:
    def __init__(self) -> None:
        self.state: dict[str, Any] = {"ticks": 0}
        self.held: dict[str, Any] = {}
        self.probes: list[Any] = []
        self.saves: dict[int, Any] = {}

    def hello(self, _: Any) -> Any:
        can = ["state"] if "lacks-saves" in ways else ["state", "save", "resume", "probes"]
        can += ["changes"] if "ignores-changes" in ways else []
        numbers = "tagged" if "tagged" in ways else "plain"
        return {"hello": {"version": 1, "game": "echo", "can": can, "reusable": True, "numbers": numbers}}

    def start(self, request: Any) -> None:
        ticks = self.state["ticks"] if "keeps-ticks" in ways else 0
        self.state = {"ticks": ticks, "setup": request["setup"]}
        self.state["local_player"] = 0 if "is-player-0" in ways else request.get("local_player")
        self.held = request.get("inputs", {})
        if "forgets-resume" not in ways:
            self.state = request.get("resume", self.state)
        if "plain-memory" in ways:
            del self.state["setup"]

    def step(self, request: Any) -> Any:
        if "forgets-inputs" in ways:
            self.held = {key: {} for key in self.held}
        self.held.update(request.get("inputs", {}))
        self.players = request.get("players") or self.players
        self.state["ticks"] += 1
        self.state["inputs"] = [self.held[str(player)] for player in self.players]
        if "plain-memory" not in ways:
            self.state["commands"] = [command["value"] for command in request.get("commands", ())]
            self.state["players"] = [0, 1] if "gives-slots" in ways else self.players
        if "reads-the-clock" in ways:
            self.state["clock"] = time.time()
        return {**self.probe(request), **(self.show(request) if "then" in request else {})}

    def probe(self, request: Any) -> Any:
        if "keeps-probes" not in ways:
            self.probes.clear()
        values = {"ticks": self.state["ticks"], "real": self.state["inputs"][0].get("real")}
        for line, (name, value) in enumerate(values.items(), 1):
            place = {} if "has-no-lines" in ways else {"file": "echo.py", "line": 1 if "has-one-line" in ways else line}
            self.probes.append({"name": name, "value": value, **place})
        if not request.get("probes"):
            return {}
        if "probing-changes-it" in ways:
            self.state["probed"] = True
        return {"probes": self.probes}

    def show(self, _: Any) -> Any:
        return {"state": self.state}

    def save(self, request: Any) -> None:
        number = 0 if "has-one-save" in ways else request["save"]
        if number not in self.saves or "keeps-first-save" not in ways:
            self.saves[number] = self.state if "saves-no-copy" in ways else copy.copy(self.state)

    def load(self, request: Any) -> None:
        saved = self.saves[0 if "has-one-save" in ways else request["save"]]
        self.state = saved if "loads-no-copy" in ways else copy.copy(saved)

    def forget(self, request: Any) -> None:
        if "forgets-all" in ways:
            self.saves.clear()
        if "has-one-save" not in ways:
            self.saves.pop(request["save"], None)

    def unknown(self, request: Any) -> Any:
        if "refuses-keys" in ways and len(request) > 2:
            raise KeyError("an unknown key")
        return {} if "takes-any-op" in ways else {"unsupported": True}


game = Echo()
for line in lines():
    request = json.loads(line, parse_int=read_integer, parse_float=read_float)
    if "tagged" in ways:
        request = untag(request)
    op = "show" if request["op"] in ("state", "export") else request["op"]
    text = json.dumps({"netinput": request["id"], **(getattr(game, op, game.unknown)(request) or {})})
    if "nulls-nan" in ways:
        text = text.replace(" NaN", " null").replace("[NaN", "[null")
    print(text[: 1 << 20] if "cuts-replies" in ways else text, flush=True)
