"""The line at which a process is stuck, even in compiled code or in code that catches every exception."""

import faulthandler
import os
import re
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

_LOOKS, _LOOK_SECONDS = 50, 0.1


def answer_into(report: Path) -> None:
    """For the process that may get stuck. Windows has no such signal."""
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, os.open(report, os.O_WRONLY | os.O_CREAT))


def ask_for_line(pid: int | None, report: Path, file: str) -> int | None:
    """The innermost one in a file of that name."""
    name = re.escape(file.encode("ascii", "backslashreplace"))
    if sys.platform != "win32" and pid and report.exists():
        with suppress(OSError):
            os.kill(pid, signal.SIGUSR1)
            for _ in range(_LOOKS):
                time.sleep(_LOOK_SECONDS)
                if found := re.search(rb'["/]%b", line (\d+) ' % name, report.read_bytes()):
                    return int(found[1])
    return None
