"""Entropy minimization (Grandvalet and Bengio 2004)."""

from typing import Any

from numpy.random import Generator

from ssl_core.algorithms.neural.entropy_minimization import narration
from ssl_core.algorithms.neural.network import Network, Task, entropy
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats
from ssl_core.params import AUTO


class EntropyMinimization(NeuralClassifier):
    """A network that pays for the entropy of its predictions at the unlabeled points.

    Parameters
    ----------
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
        weight: float = 0.5,
        ramp: float = 0.5,
        n_updates: int = 600,
        learning_rate: float | str = AUTO,
        hidden_units: int = 32,
        batch_size: int = 256,
        random_state: Any = 0,
    ) -> None:
        super().__init__(weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state)

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        p = teacher.probabilities(U)  # Line 3
        return Task(entropy, U, p, U, p)  # Line 4
