"""The installed package's version, and the folder with its fonts, lessons and translations."""

from importlib.resources import files
from pathlib import Path

__version__ = "0.1.0"
ASSETS = Path(str(files(f"{__package__}.assets")))
