"""Parameter specs. Validation, the window's forms, `--set` and the reference page all come from them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, Final

import numpy as np

from ssl_core.text import InputError, Text

AUTO: Final = "auto"
"""The default of a parameter whose right value depends on the data. `fit` chooses the value."""


def is_auto(value: Any) -> bool:
    """As in scikit-learn, `None` also leaves the choice to the algorithm."""
    return value is None or (isinstance(value, str) and value == AUTO)


def fixed(value: Any) -> Any:
    """The value that the user has set, or None for a solver that has a rule of its own."""
    return None if is_auto(value) else value


def brief(value: Any) -> str:
    """A value that an algorithm chose, as it is shown."""
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def edges_are_given(scene: Any, _: Mapping[str, Any]) -> bool:
    return scene.edges is not None


@dataclass(frozen=True)
class Param:
    name: str
    label: str
    tip: str
    _: KW_ONLY
    when: tuple[str, tuple[Any, ...]] | None = None
    """It matters, and the form shows it, only while that parameter has one of those values."""
    unless: Callable[[Any, Mapping[str, Any]], bool] | None = None
    """Whether it does nothing in this scene with these values, so that the form leaves it out."""
    advanced: bool = False
    """The form keeps it under "More"."""


@dataclass(frozen=True, kw_only=True)
class Number(Param):
    slider: tuple[float, float]
    log: bool = False
    integer: bool = False
    auto: bool = False
    """`AUTO` is allowed: the algorithm chooses."""
    optional: bool = False
    """`None` is allowed: the algorithm does without."""
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None

    def allowed(self) -> Text:
        bounds = (("> ", self.above), ("≥ ", self.at_least), ("< ", self.below), ("≤ ", self.at_most))
        limits = ", ".join(f"{sign}{bound:g}" for sign, bound in bounds if bound is not None)
        kind = Text("a whole number") if self.integer else Text("a number")
        kind = Text("{kind} {limits}", kind=kind, limits=limits) if limits else kind
        if self.auto or self.optional:
            return Text("{kind}, or {word}", kind=kind, word=AUTO if self.auto else "none")
        return kind

    def accepts(self, value: Any) -> bool:
        if is_auto(value):
            return self.auto or (self.optional and value is None)
        if isinstance(value, np.random.RandomState):
            return self.name == "random_state"
        if isinstance(value, bool) or not isinstance(value, Integral if self.integer else Real):
            return False
        try:
            number = float(value)
        except OverflowError:
            return False
        return (
            math.isfinite(number)
            and (self.above is None or number > self.above)
            and (self.at_least is None or number >= self.at_least)
            and (self.below is None or number < self.below)
            and (self.at_most is None or number <= self.at_most)
        )

    def parse(self, word: str) -> Any:
        if word.lower() in ("none", AUTO):
            return AUTO if self.auto else None
        try:
            number = float(word.replace("−", "-"))
        except ValueError:
            return word
        return int(number) if self.integer and number.is_integer() else number


@dataclass(frozen=True, kw_only=True)
class Choice(Param):
    options: Mapping[str | None, str]
    """Each value with its label. `AUTO` among them leaves the choice to the algorithm."""
    or_estimator: bool = False
    """In the library, any scikit-learn classifier will do as well."""

    def allowed(self) -> Text:
        return Text("one of {options}", options=", ".join(option or "none" for option in self.options))

    def accepts(self, value: Any) -> bool:
        if value is None or isinstance(value, str):
            return value in self.options or (is_auto(value) and AUTO in self.options)
        return self.or_estimator and hasattr(value, "fit")

    def parse(self, word: str) -> Any:
        if word in self.options or word.lower() not in ("none", AUTO):
            return word
        return AUTO if AUTO in self.options else None


@dataclass(frozen=True, kw_only=True)
class Switch(Param):
    def allowed(self) -> Text:
        return Text("true or false")

    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool | np.bool_)

    def parse(self, word: str) -> Any:
        words = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
        return words.get(word.lower(), word)


Spec = Number | Choice | Switch

Count = partial(Number, integer=True, at_least=1)
"""A whole number from 1, such as the most rounds."""

RANDOM_STATE = Number(
    "random_state",
    "Random seed",
    "The same seed gives the same run.",
    slider=(0, 99),
    integer=True,
    optional=True,
    at_least=0,
    below=2**32,
    advanced=True,
)


def check(spec: Spec, value: Any) -> None:
    if not spec.accepts(value):
        raise InputError(
            "{name} must be {allowed}, not {value}.", name=spec.name, allowed=spec.allowed(), value=repr(value)
        )
