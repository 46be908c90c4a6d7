"""FixMatch (Sohn et al. 2020), with Gaussian noise in place of image augmentation."""

from dataclasses import dataclass

from numpy.random import Generator

from ssl_core.algorithms.neural.fixmatch import narration
from ssl_core.algorithms.neural.fixmatch.inside import VIEWS
from ssl_core.algorithms.neural.network import Network, Task, confident, cross_entropy, noisy
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats


@dataclass(eq=False, repr=False, kw_only=True)
class FixMatch(NeuralClassifier):
    """A network that must repeat, on a strongly perturbed copy, its confident guess for a weakly perturbed one.

    Parameters
    ----------
    threshold : float, default=0.95
        A guess becomes a target when its probability is above this.
    weak_noise, strong_noise : float, default=0.05 and 0.4
        The standard deviations of the Gaussian noise at the start, in standard deviations of the data.
    final_noise : float, default=0.3
        Both shrink evenly to this share of themselves by the last update. With 1 they stay, as in the paper.
    weight, ramp, n_updates, learning_rate, hidden_units, batch_size, random_state
        As for every neural method: see `NeuralClassifier`.
    """

    guide = narration.GUIDE
    narrator = narration.Narrator
    inside = VIEWS

    threshold: float = 0.95
    weak_noise: float = 0.05
    strong_noise: float = 0.4
    final_noise: float = 0.3
    weight: float = 2.0
    ramp: float = 0.1

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        share = 1 - (1 - self.final_noise) * progress
        weak, strong = (noisy(U, share * sigma, random) for sigma in (self.weak_noise, self.strong_noise))  # 3
        q = teacher.probabilities(weak)  # 4
        y_hat = confident(q, self.threshold)  # 5
        return Task(cross_entropy, strong, y_hat, weak, q)  # 6
