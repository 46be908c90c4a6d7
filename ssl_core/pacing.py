"""Where a clicker stops on a page: at each line of its slide, and then at chosen steps of its run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssl_core.guide import Level
from ssl_core.recording import Recording
from ssl_core.scenes.markup import clicks
from ssl_core.scenes.scene import Scene

_MOST_GOOD_STOPS = 10


class Stop(NamedTuple):
    clicks: int
    """How many of the slide's clicks have been made."""
    step: int


def good_stops(logs: Sequence[Recording], most: int = _MOST_GOOD_STOPS) -> list[int]:
    """The first and the last step, the first step of each kind, and with room to spare a few notable ones."""
    length = max(map(len, logs))
    firsts: dict[tuple[int, str], tuple[bool, bool, int]] = {}
    for place, log in enumerate(logs):
        for index, entry in enumerate(log.entries):
            kind = log.kind(index)
            firsts.setdefault((place, entry.key), (not kind.notable, kind.level == Level.DETAIL, index))
    wanted = dict.fromkeys([0, length - 1, *(index for *_, index in sorted(firsts.values()))])
    stops = set(list(wanted)[:most])
    later = [
        index
        for index in range(length)
        if index not in stops and any(log.kind(index).notable for log in logs if index < len(log))
    ]
    count = min(most - len(stops), len(later), 2)
    stops.update(later[int(place)] for place in (np.arange(count) + 1) * len(later) / (count + 1))
    return sorted(stops)


def with_question_steps(steps: Sequence[int], scene: Scene, length: int) -> list[int]:
    """A run starts at its first step, and always stops at a question and at the step that answers it."""
    asked = [step for question in scene.fitting_questions for step in (question.step, question.step + 1)]
    return sorted(step for step in {0, *steps, *asked} if step < length)


def page_stops(scene: Scene, slide: str, logs: Sequence[Recording]) -> list[Stop]:
    """`slide` is the scene's, in the language shown. A scene with no stops of its own gets good ones."""
    last_click = clicks(slide)
    lines = [Stop(click, 0) for click in range(last_click + 1)]
    if not logs:
        return lines
    steps = with_question_steps(scene.fitting_stops or good_stops(logs), scene, max(map(len, logs)))
    return lines + [Stop(last_click, step) for step in steps[1:]]
