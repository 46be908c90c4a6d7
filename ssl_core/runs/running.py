"""Running one of a scene's setups: the bridge between scenes and estimators."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ssl_core import params
from ssl_core.algorithms import catalog
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Guide, Remedy
from ssl_core.own.description import is_plain
from ssl_core.own.files import file_setup, names_file, not_allowed
from ssl_core.own.mistakes import MOST_STEPS, blaming, too_many_steps
from ssl_core.recording import Entry, Recording
from ssl_core.runs.inputs import as_y, inputs_for
from ssl_core.runs.recorder import Recorder, start_recording
from ssl_core.runs.regression import misfit, squared_error
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.scenes.space import Space, space_of
from ssl_core.steps import REST, Step
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.estimator import Algorithm

ACCURACY = "hidden accuracy"
"""The metric that a run adds where the scene knows the truth: the share of unlabeled points that are right."""
DECIDED = "decided share"
"""Beside it, the share of them that have a label by now, right or wrong."""


@dataclass(frozen=True, eq=False)
class Outcome:
    converged: bool
    warnings: tuple[Text, ...]
    confidence: Floats | None
    """The probability of each point's label, where the method has probabilities. It is 1 for a given label."""
    remedies: tuple[Remedy, ...] = ()
    """Changes that would mend the warnings."""
    chosen: Mapping[str, Any] = field(default_factory=dict)
    """The value that the algorithm chose for each parameter that was "auto"."""


@dataclass(eq=False)
class Run:
    """A log, and what ties it to its scene. `outcome` is None while it grows."""

    setup: Setup
    space: Space
    log: Recording
    class_ids: Ints
    """The scene's class for each of the log's. Empty for a clustering without classes."""
    outcome: Outcome | None = None

    def final_labels(self) -> list[str] | list[int]:
        """Class names, or cluster numbers from 0 where there are no classes. A user's algorithm may leave "" or -1."""
        labels = self.log[-1].labels.tolist()
        return (
            [self.log.class_names[label] if label >= 0 else "" for label in labels] if self.log.class_names else labels
        )


def estimator_for(setup: Setup) -> "Algorithm":
    """If the setup names a file that the user has allowed, this runs the file."""
    from ssl_core.own.loading import own_algorithm  # It loads scikit-learn.

    estimator = own_algorithm(setup) if setup.is_own else catalog.algorithm(setup.algorithm)()
    for name, value in setup.params.items():
        params.check(guide_of(estimator).param(name), value)
    return estimator.set_params(**setup.params)


def guide_of(estimator: "Algorithm") -> Guide:
    from ssl_core.own.wrapper import teller_of

    return teller_of(estimator).guide


def setup_for(algorithm: Any) -> Setup:
    """The setup that runs a function, an estimator, an algorithm's name or "FILE.py[:NAME]"."""
    from ssl_core.own.loading import as_algorithm

    if isinstance(algorithm, str | Path):
        words = str(algorithm)
        return file_setup(words) if names_file(words) else Setup(catalog.algorithm(words).guide.name)
    estimator = as_algorithm(algorithm)
    name = estimator.guide.name
    if catalog.algorithms().get(name) is not type(estimator):
        return Setup(f"{name}()" if name in catalog.algorithms() else name, estimator=estimator)
    defaults, values = type(estimator)().get_params(deep=False), estimator.get_params(deep=False)
    changed = {key: value for key, value in values.items() if not (is_plain(value) and value == defaults[key])}
    in_form = {spec.name for spec in estimator.guide.params}
    if all(key in in_form and is_plain(value) for key, value in changed.items()):
        return Setup(name, changed)
    return Setup(name, estimator=estimator)


def mended(setup: Setup, remedy: Remedy) -> Setup:
    if remedy.algorithm:
        return Setup(remedy.algorithm, dict(remedy.params), standardize=setup.standardize or remedy.standardize)
    defaults = estimator_for(replace(setup, params={})).get_params(deep=False)
    changed = {name: value for name, value in {**setup.params, **remedy.params}.items() if value != defaults[name]}
    return replace(setup, params=changed, standardize=setup.standardize or remedy.standardize)


def is_regression(setup: Setup) -> bool:
    """A user's file is always for classes."""
    known = setup.estimator if setup.is_own else catalog.algorithms().get(setup.algorithm)
    return known is not None and known.guide.is_regression


def _misfit(scene: Scene, setup: Setup) -> Text | None:
    name = (
        Text("{name}", name=setup.algorithm) if setup.is_own else Text(catalog.algorithm(setup.algorithm).guide.title)
    )
    return misfit(scene, name, is_regression(setup))


