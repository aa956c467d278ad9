"""Writes an Xbox pad's evdev events to standard output: a few slow ones, and then a button that bounces."""

import os
import struct
import time

KEY, AXIS = 1, 3
SOUTH, EAST, LEFT_Y, RIGHT_TRIGGER = 0x130, 0x131, 1, 5


def report(kind: int, code: int, value: int, pause: float) -> None:
    os.write(1, struct.pack("16xHHi24x", kind, code, value))
    time.sleep(pause)


for event in [(AXIS, LEFT_Y, -32768), (AXIS, RIGHT_TRIGGER, 255), (KEY, SOUTH, 1), (KEY, SOUTH, 0)]:
    report(*event, pause=0.3)
for value in [1, 0] * 50:
    report(KEY, EAST, value, pause=0.004)
