"""The jobs of a studio's processes. Importing this module makes a process warm."""

from ssl_core.algorithms import catalog

catalog.algorithms()  # Before Qt, which reads the source of every later import.
