"""Keeps the garbage collector away from work that makes many objects and no garbage."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_MODULES, _NEW_OBJECTS = 100, 20_000


@contextmanager
def without_collecting() -> Iterator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def loading_libraries() -> Iterator[None]:
    """What imports make stays for good, and looking for garbage in it takes a sixth of their time.

    It is also kept out of later collections, during each of which the window would stand still.
    """
    n_modules = len(sys.modules)
    with without_collecting():
        yield
        if len(sys.modules) > n_modules + _MANY_MODULES:
            gc.freeze()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For a command that ends soon, and imports its libraries as it goes."""
    usual = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
