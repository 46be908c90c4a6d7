"""The sslviz window and command line. From Python, `load`, `animate` and `draw` are public: see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from .package import __version__ as __version__

__all__ = ["animate", "draw", "load"]

if TYPE_CHECKING:
    from .notebook.animation import animate, draw
    from .notebook.data import load
else:

    def __getattr__(name: str) -> object:
        """They load on first use, because every command imports this file."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".notebook.data" if name == "load" else ".notebook.animation", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
