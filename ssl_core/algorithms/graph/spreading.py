"""How far scores spread along a graph, and the limit that they tend to."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import cg, splu

from ssl_core.algorithms.graph.scores import Scores
from ssl_core.arrays import Floats, Ints

_MOST_CG_ROUNDS = 3000
_PRODUCTS_TO_PLAY = 100_000_000  # About half a second.
_LEAK = 1e-12
"""A group that hangs on edges of weight 1e-20 makes I − S singular in floats. Losing this much a hop prevents it."""


def hops_from(S: sparse.csr_array, starts: Ints, most: float = np.inf) -> Floats:
    """The fewest edges from any of `starts` to each point; ∞ where no path of at most `most` edges leads."""
    return csgraph.dijkstra(S, indices=starts, unweighted=True, min_only=True, limit=most)


def rounds_worth_playing(W: sparse.csr_array, n_classes: int) -> int:
    return int(np.clip(_PRODUCTS_TO_PLAY // max(1, W.nnz * n_classes), 10, 2000))


def limit(S: sparse.csr_array, alpha: float, source: Floats) -> tuple[Scores, bool]:
    """The F with F = α S F + source, for a symmetric S with α‖S‖ ≤ 1, and whether the solver converged.

    A solver is accurate only down to some fraction of its largest value. The rows above that are kept, and the
    others are solved again in smaller units, with the kept rows as their source.
    """
    shares, log_totals = np.zeros_like(source), np.full(len(source), -np.inf)
    converged, alpha = True, min(alpha, 1 - _LEAK)
    n_parts, parts = csgraph.connected_components(S, connection="strong")  # As S is symmetric, and much quicker.
    fed = np.bincount(parts, source.any(axis=1), n_parts) > 0
    rows = np.flatnonzero(fed[parts])
    direct = len(rows) <= 500 or _is_dense(S) or _is_thin(S, parts)
    while len(rows):
        is_all = len(rows) == len(source)
        inflow = Scores(source) if is_all else alpha * (S[rows] @ Scores(shares, log_totals)) + Scores(source[rows])
        scale = inflow.log_totals.max()
        system = sparse.eye_array(len(rows), format="csr") - alpha * (S if is_all else S[rows][:, rows])
        if direct:
            solution, trusted_down_to = _factor_and_solve(system, inflow.values(scale)), 1e-200
        else:
            results = [cg(system, b, rtol=1e-13, maxiter=_MOST_CG_ROUNDS) for b in inflow.values(scale).T]
            solution, trusted_down_to = np.column_stack([x for x, _ in results]), 1e-6
            converged &= not any(failed for _, failed in results)
        found = Scores(np.maximum(solution, 0), np.full(len(rows), scale))
        kept = found.log_totals >= found.log_totals.max() + np.log(trusted_down_to)
        shares[rows[kept]], log_totals[rows[kept]] = found.shares[kept], found.log_totals[kept]
        rows = rows[~kept]
    return Scores(shares, log_totals), converged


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
