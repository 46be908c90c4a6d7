"""Where a clicker stops on a page: at each line of its slide, and then at chosen steps of its run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Level
from ssl_core.recording import Recording
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_MOST_GOOD_STOPS = 10
_MOST_TRIED, _MOST_POINTS = 100, 300
"""So many steps are compared, at so many points."""
_LEAST_NEWS = 0.04
_LARGE_MARKS = ("field", "boundaries", "edges", "centers", "gaussians", "cells")


class Stop(NamedTuple):
    clicks: int
    """How many of the slide's clicks have been made."""
    step: int


class _Picture(NamedTuple):
    classes: Ints
    """A row of the points' labels, and one for each model with the class that it gives them."""
    shades: Floats
    marks: set[str]


def good_stops(logs: Sequence[Recording], most: int = _MOST_GOOD_STOPS) -> list[int]:
    """Both ends, one turn of the loop, the first of each notable or fine kind, and steps whose picture is news."""
    length = max(map(len, logs))
    firsts: dict[tuple[int, str], tuple[bool, int]] = {}
    for place, log in enumerate(logs):
        for index in _first_loop(log):
            firsts[place, log.entries[index].key] = False, index
        for index, entry in enumerate(log.entries):
            if (kind := log.kind(index)).notable or kind.level == Level.DETAIL:
                firsts.setdefault((place, entry.key), (kind.level == Level.DETAIL, index))
    stops = list(dict.fromkeys([0, length - 1, *(index for _, index in sorted(firsts.values()))]))[:most]
    # A pass that is half done always looks new, but tells nothing more.
    whole = [i for i in range(length) if any(i < len(log) and log.kind(i).level > Level.DETAIL for log in logs)]
    spread = np.linspace(0, len(whole) - 1, min(len(whole), _MOST_TRIED)).round().astype(int)
    tried = {*stops, *(whole[i] for i in spread)}
    pictures = {index: [_picture(log, min(index, len(log) - 1)) for log in logs if len(log)] for index in sorted(tried)}

    def change(a: int, b: int) -> float:
        return max(map(_difference, pictures[a], pictures[b]))

    def news(index: int) -> float:
        """How far the picture is from those at the stops on either side of it."""
        before, after = max(stop for stop in stops if stop <= index), min(stop for stop in stops if stop >= index)
        return min(change(index, before), change(index, after))

    while len(stops) < most and (fresh := {i: worth for i in pictures if (worth := news(i)) >= _LEAST_NEWS}):
        # Of two equally new pictures, the one in the longer stretch without a stop is the better.
        stops.append(max(fresh, key=lambda i: fresh[i] * min(abs(i - stop) for stop in stops) ** 0.5))
    return sorted(stops)


def _first_loop(log: Recording) -> list[int]:
    """The loop's main step and the end of its round. They carry the idea, though a moved mean is a small change."""
    kinds, main = [*map(log.kind, range(len(log)))], [log.guide.steps[key].name for key in log.guide.repeats][:1]
    start = next((i for i, kind in enumerate(kinds) if kind.name in main), len(log))
    return [i for i in range(start, len(log)) if kinds[i].level == Level.ROUND][:1] + [start] * (start < len(log))


def _picture(log: Recording, index: int) -> _Picture:
    frame, some = log[index], slice(None, None, len(log.given) // _MOST_POINTS + 1)
    fields = [*([frame.field] if frame.field else []), *(frame.boundaries.fields if frame.boundaries else [])]
    sides = [field.scores(log.X[some]).argmax(axis=1) for field in fields]
    drawn = {name for name in _LARGE_MARKS if frame.marks.get(name)}
    return _Picture(np.array([frame.labels[some], *sides]), frame.confidence[some], drawn)


def _difference(a: _Picture, b: _Picture) -> float:
    """Roughly the share of the points that look different, or lie on another side of a boundary."""
    if a.marks != b.marks or a.classes.shape != b.classes.shape:
        return 1
    return float(np.maximum((a.classes != b.classes).any(axis=0), abs(a.shades - b.shades) / 2).mean())


def with_question_steps(steps: Sequence[int], scene: Scene, logs: Sequence[Recording], length: int) -> list[int]:
    """A run starts at its first step, and always stops at a lecturer's sentence, a question and its answer.

    That also holds for a stop at which the algorithm itself asks, as an active learner does.
    """
    stops = {
        0,
        *steps,
        *scene.fitting_sentences,
        *(question.step + offset for question in scene.fitting_questions for offset in (0, 1)),
    }
    stops |= {step + 1 for step in stops for log in logs if step < len(log) and log.kind(step).asks}
    return sorted(step for step in stops if step < length)


def past_the_end(scene: Scene, length: int, has_run: bool = True) -> list[Text]:
    """What is written for a step that a run of this length does not have."""
    found = [
        Text("Left out: the question at step {step}, since the run ends at step {n}.", step=asked.step + 1, n=length)
        for asked in scene.fitting_questions
        if not 0 <= asked.step < length
    ]
    late = sorted(stop + 1 for stop in {*scene.fitting_stops, *scene.fitting_sentences} if stop >= length)
    if late and has_run:
        found.append(Text("Left out: the stop at step {step}, since the run ends at step {n}.", step=late, n=length))
    return found


def page_stops(scene: Scene, last_click: int, logs: Sequence[Recording]) -> list[Stop]:
    """`last_click` is that of the scene's slide. A scene with no stops of its own gets good ones."""
    lines = [Stop(click, 0) for click in range(last_click + 1)]
    if not logs:
        return lines
    steps = with_question_steps(scene.fitting_stops or good_stops(logs), scene, logs, max(map(len, logs)))
    return lines + [Stop(last_click, step) for step in steps[1:]]
