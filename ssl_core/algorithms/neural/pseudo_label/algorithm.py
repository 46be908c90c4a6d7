"""Pseudo-label (Lee 2013), with the confidence threshold that later work added."""

from typing import Any

from numpy.random import Generator

from ssl_core.algorithms.neural.network import Network, Task, confident, cross_entropy
from ssl_core.algorithms.neural.pseudo_label import narration
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats
from ssl_core.params import AUTO


class PseudoLabel(NeuralClassifier):
    """A network that is trained on its own confident guesses, which it makes anew at every update.

    Parameters
    ----------
    threshold : float, default=0.95
        A guess becomes a target when its probability is above this.
    weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state
        As for every neural method: see `NeuralClassifier`.
    """

    guide = narration.GUIDE
    narrator = narration.Narrator
    explain = staticmethod(narration.explain)
    objective = staticmethod(narration.objective)

    def __init__(
        self,
        *,
        threshold: float = 0.95,
        weight: float = 1.0,
        ramp: float = 0.5,
        n_updates: int = 600,
        learning_rate: float | str = AUTO,
        hidden_units: int = 32,
        batch_size: int = 256,
        random_state: Any = 0,
    ) -> None:
        super().__init__(weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state)
        self.threshold = threshold

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        p = teacher.probabilities(U)  # Line 3
        y_hat = confident(p, self.threshold)  # Line 4
        return Task(cross_entropy, U, y_hat, U, p)  # Line 5
