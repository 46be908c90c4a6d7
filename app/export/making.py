"""From a lesson's scene and the export options to a film. The window and the command line both come here."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ssl_core.guide import Level
from ssl_core.runs.running import Run
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.sparse_layout import laid_out
from ssl_core.teaching.run_panes import inside_views
from ssl_core.text import InputError

from ..drawing.look import Look
from ..drawing.own_sentence import own_sentences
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
    theme: str = "light",
    lang: str = "en",
    inside: str | bool | None = None,
    why: int | None = None,
    bounds: Bounds | None = None,
    notes: bool = False,
    progress_bar: Callable[..., Any] | None = None,
    **switches: bool | None,
) -> Film:
    """The keywords are the options of `sslviz export`. `switches` are a `Look`'s; None keeps the scene's choice.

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
    if why is not None and not 1 <= why <= len(scene):
        raise InputError("--why takes a point's number from 1 to {n}, not {why}.", n=len(scene), why=why)
    chosen: dict[str, Any] = {name: on for name, on in switches.items() if on is not None}
    if inside is not None:
        chosen["inside"] = {True: "", False: None}[inside] if isinstance(inside, bool) else inside
    look = Look(THEMES[theme], scene.shows_truth).with_panes(scene.panes)
    questions = tuple(lesson.question_in(asked, lang) for asked in scene.fitting_questions)
    options = Options(
        size=(int(sides[1]), int(sides[2])),
        speed=speed,
        level=levels[level] if level else None,
        look=replace(look, why=why is not None, point=None if why is None else why - 1, **chosen),
        bounds=bounds,
        heading=lesson.in_language(scene.title, lang),
        questions=questions,
        sentences=own_sentences(lesson, scene, lang),
        motion=motion,
        language=lang,
        slide=lesson.slide_of(scene, lang),
        notes=lesson.in_language(scene.notes, lang) if notes else "",
    )
    runs = [] if scene.is_only_slide else list(runs)
    if isinstance(inside, str) and inside:
        _check_inside(inside, scene, runs)
    length = max((len(run.log) for run in runs), default=1)
    # People count from 1. A range from 0, or past the end, means "from the start" or "to the end".
    first, last = max(int(span[1] or span[3] or 1), 1), min(int(span[2] or span[3] or length), length)
    return Film(laid_out(scene, progress_bar), runs, replace(options, steps=(first - 1, last - 1)))


def _check_inside(name: str, scene: Scene, runs: list[Run]) -> None:
    """In a comparison, one of the algorithms must have the view. The others show their first."""
    known = list(dict.fromkeys(view.name for run in runs for view in inside_views(run.log.algorithm, scene)))
    if name not in known:
        raise InputError("There is no inside view '{name}'. This run has: {known}.", name=name, known=known or ["–"])
