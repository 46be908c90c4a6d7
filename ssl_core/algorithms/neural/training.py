"""The training loop that all the neural methods share. Each of them adds only its task for the unlabeled points."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from sklearn.base import clone
from sklearn.utils import check_random_state

from ssl_core.algorithms.neural import narration
from ssl_core.algorithms.neural.narration import Narrator, Update
from ssl_core.algorithms.neural.network import Adam, Network, NetworkField, Task, Units, attempt, cross_entropy, ramp_up
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Classifier
from ssl_core.inside import Moment
from ssl_core.panes import Objective
from ssl_core.params import AUTO
from ssl_core.recording import Recording
from ssl_core.steps import Steps
from ssl_core.text import Text


@dataclass(eq=False, repr=False, kw_only=True)
class NeuralClassifier(Classifier):
    """Two hidden layers of ReLUs, trained by Adam on cross-entropy + w(t) · a term on the unlabeled points.

    Parameters
    ----------
    weight : float
        The full weight w of the unlabeled term. With 0, this is the supervised counterpart.
    ramp : float
        The share of the updates over which w(t) rises, as a square, from 0 to `weight`.
    n_updates : int
    learning_rate : float or "auto"
        "auto" is 0.03 in a plane, and falls as the root of the number of features, since each has weights that move.
    hidden_units : int
        The width of each hidden layer.
    batch_size : int
        An update sees at most this many labeled points, and as many unlabeled ones, drawn at random.
    random_state : int, RandomState or None
        Gives the first weights, which are the same for every method, and the batches and the noise.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        The given labels, and the network's class for each unlabeled point.
    """

    narrator: ClassVar[type[Narrator]]

    weight: float = 1.0
    ramp: float = 0.5
    n_updates: int = 600
    learning_rate: float | str = AUTO
    hidden_units: int = 32
    batch_size: int = 256
    random_state: Any = 0

    _units = None  # A counterpart is given those of all points.

    def _steps(self, X: Floats, codes: Ints) -> Steps:
        units, T = self._units or Units.of(X), self.n_updates
        Z, Y = units.inward(X).astype(np.float32), np.eye(len(self.classes_), dtype=np.float32)[codes]
        D_l, D_u = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
        # The labels have a stream of their own, so that the supervised counterpart gets the same batches.
        for_labels, random = np.random.default_rng(check_random_state(self.random_state).randint(2**31)).spawn(2)
        sizes = (X.shape[1], self.hidden_units, self.hidden_units, len(self.classes_))
        teacher = student = Network.random(sizes, for_labels)  # 1
        adam = Adam(student.theta, self._rate)
        tell = self.narrator(X, codes, units, self.get_params())
        yield tell.start
        for t in range(T + 1):  # 2
            teacher = self._teacher(teacher, student)
            B_l, B_u = self._batch(D_l, for_labels), self._batch(D_u, random)
            tasks = [Task(cross_entropy, Z[B_l], Y[B_l], Z[B_l], Y[B_l])]
            if len(B_u):
                tasks.append(self._task(teacher, Z[B_u], t / T, random))  # The method's own lines
            w = float(self.weight) * ramp_up(t, T, self.ramp)  # Raise w along the ramp
            attempts, gradient = attempt(student, tasks, [1, w][: len(tasks)])  # The gradient of L_l + w · L_u
            yield from tell.update(Update(t, w, student, teacher, B_u, tasks[-1], attempts))
            if t < T:
                adam.step(gradient)
        self._field = NetworkField(units, sizes, teacher.theta)
        predicted = self._field.scores(X).argmax(axis=1)
        if len(D_u) and (overruled := int((predicted[D_l] != codes[D_l]).sum())):
            self._warn(narration.contradicts(overruled))
        yield tell.done
        return np.where(codes >= 0, codes, predicted)

    def _task(self, teacher: Network, U: Floats, progress: float, random: Generator) -> Task:
        """What is asked of the network at the unlabeled points `U`. `progress` runs from 0 to 1."""
        raise NotImplementedError

    def _teacher(self, earlier: Network, student: Network) -> Network:
        """The network that gives the targets and the answer. Most methods teach themselves."""
        return student

    def _settle(self, X: Floats, codes: Ints, inputs: dict[str, Any]) -> None:
        self._rate: Any = self._choose("learning_rate", lambda: 0.03 * min(2 / X.shape[1], 1) ** 0.5)

    def _batch(self, rows: Ints, random: Generator) -> Ints:
        return rows if len(rows) <= self.batch_size else random.choice(rows, self.batch_size, replace=False)

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`."""
        X = self._check_new(X)
        return self._field.scores(X)

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        return narration.explain(log, index, point, cls.narrator.reason)

    @classmethod
    def objective(cls, moment: Moment) -> Objective:
        return narration.objective(moment, *cls.narrator.term)

    def counterpart(self) -> Any:
        """The same network from the same weights, without the unlabeled term."""
        return clone(self).set_params(weight=0)

    def _counterpart_among(self, X: Floats) -> Any:
        model = self.counterpart()
        model._units = Units.of(X)
        return model
