"""A small ReLU network with its gradients, the losses that it is trained on, and Adam."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.fields import Field

_LEAST_LOG = -30.0
"""Smaller probabilities change nothing, and their squares are subnormal numbers, on which a processor is very slow."""
_DIFFERENT_UNITS = 15
"""Features whose standard deviations differ by more than this factor are taken to have different units."""


@dataclass(frozen=True, eq=False)
class Units:
    """The network sees (x − center) / size, so that its learning rate and its noise suit data of any scale."""

    center: Floats
    size: Floats

    @classmethod
    def of(cls, X: Floats) -> Self:
        """One size for all features keeps the plot's distances. Features of different units each get their own."""
        center, extent = X.mean(axis=0), np.ptp(X, axis=0)
        varies = extent > 0
        if not varies.any():
            return cls(X[0], np.ones(X.shape[1]))
        deviations = ((X - center) / np.where(varies, extent, 1)).std(axis=0) * extent
        largest = deviations.max()
        if largest > _DIFFERENT_UNITS * np.quantile(deviations[varies], 0.25, method="lower"):
            return cls(np.where(varies, center, X[0]), np.where(varies, deviations, largest))
        shared = largest * np.sqrt(np.mean((deviations[varies] / largest) ** 2))
        return cls(np.where(varies, center, X[0]), np.full(X.shape[1], shared))

    def inward(self, X: Floats) -> Floats:
        return (X - self.center) / self.size

    def outward(self, Z: Floats) -> Floats:
        return Z * self.size + self.center


def softmax(logits: Floats) -> Floats:
    # NumPy reduces a few long columns far more quickly than many short rows.
    columns = np.asfortranarray(logits)
    odds = np.exp(np.maximum(columns - columns.max(axis=1, keepdims=True), _LEAST_LOG))
    return odds / odds.sum(axis=1, keepdims=True)


class Network:
    """Layers of the given `sizes`, from the features to the classes. Their weights are views of the vector `theta`."""

    def __init__(self, sizes: tuple[int, ...], theta: Floats) -> None:
        self.sizes, self.theta = sizes, theta
        self.layers: list[tuple[Floats, Floats]] = []
        for inputs, outputs in pairwise(sizes):
            block, theta = np.split(theta, [(inputs + 1) * outputs])
            self.layers.append((block[:-outputs].reshape(inputs, outputs), block[-outputs:]))

    @classmethod
    def random(cls, sizes: tuple[int, ...], random: np.random.Generator) -> Self:
        """In single precision, which trains about twice as quickly."""
        blocks = [random.uniform(-1, 1, (inputs + 1) * outputs) / inputs**0.5 for inputs, outputs in pairwise(sizes)]
        return cls(sizes, np.concatenate(blocks).astype(np.float32))

    def forward(self, Z: Floats) -> list[Floats]:
        """The values of every layer, from the input `Z` to the logits."""
        values = [Z]
        for W, b in self.layers:
            values.append(values[-1] @ W + b)
            if len(values) <= len(self.layers):
                values[-1] *= values[-1] > 0
        return values

    def probabilities(self, Z: Floats) -> Floats:
        return softmax(self.forward(Z)[-1])

    def _backward(self, values: list[Floats], slope: Floats) -> list[Floats]:
        """From a loss's slope along the logits, its slope along every layer's sums."""
        slopes = [slope]
        for (W, _), hidden in zip(self.layers[:0:-1], values[-2:0:-1], strict=True):
            slopes.insert(0, (slopes[0] @ W.T) * (hidden > 0))
        return slopes

    def weight_gradient(self, values: list[Floats], slope: Floats) -> Floats:
        ones = np.ones(len(slope), slope.dtype)
        pairs = zip(values, self._backward(values, slope), strict=False)
        return np.concatenate([part for below, above in pairs for part in ((below.T @ above).ravel(), ones @ above)])

    def input_gradient(self, values: list[Floats], slope: Floats) -> Floats:
        return self._backward(values, slope)[0] @ self.layers[0][0].T


