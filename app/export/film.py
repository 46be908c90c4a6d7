"""What every writer draws from: which steps to show, and each one as a picture."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, zip_longest

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter, QTransform

from ssl_core.arrays import Ints
from ssl_core.guide import Level
from ssl_core.panes import Slide
from ssl_core.runs.running import Run
from ssl_core.scenes.markup import as_plain, escaped
from ssl_core.scenes.scene import Question, Scene
from ssl_core.scenes.space import plane_of
from ssl_core.teaching.stops import past_the_end
from ssl_core.text import InputError, Text

from ..drawing.captions import Heading, question_heading, room_for, sentence_of
from ..drawing.layout import PANE_TITLES
from ..drawing.look import Look
from ..drawing.panes.slide import Anchor
from ..drawing.shot import Shot
from ..drawing.slides.screens import last_click, screens
from ..drawing.stage import MOST_SHOTS_WITH_PANES, Stage, draw_stage, layout_of, magnification
from ..drawing.type import has_no_font
from ..drawing.viewport import Bounds
from ..i18n import say, speaking, tr
from ..models.pace import LAST_SECONDS, LONGEST_SECONDS, Beat, Words, paced, reading_seconds
from ..models.timeline import Timeline, frame_at, most_telling, setup_title

SMALLEST_SIZE, LARGEST_SIZE = (160, 90), (3840, 2160)
SLOWEST, FASTEST = 0.1, 20
MOST_PICTURES = 1000
_QUESTION_SECONDS, _CHOICE_SECONDS = 4, 1
_LEAST_SECONDS = 12
"""What the run itself gets, however many questions interrupt it."""
_MOTION_MS = 240
_AROUND_PLOT = 40, 175
"""The width and height that axes, legend and sentence take."""


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] = (960, 540)
    speed: float = 1.0
    steps: tuple[int, int] | None = None
    """The first and the last step, from 0."""
    level: Level | None = None
    """None lets time follow change, and keeps the file short."""
    look: Look = Look()
    bounds: Bounds | None = None
    """None fits all points."""
    heading: str = ""
    questions: tuple[Question, ...] = ()
    """Each stands in for the heading at its step, and its answer at the next."""
    sentences: Mapping[int, Text] = field(default_factory=dict)
    """The lecturer's own, by step. In a comparison they stand under the first plot."""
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
    converted = image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(converted.constBits(), np.uint8).reshape(image.height(), -1)  # Qt pads each to whole words.
    return rows[:, : 3 * image.width()].reshape(image.height(), -1, 3).copy()


