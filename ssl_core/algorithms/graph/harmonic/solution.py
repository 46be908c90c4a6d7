"""The arithmetic beside the loop: the random walk, its exact limit, the energy and the class mass."""

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.scores import Scores
from ssl_core.algorithms.graph.spreading import limit
from ssl_core.arrays import Floats
from ssl_core.solvers.graphs import NEGLIGIBLE, Graph


def walk_matrix(W: sparse.csr_array, Y: Floats) -> sparse.csr_array:
    """P = D⁻¹W, which averages a point's neighbors, with rows of zeros for the labeled points."""
    degrees = W.sum(axis=1)
    free = ~Y.any(axis=1) & (degrees > 0)
    return sparse.diags_array(free / np.where(free, degrees, 1)).tocsr() @ W


def harmonic_limit(graph: Graph, Y: Floats) -> tuple[Scores, bool]:
    """(13.17) in its symmetric form: g = D^½ f solves g_u = S_uu g_u + S_ul g_l, and has the same shares as f."""
    free = np.flatnonzero(~Y.any(axis=1))
    if len(free) == 0:
        return Scores(Y), True
    S = graph.normalized()[free]
    g, converged = limit(S[:, free], 1, S @ (np.sqrt(graph.degrees)[:, None] * Y))
    f = Y.copy()
    f[free] = g.shares
    return Scores(f), converged


def filled_evenly(arrived: Floats) -> Floats:
    """The loop keeps only what has arrived from the labels. The classes share the rest of each row evenly."""
    return arrived + np.maximum(1 - arrived.sum(axis=1, keepdims=True), 0) / arrived.shape[1]


def energy(graph: Graph, f: Floats) -> float:
    """Σ W_ij ‖f_i − f_j‖². With two classes, that is (13.12) for the difference of the columns: ±1 at the labels."""
    degrees = graph.degrees
    total = 2 * float((f * (degrees[:, None] * f - graph.weights @ f)).sum())
    return total if total > 1e-14 * degrees.sum() else 0.0  # Less than that is rounding.


def mass_factors(f: Floats, Y: Floats) -> Floats:
    """They bring each class's total over the unlabeled points to its share of the labels, counting one more of each."""
    mass, counts = f[~Y.any(axis=1)].sum(axis=0), Y.sum(axis=0) + 1
    return np.divide(counts / counts.sum() * mass.sum(), mass, out=np.ones(len(mass)), where=mass > NEGLIGIBLE)