@dataclass(frozen=True, eq=False)
class NetworkField(Field):
    """A network's class probabilities, in double precision."""

    units: Units
    sizes: tuple[int, ...]
    theta: Floats

    @property
    def network(self) -> Network:
        return Network(self.sizes, self.theta.astype(float))

    def scores(self, X: Floats) -> Floats:
        return self.network.probabilities(self.units.inward(X))


Loss = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From predictions p and fixed targets q, one row a point: each point's loss, and its slope along the logits."""


def cross_entropy(p: Floats, q: Floats) -> tuple[Floats, Floats]:
    """A target of all zeros leaves its point out."""
    return -(q * np.log(p)).sum(axis=1), p * q.sum(axis=1, keepdims=True) - q


def divergence(p: Floats, q: Floats) -> tuple[Floats, Floats]:
    """KL(q ‖ p)."""
    return np.maximum((q * np.log(q / p)).sum(axis=1), 0), p - q


def entropy(p: Floats, q: Floats) -> tuple[Floats, Floats]:
    """It has no use for a target."""
    log_p = np.log(p)
    H = -(p * log_p).sum(axis=1, keepdims=True)
    return H[:, 0], -p * (log_p + H)


def squared_difference(p: Floats, q: Floats) -> tuple[Floats, Floats]:
    gap = p - q
    return (gap * gap).sum(axis=1), 2 * p * (gap - (p * gap).sum(axis=1, keepdims=True))


class Task(NamedTuple):
    """At `places`, the network's predictions are judged by `loss` against `targets`, which take no gradient."""

    loss: Loss
    places: Floats
    targets: Floats
    sources: Floats
    guesses: Floats
    """The targets were made from these predictions, which were read at `sources`."""


def confident(p: Floats, threshold: float) -> Floats:
    """A one-hot row for each prediction whose confidence is above the threshold, and zeros for the others."""
    return np.eye(p.shape[1], dtype=p.dtype)[p.argmax(axis=1)] * (p.max(axis=1, keepdims=True) > threshold)


def noisy(Z: Floats, deviation: float, random: np.random.Generator) -> Floats:
    return Z + float(deviation) * random.standard_normal(Z.shape, np.float32)


class Attempt(NamedTuple):
    """How a network did at a task, point by point."""

    predictions: Floats
    losses: Floats

    @property
    def mean(self) -> float:
        return float(self.losses.mean()) if len(self.losses) else 0.0


def attempt(network: Network, tasks: list[Task], weights: list[float]) -> tuple[list[Attempt], Floats]:
    """The attempt at each task, and the gradient of the weighted sum of their mean losses."""
    values = network.forward(np.concatenate([task.places for task in tasks]))
    p, attempts, slopes = softmax(values[-1]), [], []
    for task, weight in zip(tasks, weights, strict=True):
        own, p = p[: len(task.places)], p[len(task.places) :]
        losses, slope = task.loss(own, task.targets)
        attempts.append(Attempt(own, losses))
        slopes.append(slope * (weight / len(own)))
    return attempts, network.weight_gradient(values, np.concatenate(slopes))


class Adam:
    """Kingma and Ba's optimizer with its usual constants. It changes `theta` in place."""

    def __init__(self, theta: Floats, rate: float) -> None:
        self._theta, self._rate, self._steps = theta, rate, 0
        self._mean, self._square = np.zeros(len(theta)), np.zeros(len(theta))

    def step(self, gradient: Floats) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (np.square(gradient, dtype=float) - self._square)
        size = np.sqrt(self._square / (1 - 0.999**self._steps))
        self._theta -= self._rate / (1 - 0.9**self._steps) * self._mean / (size + 1e-8)


def ramp_up(t: int, n_updates: int, share: float) -> float:
    """From 0 to 1, as a square, over that share of the updates."""
    return 1.0 if t >= share * n_updates else float(t / (share * n_updates)) ** 2
