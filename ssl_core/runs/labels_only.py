"""Any algorithm's supervised counterpart, as a run of its own to lay beside it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import Tags, get_tags

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm
from ssl_core.fields import ModelField, lead
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.recording import Recording
from ssl_core.regressor import Regressor, as_targets
from ssl_core.solvers.learners import fit_learner
from ssl_core.solvers.neighbor_means import Predictions
from ssl_core.steps import UNDECIDED, Step, Steps
from ssl_core.text import Text


def fit_counterpart(algorithm: Algorithm, X: Floats, codes: Ints, categorical: Any = None) -> Any:
    """Fit an algorithm's supervised counterpart on the labeled rows."""
    model, labeled = algorithm._counterpart_among(X), codes >= 0
    if isinstance(model, Algorithm) and not model.guide.one_hot:
        return model.fit(X[labeled], codes[labeled], categorical=categorical)
    return fit_learner(model, X[labeled], codes[labeled])


@dataclass(eq=False, repr=False)
class LabelsOnly(Algorithm):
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
            "predict": StepKind("predict", (3,), "Each unlabeled point takes the model's prediction.", Level.ROUND),
        },
    )

    algorithm: Algorithm

    def __sklearn_tags__(self) -> Tags:
        return replace(super().__sklearn_tags__(), estimator_type=get_tags(self.algorithm).estimator_type)

    def _takes_sparse(self) -> bool:
        return self.algorithm._takes_sparse()

    def _encode(self, y: Any, n_points: int) -> Any:
        return as_targets(y, n_points) if isinstance(self.algorithm, Regressor) else super()._encode(y, n_points)

    def _steps(self, X: Floats, y: Any, categorical: Any = None) -> Steps:
        has_values = isinstance(self.algorithm, Regressor)
        labeled = ~np.isnan(y) if has_values else y >= 0
        sizes = {"labeled": labeled.sum(), "unlabeled": (~labeled).sum()}
        if has_values:
            model = self.algorithm.counterpart().fit(X, y)
            yield Step("fit", sizes, labels=np.full(len(y), UNDECIDED), regressors=model._model)
            yield Step("predict", predictions=Predictions(model.transduction_))
            return model.transduction_
        model = fit_counterpart(self.algorithm, X, y, categorical)
        field = getattr(model, "_field", None) or ModelField(model)
        yield Step("fit", sizes, labels=y, field=field)
        result = np.where(labeled, y, model.predict(X))
        yield lambda: Step("predict", labels=result, confidence=np.nan_to_num(lead(field.scores(X))))
        return result

    def _keep(self, result: Any) -> None:
        """Its log is all that is wanted of it."""

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        return (Regressor if log.is_regression else Algorithm).explain(log, index, point)
