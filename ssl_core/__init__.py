"""Semi-supervised learning as scikit-learn estimators that can tell each of their steps.

The public interface is every algorithm's class, and the functions in `__init__.pyi`.
They load on first use, because scikit-learn takes a second to import and the window must not wait for it.
"""

import ast
from importlib import import_module
from pathlib import Path

_STUB = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
_HOMES = {line.names[0].name: line.module for line in _STUB.body}


def _classes() -> dict[str, type]:
    return {each.__name__: each for each in import_module(f"{__name__}.algorithms.catalog").algorithms().values()}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name[:1].isupper() and name in _classes():  # Python also asks here for a submodule, before it imports that.
        return _classes()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*_HOMES, *_classes()})
