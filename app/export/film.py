"""What every writer draws from: which steps to show, and each one as a picture."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from ssl_core.arrays import Ints
from ssl_core.guide import Level
from ssl_core.panes import Slide
from ssl_core.runs.running import Run
from ssl_core.scenes.markup import as_plain, escaped
from ssl_core.scenes.scene import Question, Scene
from ssl_core.scenes.space import plane_of
from ssl_core.text import InputError, Text

from ..drawing.captions import Heading, sentence_of
from ..drawing.look import Look
from ..drawing.shot import Shot
from ..drawing.stage import MOST_SHOTS_WITH_PANES, Stage, draw_stage
from ..drawing.type import has_no_font
from ..drawing.viewport import Bounds
from ..i18n import say, speaking, tr
from ..models.timeline import Timeline, frame_at, setup_title
from .thinning import Cut, Thinner

SMALLEST_SIZE, LARGEST_SIZE = (160, 90), (3840, 2160)
SLOWEST, FASTEST = 0.1, 20
MOST_PICTURES = 1000
_LONGEST_SECONDS = 58
_LAST_HOLD_SECONDS = 3
_READING_SECONDS = 4
_MOTION_MS = 240
_AROUND_PLOT = 50, 136
"""The width and height that axes, legend and sentence take."""


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] = (960, 540)
    speed: float = 1.0
    steps: tuple[int, int] | None = None
    """The first and the last step, from 0."""
    level: Level | None = None
    """None takes the finest level that keeps the file short."""
    look: Look = Look()
    bounds: Bounds | None = None
    """None fits all points."""
    heading: str = ""
    questions: tuple[Question, ...] = ()
    """Each stands in for the heading at its step, and its answer at the next."""
    motion: bool = True
    language: str = "en"
    slide: str = ""
    notes: str = ""
    """The lecturer's, for a format that has room for them."""
    natural_size: tuple[int, int] = (960, 540)
    """The size at which type and symbols are not scaled."""

    def __post_init__(self) -> None:
        if not all(low <= side <= high for low, side, high in zip(SMALLEST_SIZE, self.size, LARGEST_SIZE, strict=True)):
            raise InputError("The size must lie between 160x90 and 3840x2160.")
        if not SLOWEST <= self.speed <= FASTEST:
            raise InputError("The speed must lie between 0.1 and 20.")


def ease(share: float) -> float:
    return share * share * (3 - 2 * share)


def printable(words: str) -> str:
    """Without the control characters that XML cannot hold."""
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", words)


def pixels_of(image: QImage) -> Ints:
    """A copy as 0xAARRGGBB words of shape (height, width)."""
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


def rgb_of(image: QImage) -> Ints:
    """A copy of shape (height, width, 3)."""
    converted = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(converted.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].copy()


