"""Starting a process quickly."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_MODULES = 100


@contextmanager
def loading_libraries() -> Iterator[None]:
    """What imports make stays for good, and looking for garbage in it takes a sixth of their time.

    It is also kept out of later collections, during each of which the window would stand still.
    """
    was_on, n_modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > n_modules + _MANY_MODULES:
            gc.freeze()
        if was_on:
            gc.enable()
