"""A question as questions.js needs it."""

import re
from collections.abc import Mapping
from typing import Any

from ssl_core.scenes.scene import CHOICE_LETTERS, Question
from ssl_core.teaching.practice import right_points
from ssl_core.text import Text

from ...drawing.marks.focus import MOST_TAGS
from ...drawing.shot import Shot
from ...i18n import say, tr
from ..film import Film
from .words import Words

_POINT_NAME = re.compile(r"(?<![A-Za-z0-9])x(?:_\{?)?([0-9]{1,9})(?![A-Za-z0-9])")
"""x21, or in a formula x_{21}."""


def is_about_points(film: Film, asked: Question) -> bool:
    return bool(asked.points or _POINT_NAME.search(" ".join(asked.words))) and bool(film.runs)


def question_data(film: Film, asked: Question, words: Words) -> dict[str, Any]:
    right = right_points(film.runs[0].log, asked.step) if asked.points and film.runs else []
    data = {
        "prompt": words.line(asked.prompt),
        "answer": words.line(asked.whole_answer),
        "choices": [words.line(choice) for choice in asked.choices],
        "rightChoices": list(asked.right),
        "right": right,
        "wanted": min(asked.points, len(right)),
    }
    if is_about_points(film, asked):
        now, after = (film.stage(step).shots[0] for step in (asked.step, asked.step + 1))
        data["namedInPrompt"] = _untagged(" ".join(asked.without_answer().words), now)
        data["namedInAnswer"] = _untagged(asked.whole_answer, after)
        if right:
            data |= kinds_data(now)
    return data


def kinds_data(shot: Shot) -> dict[str, Any]:
    """For someone who chooses a point and cannot see the plot."""
    kinds: dict[str, int] = {}
    return {"kindOfPoint": [kinds.setdefault(kind, len(kinds)) for kind in _kinds(shot)], "kinds": list(kinds)}


def as_text(asked: Mapping[str, Any], answered: Mapping[str, Any]) -> str:
    """For a reader without scripts. Each is what `question_data` gave, or empty."""
    choices = (f"{letter}. {words}" for letter, words in zip(CHOICE_LETTERS, asked.get("choices", ()), strict=False))
    lines = filter(None, (answered.get("answer"), asked.get("prompt"), *choices))
    return "".join(f'<div class="prompt">{line}</div>' for line in lines)


def _untagged(words: str, shot: Shot) -> list[int]:
    """The points that the words name, and whose names the step does not show. Where x2 is an axis, it is no point."""
    focus = shot.frame.focus.points if shot.frame and shot.frame.focus else ()
    tagged = set(map(int, focus)) if len(focus) <= MOST_TAGS else set()
    axes = [say(name) for name in shot.plane.axis_names]
    return sorted({int(number) - 1 for number in _POINT_NAME.findall(words) if f"x{number}" not in axes} - tagged)


def _kinds(shot: Shot) -> list[str]:
    """What each point's symbol shows, in words."""
    has_classes = shot.run is not None and len(shot.run.class_ids) > 0

    def kind(slot: int, is_given: bool) -> str:
        if slot < 0:
            return tr("unlabeled")
        if not has_classes:
            return say(Text("cluster {c:class}", c=slot))
        name = shot.scene.classes[slot]
        return tr("labeled {name}", name=name) if is_given else tr("guessed to be {name}", name=name)

    return list(map(kind, shot.point_slots.tolist(), shot.given.tolist()))
