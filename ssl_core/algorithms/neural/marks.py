"""What the neural methods show on the plot, and the facts that they keep."""

from dataclasses import dataclass

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Facts, Mark


@dataclass(frozen=True, eq=False)
class Copies(Mark, name="copies"):
    """Two noisy copies of each of `points`: `places` (points, 2, features), with their predicted `labels` (points, 2).

    The first gives the target. `pulls` says how far the second's prediction is from that, from 0 to 1.
    """

    lasts = False

    points: Ints
    places: Floats
    labels: Ints
    pulls: Floats
    is_first_weak: bool = False


@dataclass(frozen=True, eq=False)
class Unsure(Mark, name="unsure"):
    """The points whose guess is not above the threshold, and which therefore have no target."""

    lasts = False

    points: Ints


@dataclass(frozen=True, eq=False)
class Losses(Facts):
    """After `t` updates: the two terms on the next batch, and the weight `w` of the second."""

    t: int
    w: float
    labeled: float
    unlabeled: float


@dataclass(frozen=True, eq=False)
class Batch(Facts):
    """The unlabeled points of that batch, a row each. `guesses` gave the `targets`, which judge the `predictions`."""

    points: Ints
    guesses: Floats
    targets: Floats
    predictions: Floats
    losses: Floats
