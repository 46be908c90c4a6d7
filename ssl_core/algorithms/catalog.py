"""Finds every algorithm under `ssl_core.algorithms`. The first call imports scikit-learn."""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ssl_core import algorithms as package
from ssl_core.guide import Family, Guide
from ssl_core.text import InputError

if TYPE_CHECKING:
    from ssl_core.estimator import Algorithm


@cache
def algorithms() -> "dict[str, type[Algorithm]]":
    """Each algorithm's class by its command name, family by family."""
    found: list[Any] = [
        member
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if not module.name.rpartition(".")[2].startswith("check")
        for member in vars(import_module(module.name)).values()
        if isinstance(member, type) and isinstance(vars(member).get("guide"), Guide)
        if member.__module__ == module.name
    ]
    return {each.guide.name: each for each in sorted(found, key=lambda each: _place(each.guide))}


def _place(guide: Guide) -> tuple[int, int, str]:
    return list(Family).index(guide.family), guide.place, guide.name


def algorithm(name: str) -> "type[Algorithm]":
    if name not in algorithms():
        for near in get_close_matches(name.lower(), algorithms(), n=1, cutoff=0.75):
            raise InputError("There is no algorithm '{name}'. Did you mean '{near}'?", name=name, near=near)
        raise InputError(
            "There is no algorithm '{name}'. Choose from: {names}.", name=name, names=", ".join(algorithms())
        )
    return algorithms()[name]
