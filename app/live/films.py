"""The film of an offer, with or without a student's edits."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ssl_core.runs.running import Run, start_run
from ssl_core.scenes.scene import Lesson, Question, Scene
from ssl_core.scenes.space import plane_of
from ssl_core.scenes.sparse_layout import laid_out
from ssl_core.steps import Step
from ssl_core.text import InputError, Text

from ..drawing.shot import Shot
from ..drawing.stage import Stage
from ..export.film import Film, Options
from ..export.making import make_film
from .edits import edited
from .offer import Offer
from .wishes import Edit


class LiveFilm(Film):
    """A scene that cannot run still shows its points, with the `problem` as its sentence."""

    def __init__(
        self, scene: Scene, runs: Sequence[Run], options: Options, problem: Text | None, ghosts: Sequence[Run] = ()
    ) -> None:
        super().__init__(scene, runs, options)
        self.problem, self._ghosts = problem, ghosts

    def with_options(self, options: Options) -> "LiveFilm":
        return LiveFilm(self.scene, self.runs, options, self.problem, self._ghosts)

    def stage(self, index: int, *rest: Any, **named: Any) -> Stage:
        stage = super().stage(index, *rest, **named)
        if self.problem:
            return replace(stage, shots=[Shot(self.scene, plane_of(self.scene), message=self.problem)])
        if self._ghosts and index == self.last:
            pairs = zip(stage.shots, self._ghosts, strict=True)
            return replace(stage, shots=[replace(shot, ghost=ghost) for shot, ghost in pairs])
        return stage


def lesson_film(offer: Offer, deadline: float) -> LiveFilm:
    """Raises `TimeoutError` at the first step after `deadline`, which is a value of `time.thread_time`."""
    scene = laid_out(offer.scene)
    if scene.is_only_slide or offer.runs:
        runs, problem = list(offer.runs or ()), None
    elif offer.has_own_code and not offer.runs_own_code:
        runs, problem = [], Text("This scene runs the lecturer's own code, and its run has not been shown.")
    else:
        runs, problem = _runs(scene, deadline)
    film = make_film(Lesson((scene,)), scene, runs, lang=offer.language, **offer.options)
    options = replace(film.options, bounds=film.bounds)
    if offer.last is not None:
        last = min(offer.last, film.last)
        questions = tuple(_unanswered(q) if q.step == last else q for q in options.questions if q.step <= last)
        options = replace(options, steps=(0, last), questions=questions)
    return LiveFilm(scene, runs, options, problem)


def _unanswered(asked: Question) -> Question:
    return replace(asked, answer="", points=0, right=())


def edited_film(offer: Offer, original: LiveFilm, edits: Sequence[Edit], deadline: float) -> LiveFilm:
    """It keeps the original's axes. It ends where the original is held back, since a nudge would show the answer."""
    scene = edited(original.scene, edits)
    if scene.run_key == original.scene.run_key:
        return original
    runs, problem = _runs(scene, deadline)
    # The lesson's last boundary is an answer too, and is no guide to another algorithm's.
    names = [[run.setup.algorithm for run in each] for each in (runs, original.runs)]
    ghosts = original.runs if offer.last is None and names[0] == names[1] else ()
    length = max((len(run.log) for run in runs), default=1)
    steps = None if offer.last is None else (0, min(offer.last, length - 1))
    return LiveFilm(scene, runs, replace(original.options, steps=steps, questions=(), sentences={}), problem, ghosts)


def _runs(scene: Scene, deadline: float) -> tuple[list[Run], Text | None]:
    def in_time(steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            if time.thread_time() > deadline:
                raise TimeoutError
            yield step

    runs = []
    try:
        for setup in scene.setups:
            run, entries = start_run(scene, setup, through=in_time)
            for entry in entries:
                run.log.append(entry)
            runs.append(run)
    except InputError as error:
        return [], error.text
    return runs, None
