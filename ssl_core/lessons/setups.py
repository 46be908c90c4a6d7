"""A block's `algorithm` and `set`, which mean what `-a` and `--set` mean. Nothing here runs a user's file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ssl_core import params
from ssl_core.algorithms import catalog
from ssl_core.lessons.settings import same, scalar
from ssl_core.own.files import names_file, split_name
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError

_BASELINE = "supervised"
_OTHER_SPELLINGS = ("none", "auto", "yes", "no", "on", "off")


def _spec(setup: Setup, key: str) -> params.Spec | None:
    """It loads scikit-learn, so it is asked only where the text leaves a doubt."""
    try:
        return None if setup.is_file else catalog.algorithm(setup.algorithm).guide.param(key)
    except InputError:
        return None


def _pairs(settings: Sequence[str]) -> dict[str, Any]:
    for setting in settings:
        if "=" not in setting:
            raise InputError("A setting has the form KEY=VALUE, not '{setting}'.", setting=setting)
    return {key.strip(): scalar(word.strip()) for key, _, word in (setting.partition("=") for setting in settings)}


def _with_value(setup: Setup, key: str, value: Any) -> Setup:
    if (
        isinstance(value, str)
        and value.lower() in _OTHER_SPELLINGS
        and (spec := _spec(setup, key))
        and not spec.accepts(value)
    ):
        value = spec.parse(value)
    return replace(setup, params={**setup.params, key: value})


def _named(name: str, saved: Sequence[Setup]) -> Setup:
    if names_file(name):
        path = PurePosixPath(name)
        return Setup(path.name, folder=str(path.parent))
    return next((setup for setup in saved if setup.algorithm == name and not setup.supervised), Setup(name))


def chosen(saved: Sequence[Setup], names: Sequence[str], shared: Mapping[str, Any] | list[str]) -> tuple[Setup, ...]:
    """`saved` are the source's own setups."""
    setups = [_named(split_name(name)[0], saved) for name in names] or list(saved)
    if all(setup.algorithm == _BASELINE for setup in setups):
        setups = [replace(saved[0], supervised=True)] * len(setups)
    models = [place for place, setup in enumerate(setups) if setup.algorithm != _BASELINE]
    is_one_kind = len({setups[place].algorithm for place in models}) == 1
    for key, value in (_pairs(shared) if isinstance(shared, list) else shared).items():
        takers = models if is_one_kind else [place for place in models if _spec(setups[place], key)]
        for place in takers or [place for place in models if setups[place].is_file] or models[:1]:
            setups[place] = _with_value(setups[place], key, value)
    for place, name in enumerate(names):
        for key, value in _pairs(list(filter(None, split_name(name)[1].split(",")))).items():
            setups[place] = _with_value(setups[place], key, value)
    return tuple(
        setup if place in models else replace(setups[models[0]], supervised=True) for place, setup in enumerate(setups)
    )


def spellings(setups: Sequence[Setup]) -> Iterator[dict[str, Any]]:
    """Options that may give these setups, the plainest first."""
    names = [
        _BASELINE if setup.supervised and len(setups) > 1 else str(PurePosixPath(setup.folder, setup.algorithm))
        for setup in setups
    ]
    first = setups[0].params
    shared = {key: value for key, value in first.items() if all(same(s.params.get(key, []), value) for s in setups)}
    for common in (shared, {}):
        spelled = [
            name if name == _BASELINE else _with_own_settings(name, setup, common)
            for name, setup in zip(names, setups, strict=True)
        ]
        yield {"algorithm": spelled if len(spelled) > 1 else spelled[0]} | ({"set": common} if common else {})


def _with_own_settings(name: str, setup: Setup, common: Mapping[str, Any]) -> str:
    own = {key: value for key, value in setup.params.items() if key not in common}
    words = ",".join(f"{key}={value if isinstance(value, str) else str(value).lower()}" for key, value in own.items())
    return f"{name}:{words}" if words else name
