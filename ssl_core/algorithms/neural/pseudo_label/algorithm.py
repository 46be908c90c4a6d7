"""Pseudo-label (Lee 2013), with the confidence threshold that later work added."""

from dataclasses import dataclass

from numpy.random import Generator

from ssl_core.algorithms.neural.network import Network, Task, confident, cross_entropy
from ssl_core.algorithms.neural.pseudo_label import narration
from ssl_core.algorithms.neural.pseudo_label.inside import VIEWS
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats


@dataclass(eq=False, repr=False, kw_only=True)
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
    inside = VIEWS

    threshold: float = 0.95

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        p = teacher.probabilities(U)  # 3
        y_hat = confident(p, self.threshold)  # 4
        return Task(cross_entropy, U, y_hat, U, p)  # 5
