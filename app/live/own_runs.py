"""A run of the user's own class, made fit for a process that must not load their file."""

import io
import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from ssl_core.mark import Mark
from ssl_core.runs.running import Run


def without_own_code(run: Run) -> Run:
    """It loses what only that code can show: its inside views, its objective, and marks of its own making."""
    from ssl_core.own.description import Description
    from ssl_core.own.mistakes import MODULE_PREFIX

    if not run.setup.is_own or isinstance(run.log.algorithm, Description):
        return run

    @cache
    def is_own_module(name: str) -> bool:
        top = Path(run.setup.folder, name.partition(".")[0] or "builtins")
        lies_beside = top.name not in ("ssl_core", "sslviz") and (top.is_dir() or top.with_suffix(".py").is_file())
        return name.startswith(MODULE_PREFIX) or lies_beside

    def is_own(thing: Any) -> bool:
        return is_own_module(str(getattr(thing, "__module__", "")))

    def must_go(thing: Any) -> bool:
        return is_own(thing) or (isinstance(thing, Mark) and _Copier(is_own).dumped(thing).has_left_out)

    guide = _Copier(must_go).dumped(run.log.guide).loaded()
    copy: Run = _Copier(must_go).dumped(run).loaded()
    copy.log.algorithm = Description(guide, {})
    return copy


class _Copier(cloudpickle.Pickler):
    """Its copy has None in place of whatever must go."""

    def __init__(self, must_go: Callable[[Any], bool]) -> None:
        self._bytes, self._must_go, self.has_left_out = io.BytesIO(), must_go, False
        super().__init__(self._bytes)

    def persistent_id(self, thing: Any) -> int | None:
        goes = self._must_go(thing)
        self.has_left_out |= goes
        return 0 if goes else None

    def dumped(self, thing: Any) -> "_Copier":
        self.dump(thing)
        return self

    def loaded(self) -> Any:
        return _Loader(io.BytesIO(self._bytes.getvalue())).load()


class _Loader(pickle.Unpickler):
    def persistent_load(self, _: Any) -> None:
        return None
