"""From a lesson's scene and the export options to a film. The window and the command line both come here."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ssl_core.guide import Level
from ssl_core.runs import Run
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.text import InputError

from ..drawing.look import Look
from ..drawing.theme import THEMES
from ..drawing.viewport import Bounds
from ..i18n import LANGUAGES
from .film import Film, Options


def make_film(
    lesson: Lesson,
    scene: Scene,
    runs: Iterable[Run],
    *,
    size: str = "960x540",
    speed: float = 1.0,
    steps: str | int | None = None,
    level: str | None = None,
    motion: bool = True,
    truth: bool | None = None,
    theme: str = "light",
    lang: str = "en",
    bounds: Bounds | None = None,
    **shown: bool,
) -> Film:
    """The keywords are the options of `sslviz export`, and `shown` holds the switches of a `Look`.

    `runs` is read only once they are checked, so a generator wastes no run on a mistyped option.
    """
    levels = {each.name.lower(): each for each in Level}
    for name, value, known in (("theme", theme, THEMES), ("lang", lang, LANGUAGES), ("level", level, levels)):
        if value is not None and value not in known:
            raise InputError("--{name} is one of {known}, not '{value}'.", name=name, known=list(known), value=value)
    if not (sides := re.fullmatch(r"(\d+)[xX×](\d+)", str(size))):
        raise InputError("--size has the form 960x540, not '{size}'.", size=size)
    if not (span := re.fullmatch(r"(\d*):(\d*)|(\d+)", str(steps or ":"))):
        raise InputError("--steps has the form 5:20, not '{steps}'.", steps=steps)
    questions = tuple(
        replace(asked, prompt=lesson.in_language(asked.prompt, lang), answer=lesson.in_language(asked.answer, lang))
        for asked in scene.fitting_questions
    )
    options = Options(
        size=(int(sides[1]), int(sides[2])),
        speed=speed,
        level=levels[level] if level else None,
        look=Look(THEMES[theme], scene.shows_truth if truth is None else truth, **shown),
        bounds=bounds,
        heading=lesson.in_language(scene.title, lang),
        questions=questions,
        motion=motion,
        language=lang,
    )
    runs = list(runs)
    length = max(len(run.log) for run in runs)
    # People count from 1. A range from 0, or past the end, means "from the start" or "to the end".
    first, last = max(int(span[1] or span[3] or 1), 1), min(int(span[2] or span[3] or length), length)
    return Film(scene, runs, replace(options, steps=(first - 1, last - 1)))
