"""Time follows change: which steps an animation shows, and for how long. Every export and player asks here.

The first step of each kind stays until its sentence is read. The others pass quickly under one steady sentence, and
those that change nothing pass as one.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ssl_core.recording import Recording
from ssl_core.text import Text

from ..i18n import say
from .change import looks_the_same, points_something_out
from .timeline import Timeline, frame_at, most_telling

LONGEST_SECONDS = 30
LAST_SECONDS = 3
_WORDS_A_SECOND, _LETTERS_A_WORD = 4, 1.6
"""Chinese has no spaces, so its words are counted by their letters."""
_MOST_HURRY = 1.5
"""So many times as fast may a viewer be asked to read. Beyond that, a sentence is better left out."""
_GLANCE_SECONDS = 1.0
_QUICK_SHARE, _LEAST_QUICK_SHARE = 0.3, 0.15
"""What the sentences should leave to the quick steps, and what they must."""
_SLOWEST_QUICK, _QUICK, _FASTEST_QUICK = 0.6, 0.2, 0.1
"""Seconds for a quick step. Only notable steps go faster than `_QUICK`, so that none need be left out."""
_MOST_COMPARED = 400

Words = Sequence[Text | None]
"""For a step that passes too quickly to be read: what stands in for each log's sentence."""


class Beat(NamedTuple):
    """One step on screen."""

    step: int
    seconds: float
    words: Words = ()


def reading_seconds(words: str) -> float:
    spaced, letters = re.subn("[一-鿿]", " ", words)
    return (len(re.findall(r"\w\S*", spaced)) + letters / _LETTERS_A_WORD) / _WORDS_A_SECOND


def paced(
    timeline: Timeline, span: range, seconds: float = LONGEST_SECONDS, has_words: bool = True, has_panes: bool = False
) -> list[Beat]:
    """The beats of a span, in the current language. Its first step, its last and the pauses are always among them.

    They take at most `seconds`, and the pauses' time besides. A pane may change at any step, so with `has_panes` no
    step counts as changing nothing.
    """

    def reading(step: int, logs: Sequence[Recording] = timeline.logs) -> float:
        sentences = (say(log.text(step), log.class_names) for log in logs if step < len(log) and has_words)
        return max([_GLANCE_SECONDS, *map(reading_seconds, sentences)])

    fixed = {step: reading(step) for step in timeline.pauses if step in span}
    if span[-1] not in fixed:
        fixed[span[-1]] = max(LAST_SECONDS, min(reading(span[-1]) / _MOST_HURRY, seconds / 4))
        seconds -= fixed[span[-1]]
    firsts = {span[0]: [*timeline.logs]} | _first_of_each_kind(timeline, span)
    slow = {step: reading(step, logs) for step, logs in firsts.items() if step not in fixed}
    changes = _changes(timeline, span, {*slow, *fixed}, has_panes)

    if sum(slow.values()) + _GLANCE_SECONDS * len(changes) <= seconds:
        again = {step: max(reading(step) / _MOST_HURRY, _GLANCE_SECONDS) for step in changes}
        if sum(slow.values()) + sum(again.values()) <= seconds:
            return [Beat(*pair) for pair in sorted((slow | again | fixed).items())]

    def rank(step: int) -> tuple[bool, bool, int]:
        return timeline.is_notable(step), changes.get(step, True), timeline.level(step)

    notable = min(_FASTEST_QUICK * sum(map(timeline.is_notable, changes)), _QUICK_SHARE * seconds)
    usual, most = (
        seconds - max(min(share * seconds, _SLOWEST_QUICK * len(changes)), notable)
        for share in (_QUICK_SHARE, _LEAST_QUICK_SHARE)
    )
    # If the sentences do not fit, the least telling give way to their steps' names. Then the names go too.
    named: set[int] = set()
    by_worth = sorted(slow.keys() - {span[0]}, key=lambda step: _worth(timeline, step))
    minor = [step for step in by_worth if not timeline.is_notable(step)]
    for step in [*minor, *minor, *by_worth[len(minor) :]]:
        if sum(slow.values()) <= _MOST_HURRY * most:
            break
        if step in minor and step not in named:
            named.add(step)
            slow[step] = _GLANCE_SECONDS
        else:
            del slow[step]
            changes[step] = _moves(timeline, step - 1, step)
    total = sum(slow.values())
    given = min(total, max(usual, total / _MOST_HURRY), most)
    beats = [Beat(*pair) for pair in fixed.items()]
    beats += [Beat(step, time * given / total, _names(timeline, step) * (step in named)) for step, time in slow.items()]
    beats += _quick(timeline, sorted(changes), rank, slow | fixed, seconds - given)
    return sorted(beats, key=lambda beat: beat.step)


