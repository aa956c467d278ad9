"""What `Log` and `probe` write."""

from __future__ import annotations

import json
import sys
import tempfile
import unittest
from collections import OrderedDict
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from netinput import Json, Log, probe


class Mode(Enum):
    RUN = 1


@dataclass
class Ship:
    mode: Mode
    tags: set[str]


def roll() -> int:
    return probe("roll", 4, stacklevel=2)


class LogTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def open(self, name: str = "a", *, probes: bool = False) -> Log:
        log = Log(self.folder / name, "game", 60, probes=probes)
        self.addCleanup(log.close)
        return log

    def written(self, key: str, name: str = "a") -> list[Json]:
        """A key of each tick's line. The log is still open, so this also shows that it is flushed."""
        return [json.loads(line).get(key) for line in (self.folder / name).read_text().splitlines()[1:]]

    def test_an_existing_file_is_not_replaced(self) -> None:
        (self.folder / "a").write_text("kept")
        self.assertRaises(FileExistsError, self.open)
        self.assertEqual((self.folder / "a").read_text(), "kept")

    def test_only_an_input_that_is_exactly_the_same_is_left_out(self) -> None:
        log = self.open()
        sent: list[Json] = [
            0,
            0,
            0.0,
            -0.0,
            False,
            {"a": 1, "b": 2},
            {"b": 2, "a": 1},
            OrderedDict(a=1),
            OrderedDict(a=1),
        ]
        for tick, held in enumerate(sent):
            log.tick(tick, {0: held})
        expected = [{"0": held} for held in sent]
        expected[1] = {}
        expected[8] = {}
        self.assertEqual(json.dumps(self.written("inputs")), json.dumps(expected))

    def test_an_input_that_is_changed_in_place_is_written_again(self) -> None:
        log = self.open()
        held = {"move": [0]}
        log.tick(0, {0: held})
        held["move"][0] = 1
        log.tick(1, {0: held})
        self.assertEqual(self.written("inputs"), [{"0": {"move": [0]}}, {"0": {"move": [1]}}])

    def test_every_input_is_written_after_a_rollback_and_around_a_leave_or_a_join(self) -> None:
        log = self.open()
        log.tick(0, {0: 1})
        log.tick(1, {0: 2})
        log.tick(1, {0: 2})
        log.tick(2, {0: 2}, leave=[0])
        log.tick(3, {0: 2})
        log.tick(4, {0: 2}, join=[0])
        self.assertEqual(self.written("inputs"), [{"0": 1}] + [{"0": 2}] * 5)

    def test_a_tick_that_is_refused_loses_no_input(self) -> None:
        log = self.open()
        log.tick(0, {0: 1})
        with self.assertRaisesRegex(TypeError, "cannot write a complex"):
            log.tick(1, {0: 2}, state=1j)
        log.tick(1, {0: 2})
        self.assertEqual(self.written("inputs"), [{"0": 1}, {"0": 2}])

    def test_a_state_can_have_dataclasses_enums_and_sets(self) -> None:
        self.open().tick(0, {}, state=Ship(Mode.RUN, {"b", "c", "a"}))
        self.assertEqual(self.written("state"), [{"mode": "RUN", "tags": ["a", "b", "c"]}])

    def test_a_probe_keeps_its_line_and_its_value_at_that_moment(self) -> None:
        log = self.open(probes=True)
        line = sys._getframe().f_lineno
        probe("bag", [1]).append(2)
        roll()
        log.tick(0, {})
        log.tick(1, {})
        first, second = self.written("probes")
        self.assertEqual([(kept["line"] - line, kept["value"]) for kept in first], [(1, [1]), (2, 4)])
        self.assertEqual(Path(first[0]["file"]).name, "test_log.py")
        self.assertFalse(Path(first[0]["file"]).is_absolute())
        self.assertEqual(second, [])

    def test_two_peers_in_one_process_each_keep_their_own_probes(self) -> None:
        logs = {name: self.open(name, probes=True) for name in "ab"}
        for name, log in logs.items():
            probe("peer", name)
            log.tick(0, {})
        self.assertEqual([kept["value"] for kept in self.written("probes", "b")[0]], ["b"])

    def test_a_probe_that_nobody_asked_for_leaves_its_value_alone(self) -> None:
        self.open("closed", probes=True).close()
        log = self.open()
        self.assertEqual(probe("unwritable", 1j), 1j)
        log.tick(0, {})
        self.assertEqual(self.written("probes"), [None])
