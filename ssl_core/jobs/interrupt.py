"""Stops Python code that runs in another thread of this process."""

import ctypes
from threading import Thread


def raise_in(thread: Thread, kind: type[BaseException]) -> None:
    """The thread raises it at its next line of Python, so a traceback tells where it was."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(kind))
