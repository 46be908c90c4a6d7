"""Running one of a scene's setups: the bridge between scenes and estimators."""

import warnings
from collections.abc import Callable, Iterator, Mapping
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
from ssl_core.runs.inputs import form_for, inputs_for, reduction_notes
from ssl_core.runs.recorder import Recorder, start_recording
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.scenes.space import Space, space_of
from ssl_core.steps import Step
from ssl_core.text import InputError, Text

if TYPE_CHECKING:
    from ssl_core.estimator import Algorithm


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
    baseline: str = ""
    """What the algorithm's guide calls its counterpart. A run on labels only has a guide of its own in its log."""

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


def obstacle(scene: Scene, setup: Setup) -> Text | None:
    """What the user must add before this setup can run, if anything."""
    if setup.is_file and setup.code is None:
        return not_allowed(setup)
    if len(scene) == 0:
        return Text("There are no points. Add some, and label a few.")
    guide = None if setup.is_own else catalog.algorithm(setup.algorithm).guide
    if task_of(setup) is not task_of(scene):
        return task_of(scene).misfit(Text(guide.title) if guide else Text("{name}", name=setup.algorithm))
    if scene.is_bare_graph and guide and "edges" not in guide.inputs:
        return Text(
            "{name} needs features, and this graph has only edges. Choose a graph method.", name=Text(guide.title)
        )
    # Only its code can tell whether a user's algorithm needs labels, so its run refuses.
    return task_of(scene).lack(scene, needs_labels=setup.supervised or bool(guide and guide.uses_labels))


def start_run(
    scene: Scene,
    setup: Setup,
    space: Space | None = None,
    through: Callable[[Iterator[Step]], Iterator[Step]] = iter,
    is_watched: bool = True,
) -> tuple[Run, Iterator[Entry]]:
    """An empty run, and the entries for its log. Once they are exhausted the run has its outcome.

    `space` is what the algorithm sees in place of the scene's points, such as a given graph. The steps pass
    `through` that function before they are recorded. An unwatched run may skip steps on the way to its end.
    """
    from ssl_core.runs.labels_only import LabelsOnly  # It loads scikit-learn.

    if problem := obstacle(scene, setup):
        raise InputError(problem.template, **problem.values)
    estimator = estimator_for(setup)
    space = space or space_of(scene, estimator.guide.one_hot, setup.standardize, form_for(scene, estimator))
    inputs = inputs_for(scene, space, estimator)
    baseline = estimator.guide.baseline
    if setup.supervised:
        estimator, inputs = LabelsOnly(estimator), {"categorical": space.categorical}
    with blaming():
        log, steps = start_recording(estimator, space.X, task_of(scene).y(scene), **inputs)
    estimator._is_watched = is_watched
    run = Run(setup, space, log, np.asarray(getattr(estimator, "classes_", []), dtype=int), baseline=baseline)
    log.class_names = tuple(scene.classes[class_id] for class_id in run.class_ids)
    return run, _entries(run, scene, estimator, through(steps))


def run_to_end(scene: Scene, setup: Setup | None = None) -> Run:
    run, entries = start_run(scene, setup or scene.setups[0])
    for entry in entries:
        run.log.append(entry)
    return run


def _entries(run: Run, scene: Scene, estimator: "Algorithm", steps: Iterator[Step]) -> Iterator[Entry]:
    recorder = Recorder()
    score: dict[str, float] = {}
    for n_steps in count():
        with warnings.catch_warnings(action="ignore"), blaming():  # The outcome carries those that matter.
            step = next(steps, None)
        if step is None:
            break
        if run.setup.is_file and n_steps > MOST_STEPS:
            raise too_many_steps()
        entry = recorder.entry(step)
        if (new := task_of(scene).score(step, entry, scene, run.log, run.class_ids)) is not None:
            score = new
        yield entry._replace(metrics={**entry.metrics, **score}) if score else entry
    confidence = _confidence(estimator, run.space.X, run.log.given)
    remedies = (_new_in(remedy, run, scene) for remedy in estimator._remedies)
    useful = tuple(remedy for remedy in remedies if remedy.params or remedy.standardize or remedy.algorithm)
    warned = (*estimator.warnings_, *reduction_notes(scene, run.space.X))
    run.outcome = Outcome(bool(estimator.converged_), warned, confidence, useful, estimator.chosen_)


def _new_in(remedy: Remedy, run: Run, scene: Scene) -> Remedy:
    """Only what it would change, in plain values that a scene can save."""
    if remedy.algorithm:
        return remedy
    changes = {name: np.asarray(new).item() for name, new in remedy.params.items() if new != run.log.params[name]}
    return Remedy(
        remedy.name, changes, remedy.standardize and not (scene.standardize or run.setup.standardize or scene.is_sparse)
    )


def _confidence(estimator: "Algorithm", X: Floats, given: Ints) -> Floats | None:
    if hasattr(estimator, "label_distributions_"):
        probabilities = estimator.label_distributions_
    elif hasattr(estimator, "predict_proba"):
        probabilities = estimator.predict_proba(X)
    else:
        return None
    sureness = probabilities[np.arange(len(given)), np.searchsorted(estimator.classes_, estimator.transduction_)]
    return np.where(given >= 0, 1.0, sureness)
