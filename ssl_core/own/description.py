"""What can be told of a user's algorithm without its code: the guide, with its form and its lines."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ssl_core.guide import Example, Family, Guide
from ssl_core.params import Choice, Number, Spec, Switch
from ssl_core.recording import Recording
from ssl_core.text import Text


class SourceLine(str):
    """A line of Python among pseudocode. It is shown as it is, with its number in its file."""

    number = 0


def source_lines(lines: Sequence[str], first: int = 1) -> list[SourceLine]:
    """Without the blank ones."""
    made = [SourceLine(line.expandtabs(4).rstrip()) for line in lines]
    for number, line in enumerate(made, first):
        line.number = number
    return [line for line in made if line]


@dataclass(frozen=True, kw_only=True)
class AnyNumber(Number):
    """`C=1` gets a slider of whole numbers, but 0.5 may be typed."""

    def allowed(self) -> Text:
        return Text("a number")

    def accepts(self, value: Any) -> bool:
        return super().accepts(value) or (isinstance(value, float) and math.isfinite(value))


@dataclass(frozen=True, kw_only=True)
class AnyValue(Choice):
    """A choice without a list: a word, a number or none is typed."""

    def allowed(self) -> Text:
        return Text("a word, a number or none")

    def accepts(self, value: Any) -> bool:
        return is_plain(value)

    def parse(self, word: str) -> Any:
        for kind in (int, float):
            with suppress(ValueError):
                return kind(word)
        return {"none": None, "true": True, "false": False}.get(word.lower(), word)


def is_plain(value: Any) -> bool:
    """Whether a form can show it and a scene can save it."""
    return math.isfinite(value) if type(value) is float else value is None or type(value) in (bool, int, str)


def spec_for(name: str, default: Any, advanced: bool = False) -> Spec:
    label, tip = name.rpartition("__")[2], Text("A parameter of your own algorithm.").template
    if isinstance(default, bool):
        return Switch(name, label, tip, advanced=advanced)
    if default is None or isinstance(default, str):
        return AnyValue(name, label, tip, options={}, advanced=advanced)
    is_whole = isinstance(default, int)
    is_scale = not is_whole and default > 0 and not 0.1 <= default < 1
    if is_scale:
        slider = (default / 100, default * 100)
    elif is_whole:
        slider = (min(3 * default, int(default > 0)), max(3 * default, 10))
    else:
        slider = (min(3 * default, 0), 1)
    return AnyNumber(name, label, tip, slider=slider, log=is_scale, integer=is_whole, advanced=advanced)


def own_guide(name: str, summary: str = "", **parts: Any) -> Guide:
    return Guide(
        name=name,
        title=name,
        family=Family.WRAPPER,
        summary=summary.replace("{", "{{").replace("}", "}}") or Text("Your own algorithm.").template,
        assumption="",
        fails="",
        limits="",
        citation="",
        example=Example("moons"),
        **parts,
    )


@dataclass(frozen=True, eq=False)
class Description:
    """In a log it stands in for the algorithm's class."""

    guide: Guide
    defaults: Mapping[str, Any]
    reading: Text | None = None
    """What its parameters were taken for, unless they are the usual X and y."""
    inside = ()
    charts_every_number = True

    def objective(self, moment: Any) -> None:
        return None

    def explain(self, log: Recording, index: int, point: int) -> list[Text]:
        from ssl_core.estimator import Algorithm  # It loads scikit-learn, and the window imports this file first.

        return Algorithm.explain(log, index, point)
