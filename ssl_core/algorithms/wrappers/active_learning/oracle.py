"""The oracle's answers, as class indexes."""

from typing import Any

import numpy as np

from ssl_core.arrays import Ints
from ssl_core.fitting import labels
from ssl_core.steps import UNDECIDED
from ssl_core.text import InputError

NEW_CLASS = -2
"""An answer that is none of the labeled classes."""


def encode_answers(oracle: Any, classes: np.ndarray, n_points: int) -> Ints:
    answers = np.full(n_points, UNDECIDED)
    if oracle is None:
        return answers
    oracle = labels.as_column(oracle)
    if len(oracle) != n_points:
        raise InputError("There are {n} points but {answers} entries in oracle.", n=n_points, answers=len(oracle))
    known = ~labels.unlabeled_rows(oracle, bool(labels.is_minus_one(classes).any()))
    index = {name: code for code, name in enumerate(classes.tolist())}
    answers[known] = [index.get(name, NEW_CLASS) for name in oracle[known].tolist()]
    return answers
