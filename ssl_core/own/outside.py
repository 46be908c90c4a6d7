"""Any scikit-learn classifier, clustering or Pipeline, as an algorithm of two steps: its start and its end."""

from typing import Any

import numpy as np
from sklearn.base import ClusterMixin, clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm
from ssl_core.guide import Level, StepKind
from ssl_core.own import mistakes
from ssl_core.own.description import Description, is_plain, own_guide, source_lines, spec_for
from ssl_core.own.models import kept_field
from ssl_core.own.wrapper import Wrapper
from ssl_core.solvers.learners import fit_learner
from ssl_core.steps import Step, Steps
from ssl_core.text import InputError, Text

_NOT_FOR_THE_FORM = ("verbose", "n_jobs", "memory", "copy", "copy_x", "cache_size", "transform_input", "warm_start")


def _last(estimator: Any) -> Any:
    return _last(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def _params(estimator: Any) -> dict[str, Any]:
    return estimator.get_params(deep=True) if hasattr(estimator, "get_params") else {}


class Outside(Wrapper):
    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator
        defaults = {
            name: value
            for name, value in _params(estimator).items()
            if is_plain(value) and name.rpartition("__")[2] not in _NOT_FOR_THE_FORM and value != "deprecated"
        }
        written = repr(estimator) if hasattr(estimator, "get_params") else f"{type(estimator).__name__}()"
        lines = source_lines([*f"model = {written}".split("\n"), "model.fit(X, y)", "labels = model.predict(X)"])
        clusters = isinstance(_last(estimator), ClusterMixin)
        guide = own_guide(
            type(_last(estimator)).__name__,
            Text("An estimator from outside sslviz. Only its start and its end can be shown.").template,
            pseudocode=tuple(lines),
            steps={
                "start": StepKind("start", tuple(range(1, len(lines) - 1)), "{sentence}", Level.ROUND),
                "end": StepKind("predict", (len(lines) - 1, len(lines)), "{sentence}", Level.ROUND),
            },
            params=tuple(
                spec_for(n, value, f"{n.rpartition('__')[2]}=" not in written) for n, value in defaults.items()
            ),
            uses_labels=not clusters,
            baseline=Text("nearest labeled point").template * clusters,
        )
        super().__init__(Description(guide, defaults))

    def counterpart(self) -> Any:
        return clone(self) if self.guide.uses_labels else KNeighborsClassifier(1)

    def _model(self) -> Any:
        model = clone(self.estimator, safe=False)
        return model.set_params(**self.settings) if self.settings else model

    def _steps(self, X: Floats, codes: Ints, categorical: Any = None) -> Steps:
        yield Step("start", {"sentence": Text("The start: nothing is fitted yet.")}, codes)
        try:
            model, result, sentence = self._classify(X, codes) if self.guide.uses_labels else self._cluster(X)
            result = np.where(codes >= 0, codes, mistakes.checked_labels(result, len(X), self._n_classes))
            model = model if hasattr(model, "predict") else None
            self._predict_with(model, X, result)
            field = kept_field(model, X, self._n_classes) if self._is_recorded and model is not None else None
        except (Exception, SystemExit) as error:
            failed = InputError("{name}: {note}", name=self.guide.name, note=mistakes.reason(error))
            raise (mistakes.blame(error) or failed) from error
        yield Step("end", {"sentence": sentence}, result, field=field)
        return result

    def _cluster(self, X: Floats) -> tuple[Any, Any, Text]:
        model = self._model()
        return model, model.fit_predict(X.copy()), Text("It has clustered all the points, without their labels.")

    def _classify(self, X: Floats, codes: Ints) -> tuple[Any, Any, Text]:
        model, labeled = self._model(), codes >= 0
        if not labeled.all() and _may_take_unlabeled(model):
            model.fit(X.copy(), codes.copy())
            result = _last(model).transduction_ if hasattr(_last(model), "transduction_") else model.predict(X)
            if (np.asarray(result) < 0).any() and hasattr(model, "predict"):
                result = np.where(np.asarray(result) < 0, model.predict(X), result)
            # A supervised classifier gives itself away by learning -1 as a class.
            if -1 not in getattr(model, "classes_", result):
                return model, result, Text("It was fitted on all {n} points, labeled or not.", n=len(X))
            model = self._model()
        if hasattr(model, "get_params"):
            fit_learner(model, X[labeled], codes[labeled])
        else:
            model.fit(X[labeled], codes[labeled])
        said = Text("It is supervised, so it was fitted on the {n} labeled points alone.", n=int(labeled.sum()))
        return model, model.predict(X), said


def _may_take_unlabeled(model: Any) -> bool:
    """Of scikit-learn's own classifiers only those in `semi_supervised` do. Any other has to be tried."""
    parts = [model, *_params(model).values()]
    homes = [type(part).__module__ for part in parts if hasattr(part, "fit") and hasattr(part, "predict")]
    is_ours = any(isinstance(part, Algorithm) for part in parts)
    return is_ours or any(
        home.startswith("sklearn.semi_supervised") or not home.startswith("sklearn.") for home in homes
    )
