"""A scene: points, what is known about them, and what to run. Immutable, so undo is a before and an after."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.chance import Chance
from ssl_core.scenes.edges import GivenEdges
from ssl_core.scenes.json_entries import Stored, without_unknown
from ssl_core.scenes.link_definitions import with_links_written_out
from ssl_core.scenes.macros import definitions_in, fault_of_macros, with_macros_expanded
from ssl_core.scenes.markup import file_name
from ssl_core.scenes.picture_files import without_metadata
from ssl_core.scenes.slides import as_title_page, picture_names, with_pictures_renamed
from ssl_core.scenes.target import Target
from ssl_core.scenes.texts import Texts
from ssl_core.text import InputError

MOST_POINTS = 500_000
MOST_FEATURES = 2_000
MOST_SPARSE_FEATURES = 2_000_000
MOST_CLASSES = 32
PANES = ("inside", "formula", "charts", "pseudocode", "why")
MOST_SETUPS = 4
CHOICE_LETTERS = "ABCDEF"
MOST_CHOICES = len(CHOICE_LETTERS)
_PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _.]?\d+([_.,x]\d+)?|\d+x\d+", re.I)


@dataclass(frozen=True)
class Setup(Stored):
    """An algorithm with the parameters that differ from its defaults."""

    algorithm: str = "tsvm"
    params: Mapping[str, Any] = field(default_factory=dict)
    supervised: bool = False
    """Run the algorithm's supervised counterpart instead."""
    standardize: bool = False
    """Standardize for this setup although the scene does not, so that a comparison can show both."""
    folder: str = ""
    """Where the file is, if `algorithm` is the user's own "FILE.py" or "FILE.py:NAME"."""
    code: str | None = field(default=None, repr=False)
    """That file's text, once the user has allowed it to run. It is never saved, so no opened scene has it."""
    estimator: Any = field(default=None, repr=False)
    """An algorithm that a program has handed over, in place of a name or a file. It is not saved either."""
    set_aside: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Parameters that the user has set, and that the file's present text does not take. Not saved."""

    @property
    def is_file(self) -> bool:
        return self.algorithm.partition(":")[0].lower().endswith(".py")

    @property
    def needs_trust(self) -> bool:
        return self.is_file and self.code is None

    @property
    def is_own(self) -> bool:
        return self.is_file or self.estimator is not None


@dataclass(frozen=True)
class Feature(Stored):
    name: str
    categories: tuple[str, ...] | None = None
    """For a categorical feature, whose column holds indexes into these."""


NO_FEATURES = (Feature("(no features)"),)
"""A bare graph has this one column, which is the same for all nodes."""


@dataclass(frozen=True)
class Question(Stored):
    """Playback pauses on the 0-based `step` and asks."""

    step: int
    prompt: str
    answer: str = ""
    run: str = ""
    """The key of the run whose step is meant. Left empty, it is filled in by the scene that takes the question."""
    points: int = 0
    """How many points the class is to click. The run's next step tells which are right."""
    choices: tuple[str, ...] = ()
    """None, or from two to `MOST_CHOICES`. They are Markdown, as the prompt is."""
    right: tuple[int, ...] = ()
    """Which choices are right, counted from 0. With none, the question is a poll."""

    @property
    def words(self) -> tuple[str, ...]:
        return (self.prompt, self.answer, *self.choices)

    @property
    def has_answer(self) -> bool:
        """Whether the lecturer has given one, in words or by marking a choice."""
        return bool(self.answer or self.right)

    @property
    def whole_answer(self) -> str:
        """For a place that does not mark the choices: the right ones by their letters, and the written answer."""
        if self.right and self.answer:
            return f"{', '.join(CHOICE_LETTERS[number] for number in self.right)}. {self.answer}"
        return self.answer or " · ".join(f"{CHOICE_LETTERS[number]}. {self.choices[number]}" for number in self.right)

    def with_words(self, change: Callable[[str], str]) -> "Question":
        prompt, answer, *choices = map(change, self.words)
        return replace(self, prompt=prompt, answer=answer, choices=tuple(choices))

    def without_answer(self) -> "Question":
        return replace(self, answer="", right=())


