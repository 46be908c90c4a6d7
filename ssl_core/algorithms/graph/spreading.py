"""Class scores that spread along a graph, kept accurate however small they become.

Far from every label a row of scores is too small for a float, yet the ratios within it still decide the class.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import cg, splu

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.solvers.graphs import Graph
from ssl_core.steps import UNDECIDED

_SAFE_LOG = -300.0  # A total above exp(-300), times any edge weight, is still a float.
_MOST_CG_ROUNDS = 3000
_ROUNDING = 1e-9
_LEAK = 1e-12
"""A group that hangs on edges of weight 1e-20 makes I − S singular in floats. Losing this much a hop prevents it."""


@dataclass(frozen=True, eq=False)
class ScaledRows:
    """A matrix without negative entries, as each row's shares and the log of its total (−∞ for a row of zeros)."""

    shares: Floats
    log_totals: Floats

    @classmethod
    def of(cls, values: Floats, log_scale: Floats | float = 0.0) -> Self:
        # For two classes, adding is quicker than the product, which wakes threads that then wait busily.
        totals = values[:, 0] + values[:, 1] if values.shape[1] == 2 else values @ np.ones(values.shape[1])
        with np.errstate(divide="ignore"):
            return cls(values / np.where(totals > 0, totals, 1)[:, None], np.log(totals) + log_scale)

    @property
    def reached(self) -> Mask:
        return self.log_totals > -np.inf

    def values(self, log_scale: Floats | float = 0.0) -> Floats:
        """The plain matrix, in units of exp(`log_scale`)."""
        return self.shares * np.exp(self.log_totals - log_scale)[:, None]

    def change_from(self, before: "ScaledRows") -> float:
        """The largest change of an entry, as a part of its row's total."""
        scale = _larger(self.log_totals, before.log_totals)
        return float(np.abs(self.values(scale) - before.values(scale)).max())


def one_hot(codes: Ints, n_classes: int) -> Floats:
    """Y: a 1 in the column of each given label."""
    return (codes[:, None] == np.arange(n_classes)).astype(float)


def leaders(scores: Floats, codes: Ints) -> Ints:
    """Each point's given label, or else its best class so far."""
    return np.where(codes >= 0, codes, np.where(scores.any(axis=1), scores.argmax(axis=1), UNDECIDED))


def _larger(a: Floats, b: Floats) -> Floats:
    larger = np.maximum(a, b)
    return np.where(larger > -np.inf, larger, 0)


def propagate(S: sparse.csr_array, alpha: float, F: ScaledRows, source: Floats) -> ScaledRows:
    """α S F + source."""
    result = ScaledRows.of(alpha * (S @ F.values()) + source)
    faint = F.reached & (F.log_totals + np.log(alpha) < _SAFE_LOG)
    if faint.any():
        rows = np.flatnonzero((S @ faint > 0) & (result.log_totals < 2 * _SAFE_LOG))
        exact = _propagate_in_logs(S[rows], alpha, F, source[rows])
        result.shares[rows], result.log_totals[rows] = exact.shares, exact.log_totals
    return result


def _propagate_in_logs(S: sparse.csr_array, alpha: float, F: ScaledRows, source: Floats) -> ScaledRows:
    """Each row is summed in units of its own largest term. This is four times slower, but cannot underflow."""
    terms, lengths = np.log(S.data) + np.log(alpha) + F.log_totals[S.indices], np.diff(S.indptr)
    largest = np.full(len(lengths), -np.inf)
    largest[lengths > 0] = np.maximum.reduceat(terms, S.indptr[:-1][lengths > 0])
    own = ScaledRows.of(source)
    scale = _larger(largest, own.log_totals)
    scaled = sparse.csr_array((np.exp(terms - np.repeat(scale, lengths)), S.indices, S.indptr), shape=S.shape)
    return ScaledRows.of(scaled @ F.shares + own.values(scale), scale)


def hops_from(S: sparse.csr_array, starts: Ints, most: float = np.inf) -> Floats:
    """The fewest edges from any of `starts` to each point; ∞ where no path of at most `most` edges leads."""
    return csgraph.dijkstra(S, indices=starts, unweighted=True, min_only=True, limit=most)


