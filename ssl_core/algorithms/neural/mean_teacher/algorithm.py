"""Mean Teacher (Tarvainen and Valpola 2017)."""

from dataclasses import dataclass

from numpy.random import Generator

from ssl_core.algorithms.neural.mean_teacher import narration
from ssl_core.algorithms.neural.network import Network, Task, noisy, squared_difference
from ssl_core.algorithms.neural.training import NeuralClassifier
from ssl_core.arrays import Floats


@dataclass(eq=False, repr=False, kw_only=True)
class MeanTeacher(NeuralClassifier):
    """The Π-model with targets from a teacher, whose weights are a moving average of the student's.

    The teacher also gives the answer.

    Parameters
    ----------
    decay : float, default=0.5
        The share α of its own weights that the teacher keeps at each update. The paper's 0.99 is for far longer
        training: in 600 updates, a slow teacher holds the student to its early mistakes.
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

    decay: float = 0.5
    noise: float = 0.3
    final_noise: float = 0.3
    weight: float = 15.0
    ramp: float = 0.02

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        sigma = self.noise * (1 - (1 - self.final_noise) * progress)
        first, second = noisy(U, sigma, random), noisy(U, sigma, random)  # 3
        q = teacher.probabilities(first)  # 4
        return Task(squared_difference, second, q, first, q)  # 5

    def _teacher(self, earlier: Network, student: Network) -> Network:
        alpha = float(self.decay)
        return Network(student.sizes, student.theta + alpha * (earlier.theta - student.theta))  # 8
