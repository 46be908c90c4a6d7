"""Lets a check see how the user's code fits its learner."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np
from sklearn.semi_supervised import SelfTrainingClassifier

from ssl_core.arrays import Floats
from ssl_core.estimator import Algorithm


@contextmanager
def watching_fits(hear: Callable[[Any, Floats, Any], bool]) -> Iterator[None]:
    """`hear` gets the learner, points and weights of each call of `fit`, until it returns True."""

    def notice(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and frame.f_code.co_name == "fit" and frame.f_code.co_argcount > 2:
            given = frame.f_locals
            model, points = given.get("self"), given[frame.f_code.co_varnames[1]]
            is_learner = hasattr(model, "predict") and not isinstance(model, Algorithm | SelfTrainingClassifier)
            if is_learner and hear(model, np.asarray(points), given.get("sample_weight")):
                sys.setprofile(None)

    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(None)