def obstacle(scene: Scene, setup: Setup) -> Text | None:
    """What the user must add before this setup can run, if anything."""
    if setup.is_file and setup.code is None:
        return not_allowed(setup)
    if len(scene) == 0:
        return Text("There are no points. Add some, and label a few.")
    if problem := _misfit(scene, setup):
        return problem
    if scene.target is not None:
        return None if scene.is_labeled.any() else Text("No point has a value. Label a few points.")
    # Only its code can tell whether a user's algorithm needs labels, so its run refuses.
    if not setup.supervised and (setup.is_own or not catalog.algorithm(setup.algorithm).guide.uses_labels):
        return None
    n_classes = len(np.unique(scene.labels[scene.labels >= 0]))
    if n_classes == 0:
        return Text("No point has a label. Label at least one point of each of two classes.")
    return Text("Only one class is labeled. Label a point of a second class.") if n_classes == 1 else None


def start_run(scene: Scene, setup: Setup, space: Space | None = None) -> tuple[Run, Iterator[Entry]]:
    """An empty run, and the entries for its log. Once they are exhausted the run has its outcome.

    `space` is what the algorithm sees in place of the scene's points, such as a given graph.
    """
    from ssl_core.regressor import ValuesOnly  # These load scikit-learn.
    from ssl_core.runs.labels_only import LabelsOnly

    if problem := obstacle(scene, setup):
        raise InputError(problem.template, **problem.values)
    estimator = estimator_for(setup)
    space = space or space_of(scene, estimator.guide.one_hot, setup.standardize)
    inputs = inputs_for(scene, space, estimator)
    if setup.supervised and scene.target is not None:
        estimator = ValuesOnly(estimator)
    elif setup.supervised:
        estimator, inputs = LabelsOnly(estimator), {"categorical": space.categorical}
    y = as_y(scene.labels) if scene.target is None else scene.target.values
    with blaming():
        log, steps = start_recording(estimator, space.X, y, **inputs)
    run = Run(setup, space, log, np.asarray(getattr(estimator, "classes_", []), dtype=int))
    log.class_names = tuple(scene.classes[class_id] for class_id in run.class_ids)
    return run, _entries(run, scene, estimator, steps)


def run_to_end(scene: Scene, setup: Setup | None = None) -> Run:
    run, entries = start_run(scene, setup or scene.setups[0])
    for entry in entries:
        run.log.append(entry)
    return run


def _entries(run: Run, scene: Scene, estimator: "Algorithm", steps: Iterator[Step]) -> Iterator[Entry]:
    recorder = Recorder()
    score: dict[str, float] = {}
    judged = np.flatnonzero((scene.truth >= 0) & (run.log.given < 0))
    for n_steps in count():
        with warnings.catch_warnings(action="ignore"), blaming():  # The outcome carries those that matter.
            step = next(steps, None)
        if step is None:
            break
        if run.setup.is_file and n_steps > MOST_STEPS:
            raise too_many_steps()
        entry = recorder.entry(step)
        if step.labels is not None and "labels" in entry.changes and len(judged):
            score = _score(step.labels[judged], scene.truth[judged], run.class_ids)
        if scene.target is not None and (error := squared_error(step, run.space.X, scene.target)) is not None:
            score = error
        yield entry._replace(metrics={**entry.metrics, **score}) if score else entry
    confidence = _confidence(estimator, run.space.X, run.log.given)
    remedies = (_new_in(remedy, run, scene) for remedy in estimator._remedies)
    useful = tuple(remedy for remedy in remedies if remedy.params or remedy.standardize or remedy.algorithm)
    run.outcome = Outcome(bool(estimator.converged_), tuple(estimator.warnings_), confidence, useful, estimator.chosen_)


def _new_in(remedy: Remedy, run: Run, scene: Scene) -> Remedy:
    """Only what it would change, in plain values that a scene can save."""
    if remedy.algorithm:
        return remedy
    changes = {name: np.asarray(new).item() for name, new in remedy.params.items() if new != run.log.params[name]}
    return Remedy(remedy.name, changes, remedy.standardize and not (scene.standardize or run.setup.standardize))


def _score(labels: Ints, truth: Ints, class_ids: Ints) -> dict[str, float]:
    """An undecided point is not right. Clusters are first matched to classes, one to one.

    While one class is fitted against the rest, most points have no class to be judged by.
    """
    decided = labels >= 0
    if not (decided.any() if len(class_ids) else decided.all()) or (labels == REST).any():
        return {}
    accuracy = np.mean(decided & (class_ids[labels] == truth)) if len(class_ids) else matched_accuracy(labels, truth)
    return {ACCURACY: float(accuracy), DECIDED: float(decided.mean())}


def matched_accuracy(clusters: Ints, truth: Ints) -> float:
    from scipy.optimize import linear_sum_assignment

    counts = np.zeros((clusters.max() + 1, truth.max() + 1))
    np.add.at(counts, (clusters, truth), 1)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth))


def _confidence(estimator: "Algorithm", X: Floats, given: Ints) -> Floats | None:
    if hasattr(estimator, "label_distributions_"):
        probabilities = estimator.label_distributions_
    elif hasattr(estimator, "predict_proba"):
        probabilities = estimator.predict_proba(X)
    else:
        return None
    sureness = probabilities[np.arange(len(given)), np.searchsorted(estimator.classes_, estimator.transduction_)]
    return np.where(given >= 0, 1.0, sureness)