class Film:
    def __init__(self, scene: Scene, runs: Sequence[Run], options: Options) -> None:
        self.scene, self.runs, self.options = scene, runs, options
        near = sorted({asked.step + after for asked in options.questions for after in (0, asked.has_answer)})
        with speaking(options.language):
            self._prompts = {index: self._asking(index) for index in near}
        self.timeline = Timeline([run.log for run in runs], {*self._prompts, *options.sentences})
        self.length = max(len(self.timeline), 1)
        """A slide alone has no runs, and one step."""
        self.first, self.last = options.steps or (0, self.length - 1)
        if not 0 <= self.first <= self.last < self.length:
            raise InputError("The steps must lie between 1 and {n}, the first before the last.", n=self.length)
        self.span = range(self.first, self.last + 1)
        self._frame = lru_cache(maxsize=2 * len(runs))(frame_at)  # Every picture of a motion needs the same two.
        self._plane = plane_of(scene)
        places = np.vstack([self._plane.positions, self._plane.hidden_places, scene.new_points])
        self.bounds = options.bounds or Bounds.around(places)
        self.titles = [setup_title(run.setup, [run.setup for run in runs], run.baseline) for run in runs]

    def questions_at(self, index: int) -> list[Question]:
        return [asked for asked in self.options.questions if asked.step == index]

    def answerable_at(self, index: int) -> list[Question]:
        """The questions of that step to which the lecturer has given an answer."""
        return [asked for asked in self.questions_at(index) if asked.has_answer]

    def heading_for(self, question: Question, shows_answer: bool) -> Heading:
        return question_heading(question, shows_answer, self.options.heading, self.options.questions)

    def _asking(self, index: int) -> Heading:
        """A picture has one heading, also where an answer and the next question meet."""
        answered, asked = self.answerable_at(index - 1), self.questions_at(index)
        heading = self.heading_for((answered + asked)[-1], shows_answer=not asked)
        if len(answered + asked) == 1:
            return heading
        answers, prompts = [each.whole_answer for each in answered], [each.prompt for each in asked]
        if answers and prompts:
            answers = [tr("Answer: {answer}", answer=answer) for answer in answers]
            prompts = [tr("Question: {prompt}", prompt=prompt) for prompt in prompts]
        return replace(heading, words=" · ".join(answers + prompts))

    def with_options(self, options: Options) -> "Film":
        return Film(self.scene, self.runs, options)

    def size_for_points(self) -> tuple[int, int]:
        """A frame that the points fill. A narrow cloud gets a narrower and taller one than 16:9."""
        shape = self.bounds.width * self._plane.aspect / (self.bounds.height or 1e-300)
        # Words grow with the height, so only the frame's shape decides how much of it the points fill.
        ratio = np.clip((shape * (540 - _AROUND_PLOT[1]) + _AROUND_PLOT[0]) / 540, 4 / 5, 16 / 9)
        height = np.clip(640 / ratio, 540, 720)
        width = ratio * height
        return round(width / 2) * 2, round(height / 2) * 2

    @property
    def title(self) -> str:
        with speaking(self.options.language):
            return as_plain(self.options.heading) or " · ".join(map(say, self.titles))

    @property
    def last_click(self) -> int:
        return last_click(self.options.slide, not self.runs)

    @property
    def n_screens(self) -> int:
        return len(screens(self.options.slide, not self.runs))

    def notes(self, is_document: bool = False, staged: "Film | None" = None) -> Iterator[Text]:
        """What the user should know of the file. Only a document has room for words after the last step.

        `staged` is this film as the format draws it, if that has a picture size of its own.
        """
        look = self.options.look
        if look.pseudocode and len(self.runs) > 1:
            yield Text("A comparison has no room for pseudocode, so it is left out.")
        if (look.inside is not None or look.formula) and len(self.runs) > MOST_SHOTS_WITH_PANES:
            yield Text("More than two plots leave no room for inside views or formulas, so those are left out.")
        elif left_out := (staged or self)._panes_left_out():
            yield Text("Left out, since the plot would have too little room: {panes}.", panes=left_out)
        if count := len(self.scene.stale_questions):
            yield Text("Left out: {n} stale {n:question|questions}, written before the scene was changed.", n=count)
        if count := len(self.scene.stale_sentences):
            yield Text("Left out: {n} stale {n:sentence|sentences}, written before the scene was changed.", n=count)
        yield from past_the_end(self.scene, self.length, bool(self.runs))
        if self.runs and self.last == self.length - 1 and self.answerable_at(self.last) and not is_document:
            yield Text("No step follows the last question, so only PowerPoint and PDF can show its answer.")
        words = [self.title, *self.scene.classes, *map(self.prompt, range(self.first, self.last + 1))]
        words += [*map(str, self.options.sentences.values()), *chain(*room_for(self.options.questions))]
        words += [*map(str, self._plane.axis_names), *(name for row in self._plane.categories for name in row or ())]
        if missing := list(filter(has_no_font, dict.fromkeys("".join(words)))):
            yield Text(
                "No font on this computer has {letters}, so the pictures show boxes. Install a font that has them.",
                letters=" ".join(missing[:8]) + " …" * (len(missing) > 8),
            )

    def _panes_left_out(self) -> list[Text]:
        size = QSizeF(*self.options.size)
        size /= magnification(size, QSizeF(*self.options.natural_size))
        names = layout_of(self.stage(self.first), size).left_out if self.runs else []
        return [PANE_TITLES[name] for name in names if name != "pseudocode" or len(self.runs) == 1]

    @cached_property
    def animation(self) -> list[Beat]:
        asking = sum(seconds for step, seconds in self._holds.items() if step in self.span)
        beats = self.beats(max(LONGEST_SECONDS - asking, _LEAST_SECONDS))
        return [beat._replace(seconds=max(int(self._seconds(beat) * 100 + 1e-6), 2) / 100) for beat in beats]

    @property
    def duration(self) -> float:
        return round(sum(beat.seconds for beat in self.animation), 2)

    def beats(self, seconds: float = LONGEST_SECONDS) -> list[Beat]:
        """At normal speed, and with no time for questions. A slide alone has a second one for its answer."""
        look, level = self.options.look, self.options.level
        if not self.runs:
            return [Beat(step, LAST_SECONDS) for step in range(1 + bool(self.answerable_at(0)))]
        if level is not None:
            return [Beat(step, self.timeline.seconds(step)) for step in self._steps_at(level)]
        with speaking(self.options.language):
            return paced(self.timeline, self.span, seconds, look.caption, look.inside is not None or look.charts)

    @cached_property
    def _holds(self) -> dict[int, float]:
        """The lecturer's words stay until they are read, at any speed."""
        own = {step: max(reading_seconds(str(said)), LAST_SECONDS) for step, said in self.options.sentences.items()}
        for step, heading in self._prompts.items():
            choices = heading.choices.words if heading.choices and not heading.choices.right else ()
            own[step] = max(_QUESTION_SECONDS + _CHOICE_SECONDS * len(choices), own.get(step, 0))
        return own

    def _seconds(self, beat: Beat) -> float:
        if beat.step in self._holds:
            return self._holds[beat.step]
        return max(beat.seconds / self.options.speed, LAST_SECONDS * (beat.step == self.last))

    def _steps_at(self, level: Level) -> list[int]:
        return sorted({self.first, self.last, *self.timeline.stops(self.span, level)})

    def pictures(self, most: int, needed: Iterable[int] = ()) -> list[int]:
        """The steps of a document: those of the chosen level, or else the `most` that tell the run best."""
        if self.options.level is not None:
            if len(steps := self._steps_at(self.options.level)) > MOST_PICTURES:
                raise InputError(
                    "That makes {n} pictures, and {most} is the limit. Choose fewer steps or less detail.",
                    n=len(steps),
                    most=MOST_PICTURES,
                )
            return steps
        kept = {self.first, self.last, *needed, *(step for step in self.timeline.pauses if step in self.span)}
        # One step of each kind comes first, so that no line goes unexplained.
        firsts = {
            step
            for log in self.timeline.logs
            for step in {log.entries[step].key: step for step in reversed(self.span) if step < len(log)}.values()
        }
        others = (step for step in self.span if step not in kept)
        chosen = most_telling(others, most - len(kept), lambda step: (step in firsts, *self.timeline.rank(step)))
        return sorted([*kept, *chosen])

    def prompt(self, index: int) -> str:
        """The question or the answer that belongs to a step, if any."""
        return as_plain(self._prompts[index].words) if index in self._prompts else ""

    def stage(
        self, index: int, before: int | None = None, blend: float = 1, clicks: int | None = None, words: Words = ()
    ) -> Stage:
        shots = []
        if self.runs and (own := self.options.sentences.get(index)):
            words = [own, *words[1:]]
        for run, title, message in zip_longest(self.runs, self.titles, words):
            moves = before is not None and before < len(run.log) - 1
            earlier = self._frame(run.log, before) if before is not None and moves else None
            frame = self._frame(run.log, index)
            shots.append(
                Shot(self.scene, self._plane, run, frame, earlier, blend if moves else 1, title=title, message=message)
            )
        # With questions there is a heading at every step, so that the plot stands still.
        title = self.options.heading or escaped(self.title)
        heading = self._prompts.get(index) or Heading(title, room_for=room_for(self.options.questions))
        shown = heading if self.options.heading or self._prompts else None
        slide = Slide(self.options.slide, self.scene.images, clicks) if self.options.slide.strip() else None
        return Stage(shots, self.bounds, replace(self.options.look, score=True), shown, active=-1, slide=slide)

    def sentences(self, index: int, rich: bool = False, words: Words = ()) -> list[str]:
        """Each run's sentence; in a comparison, after its title."""
        shots = self.stage(index, words=words).shots
        with speaking(self.options.language):
            names = [f"{say(title, rich=rich)}: " for title in self.titles] if len(shots) > 1 else [""] * len(shots)
            return [name + sentence_of(shot, rich) for name, shot in zip(names, shots, strict=True)]

    def without_words(self, size: tuple[int, int]) -> "Film":
        """For a format that sets the heading and the sentences as text of its own."""
        look = replace(self.options.look, caption=False)
        return self.with_options(replace(self.options, size=size, look=look, heading="", questions=()))

    def paint(
        self,
        painter: QPainter,
        index: int,
        before: int | None = None,
        blend: float = 1,
        clicks: int | None = None,
        words: Words = (),
    ) -> list[Anchor]:
        """Paint a step into the box from (0, 0) to `options.size`, and tell where the slide's links went."""
        size = QSizeF(*self.options.size)
        scale = magnification(size, QSizeF(*self.options.natural_size))
        painter.save()
        painter.scale(scale, scale)
        with speaking(self.options.language):
            draw_stage(painter, size / scale, stage := self.stage(index, before, blend, clicks, words))
        painter.restore()
        return [Anchor(QTransform.fromScale(scale, scale).mapRect(box), address) for box, address in stage.anchors]

    def image(
        self, index: int, before: int | None = None, blend: float = 1, clicks: int | None = None, words: Words = ()
    ) -> QImage:
        image = QImage(*self.options.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, index, before, blend, clicks, words)
        return image

    def frames(self, motion_ms: int = 60) -> Iterator[tuple[QImage, int, float]]:
        """The animation: each picture, its milliseconds (whole tens, from 20) and the share of the work done."""
        for (beat, before, blend), milliseconds, done in self.schedule(motion_ms):
            yield self.image(beat.step, before, blend, words=beat.words), milliseconds, done

    def schedule(self, motion_ms: int) -> Iterator[tuple[tuple[Beat, int | None, float], int, float]]:
        """As `frames`, but in place of each picture its beat, the step that it moves from, and how far it has come."""
        beats, before = self.animation, None
        for number, beat in enumerate(beats, start=1):
            left = round(1000 * beat.seconds)
            moves = self.options.motion and before is not None and bool(self.runs)
            count = min(_MOTION_MS, left // 2) // motion_ms if moves else 0
            for frame in range(1, count + 1):
                yield (beat, before, ease(frame / (count + 1))), motion_ms, (number - 1) / len(beats)
            yield (beat, None, 1), left - count * motion_ms, number / len(beats)
            before = beat.step
