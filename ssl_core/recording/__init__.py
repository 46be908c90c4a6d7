"""The event log: `log[i]` gives the whole state at any step."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeVar, overload

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.guide import Chart, Guide, Level, StepKind
from ssl_core.mark import Mark, mark_named
from ssl_core.recording.changes import Change, Track
from ssl_core.recording.copies import owned
from ssl_core.steps import Ring
from ssl_core.text import Text

CONFIDENCE_LEVELS = 15
"""Confidence only shades points, and coarse values change rarely, which keeps the log small."""

M = TypeVar("M", bound=Mark)


class Teller(Protocol):
    """What a log needs of its algorithm's class."""

    @property
    def guide(self) -> Guide: ...

    @property
    def inside(self) -> Sequence[Any]: ...

    def objective(self, moment: Any) -> Any: ...

    def explain(self, log: "Recording", index: int, point: int) -> list[Text]: ...


class Entry(NamedTuple):
    """One step as it is stored and sent between processes: only what changed."""

    key: str
    say: Mapping[str, Any]
    metrics: Mapping[str, float]
    marks: dict[str, Any]
    """By name. None clears a mark."""
    changes: dict[str, Change]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Frame:
    """The whole state after one step. Each mark is also an attribute, such as `frame.field`, and None if absent."""

    index: int
    key: str
    say: Mapping[str, Any]
    kind: StepKind
    class_names: tuple[str, ...]
    labels: Ints
    confidence: Floats
    unreached: Mask
    metrics: Mapping[str, float]
    marks: Mapping[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return mark_named(name, self.marks, self)

    def __repr__(self) -> str:
        return f"<Step {self.index + 1}, {self.key!r}: {self.sentence}>"

    def get(self, kind: type[M]) -> M | None:
        """The mark or the facts of that class."""
        return self.marks.get(kind.mark_name)

    @property
    def sentence(self) -> str:
        """In English."""
        return Text(self.kind.sentence, **self.say).render(class_names=self.class_names)

    @property
    def lines(self) -> tuple[int, ...]:
        return self.kind.lines

    @property
    def level(self) -> Level:
        return self.kind.level


class Recording:
    """A sequence of frames. It can be read while it grows."""

    def __init__(
        self,
        algorithm: Teller,
        X: Floats,
        given: Ints,
        class_names: Sequence[str],
        params: Mapping[str, Any] | None = None,
        is_regression: bool = False,
    ) -> None:
        self.algorithm, self.is_regression = algorithm, is_regression
        self.X: Floats = owned(X)
        self.given: Ints = owned(given)
        """The class index that each point came with, or -1."""
        self.class_names = tuple(class_names)
        """Empty for a clustering without classes."""
        self.params = dict(params or {})
        """The values of the guide's parameters in this run."""
        self.entries: list[Entry] = []
        self._lasting: list[dict[str, Any]] = []
        self._series: dict[str, tuple[list[int], list[float]]] = {}
        self._charted: Guide | None = None
        self._tracks = {
            "labels": Track(given.astype(np.int16)),
            "confidence": Track(np.full(len(given), CONFIDENCE_LEVELS, np.int8)),
            "unreached": Track(np.zeros(len(given), bool)),
            "ring": Track(np.zeros(len(given), bool)),
        }

    @property
    def guide(self) -> Guide:
        return self._charted or self.algorithm.guide

    def append(self, entry: Entry) -> None:
        index = len(self.entries)
        for name, change in entry.changes.items():
            self._tracks[name].append(index, change)
        for name, value in entry.metrics.items():
            # A user's function declares no charts. Each keyword that it gives to `show` becomes one.
            if name not in self._series and name.isidentifier() and hasattr(self.algorithm, "charts_every_number"):
                self._charted = replace(self.guide, charts=(*self.guide.charts, Chart(name, {name: name})))
            steps, values = self._series.setdefault(name, ([], []))
            steps.append(index)
            values.append(float(value))
        before = self._lasting[-1] if self._lasting else {}
        new = {name: mark for name, mark in entry.marks.items() if mark is None or mark.lasts}
        self._lasting.append(before | new if new else before)
        self.entries.append(entry)

    def __repr__(self) -> str:
        shown = range(len(self)) if len(self) <= 10 else [*range(5), None, *range(len(self) - 5, len(self))]
        lines = ["   …" if index is None else f"{index + 1:>4}  {self[index].sentence}" for index in shown]
        return "\n".join([f"{self.guide.title} on {len(self.given)} points, {len(self)} steps", *lines])

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Frame]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...

    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        index = range(len(self))[operator.index(index)]
        entry = self.entries[index]
        marks = self._lasting[index] | entry.marks
        if ring := marks.get("ring"):
            marks["ring"] = Ring(ring.name, self._tracks["ring"].at(index))
        return Frame(
            index=index,
            key=entry.key,
            say=dict(entry.say),
            kind=self.kind(index),
            class_names=self.class_names,
            labels=self._tracks["labels"].at(index),
            confidence=self._tracks["confidence"].at(index) / CONFIDENCE_LEVELS,
            unreached=self._tracks["unreached"].at(index),
            metrics=dict(entry.metrics),
            marks=marks,
        )

    def stated(self, kind: type[M], until: int | None = None) -> list[tuple[int, M]]:
        """Each step that gave a mark or facts of that class, with what it gave. `until` is the last step to look at."""
        entries = self.entries if until is None else self.entries[: until + 1]
        return [(step, mark) for step, entry in enumerate(entries) if (mark := entry.marks.get(kind.mark_name))]

    def kind(self, index: int) -> StepKind:
        return self.guide.steps[self.entries[index].key]

    def text(self, index: int) -> Text:
        """A step's sentence, not yet put into a language."""
        return Text(self.kind(index).sentence, **self.entries[index].say)

    def series(self, metric: str) -> tuple[list[int], list[float]]:
        """The steps that gave a value for `metric`, and those values."""
        steps, values = self._series.get(metric, ([], []))
        return list(steps), list(values)

    def history(self, point: int) -> list[tuple[int, int]]:
        """Each step at which a point's label changed, with the new label."""
        return self._tracks["labels"].history(point)