def _names(timeline: Timeline, step: int) -> list[Text | None]:
    return [
        Text("Now: {step}.", step=Text(log.kind(step).name)) if step < len(log) - 1 else None for log in timeline.logs
    ]


def _first_of_each_kind(timeline: Timeline, span: range) -> dict[int, list[Recording]]:
    """Each such step, with the logs for which it is one. Minor steps of one name and place are of one kind."""
    firsts: dict[int, list[Recording]] = {}
    seen = set()
    for log in timeline.logs:
        # The last sentence of a shorter log stays on screen, and so needs no time of its own.
        for step in range(span.start, min(span.stop, len(log) - 1)):
            kind = log.kind(step)
            if (name := (kind.name, kind.lines, kind.notable and kind.sentence)) not in seen:
                seen.add(name)
                firsts.setdefault(step, []).append(log)
    return firsts


def _moves(timeline: Timeline, old: int, new: int) -> bool:
    running = (log for log in timeline.logs if old < len(log) - 1)
    return not all(looks_the_same(log, frame_at(log, old), frame_at(log, new)) for log in running)


def _worth(timeline: Timeline, step: int) -> tuple[bool, bool, int]:
    is_seen = _moves(timeline, step - 1, step) or _points_out(timeline, step)
    return timeline.is_notable(step), is_seen, -step


def _points_out(timeline: Timeline, step: int) -> bool:
    return any(points_something_out(frame_at(log, step)) for log in timeline.logs if step < len(log))


def _changes(timeline: Timeline, span: range, slow: Collection[int], has_panes: bool) -> dict[int, bool]:
    """One step for each new picture between the slow steps, and whether what it changes lasts."""
    changes: dict[int, bool] = {}
    # A picture is compared with the last new one, so that a slow drift shows once it has added up.
    shown = latest = span[0]
    for step in sorted({*slow, *most_telling(span, _MOST_COMPARED, timeline.rank)}):
        if step in slow:
            shown = latest = step
        elif (moves := _moves(timeline, shown, step)) or has_panes or _points_out(timeline, step):
            changes[step], latest = moves, step
            shown = step if moves else shown
        elif latest in changes and timeline.rank(step) > timeline.rank(latest):
            changes[step], latest = changes.pop(latest), step
    return changes


def _quick(
    timeline: Timeline,
    steps: list[int],
    rank: Callable[[int], tuple[int, ...]],
    slow: Collection[int],
    seconds: float,
) -> Iterator[Beat]:
    """As many of the steps as the time allows."""
    notable = sum(map(timeline.is_notable, steps))
    count = max(int(seconds / _QUICK), min(notable, int(seconds / _FASTEST_QUICK + 1e-6)))
    chosen = sorted([*slow, *most_telling(steps, count, rank)])
    stretches = [list(group) for is_slow, group in groupby(chosen, slow.__contains__) if not is_slow]
    # A stretch of a step or two lingers, or its words would only flash.
    weights = [max(len(stretch), _SLOWEST_QUICK / _QUICK) for stretch in stretches]
    for stretch, weight in zip(stretches, weights, strict=True):
        each = min(seconds * weight / sum(weights) / len(stretch), _SLOWEST_QUICK)
        words = [_summary(log, stretch, each * len(stretch)) for log in timeline.logs]
        for step in stretch:
            pairs = zip(words, timeline.logs, strict=True)
            yield Beat(step, each, [text if step < len(log) - 1 else None for text, log in pairs])


def _summary(log: Recording, steps: Sequence[int], seconds: float) -> Text:
    """The most telling words that can be read in the time."""
    keys = {entry.key for entry in log.entries[steps[0] : steps[-1] + 1]}
    gists = [Text(sentence) for key, sentence in log.guide.repeats.items() if key in keys]
    names = dict.fromkeys(log.kind(step).name for step in steps if step < len(log) - 1)
    choices = [*gists, Text("Now: {step}.", step=[*map(Text, names)])]
    return next((text for text in choices if reading_seconds(say(text)) <= _MOST_HURRY * seconds), Text("And so on…"))