@dataclass(frozen=True)
class Sentence(Stored):
    """The lecturer's own words for a stop, in place of the algorithm's. `step` and `run` are as a question's."""

    step: int
    words: str
    run: str = ""


@dataclass(frozen=True, eq=False)
class Projection(Stored):
    """Two principal components: an encoded row lies at `(row - center) / scale @ axes + offset` on the canvas."""

    center: Floats
    scale: Floats
    axes: Floats
    offset: Floats
    kept: float
    """The share of the variance that they keep."""
    standardized: bool


def picture_of(features: Sequence[Feature]) -> tuple[int, int] | None:
    """The shape of a square picture, if the features are named as its pixels: pixel_0_0, px12 or 1x1."""
    side = math.isqrt(len(features))
    are_pixels = all(_PIXEL_NAME.fullmatch(feature.name) and not feature.categories for feature in features)
    return (side, side) if are_pixels and side > 2 and side * side == len(features) else None


def links_among(kept: Mask, pairs: Ints) -> Ints:
    """The pairs of two kept points, by their new numbers."""
    return (np.cumsum(kept) - 1)[pairs[kept[pairs].all(axis=1)]]


def _plain(value: Any) -> Any:
    """2 and 2.0 are one setting."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _digest(settings: Any) -> Any:
    return hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())


def _no_rows() -> Ints:
    return np.empty(0, dtype=int)


def _no_pairs() -> Ints:
    return np.empty((0, 2), dtype=int)


@dataclass(frozen=True, eq=False)
class Scene(Stored):
    """`labels`, `truth` and `answers` hold an index into `classes`, or -1, per point; left out, they are all -1."""

    points: Any = field(default_factory=lambda: np.empty((0, 2)))
    """An array with a row for each point, or a `csr_array` with three columns or more."""
    labels: Ints = field(default_factory=_no_rows)
    truth: Ints = field(default_factory=_no_rows)
    """Hidden classes, for accuracy and as the oracle."""
    answers: Ints = field(default_factory=_no_rows)
    """What the user told an active learner that asked."""
    classes: tuple[str, ...] = ("A", "B")
    features: tuple[Feature, ...] = (Feature("x"), Feature("y"))
    must_link: Ints = field(default_factory=_no_pairs)
    cannot_link: Ints = field(default_factory=_no_pairs)
    first_means: tuple[int, ...] = ()
    new_points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """Places on the canvas to classify after a run."""
    setups: tuple[Setup, ...] = (Setup(),)
    """More than one is a comparison."""
    standardize: bool = False
    view: tuple[int, int] | None = None
    """With more than two features: the two columns on the canvas, or None for PCA."""
    only_view: bool = False
    """The algorithm sees only the two dimensions on the canvas."""
    shows_truth: bool = False
    panes: tuple[str, ...] = ()
    """Which of `PANES` stand beside the plot. "inside:NAME" chooses among the inside views."""
    marks: Mapping[str, bool] = field(default_factory=dict)
    """The marks that the user has shown or hidden, by their English names in the legend."""
    title: str = ""
    notes: str = ""
    questions: tuple[Question, ...] = ()
    """Stale ones too. Only `fitting_questions` may be asked."""
    projection: Projection | None = None
    """The PCA from before points were erased, which keeps the others in their places."""
    slide: str = ""
    """Markdown with formulas. It stands beside the plot, or alone if there are no points."""
    images: Mapping[str, bytes] = field(default_factory=dict)
    """The PNG, JPEG and SVG files that the slide names. The scene drops their metadata."""
    title_page: bool = False
    """The title stands large in the middle, above the slide's few lines."""
    stops: tuple[int, ...] = ()
    """The steps at which a clicker stops. Like a question they belong to one run, whose key is `stops_run`."""
    stops_run: str = ""
    picture: tuple[int, int] | None = None
    """Where each point is a picture, with its pixels as features row by row: its height and width."""
    layout: Floats | None = None
    """Places that keep neighbors together, which the canvas shows in place of `view`. No run depends on them."""
    target: Target | None = None
    """Numbers to predict. A scene that has them has no classes."""
    sentences: tuple[Sentence, ...] = ()
    """Stale ones too. Only `fitting_sentences` may be shown."""
    edges: GivenEdges | None = None
    """The graph methods run on these, in place of the points' neighbor graph."""
    names: tuple[str, ...] = ()
    """Each node's name in its graph file."""
    thumbnails: tuple[bytes, ...] = ()
    """Each point's picture, as a small PNG or JPEG file without metadata."""
    texts: tuple[Texts, ...] = ()
    """Where each point is a text, or several, such as a title and a body."""
    files: tuple[str, ...] = ()
    """Each point's file in the folder that was read. Their names may be private, so they are not saved."""

    def __post_init__(self) -> None:
        for name in ("labels", "truth", "answers"):
            if len(getattr(self, name)) == 0:
                object.__setattr__(self, name, np.full(len(self), -1))
        object.__setattr__(self, "images", {name: without_metadata(data) for name, data in self.images.items()})
        for name in ("questions", "sentences"):
            if not all(each.run for each in getattr(self, name)):
                tied = tuple(replace(each, run=each.run or self.run_key) for each in getattr(self, name))
                object.__setattr__(self, name, tied)
        if self.stops and not self.stops_run:
            object.__setattr__(self, "stops_run", self.run_key)

    def __len__(self) -> int:
        return self.points.shape[0]

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.points, np.ndarray)

    @property
    def has_words(self) -> bool:
        """Whether the features count the words of the texts, and are named after them."""
        return any(texts.n_words for texts in self.texts)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """All that the lecturer has written."""
        asked = (words for question in self.questions for words in question.words)
        return (self.title, self.slide, self.notes, *asked, *(said.words for said in self.sentences))

    @property
    def is_planar(self) -> bool:
        """Whether a place on the canvas is a whole point, so that points can be drawn and moved."""
        if self.names or self.thumbnails or self.texts:
            return False
        return self.is_curve or (len(self.features) == 2 and not any(feature.categories for feature in self.features))

    @property
    def is_curve(self) -> bool:
        """Whether the canvas shows one feature across, and the numeric target upward."""
        return self.target is not None and len(self.features) == 1 and not self.features[0].categories

    @property
    def has_pictures(self) -> bool:
        return bool(self.picture or self.thumbnails)

    @property
    def is_bare_graph(self) -> bool:
        return self.edges is not None and self.features == NO_FEATURES

    @property
    def shows_graph(self) -> bool:
        """Whether the canvas lays out the given edges. Points in the plane keep their own places."""
        has_other_places = len(self.features) == 2 or self.is_curve or self.is_reduced or self.view is not None
        return self.edges is not None and not has_other_places and self.shown_layout is None

    @property
    def is_labeled(self) -> Mask:
        """The points that have a class or a value."""
        return self.labels >= 0 if self.target is None else self.target.is_given

    @property
    def has_truth(self) -> bool:
        return bool((self.truth >= 0 if self.target is None else ~np.isnan(self.target.truth)).any())

    @property
    def is_reduced(self) -> bool:
        """Whether the algorithm sees two dimensions in place of more."""
        return self.only_view and len(self.features) > 2 and not self.is_sparse

    @property
    def shown_layout(self) -> Floats | None:
        """`layout`, unless the canvas must show the two dimensions that the algorithm sees."""
        return None if self.is_reduced or len(self.features) <= 2 else self.layout

    @cached_property
    def pixel_range(self) -> tuple[float, float]:
        return float(self.points.min()), float(self.points.max())

    @property
    def held_projection(self) -> Projection | None:
        """`projection`, while the canvas shows the PCA that it stands for."""
        held = self.projection
        return held if held and self.view is None and held.standardized == self.standardize else None

    @cached_property
    def run_key(self) -> str:
        """A digest of all that the run depends on, then a word for each rival beside it and for each answer given
        to an active learner.

        Keys are saved in files, so a new field joins the digest only while it differs from its default.
        """
        # Such an answer only lets a waiting run go on, so the steps before it are still the same run's.
        continues = (self.answers >= 0) & (self.truth < 0)
        arrays = [self.points.data, self.points.indices, self.points.indptr] if self.is_sparse else [self.points]
        arrays += [self.labels, self.truth, np.where(continues, -1, self.answers)]
        arrays += [self.must_link, self.cannot_link, np.array(self.first_means), self.new_points]
        if self.edges is not None:
            arrays += [self.edges.pairs, self.edges.weights]
        if self.has_words:
            arrays.append(np.array([texts.n_words for texts in self.texts]))
        if self.is_reduced and (held := self.held_projection):
            arrays += [held.center, held.scale, held.axes, held.offset]
        if self.target is not None:
            for values in (self.target.values, self.target.truth):
                arrays += [np.isnan(values), np.nan_to_num(values)]
        setups = [
            [setup.algorithm, {name: _plain(value) for name, value in setup.params.items()}, setup.supervised]
            + ["standardized"] * setup.standardize
            + ([] if setup.code is None else [setup.code])
            for setup in self.setups
        ]
        settings = {
            "setups": setups[:1],
            "categories": [len(feature.categories or ()) for feature in self.features],
            "standardize": self.standardize,
            "sees": (self.view or "pca") if self.is_reduced else "all",
            "sizes": [array.size for array in arrays],
        }
        digest = _digest(settings)
        for array in arrays:
            digest.update((array + 0.0).astype("<f8").tobytes())  # Adding 0 turns −0 into 0.
        rivals = (_digest([place, setup]).hexdigest()[:8] for place, setup in enumerate(setups[1:]))
        answers = (f"{point}={self.answers[point]}" for point in np.flatnonzero(continues))
        return " ".join([digest.hexdigest()[:16], *rivals, *answers])

    def has_run(self, key: str) -> bool:
        """Whether this scene's run is the run of `key`, perhaps continued by more answers or joined by a rival.

        A key may hold a digest of the user's code, so that part of it is judged only once the code is trusted.
        """
        words = key.split()
        if any(setup.needs_trust for setup in self.setups):
            words = words[:1] * (not self.setups[0].needs_trust)
        return bool(key.strip()) and self._words_of_run.issuperset(words)

    @cached_property
    def _words_of_run(self) -> set[str]:
        """With those of the key that the scene had before its code was trusted, which holds for any code."""
        untrusted = tuple(replace(setup, code=None) for setup in self.setups)
        before = self if untrusted == self.setups else replace(self, setups=untrusted)
        return {*self.run_key.split(), *before.run_key.split()}

    @property
    def fitting_questions(self) -> tuple[Question, ...]:
        return tuple(question for question in self.questions if self.has_run(question.run))

    @property
    def stale_questions(self) -> tuple[Question, ...]:
        return tuple(question for question in self.questions if not self.has_run(question.run))

    @property
    def fitting_sentences(self) -> dict[int, str]:
        """By step."""
        return {said.step: said.words for said in self.sentences if self.has_run(said.run)}

    @property
    def stale_sentences(self) -> tuple[Sentence, ...]:
        return tuple(said for said in self.sentences if not self.has_run(said.run))

    @property
    def fitting_stops(self) -> tuple[int, ...]:
        return self.stops if self.stops and self.has_run(self.stops_run) else ()

    @property
    def has_stale_stops(self) -> bool:
        return self.stops != self.fitting_stops or bool(self.stale_sentences)

    @property
    def has_notes_or_answers(self) -> bool:
        return bool(self.notes) or any(question.has_answer for question in self.questions)

    @property
    def is_only_slide(self) -> bool:
        return len(self) == 0 and bool(self.title_page or self.slide.strip() or self.fitting_questions)

    def with_stops(self, steps: Iterable[int]) -> "Scene":
        """A clicker stops at these steps of the present run. A stop that goes takes its sentence along."""
        stops = tuple(sorted(set(steps)))
        sentences = tuple(said for said in self.sentences if said.step in stops or not self.has_run(said.run))
        return replace(self, stops=stops, stops_run="", sentences=sentences)

    def with_sentence(self, step: int, words: str) -> "Scene":
        """The step becomes a stop. With no words, it has the algorithm's sentence again."""
        others = [said for said in self.sentences if said.step != step]
        if not words:
            return replace(self, sentences=tuple(others))
        sentences = tuple(sorted([*others, Sentence(step, words)], key=lambda said: said.step))
        stopping = self.with_stops([*self.fitting_stops, step]) if self.stops == self.fitting_stops else self
        return replace(stopping, sentences=sentences)

    def with_question_attached(self, number: int, step: int) -> "Scene":
        """The question of that number is asked at a step of the present run."""
        questions = list(self.questions)
        questions[number] = replace(questions[number], step=step, run=self.run_key)
        return replace(self, questions=tuple(sorted(questions, key=lambda question: question.step)))

    def with_points_added(self, points: Floats, label: int = -1) -> "Scene":
        """`points` are places on the canvas. Where its height is the target, that is a labeled point's value."""
        unknown, target = np.full(len(points), -1), self.target
        if target is not None:
            target = target.extended(points[:, 1] if self.is_curve and label >= 0 else np.full(len(points), np.nan))
            points, label = points[:, : len(self.features)], -1
        return replace(
            self,
            points=np.vstack([self.points, points]),
            labels=np.concatenate([self.labels, np.full(len(points), label)]),
            truth=np.concatenate([self.truth, unknown]),
            answers=np.concatenate([self.answers, unknown]),
            layout=None,
            edges=self.edges and self.edges.with_nodes_added(len(points)),
            target=target,
        )

    def without_points(self, erased: Mask) -> "Scene":
        """Links and first means go with their points; the others follow the new numbers."""
        kept = ~erased
        return replace(
            self,
            points=self.points[kept],
            labels=self.labels[kept],
            truth=self.truth[kept],
            answers=self.answers[kept],
            must_link=links_among(kept, self.must_link),
            cannot_link=links_among(kept, self.cannot_link),
            first_means=tuple(int(kept[:point].sum()) for point in self.first_means if kept[point]),
            layout=None if self.layout is None else self.layout[kept],
            target=self.target and self.target.only(kept),
            edges=self.edges and self.edges.only(kept),
            names=tuple(compress(self.names, kept)),
            texts=tuple(replace(texts, cells=tuple(compress(texts.cells, kept))) for texts in self.texts),
            thumbnails=tuple(compress(self.thumbnails, kept)),
            files=tuple(compress(self.files, kept)),
        )

    def with_points_moved(self, rows: Ints, offset: Floats) -> "Scene":
        points = self.points.copy()
        points[rows] += offset[: len(self.features)]
        target = self.target.raised(rows, offset[1]) if self.target and self.is_curve else self.target
        return replace(self, points=points, target=target)

    def with_labels(self, rows: Ints, label: int) -> "Scene":
        """With a numeric target, -1 hides the points' values, and any other label shows them."""
        if self.target is not None:
            return replace(self, target=self.target.hidden(rows) if label < 0 else self.target.revealed(rows))
        labels = self.labels.copy()
        labels[rows] = label
        return replace(self, labels=labels)

    def with_answer(self, point: int, label: int) -> "Scene":
        answers = self.answers.copy()
        answers[point] = label
        return replace(self, answers=answers)

    def with_link_toggled(self, i: int, j: int, must: bool) -> "Scene":
        """A pair has at most one link: drawing it again removes it, and the other kind replaces it."""
        links = {"must_link": self.must_link, "cannot_link": self.cannot_link}
        others = {name: pairs[~(np.sort(pairs) == sorted((i, j))).all(axis=1)] for name, pairs in links.items()}
        kind = "must_link" if must else "cannot_link"
        if len(others[kind]) == len(links[kind]):
            others[kind] = np.vstack([others[kind], [i, j]])
        return replace(self, must_link=others["must_link"], cannot_link=others["cannot_link"])

    def with_labels_kept(self, per_class: int, seed: int = 0) -> "Scene":
        """Every known class becomes hidden truth, and `per_class` random points of each keep their label."""
        if self.target is not None:
            return replace(self, target=self.target.with_kept(per_class, seed))
        truth = np.where(self.truth >= 0, self.truth, self.labels)
        if per_class < 0:
            raise InputError("The number of labels to keep cannot be negative.")
        if not (truth >= 0).any():
            raise InputError("This data has no known classes, so there are no labels to keep.")
        random = Chance(seed)
        labels = np.full(len(self), -1)
        for label in range(len(self.classes)):
            labels[random.shuffled(np.flatnonzero(truth == label))[:per_class]] = label
        return replace(self, labels=labels, truth=truth)

    def with_setup(self, setup: Setup, place: int = 0) -> "Scene":
        return replace(self, setups=(*self.setups[:place], setup, *self.setups[place + 1 :]))