class Rounds:
    """F(0) = Y and F(t + 1) = α S F(t) + (1 − α) Y. A round is computed only when it, or a later one, is asked for."""

    def __init__(self, S: sparse.csr_array, alpha: float, Y: Floats) -> None:
        self.S, self.alpha, self.Y = S, alpha, Y
        self._t, self._source = 0, (1 - alpha) * Y
        self._before = self._F = ScaledRows.of(Y)

    def after(self, t: int) -> ScaledRows:
        assert t >= self._t, "Earlier rounds are not kept."
        while self._t < t:
            self._before, self._F = self._F, propagate(self.S, self.alpha, self._F, self._source)
            self._t += 1
        return self._F

    def change(self, t: int) -> float:
        """The most that round t changes a score, as a part of its row's total."""
        return self.after(t).change_from(self._before)

    def surely_changing_until(self, hops: Floats, last_round: int, tol: float) -> int:
        """Up to this round, every round's change is above `tol`. `hops` counts the edges from the labels.

        It is enough to follow the farthest point. As S is symmetric, its row of (αS)^t Y comes from walks that start
        there, and in a large graph few points lie on a walk that can meet a label in time.
        """
        far = np.where(np.isfinite(hops), hops, -1).argmax(axis=0, keepdims=True)
        arrival = int(hops[far[0]])  # Until then each round reaches a new point, whose scores change wholly.
        between = np.flatnonzero(hops + hops_from(self.S, far, last_round) <= last_round)
        if not 0 < len(between) < len(hops) / 2:
            return arrival
        hop, Y = self.alpha * self.S[between][:, between], self.Y[between]
        labeled, walks = np.flatnonzero(Y.any(axis=1)), (between == far).astype(float)
        scores = arrived = walks[labeled] @ Y[labeled]
        for t in range(1, last_round + 1):
            walks = hop @ walks
            before, arrived = arrived, walks[labeled] @ Y[labeled]
            change = arrived - self.alpha * before
            total, scores = scores.sum(), scores + change
            too_small_to_tell = (tol + _ROUNDING) * max(total, scores.sum()) + np.exp(2 * _SAFE_LOG)
            if t > arrival and np.abs(change).max() <= too_small_to_tell:
                return t - 1
        return last_round


def limit(S: sparse.csr_array, alpha: float, source: Floats) -> tuple[ScaledRows, bool]:
    """The F with F = α S F + source, for a symmetric S with α‖S‖ ≤ 1, and whether the solver converged.

    A solver is accurate only down to some fraction of its largest value. The rows above that are kept, and the
    others are solved again in smaller units, with the kept rows as their source.
    """
    F, converged, alpha = ScaledRows.of(np.zeros_like(source)), True, min(alpha, 1 - _LEAK)
    n_parts, parts = csgraph.connected_components(S, connection="strong")  # As S is symmetric, and much quicker.
    fed = np.bincount(parts, source.any(axis=1), n_parts) > 0
    rows = np.flatnonzero(fed[parts])
    direct = len(rows) <= 500 or _is_dense(S) or _is_thin(S, parts)
    while len(rows):
        is_all = len(rows) == len(source)
        inflow = ScaledRows.of(source) if is_all else propagate(S[rows], alpha, F, source[rows])
        scale = inflow.log_totals.max()
        system = sparse.eye_array(len(rows), format="csr") - alpha * (S if is_all else S[rows][:, rows])
        if direct:
            solution, trusted_down_to = _factor_and_solve(system, inflow.values(scale)), 1e-200
        else:
            results = [cg(system, b, rtol=1e-13, maxiter=_MOST_CG_ROUNDS) for b in inflow.values(scale).T]
            solution, trusted_down_to = np.column_stack([x for x, _ in results]), 1e-6
            converged &= not any(failed for _, failed in results)
        found = ScaledRows.of(np.maximum(solution, 0), scale)
        kept = found.log_totals >= found.log_totals.max() + np.log(trusted_down_to)
        F.shares[rows[kept]], F.log_totals[rows[kept]] = found.shares[kept], found.log_totals[kept]
        rows = rows[~kept]
    return F, converged


def walk_matrix(W: sparse.csr_array, Y: Floats) -> sparse.csr_array:
    """P = D⁻¹W, which averages a point's neighbors, with rows of zeros for the labeled points."""
    degrees = W.sum(axis=1)
    free = ~Y.any(axis=1) & (degrees > 0)
    return sparse.diags_array(free / np.where(free, degrees, 1)).tocsr() @ W


def harmonic_limit(graph: Graph, Y: Floats) -> tuple[ScaledRows, bool]:
    """(13.17) in its symmetric form: g = D^½ f solves g_u = S_uu g_u + S_ul g_l, and has the same shares as f."""
    free = np.flatnonzero(~Y.any(axis=1))
    if len(free) == 0:
        return ScaledRows.of(Y), True
    S = graph.normalized()[free]
    g, converged = limit(S[:, free], 1, S @ (np.sqrt(graph.degrees)[:, None] * Y))
    f = Y.copy()
    f[free] = g.shares
    return ScaledRows.of(f), converged


def _is_dense(S: sparse.csr_array) -> bool:
    return S.nnz > 0.1 * S.shape[0] ** 2


def _is_thin(S: sparse.csr_array, parts: Ints) -> bool:
    """Whether cuts of about √n points split the graph, as in a plane. Only then do its LU factors stay sparse."""
    order = np.arange(len(parts))
    # The rings around a point in the middle are longer than any cut needs to be, so the second try starts at the rim.
    for _ in range(2):
        hops = hops_from(S, order[np.unique(parts[order], return_index=True)[1]]).astype(np.int64)
        widest = np.unique(hops * len(parts) + parts, return_counts=True)[1].max()
        if widest**2 <= 40 * len(parts):
            return True
        order = np.argsort(-hops, kind="stable")
    return False


def _factor_and_solve(system: sparse.csr_array, right: Floats) -> Floats:
    # Without pivoting, the substitutions only add terms of one sign, so even tiny entries come out accurate.
    if _is_dense(system):
        return linalg.cho_solve(linalg.cho_factor(system.toarray(), check_finite=False), right, check_finite=False)
    # The factors of a thin graph have few dense blocks, so SuperLU's wide panels only cost time.
    factors = splu(
        system.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1, options={"SymmetricMode": True}
    )
    return factors.solve(right)
