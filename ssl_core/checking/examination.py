"""Runs the user's algorithm on every scene, and judges its results."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from sklearn import clone, config_context

from ssl_core.algorithms import catalog
from ssl_core.algorithms.check import Figure, Parting, Reading, Shown, with_reason
from ssl_core.algorithms.check_scenes import is_crowded
from ssl_core.algorithms.check_settings import constants, numbers, our_names
from ssl_core.arrays import Ints
from ssl_core.checking.causes import Cause, causes, told
from ssl_core.checking.others import OurResult
from ssl_core.checking.time_limit import SECONDS, TimeIsUp, time_limit
from ssl_core.checking.verdict import Difference, Verdict
from ssl_core.own import mistakes
from ssl_core.own.files import path_of
from ssl_core.own.function import Function
from ssl_core.own.roles import names_a_count
from ssl_core.own.sets import SEED_POINTS
from ssl_core.params import is_auto
from ssl_core.runs.inputs import as_y, inputs_for
from ssl_core.runs.running import estimator_for, guide_of, run_to_end
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.scenes.space import space_of
from ssl_core.text import InputError, Text

_MOST_UNEXPLAINED = 20
_MOST_UNJUDGED = 0.1
"""A share of the scenes. With more, agreement on the rest says too little."""
_RERUNS = 20


class Failure(NamedTuple):
    why: Text
    line: int | None
    is_endless: bool


Attempt = tuple[Scene, Ints | Failure]


def figure_of(name: str) -> type[Figure]:
    """The one that `check.py` in the algorithm's folder defines, or else the base class."""
    home = catalog.algorithm(name).__module__.rpartition(".")[0] + ".check"
    members = vars(import_module(home)).values() if find_spec(home) else ()
    figures = (each for each in members if isinstance(each, type) and issubclass(each, Figure))
    return next((each for each in figures if each.__module__ == home), Figure)


