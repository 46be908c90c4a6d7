"""What a check needs to know about one of the book's figures, and how it finds where a run leaves it.

An algorithm brings its check as a subclass of `Figure`, in a file `check.py` in its folder. Files whose names begin
with "check" are loaded only by `sslviz check`.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import product
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from ssl_core.algorithms.check_scenes import trials
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_MOST_NUMBERS = 5

Reading = Mapping[str, Any]
"""One way to fill in what the figure leaves unstated. It must explain all scenes at once.

With the entries "mistake" and "amount", it is the figure with one of its `Mistake`s."""


class Mistake(NamedTuple):
    name: str
    says: Text
    """A clause that names the line or the equation, what is done there, and what should be."""
    amounts: Sequence[Any] = (None,)
    """The forms that it takes, such as the number of rounds after which a loop stops too soon."""
    least_share: float = 0
    """A mistake that can give almost any result is named only if it spoils this share of the scenes, as it would."""


class Parting(NamedTuple):
    """Where a run leaves the figure. `step` counts from 0, as `point` does."""

    step: int
    point: int | None
    why: Text
    when: Literal["at", "after", "by"] = "at"
    """The step is wrong itself, or is the last before something is missing, or may only show an earlier mistake."""


class Shown(NamedTuple):
    """What one call of `show` gave."""

    labels: Ints
    numbers: Mapping[str, float] = {}
    model: Field | None = None


@dataclass
class Course:
    """Where the figure can go on one scene: its moves from one labeling to the next, and where it can end."""

    moves: list[tuple[Ints, Ints]] = field(default_factory=list)
    ends: list[Ints] = field(default_factory=list)
    is_open: bool = False
    """There are too many ways to follow them all, so no result can be called wrong."""

    def reaches(self, result: Ints) -> bool:
        return any(np.array_equal(end, result) for end in self.ends)

    def allows(self, result: Ints) -> bool | None:
        return self.reaches(result) or (None if self.is_open else False)


class Figure:
    """`stated` holds the user's keyword defaults, and `hints` the constants in their source, both by our names.

    `numbers` are all those in their source, named or not.
    """

    spellings: ClassVar[Mapping[str, Sequence[str]]] = {}
    """For each setting, its other usual names, in lower case and without underscores."""
    seeds: Sequence[int] = range(143)
    """Of the scenes. Where few scenes tell right from wrong, tests/core/checking/pick_seeds.py finds those that do."""
    mistakes: ClassVar[Sequence[Mistake]] = ()
    """The typical ones. `allows` must follow the figure with each of them."""
    needed: ClassVar[Mapping[str, str]] = {}
    """The settings without which a difference proves nothing, with the names that the book gives them."""

    def __init__(self, stated: Mapping[str, Any], hints: Mapping[str, Any], numbers: Sequence[float] = ()) -> None:
        self.stated, self.hints, self.numbers = stated, hints, numbers

    def scenes(self) -> list[Scene]:
        return trials(self.seeds, 3)

    def settings_for(self, scene: Scene) -> dict[str, Any]:
        """Settings that both algorithms take from the scene."""
        return {}

    def watching(self, scene: Scene) -> AbstractContextManager[None]:
        """Is entered while the user's code runs."""
        return nullcontext()

    def readings(self) -> list[Reading]:
        """The likeliest first."""
        return [self.stated]

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        """It may stop looking once it has found a way to `result`."""
        raise NotImplementedError

    def allows(self, scene: Scene, reading: Reading, result: Ints) -> bool | None:
        """None if the check cannot tell."""
        return self.course(scene, reading, result).allows(result)

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        """Whether the figure as printed can itself fail here, or never end."""
        return False

    def locate(self, scene: Scene, reading: Reading, steps: Sequence[Shown]) -> Parting:
        """As `parting`, for a figure that can also use the numbers and models that were shown."""
        return self.parting(scene, reading, [step.labels for step in steps])

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        """For a run whose result, the last of `steps`, is not allowed."""
        return first_parting(steps, self.course(scene, reading, steps[-1]))

    def explains(self, scene: Scene, reading: Reading, steps: Sequence[Shown]) -> bool:
        """Whether the steps fit too. It decides between mistakes that give the same results."""
        return True

    def our_settings(self, scene: Scene, reading: Reading, result: Ints) -> Reading:
        """What makes our algorithm most like the user's."""
        return reading

    def remarks(self, reading: Reading) -> list[Text]:
        return []

    def why_unjudged(self) -> Text:
        """For when `allows` cannot tell on many scenes."""
        return Text("On too many scenes, the book allows more results than the check can follow.")

    def doubt(self) -> Text | None:
        """Why right code might differ too."""
        if names := [self.needed[name] for name in self._unknown()]:
            return Text("The check had to guess your {names}. Give each as a keyword with a default.", names=names)
        return None

    def is_guess(self, reading: Reading) -> bool:
        """Then a mistake might only make up for a wrong setting, and is not named."""
        return any(reading.get(name) not in self.numbers for name in self._unknown())

    def _unknown(self) -> list[str]:
        return [name for name in self.needed if name not in {**self.hints, **self.stated}]

    def _spelled_out(self, name: str, low: float, high: float) -> list[float]:
        """The numbers in the source that an unknown setting might be."""
        return [value for value in self.numbers if low <= value < high and name in self._unknown()][:_MOST_NUMBERS]

    def _each_of(self, **usual: Sequence[Any]) -> list[Reading]:
        """Every combination of the values that the user has not stated."""
        choices = {
            name: dict.fromkeys([self.hints.get(name, values[0]), *values])
            for name, values in usual.items()
            if name not in self.stated
        }
        return [{**dict(zip(choices, values, strict=True)), **self.stated} for values in product(*choices.values())]


