"""Importing this loads what an artist needs, so that a process that is copied afterwards starts at once."""

import gc
from importlib import import_module

from ssl_core.algorithms import catalog

catalog.algorithms()  # Before Qt, which reads the source of every later import.
import_module(".artist", __package__)
gc.freeze()  # Else each copy's first collection touches, and so copies, all of this memory.
