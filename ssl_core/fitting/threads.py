"""How many threads the numerical libraries get.

Their threads wait for each other after every product. When another program holds the cores, as a video call does, that
makes a fit several times slower, and on small data they gain nothing even on a quiet machine.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

CLASSROOM_POINTS = 2_000

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_fits = 0


@contextmanager
def threads_for(n_points: int) -> Iterator[None]:
    """One thread for data of classroom size. Fits may overlap, and the last to end gives the threads back."""
    global _fits
    if n_points > CLASSROOM_POINTS:
        yield
        return
    with _lock:
        if _fits == 0:
            _limit.enter_context(_controller().limit(limits=1))
        _fits += 1
    try:
        yield
    finally:
        with _lock:
            _fits -= 1
            if _fits == 0:
                _limit.close()
