"""The Π-model (Laine and Aila 2017)."""

from dataclasses import dataclass

from numpy.random import Generator

from ssl_core.algorithms.neural.network import Network, Task, noisy, squared_difference
from ssl_core.algorithms.neural.pi_model import narration
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats


@dataclass(eq=False, repr=False, kw_only=True)
class PiModel(NeuralClassifier):
    """A network that must predict the same for two noisy copies of each unlabeled point.

    Parameters
    ----------
    noise : float, default=0.3
        The standard deviation of the Gaussian noise at the start, in standard deviations of the data.
    final_noise : float, default=0.3
        The noise shrinks evenly to this share of itself by the last update. With 1 it stays, as in the paper.
    weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state
        As for every neural method: see `NeuralClassifier`.
    """

    guide = narration.GUIDE
    narrator = narration.Narrator
    inside = narration.VIEWS

    noise: float = 0.3
    final_noise: float = 0.3
    weight: float = 15.0
    ramp: float = 0.1

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        sigma = self.noise * (1 - (1 - self.final_noise) * progress)
        first, second = noisy(U, sigma, random), noisy(U, sigma, random)  # 3
        q = teacher.probabilities(first)  # 4
        return Task(squared_difference, second, q, first, q)  # 5
