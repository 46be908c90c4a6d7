"""What self-training refuses to begin, and when it gives up."""

from math import ceil
from typing import Any

from ssl_core.arrays import Ints
from ssl_core.solvers.learners import can_weigh, make_learner
from ssl_core.solvers.svm import MOST_KERNEL_POINTS
from ssl_core.text import InputError

_MOST_ROUNDS = 1_000


def most_points(learner: Any) -> int:
    return {"rbf-svm": MOST_KERNEL_POINTS, "knn": 20_000}.get(str(learner), 100_000)


def require_weights(learner: Any) -> None:
    if learner == "knn" or not can_weigh(make_learner(learner)):
        raise InputError("This learner cannot weigh its points, as 'ramp' needs. Change the learner or strategy.")


def require_few_rounds(k_best: int, n_unlabeled: int) -> None:
    if k_best < (k := ceil(n_unlabeled / _MOST_ROUNDS)):
        raise InputError("That would take over {rounds} rounds. Set k_best to {k} or more.", rounds=_MOST_ROUNDS, k=k)


class Labelings:
    """Those that were trained on at one weight. If one comes again, the loop would never end."""

    def __init__(self) -> None:
        self.rounds, self._seen = 0, set[int]()

    def may_go_on(self, y_hat: Ints) -> bool:
        self.rounds += 1
        self._seen.add(hash(y_hat.tobytes()))
        return len(self._seen) == self.rounds < _MOST_ROUNDS
