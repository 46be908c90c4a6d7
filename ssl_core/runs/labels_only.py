"""Any algorithm's supervised counterpart, as a run of its own to lay beside it."""

from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm, Classifier
from ssl_core.fields import ModelField, lead
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.solvers.learners import fit_learner
from ssl_core.steps import Step, Steps


def fit_counterpart(algorithm: Algorithm, X: Floats, codes: Ints, categorical: Any = None) -> Any:
    """Fit an algorithm's supervised counterpart on the labeled rows."""
    model, labeled = algorithm._counterpart_among(X), codes >= 0
    if isinstance(model, Algorithm) and not model.guide.one_hot:
        return model.fit(X[labeled], codes[labeled], categorical=categorical)
    return fit_learner(model, X[labeled], codes[labeled])


class LabelsOnly(Classifier):
    """Fits `algorithm`'s counterpart on the labeled points and ignores the others."""

    guide = Guide(
        name="supervised",
        title="Labels only",
        family=Family.WRAPPER,
        summary="The same kind of model, fitted on the labeled points alone.",
        assumption="",
        fails="",
        limits="",
        citation="",
        example=Example("overlap"),
        pseudocode=("set the unlabeled points aside", "fit the model on the labeled points", "predict the others"),
        steps={
            "fit": StepKind(
                "fit", (1, 2), "Fit on the {labeled} labeled points; the other {unlabeled} play no part.", Level.ROUND
            ),
            "predict": StepKind("predict", (3,), "Each unlabeled point takes the predicted class.", Level.ROUND),
        },
    )

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm

    def _steps(self, X: Floats, codes: Ints, categorical: Any = None) -> Steps:
        labeled = codes >= 0
        model = fit_counterpart(self.algorithm, X, codes, categorical)
        self._field = getattr(model, "_field", None) or ModelField(model)
        yield Step("fit", {"labeled": labeled.sum(), "unlabeled": (~labeled).sum()}, labels=codes, field=self._field)
        result = np.where(labeled, codes, model.predict(X))
        yield lambda: Step("predict", labels=result, confidence=np.nan_to_num(lead(self._field.scores(X))))
        return result
