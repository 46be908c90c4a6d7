"""What can be known about the rounds before any is played."""

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.scores import FAINT
from ssl_core.algorithms.graph.spreading import hops_from, rounds_worth_playing
from ssl_core.arrays import Floats

_SETTLING_ROUNDS = 64
_ROUNDING = 1e-9


class Forecast:
    def __init__(self, S: sparse.csr_array, Y: Floats) -> None:
        self._S, self._Y, self._hops = S, Y, hops_from(S, np.flatnonzero(Y.any(axis=1)))
        self._farthest = np.where(np.isfinite(self._hops), self._hops, -1).argmax(axis=0, keepdims=True)
        self.arrival = int(self._hops[self._farthest[0]])
        """The labels advance one edge a round, and in this one reach the last point. Until then F cannot converge."""

    def rounds_to_watch(self) -> int:
        return min(self.arrival + _SETTLING_ROUNDS, rounds_worth_playing(self._S, self._Y.shape[1]))

    def may_converge(self, alpha: float, last_round: int, tol: float) -> bool:
        """False only if every round up to the last will change F by more than `tol`.

        It is enough to follow the farthest point. As S is symmetric, its row of (αS)^t Y comes from walks that start
        there, and in a large graph few points lie on a walk that can meet a label in time.
        """
        if last_round <= self.arrival:
            return False
        between = np.flatnonzero(self._hops + hops_from(self._S, self._farthest, last_round) <= last_round)
        if len(between) >= len(self._hops) / 2:
            return True
        hop, Y = alpha * self._S[between][:, between], self._Y[between]
        labeled, walks = np.flatnonzero(Y.any(axis=1)), (between == self._farthest).astype(float)
        scores = arrived = walks[labeled] @ Y[labeled]
        for t in range(1, last_round + 1):
            walks = hop @ walks
            before, arrived = arrived, walks[labeled] @ Y[labeled]
            change = arrived - alpha * before
            total, scores = scores.sum(), scores + change
            too_small_to_tell = (tol + _ROUNDING) * max(total, scores.sum()) + FAINT**2
            if t > self.arrival and np.abs(change).max() <= too_small_to_tell:
                return True
        return False