class Examination:
    """`tell` hears a sign of life for each scene: the verdict that holds if this process is lost there, or None."""

    def __init__(self, mine: Setup, against: str, tell: Callable[[Verdict | None], None] = lambda _: None) -> None:
        self._mine, self._against, self._tell = mine, against, tell
        self._guide = catalog.algorithm(against).guide
        if self._guide.is_regression:
            raise InputError("{name} predicts numbers, and only algorithms for classes can be checked.", name=against)
        self._judged: dict[tuple[int, str], bool | None] = {}
        self._unexcused: set[tuple[Text, str]] = set()
        self._estimator = estimator = estimator_for(mine)
        if "links" in self._guide.inputs and "links" not in guide_of(estimator).inputs:
            raise InputError(
                "{name} needs links. Start yours with: def mine(X, must_link, cannot_link, k=3)", name=against
            )
        kind = figure_of(against)
        ours, defaults, found = (
            [spec.name for spec in self._guide.params],
            estimator.get_params(),
            constants(mine.code or ""),
        )
        self._their_names = our_names(ours, kind.spellings, [spec.name for spec in guide_of(estimator).params])
        stated = {name: defaults[theirs] for name, theirs in self._their_names.items()}
        hints = {name: found[theirs] for name, theirs in our_names([], kind.spellings, list(found)).items()}
        stated, hints = self._usable(stated), self._usable(hints)
        self._takes_signs = isinstance(estimator, Function) and estimator.roles.takes_signs
        self._finds_seeds_by_place = isinstance(estimator, Function) and estimator.roles.form in SEED_POINTS
        # A default such as k=3 is the number of classes of the author's own data, and the scenes have other numbers.
        free = [name for name in defaults if name not in self._their_names.values() and type(defaults[name]) is int]
        has_classes = kind is not Figure and isinstance(estimator, Function) and estimator.guide.uses_labels
        self._counts = [name for name in free if has_classes and names_a_count(name)]
        self._figure = (
            kind(stated, hints, numbers(mine.code or "")) if kind is not Figure else OurResult(against, stated)
        )

    def _usable(self, settings: dict[str, Any]) -> dict[str, Any]:
        """A keyword of the same name may mean something else. None or "auto" leaves the value to the user's code."""
        specs = {spec.name: spec for spec in self._guide.params}
        return {
            name: value
            for name, value in settings.items()
            if (specs[name].accepts(value) if name in specs else isinstance(value, int | float) and value > 0)
            if not is_auto(value) or name == "n_clusters"
        }

    def verdict(self) -> Verdict:
        scenes = sorted(self._figure.scenes(), key=len)
        if self._takes_signs:  # Labels of -1 and +1 allow two classes only.
            scenes = [scene for scene in scenes if len(scene.classes) == 2]
        if self._finds_seeds_by_place:  # It cannot tell a seed from a copy of it.
            scenes = [scene for scene in scenes if len(np.unique(scene.points, axis=0)) == len(scene)]
        attempts = self._attempts(scenes)
        reading, differing = self._best_reading(attempts)
        reading, found = self._causes(attempts, differing) or (reading, [])
        judged = self._judgments(attempts, reading)
        differing = [i for i, agrees in enumerate(judged) if agrees is False]
        failed = {i for i, (_, answer) in enumerate(attempts) if isinstance(answer, Failure)}
        remarks, doubt, unjudged = self._figure.remarks(reading), None, judged.count(None)
        if not differing and unjudged > _MOST_UNJUDGED * len(scenes):
            doubt = self._figure.why_unjudged()
        elif differing and not found and failed.isdisjoint(differing):
            doubt = self._figure.doubt()
        if unjudged and not doubt:
            remarks.append(Text("The check cannot judge {n} more {n:scene|scenes}.", n=unjudged))
        if excused := len(failed - set(differing)):
            remarks.append(Text("On {n} {n:scene|scenes} yours fails, as the method itself can there.", n=excused))
        clearest = min(differing, key=lambda i: (bool(found) and i in failed, is_crowded(attempts[i][0]), i), default=0)
        return Verdict(
            self._mine.algorithm,
            self._against,
            scenes=len(scenes) - unjudged,
            agree=judged.count(True),
            untried=len(scenes) - len(attempts),
            settings={name: value for name, value in reading.items() if value is not None and self._is_shown(name)},
            remarks=tuple(remarks),
            smallest=self._difference(*attempts[clearest], reading, found) if differing else None,
            doubt=doubt,
            has_run=len(failed) < len(attempts),
        )

    def _judgments(self, attempts: Sequence[Attempt], reading: Reading) -> list[bool | None]:
        """A failure is not the method's own if it also comes where the method cannot fail, or comes everywhere."""
        failures = [(scene, answer) for scene, answer in attempts if isinstance(answer, Failure)]
        if len(failures) == len(attempts):
            return [False] * len(attempts)
        unexcused = {failure.why for scene, failure in failures if not self._agrees(scene, failure, reading)}
        return [
            answer.why not in unexcused if isinstance(answer, Failure) else self._agrees(scene, answer, reading)
            for scene, answer in attempts
        ]

    def _causes(self, attempts: Sequence[Attempt], differing: Sequence[int]) -> tuple[Reading, list[Cause]] | None:
        answered = [i for i, (_, answer) in enumerate(attempts) if not isinstance(answer, Failure)]
        if set(answered).isdisjoint(differing):
            return None
        in_turn = sorted(answered, key=lambda i: i not in differing)
        return causes(self._figure, lambda i, reading: self._agrees(*attempts[i], reading), in_turn)

    def _is_shown(self, name: str) -> bool:
        return name in self._figure.spellings or any(spec.name == name for spec in self._guide.params)

    def _attempts(self, scenes: Sequence[Scene]) -> list[Attempt]:
        attempts: list[Attempt] = []
        likeliest, agreeing = self._figure.readings()[0], 0
        for scene in scenes:
            lost = self._difference(scene, Failure(Text(""), None, True), likeliest)
            self._tell(
                Verdict(
                    self._mine.algorithm,
                    self._against,
                    len(scenes),
                    agreeing,
                    len(scenes) - len(attempts) - 1,
                    smallest=lost,
                    has_run=not all(isinstance(answer, Failure) for _, answer in attempts),
                )
            )
            # scikit-learn's checks of its settings take much of a small fit's time, and once is enough.
            with config_context(skip_parameter_validation=agreeing > 0):
                attempts.append((scene, answer := self._answer(scene)))
            agreeing += (agrees := bool(self._agrees(scene, answer, likeliest)))
            if isinstance(answer, Failure) and answer.is_endless and not agrees:
                break
        return attempts

    def _setup_on(self, scene: Scene) -> Setup:
        settings = self._figure.settings_for(scene)
        theirs = {self._their_names[name]: value for name, value in settings.items()}
        return replace(self._mine, params=theirs | dict.fromkeys(self._counts, len(scene.classes)))

    def _answer(self, scene: Scene) -> Ints | Failure:
        estimator = clone(self._estimator).set_params(**self._setup_on(scene).params)
        inputs = inputs_for(scene, space_of(scene, one_hot=True), estimator)
        _seed()
        try:
            with time_limit(), self._figure.watching(scene):
                estimator.fit(scene.points.copy(), as_y(scene.labels), **inputs)
        except (Exception, SystemExit) as error:
            return self._failure(error)
        return np.asarray(getattr(estimator, "transduction_" if estimator.guide.uses_labels else "labels_"), int)

    def _failure(self, error: BaseException) -> Failure:
        blamed = mistakes.blame(error)
        line, cause = blamed.line if blamed else None, error
        while cause.__cause__ is not None:
            cause = cause.__cause__
        why = blamed.text if blamed else mistakes.reason(error)
        if isinstance(cause, TimeIsUp):
            why = Text("Yours had not ended after {n} seconds. Look for a loop that never ends.", n=SECONDS)
            return Failure(mistakes.at_line(str(path_of(self._mine)), line, why).text if line else why, line, True)
        return Failure(why, line, str(cause) == str(mistakes.too_many_steps()))

    def _agrees(self, scene: Scene, answer: Ints | Failure, reading: Reading) -> bool | None:
        key = (id(scene), repr(reading))
        if key not in self._judged:
            self._tell(None)
            if isinstance(answer, Failure):
                is_known = (answer.why, repr(reading)) in self._unexcused
                self._judged[key] = not is_known and self._figure.may_fail(scene, reading, answer.is_endless)
                if not self._judged[key]:
                    self._unexcused.add((answer.why, repr(reading)))
            else:
                self._judged[key] = self._figure.allows(scene, reading, answer)
        return self._judged[key]

    def _best_reading(self, attempts: Sequence[Attempt]) -> tuple[Reading, list[int]]:
        """With the attempts that it does not explain. A less likely reading must halve their number."""
        best, *others = self._figure.readings()
        differing = [i for i, attempt in enumerate(attempts) if self._agrees(*attempt, best) is False]
        for reading in others:
            if not differing:
                break
            in_turn = dict.fromkeys([*differing, *range(len(attempts))])
            enough = min(len(differing) // 2, _MOST_UNEXPLAINED) + 1
            left = list(islice((i for i in in_turn if self._agrees(*attempts[i], reading) is False), enough))
            if len(left) < enough:
                best, differing = reading, left
        return best, differing

    def _difference(
        self, scene: Scene, answer: Ints | Failure, reading: Reading, found: Sequence[Cause] = ()
    ) -> Difference:
        settings = reading if isinstance(answer, Failure) else self._figure.our_settings(scene, reading, answer)
        defaults = catalog.algorithm(self._against)().get_params()
        settings = {**settings, **self._figure.settings_for(scene)}
        shared = {spec.name: settings[spec.name] for spec in self._guide.params if spec.name in settings}
        ours = Setup(self._against, {name: value for name, value in shared.items() if value != defaults[name]})
        both = replace(scene, setups=(self._setup_on(scene), ours), title="")
        if isinstance(answer, Failure):
            return Difference(both, scene.title, Parting(0, None, answer.why), answer.line, has_failed=True)
        steps, keys = self._steps(both, answer)
        parting = self._figure.locate(scene, reading, steps)
        kind, _, line = keys[parting.step].partition("-")
        if len(found) > 1:
            found = [cause for cause in found if self._figure.explains(scene, cause.reading, steps)] or found
        if found:
            parting = with_reason(parting, told(found))
        names = tuple(cause.mistake.name for cause in found)
        if kind == "line" and len(steps) <= 2 and not re.search(r"(?<!plt\.)\bshow\(", both.setups[0].code or "show("):
            return Difference(both, scene.title, parting, mistakes=names, has_steps=False)
        return Difference(both, scene.title, parting, int(line) if kind == "line" else None, mistakes=names)

    def _steps(self, scene: Scene, answer: Ints) -> tuple[list[Shown], list[str]]:
        """The steps and keys of a run that gives `answer`. With a random start, that can take several."""
        for _ in range(_RERUNS):
            self._tell(None)
            _seed()
            try:
                with time_limit():
                    log = run_to_end(scene).log
            except (InputError, TimeIsUp):
                break
            if np.array_equal(log[-1].labels, answer):
                steps = [
                    Shown(frame.labels, frame.metrics, log.entries[frame.index].marks.get("field")) for frame in log
                ]
                return steps, [frame.key for frame in log]
        return [Shown(answer)], [""]


def _seed() -> None:
    random.seed(0)
    np.random.seed(0)
