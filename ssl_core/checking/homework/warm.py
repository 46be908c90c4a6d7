"""Importing this loads what every check needs, so that a process that is copied afterwards starts at once."""

import gc

import sklearn.svm  # noqa: F401

import ssl_core.checking.examination  # noqa: F401
from ssl_core.algorithms import catalog

catalog.algorithms()
gc.freeze()  # Else each copy's first collection touches, and so copies, all of this memory.
