"""Virtual adversarial training (Miyato et al. 2018)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ssl_core.algorithms.neural.network import Network, Task, divergence, softmax
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.algorithms.neural.vat import narration
from ssl_core.arrays import Floats, Ints
from ssl_core.params import AUTO

_XI = 0.01
"""The length of the probe along the random direction."""


@dataclass(eq=False, repr=False, kw_only=True)
class VAT(NeuralClassifier):
    """A network that must keep its prediction when an unlabeled point is shifted in the worst direction.

    Parameters
    ----------
    epsilon : float or "auto", default="auto"
        The length of the shift, in standard deviations of the data. "auto" is 0.18 √features.
    weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state
        As for every neural method: see `NeuralClassifier`.
    """

    guide = narration.GUIDE
    narrator = narration.Narrator
    inside = narration.VIEWS

    epsilon: float | str = AUTO
    ramp: float = 0.2

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        logits = teacher.forward(U)[-1]
        q = softmax(logits)  # 3
        d = _XI * _unit(random.standard_normal(U.shape, np.float32))  # 4
        g = _power_step(teacher, U + d, logits, q)  # 5
        r = float(self._epsilon) * _unit(np.where(g.any(axis=1, keepdims=True), g, d))  # 6
        return Task(divergence, U + r, q, U, q)  # 7

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        super()._settle(X, codes, inputs)
        self._epsilon: Any = self._choose("epsilon", lambda: 0.18 * X.shape[1] ** 0.5)


def _power_step(network: Network, probes: Floats, logits: Floats, q: Floats) -> Floats:
    """The gradient of KL(q ‖ p) at the probes, to first order in their distance from the points.

    Its slope along the logits is p − q, which a subtraction would lose to rounding wherever the network is sure.
    The power method leaves the sign to chance. Here it is the one that lowers the likeliest class's probability.
    """
    values = network.forward(probes)
    change = values[-1] - logits
    change -= np.take_along_axis(change, q.argmax(axis=1)[:, None], axis=1)
    others_gain = (q * change).sum(axis=1, keepdims=True)
    return network.input_gradient(values, q * (change - others_gain) * np.sign(others_gain))


def _unit(rows: Floats) -> Floats:
    """The lengths are taken in double precision, since a sure network's gradients are too small to square."""
    return (rows / np.linalg.norm(rows.astype(float), axis=1, keepdims=True)).astype(rows.dtype)