class Film:
    def __init__(self, scene: Scene, runs: Sequence[Run], options: Options) -> None:
        self.scene, self.runs, self.options = scene, runs, options
        near = sorted({asked.step + after for asked in options.questions for after in (0, bool(asked.answer))})
        with speaking(options.language):
            self._prompts = {index: self._joined(index) for index in near}
        self.timeline = Timeline([run.log for run in runs], self._prompts)
        self.length = max(len(self.timeline), 1)
        """A slide alone has no runs, and one step."""
        self.first, self.last = options.steps or (0, self.length - 1)
        if not 0 <= self.first <= self.last < self.length:
            raise InputError("The steps must lie between 1 and {n}, the first before the last.", n=self.length)
        self._thinner = Thinner(self.timeline, self.first, self.last)
        self._frame = lru_cache(maxsize=2 * len(runs))(frame_at)  # Every picture of a motion needs the same two.
        self._plane = plane_of(scene)
        places = np.vstack([self._plane.positions, self._plane.hidden_places, scene.new_points])
        self._bounds = options.bounds or Bounds.around(places)
        self.titles = [setup_title(run.setup, [run.setup for run in runs]) for run in runs]

    def questions_at(self, index: int) -> list[Question]:
        return [asked for asked in self.options.questions if asked.step == index]

    def answers_to(self, index: int) -> list[str]:
        """The written answers to the questions of that step."""
        return [asked.answer for asked in self.questions_at(index) if asked.answer]

    def _joined(self, index: int) -> str:
        """A picture has one heading, also where an answer and the next question meet."""
        answers, prompts = self.answers_to(index - 1), [asked.prompt for asked in self.questions_at(index)]
        if answers and prompts:
            answers = [tr("Answer: {answer}", answer=answer) for answer in answers]
            prompts = [tr("Question: {prompt}", prompt=prompt) for prompt in prompts]
        return " · ".join(answers + prompts)

    def with_options(self, options: Options) -> "Film":
        return Film(self.scene, self.runs, options)

    def size_for_points(self) -> tuple[int, int]:
        """A frame that the points fill. A narrow cloud gets a narrower and taller one than 16:9."""
        shape = self._bounds.width * self._plane.aspect / (self._bounds.height or 1e-300)
        width = np.clip(shape * (540 - _AROUND_PLOT[1]) + _AROUND_PLOT[0], 640, 960)
        height = np.clip((width - _AROUND_PLOT[0]) / (shape or 1e-300) + _AROUND_PLOT[1], 540, 720)
        return round(width / 2) * 2, round(height / 2) * 2

    @property
    def title(self) -> str:
        with speaking(self.options.language):
            return as_plain(self.options.heading) or " · ".join(map(say, self.titles))

    def notes(self, is_document: bool = False) -> Iterator[Text]:
        """What the user should know of the file. Only a document has room for words after the last step."""
        look = self.options.look
        if look.pseudocode and len(self.runs) > 1:
            yield Text("A comparison has no room for pseudocode, so it is left out.")
        if (look.inside is not None or look.formula) and len(self.runs) > MOST_SHOTS_WITH_PANES:
            yield Text("More than two plots leave no room for inside views or formulas, so those are left out.")
        if count := len(self.scene.stale_questions):
            yield Text("Left out: {n} stale {n:question|questions}, written before the scene was changed.", n=count)
        for asked in self.options.questions:
            if not 0 <= asked.step < self.length:
                yield Text(
                    "Left out: the question at step {step}, since the run ends at step {n}.",
                    step=asked.step + 1,
                    n=self.length,
                )
        if self.last == self.length - 1 and self.answers_to(self.last) and not is_document:
            yield Text("No step follows the last question, so only PowerPoint and PDF can show its answer.")
        words = [self.title, *self.scene.classes, *map(self.prompt, range(self.first, self.last + 1))]
        words += [*map(str, self._plane.axis_names), *(name for row in self._plane.categories for name in row or ())]
        if missing := list(filter(has_no_font, dict.fromkeys("".join(words)))):
            yield Text(
                "No font on this computer has {letters}, so the pictures show boxes. Install a font that has them.",
                letters=" ".join(missing[:8]) + " …" * (len(missing) > 8),
            )

    @cached_property
    def animation(self) -> Cut:
        if self.options.level is not None:
            return Cut(self._thinner.at(self.options.level))
        return self._thinner.within(_LONGEST_SECONDS, self.duration)

    def pictures(self, most: int) -> Cut:
        """The steps of a document: those of the chosen level, or else the `most` that tell the run best."""
        if self.options.level is None:
            return self._thinner.within(most, len)
        steps = self._thinner.at(self.options.level)
        if len(steps) > MOST_PICTURES:
            raise InputError(
                "That makes {n} pictures, and {most} is the limit. Choose fewer steps or less detail.",
                n=len(steps),
                most=MOST_PICTURES,
            )
        return Cut(steps)

    def seconds(self, index: int) -> float:
        if index in self._prompts:
            return _READING_SECONDS
        return _LAST_HOLD_SECONDS if index == self.last else self.timeline.seconds(index) / self.options.speed

    def duration(self, steps: Sequence[int]) -> float:
        return sum(map(self.seconds, steps))

    def prompt(self, index: int) -> str:
        """The question or the answer that belongs to a step, if any."""
        return as_plain(self._prompts.get(index, ""))

    def stage(self, index: int, before: int | None = None, blend: float = 1, clicks: int | None = None) -> Stage:
        shots = []
        for run, title in zip(self.runs, self.titles, strict=True):
            moves = before is not None and before < len(run.log) - 1
            earlier = self._frame(run.log, before) if before is not None and moves else None
            frame = self._frame(run.log, index)
            shots.append(Shot(self.scene, self._plane, run, frame, earlier, blend if moves else 1, title=title))
        # With questions there is a heading at every step, so that the plot stands still.
        heading = Heading(
            self._prompts.get(index) or self.options.heading or escaped(self.title), urgent=index in self._prompts
        )
        shown = heading if self.options.heading or self._prompts else None
        slide = Slide(self.options.slide, self.scene.images, clicks) if self.options.slide.strip() else None
        return Stage(shots, self._bounds, replace(self.options.look, score=True), shown, active=-1, slide=slide)

    def sentences(self, index: int, rich: bool = False) -> list[str]:
        """Each run's sentence; in a comparison, after its title."""
        shots = self.stage(index).shots
        with speaking(self.options.language):
            names = [f"{say(title, rich=rich)}: " for title in self.titles] if len(shots) > 1 else [""] * len(shots)
            return [name + sentence_of(shot, rich) for name, shot in zip(names, shots, strict=True)]

    def without_words(self, size: tuple[int, int]) -> "Film":
        """For a format that sets the heading and the sentences as text of its own."""
        look = replace(self.options.look, caption=False)
        return self.with_options(replace(self.options, size=size, look=look, heading="", questions=()))

    def paint(
        self, painter: QPainter, index: int, before: int | None = None, blend: float = 1, clicks: int | None = None
    ) -> None:
        """Paint a step into the box from (0, 0) to `options.size`."""
        size = QSizeF(*self.options.size)
        scale = min(np.divide(self.options.size, self.options.natural_size))
        painter.save()
        painter.scale(scale, scale)
        with speaking(self.options.language):
            draw_stage(painter, size / scale, self.stage(index, before, blend, clicks))
        painter.restore()

    def image(self, index: int, before: int | None = None, blend: float = 1, clicks: int | None = None) -> QImage:
        image = QImage(*self.options.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, index, before, blend, clicks)
        return image

    def frames(self, motion_ms: int = 60) -> Iterator[tuple[QImage, int, float]]:
        """The animation: each picture, its milliseconds (whole tens, from 20) and the share of the work done."""
        for moment, milliseconds, done in self.schedule(motion_ms):
            yield self.image(*moment), milliseconds, done

    def schedule(self, motion_ms: int) -> Iterator[tuple[tuple[int, int | None, float], int, float]]:
        """As `frames`, but with the arguments of `image` in place of each picture."""
        steps, before = self.animation.steps, None
        for number, index in enumerate(steps, start=1):
            left = max(int(self.seconds(index) * 100 + 1e-6) * 10, 20)
            moves = self.options.motion and before is not None
            count = min(_MOTION_MS, left // 2) // motion_ms if moves else 0
            for frame in range(1, count + 1):
                yield (index, before, ease(frame / (count + 1))), motion_ms, (number - 1) / len(steps)
            yield (index, None, 1), left - count * motion_ms, number / len(steps)
            before = index
