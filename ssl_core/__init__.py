"""Semi-supervised learning as scikit-learn estimators that can tell each of their steps.

The names in `__init__.pyi` are the public interface; submodules may change between releases.
They load on first use, because scikit-learn takes a second to import and the window must not wait for it.
"""

import ast
from importlib import import_module
from pathlib import Path

_HOMES = {line.names[0].name: line.module for line in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
