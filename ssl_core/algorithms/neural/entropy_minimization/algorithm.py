"""Entropy minimization (Grandvalet and Bengio 2004)."""

from dataclasses import dataclass

from numpy.random import Generator

from ssl_core.algorithms.neural.entropy_minimization import narration
from ssl_core.algorithms.neural.entropy_minimization.inside import VIEWS
from ssl_core.algorithms.neural.network import Network, Task, entropy
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats


@dataclass(eq=False, repr=False, kw_only=True)
class EntropyMinimization(NeuralClassifier):
    """A network that pays for the entropy of its predictions at the unlabeled points.

    Parameters
    ----------
    weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state
        As for every neural method: see `NeuralClassifier`.
    """

    guide = narration.GUIDE
    narrator = narration.Narrator
    inside = VIEWS

    weight: float = 0.5

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        p = teacher.probabilities(U)  # 3
        return Task(entropy, U, p, U, p)  # 4
