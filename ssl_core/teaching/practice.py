"""Questions that are answered by clicking points. The run itself tells which points are right."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ssl_core.guide import Guide
from ssl_core.recording import Recording
from ssl_core.text import Text

_MOST_QUESTIONS = 6
_FARTHEST = 500
"""In steps. A search goes no farther, since it runs while the user types."""


class PracticeQuestion(NamedTuple):
    step: int
    prompt: Text
    points: int


def right_points(log: Recording, step: int) -> list[int]:
    """The points that the next step is about. If it names none, those whose label changes next.

    k-means empties its clusters before each pass, so there the labels are compared once the pass has ended.
    """
    if not 0 <= step < len(log) - 1:
        return []
    focus = log[step + 1].focus
    if focus and len(focus.points):
        return sorted(set(map(int, focus.points)))
    now = log[step].labels
    for index in range(step + 1, len(log)):
        if ((later := log[index].labels)[now >= 0] >= 0).all():
            return np.flatnonzero(later != now).tolist()
    return []


def nearest_steps_to_ask(log: Recording, step: int, taken: Collection[int] = ()) -> list[int]:
    """The nearest steps before and after `step` at which some point is right, apart from those `taken`."""
    sides = range(min(step, len(log)) - 1, -1, -1), range(step + 1, len(log))
    found = (next((i for i in side[:_FARTHEST] if i not in taken and right_points(log, i)), None) for side in sides)
    return [index for index in found if index is not None]


def is_right(clicked: Collection[int], right: Collection[int], wanted: int) -> bool:
    """Where more points are right than are wanted, any of them will do."""
    return set(clicked) <= set(right) and len(set(clicked)) == min(wanted, len(right)) > 0


def has_practice(guide: Guide) -> bool:
    return any(kind.practice for kind in guide.steps.values())


def practice_questions(log: Recording) -> list[PracticeQuestion]:
    """A few questions, spread over the run. Empty if its algorithm has none, or nothing in it changes."""
    asked = ((index, log.kind(index).practice) for index in range(len(log)))
    found = [PracticeQuestion(i if each.after else i - 1, Text(each.prompt), each.points) for i, each in asked if each]
    # Only so many are tried, since finding the right points of a k-means pass replays it.
    tried = _spread(found, 8 * _MOST_QUESTIONS)
    return _spread([question for question in tried if right_points(log, question.step)], _MOST_QUESTIONS)


def _spread(questions: list[PracticeQuestion], most: int) -> list[PracticeQuestion]:
    places = np.linspace(0, len(questions) - 1, min(most, len(questions))).round().astype(int)
    return [questions[place] for place in places]
