"""What an experiment does, and how it divides the rows."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError

MOST_REPEATS = 1_000


@dataclass(frozen=True)
class Plan:
    split: tuple[float, float, float] = (10, 60, 30)
    """Labeled, unlabeled and test rows, in any unit."""
    repeats: int = 10
    seed: int = 0
    """Repeat r splits with `seed + r`."""
    stratify: bool = True
    labeled: int | None = None
    """Labels per class, in place of the split's labeled share."""
    curve: tuple[int, ...] = ()
    """Labels per class at each point of the curve."""

    def __post_init__(self) -> None:
        shares = self.split
        if len(shares) != 3 or not all(map(math.isfinite, shares)) or min(shares[:2]) <= 0 or shares[2] < 0:
            raise InputError("The split is three shares, such as 10/60/30. Only the last, the test share, may be 0.")
        if not isinstance(self.repeats, Integral) or not 1 <= self.repeats <= MOST_REPEATS:
            raise InputError("The number of repeats must be from 1 to {most}.", most=MOST_REPEATS)
        if not isinstance(self.seed, Integral) or not 0 <= self.seed <= 2**31:
            raise InputError("The seed must be a whole number from 0 to {most}.", most=2**31)
        counts = (*self.curve, 1 if self.labeled is None else self.labeled)
        if not all(isinstance(count, Integral) and count >= 1 for count in counts):
            raise InputError("Label counts are whole numbers from 1, such as 1, 2, 5, 10.")


class Split(NamedTuple):
    labeled: Ints
    unlabeled: Ints
    """With every row whose class is unknown."""
    test: Ints


def parse_counts(words: str) -> tuple[int, ...]:
    counts = words.replace(",", " ").replace("，", " ").split()
    if not all(count.isdecimal() and len(count) < 10 for count in counts):
        raise InputError("Label counts are whole numbers from 1, such as 1, 2, 5, 10.")
    return tuple(sorted(set(map(int, counts))))


def numbered(names: Sequence[str]) -> list[str]:
    """A name that comes again gets a number."""
    return [f"{name} ({names[: i + 1].count(name)})" if name in names[:i] else name for i, name in enumerate(names)]


def setup_names(setups: Sequence[Setup]) -> list[str]:
    """The algorithm's name, with its parameters where it comes more than once."""
    algorithms = [setup.algorithm for setup in setups]

    def name(setup: Setup) -> str:
        settings = ",".join(f"{key}={str(value).lower()}" for key, value in setup.params.items())
        return setup.algorithm + (f":{settings}" if settings and algorithms.count(setup.algorithm) > 1 else "")

    return numbered([name(setup) for setup in setups])


def usual_counts(scene: Scene, plan: Plan) -> tuple[int, ...]:
    """Label counts for a curve that leave at least half of a typical class's training rows unlabeled."""
    known = task_of(scene).groups(scene)
    sizes = np.unique(known[known >= 0], return_counts=True)[1]
    room = np.median(sizes) * sum(plan.split[:2]) / sum(plan.split) / 2 if len(sizes) else 0
    usual = task_of(scene).curve_counts
    return tuple(count for count in usual if count <= max(room, usual[0]))


def one_against_rest(scene: Scene, positive: Collection[str]) -> Scene:
    """Two classes: those of the scene that are named in `positive`, and the rest."""
    chosen = np.array([name in positive for name in scene.classes], dtype=int)
    if chosen.all() or not chosen.any():
        raise InputError("Name some, but not all, of the classes as positive: {names}.", names=list(scene.classes))
    merged = np.append(chosen, -1)
    return replace(scene, classes=("rest", "positive"), labels=merged[scene.labels], truth=merged[scene.truth])


def split_rows(known: Ints, plan: Plan, repeat: int, per_class: int | None) -> Split:
    """One repeat has the same test rows at every label count, and its larger labeled sets hold its smaller ones."""
    rows = np.flatnonzero(known >= 0)
    n_test = _share(len(rows), plan.split[2] / sum(plan.split))
    labeled_share = plan.split[0] / sum(plan.split[:2])
    # These two shuffles are those of two calls to scikit-learn's train_test_split with this seed.
    rows = rows[np.random.RandomState(plan.seed + repeat).permutation(len(rows))]
    sizes = np.bincount(known[rows])
    in_test = np.arange(len(rows)) < n_test
    if plan.stratify:
        in_test = _place_in_class(known[rows]) < np.minimum(_apportion(sizes, n_test), sizes - 1)[known[rows]]
    test, train = rows[in_test], rows[~in_test]
    train = train[np.random.RandomState(plan.seed + repeat).permutation(len(train))]
    n_labeled = _share(len(train), labeled_share)
    if per_class is not None:
        is_labeled = _place_in_class(known[train]) < per_class
    elif plan.stratify:
        quotas = np.maximum(_apportion(np.bincount(known[train]), n_labeled), 1)
        is_labeled = _place_in_class(known[train]) < quotas[known[train]]
    else:
        is_labeled = np.arange(len(train)) < n_labeled
    return Split(train[is_labeled], np.concatenate([train[~is_labeled], np.flatnonzero(known < 0)]), test)


def split_scene(scene: Scene, plan: Plan, repeat: int, per_class: int | None) -> Split:
    """A graph has no test rows, since holding a node out would cut the edges that the others learn by."""
    labeled, unlabeled, test = split = split_rows(task_of(scene).groups(scene), plan, repeat, per_class)
    return split if scene.edges is None else Split(labeled, np.concatenate([unlabeled, test]), test[:0])


def _share(count: int, share: float) -> int:
    return math.ceil(round(count * share, 6))


def _apportion(sizes: Ints, total: int) -> Ints:
    """`total` divided in proportion to `sizes`, by largest remainder."""
    exact: Floats = sizes * total / sizes.sum()
    quotas = exact.astype(int)
    quotas[np.argsort(quotas - exact, kind="stable")[: total - quotas.sum()]] += 1
    return quotas


def _place_in_class(classes: Ints) -> Ints:
    places = np.empty(len(classes), int)
    for label in np.unique(classes):
        places[classes == label] = np.arange((classes == label).sum())
    return places
