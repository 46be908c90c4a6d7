"""The sslviz window and command line. Nothing here is a public Python interface."""

from importlib.resources import files
from pathlib import Path

__version__ = "0.1.0"

ASSETS = Path(str(files(f"{__name__}.assets")))
