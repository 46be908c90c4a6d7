"""Runs an experiment: every algorithm on the same repeated splits."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_array

from ssl_core.estimator import Algorithm
from ssl_core.experiments.plan import Plan, numbered, setup_names, split_scene
from ssl_core.experiments.report import Report, Result
from ssl_core.experiments.scores import Accuracies, SquaredErrors
from ssl_core.experiments.trial import Trial, run_trial
from ssl_core.fitting import labels
from ssl_core.guide import Guide
from ssl_core.jobs.parallel import in_parallel
from ssl_core.jobs.process import Lost
from ssl_core.own.loading import as_algorithm
from ssl_core.regressor import as_targets
from ssl_core.runs.running import estimator_for
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.scenes.target import Target
from ssl_core.scenes.units import in_even_units
from ssl_core.text import InputError, Text

Progress = Callable[[int, int], object]
"""Told the trials done and their total. An exception that it raises cancels the experiment."""

_FAR_BELOW_ON_AVERAGE, _FAR_BELOW_ON_ONE_SPLIT = 0.05, 0.2
"""Losses of accuracy that get a note."""
_SECONDS_WORTH_WORKERS = 6
"""Worker processes take a while to load scikit-learn, so a short experiment is faster without them."""


def evaluate(
    estimators: Any,
    X: Any,
    y: Any,
    *,
    split: tuple[float, float, float] = (10, 60, 30),
    repeats: int = 10,
    curve: Iterable[int] = (),
    standardize: bool | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> Report:
    """Compare each algorithm with its own supervised counterpart on the same stratified splits.

    Each estimator runs with the parameters that it was given. The window and `sslviz evaluate` first suit some
    defaults to the data, such as label propagation's alpha, and this function does not.

    Parameters
    ----------
    estimators : one algorithm, a list of them, or a dict of them by name
        Each is an estimator from `ssl_core` or scikit-learn, a function of `X` and `y`, or "FILE.py[:NAME]".
    X : array-like of shape (n_points, n_features)
    y : array-like of shape (n_points,)
        The true classes. Rows without one (see `fit`) are always unlabeled, and are never scored.
        For a regressor, the true values, with NaN for none; the scores are then squared errors.
    split : three numbers
        The shares of labeled, unlabeled and test rows. Each class keeps at least one label.
    repeats : int
    curve : numbers of labels per class
        The experiment is repeated with each, for accuracy against the number of labels.
    standardize : bool, optional
        Scale each feature by the mean and deviation of the labeled and unlabeled rows. By default, that is done if
        one feature has over ten times the range of another, unless they are pixels or word counts.
    random_state : int
    n_jobs : int, optional
        As in joblib. By default a long experiment uses all cores. The results do not depend on it.

    Returns
    -------
    report
        `print(report)` gives a table, and `report.as_dict()` what `sslviz evaluate --json` prints.
    """
    X = check_array(X, dtype=np.float64)
    features = tuple(Feature(str(c + 1)) for c in range(X.shape[1]))
    scene, _ = in_even_units(Scene(X, classes=(), features=features), standardize)
    if not isinstance(estimators, Mapping):
        listed = list(map(as_algorithm, estimators if isinstance(estimators, list | tuple) else [estimators]))
        estimators = dict(zip(numbered([each.guide.name for each in listed]), listed, strict=True))
    estimators = {name: as_algorithm(each) for name, each in estimators.items()}
    if any(each.guide.is_regression for each in estimators.values()):
        scene = replace(scene, target=Target("y", np.full(len(X), np.nan), as_targets(y, len(X))))
    else:
        classes, codes = labels.encode(y, len(X))
        scene = replace(scene, truth=codes, classes=tuple(map(str, classes)))
    plan = Plan(split, repeats, random_state, curve=tuple(np.unique(list(curve)).tolist()))
    return run_experiment({"": scene}, estimators, plan, n_jobs)


def estimators_for(setups: Sequence[Setup]) -> dict[str, Algorithm]:
    if any(setup.standardize for setup in setups):
        raise InputError(
            "An experiment standardizes for all setups or for none. Close the standardized one, or the rest."
        )
    return dict(zip(setup_names(setups), map(estimator_for, setups), strict=True))


def run_experiment(
    scenes: Mapping[str, Scene],
    estimators: Mapping[str, Algorithm],
    plan: Plan,
    n_jobs: int | None = None,
    progress: Progress = lambda done, total: None,
    before_curve: Callable[[Report], object] = lambda report: None,
) -> Report:
    if not estimators:
        raise InputError("Choose at least one algorithm.")
    known = {dataset: task_of(scene).groups(scene) for dataset, scene in scenes.items()}
    for scene, guide in product(scenes.values(), (estimator.guide for estimator in estimators.values())):
        if task_of(guide) is not task_of(scene):
            problem = task_of(scene).misfit(Text(guide.title))
            raise InputError(problem.template, **problem.values)
    for dataset, scene in scenes.items():
        task_of(scene).require_truth(scene, dataset or Text("this data"))
    trials: dict[tuple[str, int | None, str], list[Trial]] = {}

    def result(dataset: str, count: int | None, name: str) -> Result:
        own = trials[dataset, count, name]
        n_labeled, n_unlabeled, n_test = map(len, split_scene(scenes[dataset], plan, 0, count))
        unlabeled, test = [t.unlabeled for t in own if t.unlabeled], [t.test for t in own if t.test]
        said = {text.template: text for trial in own for text in trial.warnings}
        has_classes = scenes[dataset].target is None
        scores = Accuracies.of if has_classes else SquaredErrors.of
        losses = _loss_note(estimators[name].guide, n_labeled, unlabeled, test) if has_classes else []
        return Result(
            dataset=dataset,
            algorithm=name,
            params={key: _plain(value) for key, value in estimators[name].get_params(deep=False).items()},
            standardized=scenes[dataset].standardize,
            labels_per_class=count,
            n_labeled=n_labeled,
            n_unlabeled=n_unlabeled,
            n_test=n_test,
            n_unknown=int((known[dataset] < 0).sum()),
            repeats=sum(trial.error is None for trial in own),
            unlabeled=scores(unlabeled) if unlabeled else None,
            test=scores(test) if test else None,
            error=next((trial.error for trial in own if trial.error), None),
            warnings=(*said.values(), *losses),
        )

    def report(curve: Sequence[int]) -> Report:
        return Report(
            replace(plan, curve=tuple(curve)),
            tuple(result(dataset, plan.labeled, name) for dataset, name in product(scenes, estimators)),
            tuple(result(dataset, count, name) for dataset, name, count in product(scenes, estimators, curve)),
        )

    counts = list(dict.fromkeys((plan.labeled, *plan.curve)))
    keys = list(product(counts, range(plan.repeats), scenes, estimators))
    jobs = (
        (estimators[name], scenes[dataset], split_scene(scenes[dataset], plan, repeat, count))
        for count, repeat, dataset, name in keys
    )
    if not all(type(model).__module__.startswith("ssl_core.algorithms") for model in estimators.values()):
        n_jobs = 1  # Another process could not import the user's code.
    progress(0, len(keys))
    with closing(_run_all(jobs, len(keys), n_jobs)) as finished:
        for done, (trial, (count, _, dataset, name)) in enumerate(zip(finished, keys, strict=True), 1):
            trials.setdefault((dataset, count, name), []).append(trial)
            progress(done, len(keys))
            if done == len(keys) // len(counts) < len(keys):
                before_curve(report(()))
    errors = [trial.error for own in trials.values() for trial in own]
    if all(errors):
        raise InputError("{note}", note=errors[0])
    return report(plan.curve)


def _loss_note(guide: Guide, n_labeled: int, *scored: Sequence[tuple[float, float]]) -> list[Text]:
    """A result far below its counterpart's stays as it is, with what the method assumes and where it fails."""
    for pairs in filter(None, scored if guide.assumption else ()):
        own, supervised = np.array(pairs).T
        losses = supervised - own
        if losses.mean() >= _FAR_BELOW_ON_AVERAGE or losses.max() >= _FAR_BELOW_ON_ONE_SPLIT:
            note = Text(
                "With {labeled} labels it fell far below the labels alone: on the worst split, {own:.2f} against "
                "{supervised:.2f}. Its assumption may not hold here: {assumption} Where it fails: {fails}",
                labeled=n_labeled,
                own=float(own[losses.argmax()]),
                supervised=float(supervised[losses.argmax()]),
                assumption=Text(guide.assumption),
                fails=Text(guide.fails),
            )
            return [note]
    return []


def _run_all(jobs: Generator[Any], total: int, n_jobs: int | None) -> Generator[Trial]:
    """The trials in order. With `n_jobs` left open, they start here and move to workers once that would pay."""
    done = 0
    if n_jobs is None:
        start = time.perf_counter()
        for job in jobs:
            yield run_trial(*job)
            done, spent = done + 1, time.perf_counter() - start
            if spent > 1 and total - done > 1 and spent / done * (total - done) > _SECONDS_WORTH_WORKERS:
                break
    try:
        yield from in_parallel(run_trial, jobs, min(effective_n_jobs(-1 if n_jobs is None else n_jobs), total - done))
    except Lost:
        raise InputError("The experiment stopped early. The computer may be out of memory.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return value if isinstance(value, str | int | float | None) else repr(value)
