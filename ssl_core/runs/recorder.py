"""Runs an algorithm, and turns its steps into a log."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ssl_core.fitting.labels import encode
from ssl_core.recording import CONFIDENCE_LEVELS, Entry, Recording
from ssl_core.recording.changes import TrackWriter
from ssl_core.recording.copies import owned
from ssl_core.steps import CLEAR, UNDECIDED, Ring, Step

if TYPE_CHECKING:
    from ssl_core.estimator import Algorithm

_NO_POINTS = np.empty(0, bool)


class Recorder:
    """Turns steps into entries, which hold copies of what changed."""

    def __init__(self) -> None:
        self._writers = {name: TrackWriter() for name in ("labels", "confidence", "unreached", "ring")}
        self._latest: dict[str, Any] = {}

    def entry(self, step: Step) -> Entry:
        marks, values = dict(step.marks), {}
        if step.labels is not None:
            values["labels"] = step.labels.astype(np.int16)
        if step.confidence is not None:
            values["confidence"] = (step.confidence.clip(0, 1) * CONFIDENCE_LEVELS + 0.5).astype(np.int8)
        if step.unreached is not None:
            values["unreached"] = step.unreached.astype(bool)
        if isinstance(ring := marks.get("ring"), Ring):
            # Few points enter or leave a ring at each step, so its mask is stored as changes, like the labels.
            values["ring"], marks["ring"] = ring.mask.astype(bool), Ring(ring.name, _NO_POINTS)
        changes = {name: change for name, new in values.items() if (change := self._writers[name].change(new))}
        copies = {name: None if mark is CLEAR else owned(mark, self._latest.get(name)) for name, mark in marks.items()}
        self._latest |= copies
        return Entry(step.key, owned(dict(step.say or {})), dict(step.metrics or {}), copies, changes)


def start_recording(estimator: "Algorithm", X: Any, y: Any, **inputs: Any) -> tuple[Recording, Iterator[Step]]:
    """Check the input; then give an empty log, and the steps that are to fill it."""
    from sklearn.base import is_regressor

    from ssl_core.own.wrapper import teller_of

    steps = estimator.iter_fit(X, y, **inputs)
    X = estimator._as_points(X, reset=False)
    classes: Any = ()
    if is_regression := is_regressor(estimator):
        given = np.where(np.isnan(estimator._encode(y, X.shape[0])), UNDECIDED, 0)
    else:
        classes, given = encode(y, X.shape[0]) if estimator.guide.uses_labels else ((), np.full(X.shape[0], UNDECIDED))
    teller, values = teller_of(estimator), estimator.get_params(deep=False) | estimator.chosen_
    params = {spec.name: values[spec.name] for spec in teller.guide.params}
    return Recording(teller, X, given, [str(name) for name in classes], params, is_regression), steps


def record(estimator: Any, X: Any, y: Any = None, **inputs: Any) -> Recording:
    """Fit `estimator` as `fit(X, y, **inputs)` would, and keep every step.

    It may also be a function that calls `show`, any scikit-learn classifier, or "FILE.py[:NAME]".
    """
    from ssl_core.own.loading import as_algorithm  # It loads scikit-learn.

    log, steps = start_recording(as_algorithm(estimator), X, y, **inputs)
    recorder = Recorder()
    for step in steps:
        log.append(recorder.entry(step))
    return log