def first_parting(steps: Sequence[Ints], course: Course) -> Parting:
    """A step may show a move half done, and may leave points undecided."""
    result, last = steps[-1], len(steps) - 1
    end = min(course.ends, key=lambda end: (end != result).sum(), default=None)
    moves = course.moves + [(end, end) for end in course.ends]
    after: Ints = np.array(moves)[:, 1]
    if stray := first_stray(steps, moves):
        return stray
    expected = after[-1] if end is None else end
    ending = contrast(last, result, expected, result != expected, is_end=True)
    if not (after == result).all(axis=1).any():
        return ending._replace(when="by")
    # The book comes through these labels too, and goes on from them.
    while last > 0 and np.array_equal(steps[last - 1], result):
        last -= 1
    why = Text("Your labels change no more, but the book's do. {why}", why=ending.why)
    return ending._replace(step=last, why=why, when="after")


def first_stray(steps: Sequence[Ints], moves: Sequence[tuple[Ints, Ints]]) -> Parting | None:
    """The first step before the last that belongs to no move."""
    before, after = np.array(moves).transpose(1, 0, 2)
    for step, labels in enumerate(steps[:-1]):
        strays = (labels >= 0) & (labels != before) & (labels != after)
        if strays.any(axis=1).all():
            nearest = strays.sum(axis=1).argmin()
            return contrast(step, labels, after[nearest], strays[nearest])
    return None


def contrast(step: int, labels: Ints, expected: Ints, wrong: Mask, is_end: bool = False) -> Parting:
    point = int(wrong.argmax())
    facts = {"i": point, "yours": _named(labels[point]), "books": _named(expected[point])}
    if is_end:
        return Parting(step, point, Text("Yours ends with {i:point} {yours}; the book ends with it {books}.", **facts))
    return Parting(step, point, Text("Yours has {i:point} {yours}; the book has it {books}.", **facts))


def with_reason(parting: Parting, reason: Text) -> Parting:
    return parting._replace(why=Text("{why} {reason}", why=parting.why, reason=reason))


def by_class(values: Floats) -> list[Text]:
    return [Text("{value} for class {c:class}", value=float(value), c=c) for c, value in enumerate(values)]


def _named(label: int) -> Text:
    return Text("in class {c:class}", c=int(label)) if label >= 0 else Text("without a label")
