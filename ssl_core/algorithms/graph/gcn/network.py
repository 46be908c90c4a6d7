"""The two layers Z = softmax(Â relu(Â X W₀) W₁), and the gradient of their loss."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ssl_core.algorithms.neural.network import softmax
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.graphs import Graph


def mixing_matrix(weights: sparse.csr_array) -> sparse.csr_array:
    """Â = D̃^-½ (A + I) D̃^-½, where D̃ holds the degrees of A + I."""
    return Graph(sparse.csr_array(weights + sparse.eye_array(weights.shape[0])), np.nan).normalized()


class Pass(NamedTuple):
    """The values on the way through the network, each with a row per node."""

    X: Any
    sent: Floats
    """X W₀, which a node sends to its neighbors in the first layer."""
    H: Floats
    votes: Floats
    """H W₁, which it sends in the second."""
    Z: Floats
    gain: float = 1.0
    """By this, dropout has enlarged the hidden units that it kept."""


class Layers:
    """W₀ and W₁ are views of the vector `theta`. They begin as Glorot and Bengio's random numbers."""

    def __init__(self, A_hat: Any, X: Any, n_hidden: int, n_classes: int, random: np.random.Generator) -> None:
        self.A_hat, self.X, self._random = A_hat.astype(X.dtype), X, random
        shapes = (X.shape[1], n_hidden), (n_hidden, n_classes)
        blocks = [random.uniform(-1, 1, shape).ravel() * np.sqrt(6 / sum(shape)) for shape in shapes]
        self.theta = np.concatenate(blocks).astype(X.dtype)
        self.W0, self.W1 = map(np.reshape, np.split(self.theta, [len(blocks[0])]), shapes)

    def forward(self, dropout: float = 0.0) -> Pass:
        """Dropout spares dense features: a point in the plane without one coordinate is another point."""
        X, gain = self.X, 1 / (1 - float(dropout))
        if dropout and sparse.issparse(X):
            X = sparse.csr_array((X.data * self._kept(X.nnz, dropout) * gain, X.indices, X.indptr), X.shape)
        sent = X @ self.W0
        H = np.maximum(self.A_hat @ sent, 0)
        if dropout:
            H = H * self._kept(H.shape, dropout) * gain
        votes = H @ self.W1
        return Pass(X, sent, H, votes, softmax(self.A_hat @ votes), gain)

    def _kept(self, shape: Any, dropout: float) -> Any:
        return self._random.random(shape, np.float32) >= dropout

    def gradient(self, now: Pass, codes: Ints, decay: float) -> Floats:
        """Of `label_loss` + ½ decay ‖W₀‖², along `theta`. Â is its own transpose."""
        labeled = np.flatnonzero(codes >= 0)
        errors = np.zeros(now.Z.shape, now.Z.dtype)
        errors[labeled] = now.Z[labeled]
        errors[labeled, codes[labeled]] -= 1
        at_votes = self.A_hat @ (errors / len(labeled))
        at_sent = self.A_hat @ ((at_votes @ self.W1.T) * (now.H > 0) * now.gain)
        return np.concatenate([(now.X.T @ at_sent + decay * self.W0).ravel(), (now.H.T @ at_votes).ravel()])


def label_loss(Z: Floats, codes: Ints) -> float:
    """The mean cross-entropy of the labeled nodes."""
    return float(-np.log(Z[codes >= 0, codes[codes >= 0]]).mean())
