"""Runs a Windows program, and closes its console once the file `close` exists.

Wine's console tells no program that it is closing, so this does what Windows does: it runs the program's
handlers on a new thread, and ends the process when they return or after five seconds.
"""

import ctypes
import subprocess
import sys
import time
from ctypes.wintypes import HANDLE, LPVOID
from pathlib import Path

assert sys.platform == "win32"

CTRL_CLOSE_EVENT = 2
PROCESS_ALL_ACCESS = 0x1F0FFF

kernel = ctypes.WinDLL("kernel32")
kernel.OpenProcess.restype = HANDLE
kernel.CreateRemoteThread.restype = HANDLE
run_handlers = ctypes.cast(ctypes.WinDLL("kernelbase").CtrlRoutine, LPVOID)

program = subprocess.Popen(sys.argv[1:])
while not Path("close").exists() and program.poll() is None:
    time.sleep(0.05)

process = HANDLE(kernel.OpenProcess(PROCESS_ALL_ACCESS, False, program.pid))
thread = kernel.CreateRemoteThread(process, None, None, run_handlers, LPVOID(CTRL_CLOSE_EVENT), 0, None)
if not thread:
    sys.exit("the program could not be told")
kernel.WaitForSingleObject(HANDLE(thread), 5000)
program.kill()
program.wait()
