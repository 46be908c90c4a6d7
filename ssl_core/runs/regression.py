"""What a run does differently where the scene has a numeric target."""

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.recording import Recording
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.target import Target
from ssl_core.solvers.neighbor_means import Predictions, Regressors
from ssl_core.steps import Step
from ssl_core.text import Text

SQUARED_ERROR = "hidden squared error"
"""The metric that a run adds where the scene knows the true values: the mean squared error on the unlabeled."""

_MOST_SCORED_EACH_ROUND = 5_000


def misfit(scene: Scene, name: Text, is_regression: bool) -> Text | None:
    """Why the algorithm of that name is for another kind of scene."""
    if is_regression and scene.target is None:
        return Text(
            "{name} predicts numbers, and this data has no numeric target. Try its example, or the data set sinc.",
            name=name,
        )
    if scene.target is not None and not is_regression:
        return Text("{name} is for classes, and this data has a numeric target. Choose COREG.", name=name)
    return None


def value_name(log: Recording, index: int, point: int) -> Text:
    """A point's given value, or else its prediction at that step."""
    model = log[index].regressors
    if log.given[point] < 0:
        return Text("predicted {y}", y=model.predict(log.X, log.X[[point]])[0])
    first = model.members[0]
    return Text("{label} (given)", label=first.values[first.points == point][0])


def squared_error(step: Step, X: Floats, target: Target) -> dict[str, float] | None:
    """None if the step leaves the model as it was. With many points, only the first and the last model are scored."""
    judged = np.flatnonzero(~target.is_given & ~np.isnan(target.truth))
    model, predictions = step.marks.get(Regressors.mark_name), step.marks.get(Predictions.mark_name)
    if len(judged) and isinstance(predictions, Predictions):
        predicted = predictions.values[judged]
    elif len(judged) == 0 or not isinstance(model, Regressors):
        return None
    elif len(judged) <= _MOST_SCORED_EACH_ROUND or step.key == "fit":
        predicted = model.predict(X, X[judged])
    else:
        return {}
    return {SQUARED_ERROR: float(np.mean((predicted - target.truth[judged]) ** 2))}
