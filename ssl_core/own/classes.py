"""A class that the user wrote, with `fit` in place of a function."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any

import numpy as np
from sklearn.base import clone

from ssl_core.arrays import Floats, Ints
from ssl_core.own.exchange import Exchange
from ssl_core.own.function import Function, call_with
from ssl_core.own.source import Source
from ssl_core.text import InputError

_RESULTS = ("transduction_", "labels_")
_LESS_SURE = ("y_u_", "y_u", "labels", "clusters_", "clusters")
"""These may also hold what `fit` was given, so `predict` comes before them."""


class Fitting(Function):
    """`function` is the class, or an unfitted object of it."""

    @property
    def _whole(self) -> Any:
        return self.function if isinstance(self.function, type) else type(self.function)

    def _read(self) -> tuple[str, Source, list[Parameter]]:
        if isinstance(self.function, type):
            made = list(inspect.signature(self.function).parameters.values())
        else:
            values = self.function.get_params(deep=False) if hasattr(self.function, "get_params") else {}
            made = [Parameter(name, Parameter.KEYWORD_ONLY, default=value) for name, value in values.items()]
        fitted = list(inspect.signature(self._whole.fit).parameters.values())[1:]
        made = [each for each in made if each.name not in {other.name for other in fitted}]
        return self._whole.__name__, Source(self._whole.fit), fitted + made

    def _answer(self, values: dict[str, Any], exchange: Exchange, X: Floats, codes: Ints) -> tuple[Ints, Any]:
        if isinstance(self.function, type):
            model = call_with(self.function, values)
        elif hasattr(model := clone(self.function, safe=False), "set_params"):
            model.set_params(**{name: values[name] for name in model.get_params(deep=False) if name in values})
        returned = call_with(model.fit, values)
        if returned is None or returned is model:
            returned = _attribute(model, _RESULTS)
        predict: Callable[..., Any] | None = getattr(model, "predict", None)
        if returned is None and predict:
            if not inspect.signature(predict).parameters:
                return exchange.result(predict()), None
            return self._predicted(model, exchange, X, codes)
        if returned is None and (returned := _attribute(model, _LESS_SURE)) is None:
            raise InputError("fit gives no labels. End it with 'return labels', or give the class a predict(X).")
        return exchange.result(returned), model if _predicts(model, X) else None


def _attribute(model: Any, names: tuple[str, ...]) -> Any:
    return next((value for name in names if (value := getattr(model, name, None)) is not None), None)


def _predicts(model: Any, X: Floats) -> bool:
    """A transductive method's `predict` may be missing, refuse, or give the labels of the fit whatever it is asked."""
    try:
        return np.shape(model.predict(X[:2].copy())) == (2,)
    except Exception:
        return False
