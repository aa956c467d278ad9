"""When a served game's replies go out."""

import json
import os
import subprocess
import sys
import tempfile
import unittest

DIES_ON_TICK_1 = """
import os, sys, netinput

class Game:
    def __init__(self, setup): pass
    def step(self, turn):
        if turn.tick == 1:
            os._exit(1)

netinput.serve(Game, "g", buffers="buffers" in sys.argv)
"""

REQUESTS = [
    {"id": 0, "op": "start", "setup": None},
    {"id": 1, "op": "step", "tick": 0},
    {"id": 2, "op": "step", "tick": 1},
]


def answered(*arguments: str) -> list[int]:
    """The requests that get a reply, when all come in one read."""
    with tempfile.TemporaryFile("w+") as requests:
        requests.writelines(f"{json.dumps(request)}\n" for request in REQUESTS)
        requests.seek(0)
        command = [sys.executable, "-c", DIES_ON_TICK_1, *arguments]
        environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
        game = subprocess.run(command, stdin=requests, capture_output=True, env=environment, check=False)
    assert (game.returncode, game.stderr) == (1, b"")
    return [json.loads(line)["netinput"] for line in game.stdout.splitlines()]


class ServeTest(unittest.TestCase):
    def test_each_reply_goes_out_before_the_next_tick_runs(self) -> None:
        self.assertEqual(answered(), [0, 1])

    def test_buffers_holds_replies_back_even_under_pythonunbuffered(self) -> None:
        self.assertEqual(answered("buffers"), [])