def _without_folders(paths: Iterable[str]) -> dict[str, str]:
    """A file name of its own for each path."""
    names: dict[str, str] = {}
    for path in dict.fromkeys(paths):
        name = file_name(path)
        while name in names.values():
            name += "+"
        names[path] = name
    return names


def _with_files_beside_it(scene: Scene) -> Scene:
    """Its Python files are named without their folders. That changes no run, so its questions and stops hold."""
    setups = tuple(replace(setup, algorithm=file_name(setup.algorithm), folder="") for setup in scene.setups)
    if [setup.algorithm for setup in setups] == [setup.algorithm for setup in scene.setups]:
        return replace(scene, setups=setups)
    questions = tuple(replace(asked, run="") if scene.has_run(asked.run) else asked for asked in scene.questions)
    sentences = tuple(replace(said, run="") if scene.has_run(said.run) else said for said in scene.sentences)
    return replace(
        scene, setups=setups, questions=questions, sentences=sentences, stops=scene.fitting_stops, stops_run=""
    )


@dataclass(frozen=True, eq=False)
class Lesson(Stored):
    """Scenes in order. A lone scene is a lesson without a title."""

    scenes: tuple[Scene, ...]
    title: str = ""
    summary: str = ""
    translations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By language, the lesson's own titles, slides, notes, questions and sentences."""
    macros: str = ""
    """LaTeX definitions, such as `\\newcommand`, that hold in every formula."""

    def for_students(self) -> "Lesson":
        """Without the notes, the answers in any language and which choices are right, paths or unshown pictures.

        Unknown entries go too, since one may be a misspelt answer.
        """
        slides = {
            scene: [scene.slide, *(self.as_written(scene.slide, code) for code in self.translations)]
            for scene in self.scenes
        }
        shown = {scene: [name for slide in slides[scene] for name in picture_names(slide)] for scene in self.scenes}
        names = _without_folders(name for scene in self.scenes for name in shown[scene])
        scenes = tuple(
            replace(
                _with_files_beside_it(scene),
                notes="",
                slide=with_pictures_renamed(scene.slide, names),
                images={names[name]: data for name, data in scene.images.items() if name in shown[scene]},
            )
            for scene in self.scenes
        )
        scenes = tuple(replace(s, questions=tuple(q.without_answer() for q in s.questions)) for s in scenes)
        kept = {self.title, self.summary, *(words for scene in self.scenes for words in (scene.title, scene.slide))}
        kept |= {words for scene in scenes for asked in scene.questions for words in (asked.prompt, *asked.choices)}
        kept |= {said.words for scene in scenes for said in scene.sentences}
        books = {
            code: {with_pictures_renamed(k, names): with_pictures_renamed(book[k], names) for k in book if k in kept}
            for code, book in self.translations.items()
        }
        return Lesson(without_unknown(scenes), self.title, self.summary, books, self.macros)

    def slide_of(self, scene: Scene, language: str) -> str:
        """As it is shown."""
        title, slide = (self.in_language(words, language) for words in (scene.title, scene.slide))
        return as_title_page(title, slide) if scene.title_page else slide

    def question_in(self, question: Question, language: str) -> Question:
        """As it is shown."""
        return question.with_words(lambda words: self.in_language(words, language))

    def as_written(self, words: str, language: str) -> str:
        return self.translations.get(language, {}).get(words, words)

    def in_language(self, words: str, language: str) -> str:
        """As they are shown: translated, and with their macros and the addresses of their links written out."""
        written = self.as_written(words, language)
        if "[" in written:
            slides = [scene.slide for scene in self.scenes]
            translated = (self.as_written(slide, language) for slide in slides)
            written = with_links_written_out(written, [written, *translated, *slides])
        return with_macros_expanded(written, self.macros_for(words)) if "\\" in written else written

    def macros_for(self, words: str) -> str:
        """The definitions in force where these words stand. Those on a slide hold for the pages after it too."""
        macros = [self.macros] * (not fault_of_macros(self.macros))
        for scene in self.scenes:
            if words != scene.slide:
                macros.append(definitions_in(scene.slide))
            if words in scene.words:
                break
        return "\n".join(filter(None, macros))
