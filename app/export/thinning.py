"""Which steps of a long run a file shows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ssl_core.guide import Level
from ssl_core.text import Text

from ..models.timeline import LEVEL_NAMES, Timeline


class Cut(NamedTuple):
    steps: list[int]
    detail: Text | None = None
    """What is left, if steps were dropped without the user's asking."""


class Thinner:
    """Chooses among the steps from `first` to `last`. Those two and the timeline's pauses are always kept."""

    def __init__(self, timeline: Timeline, first: int, last: int) -> None:
        self._timeline, self._span = timeline, range(first, last + 1)
        self._kept = {first, last, *(step for step in timeline.pauses if step in self._span)}

    def at(self, level: Level) -> list[int]:
        return sorted({*self._kept, *self._timeline.stops(self._span, level)})

    def within(self, budget: float, cost: Callable[[Sequence[int]], float]) -> Cut:
        """The finest level that the budget pays for. One step of each kind stays, so that no line goes unexplained."""
        if cost(self._span) <= budget:
            return Cut(list(self._span))
        kept = self._kept | self._first_of_each_kind
        if cost(list(kept)) > budget:
            kept = self._kept
        rounds = self.at(Level.ROUND)
        notable = sorted({*rounds, *filter(self._timeline.is_notable, self._span)})
        choices = [
            (self.at(Level.STEP), LEVEL_NAMES[Level.STEP]),
            (notable, Text("Rounds and notable steps")),
        ]
        for steps, detail in choices:
            if cost(steps := sorted({*kept, *steps})) <= budget:
                return self._with_full_start(Cut(steps, detail), budget, cost)
        # A few rounds all stay. Many would crowd out the notable steps, which are often the point of the run.
        if cost(rounds) <= budget / 2 and cost([*kept, *rounds]) <= budget:
            kept = kept.union(rounds)
        spare, detail = [step for step in notable if step not in kept], Text("Some rounds and notable steps")
        count = min(len(spare), int(len(spare) * budget / max(cost(spare), 1e-9)))
        while count and cost([*kept, *_spaced(spare, count)]) > budget:
            count -= 1
        return Cut(sorted([*kept, *_spaced(spare, count)]), detail)

    def _with_full_start(self, cut: Cut, budget: float, cost: Callable[[Sequence[int]], float]) -> Cut:
        """What is left of the budget shows the start step by step, as a lecturer would before speeding up."""
        steps, left = set(cut.steps), budget - cost(cut.steps)
        for step in self._span:
            if step not in steps and (left := left - cost([step])) < 0:
                break
            steps.add(step)
        if len(steps) == len(cut.steps):
            return cut
        return Cut(sorted(steps), Text("{level}, after every early step", level=cut.detail))

    @cached_property
    def _first_of_each_kind(self) -> set[int]:
        firsts: dict[tuple[int, str], int] = {}
        for place, log in enumerate(self._timeline.logs):
            for index in range(self._span.start, min(self._span.stop, len(log))):
                firsts.setdefault((place, log.entries[index].key), index)
        return set(firsts.values())


def _spaced(steps: Sequence[int], count: int) -> list[int]:
    return [steps[place] for place in ((np.arange(count) + 0.5) * len(steps) / max(count, 1)).astype(int)]
