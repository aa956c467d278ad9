"""Prints the title of each visible window. Under Wine, `netinput record --list-windows` finds none."""

import ctypes
import sys
from ctypes.wintypes import BOOL, HWND, LPARAM

assert sys.platform == "win32"

user = ctypes.WinDLL("user32")


def show(window: int, _: int) -> bool:
    title = ctypes.create_unicode_buffer(256)
    if user.IsWindowVisible(HWND(window)) and user.GetWindowTextW(HWND(window), title, len(title)):
        print(title.value)
    return True


user.EnumWindows(ctypes.WINFUNCTYPE(BOOL, HWND, LPARAM)(show), None)
