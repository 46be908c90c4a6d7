"""Generated point clouds. All but the two classroom sets span about ±5, like the blank canvas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.scenes.chance import Chance
from ssl_core.scenes.scene import MOST_POINTS, Feature, Scene, Setup
from ssl_core.text import InputError, Text

Shape = Callable[[Chance, int], Floats]
"""The points of one class before noise."""


@dataclass(frozen=True)
class Generator:
    title: Text
    shapes: tuple[Shape, ...]
    algorithm: str
    points: int = 200
    noise: float = 1.0
    labeled: int = 2
    shares: tuple[float, ...] | None = None
    label_extremes: bool = False
    """Label the lowest points of the first class and the highest of the second, which misleads a plain SVM."""
    label_evenly: bool = False
    """Spread each class's labels evenly along its shape."""
    features: tuple[str, ...] = ("x", "y")
    params: Mapping[str, Any] = field(default_factory=dict)


def _square(left: float) -> Shape:
    return lambda random, n: random.random((n, 2)) + (left, 0)


def _at(*centers: Sequence[float]) -> Shape:
    return lambda random, n: np.array(centers, dtype=float)[np.arange(n) % len(centers)]


def _stretched(center: Sequence[float], along: Sequence[float]) -> Shape:
    return lambda random, n: np.add(center, random.normal((n, 1)) * along)


def _stripes(*places: float) -> Shape:
    return lambda random, n: _at(*((x, 0) for x in places))(random, n) + random.normal((n, 1)) * (0.5, 1.4)


def _arc(center: Sequence[float], radius: float, start: float, turn: float) -> Shape:
    def shape(random: Chance, n: int) -> Floats:
        angle = np.pi * (start + turn * (np.arange(n) + random.random(n)) / n)
        return np.add(center, radius * np.column_stack([np.cos(angle), np.sin(angle)]))

    return shape


def _shore(sign: int) -> Shape:
    """A bar on one side, with every twelfth point on an island that lies as near to the other side's bar."""
    return _at(*((sign * x, 0) for x in np.linspace(1.2, 4.6, 11)), (0, sign * 2))


def _spiral(sign: int) -> Shape:
    def shape(random: Chance, n: int) -> Floats:
        along = np.sqrt(0.03 + 0.97 * (np.arange(n) + random.random(n)) / n)  # The root spaces the points evenly.
        angle = 2.6 * np.pi * along
        return sign * 4.6 * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

    return shape


def _moon_and_band(sign: int) -> Shape:
    """Two views that are independent within the class. Both are tilted, which ties each view's features together."""
    moon = _arc((1.5 * sign, 0.75 * sign), 3, (sign + 1) / 2, 1)
    band = _stretched((sign, -0.9 * sign), (1.4, 1))
    tilt = np.array([[0.87, 0.5], [-0.5, 0.87]])
    return lambda random, n: np.hstack([moon(random, n) @ tilt, band(random, n)])


def _squares(title: Text, offset: float) -> Generator:
    return Generator(title, (_square(0), _square(offset)), "tsvm", points=100, noise=0, labeled=5, label_extremes=True)


_MOONS = (_arc((-1.5, -0.75), 3, 0, 1), _arc((1.5, 0.75), 3, 1, 1))

GENERATORS = {
    "separated": _squares(Text("Separated squares"), 2),
    "overlap": _squares(Text("Touching squares"), 1),
    "blobs": Generator(Text("Three blobs"), (_at((-3, -1.6)), _at((3, -1.6)), _at((0, 2.4))), "seeded-kmeans", 150),
    "moons": Generator(Text("Two moons"), _MOONS, "label-propagation", noise=0.2, labeled=1),
    "even-moons": Generator(Text("Two moons, evenly labeled"), _MOONS, "vat", noise=0.2, labeled=3, label_evenly=True),
    "circles": Generator(
        Text("Two circles"), (_arc((0, 0), 4, 0, 2), _arc((0, 0), 1.8, 0, 2)), "label-propagation", 240, 0.18, 1
    ),
    "spirals": Generator(Text("Two spirals"), (_spiral(1), _spiral(-1)), "label-propagation", 400, 0.1, 2),
    "unequal": Generator(Text("Unequal classes"), (_at((-2, 0)), _at((2.6, 0))), "tsvm", 150, 0.9, shares=(0.8, 0.2)),
    "misleading-gap": Generator(
        Text("A gap away from the boundary"),
        (_at((-3, 0.9), (3, 0.9)), _at((-3, -0.9), (3, -0.9))),
        "tsvm",
        noise=0.7,
        labeled=3,
    ),
    "islands": Generator(Text("Two bars and two islands"), (_shore(-1), _shore(1)), "s4vm", noise=0.25, labeled=1),
    "gaussians": Generator(
        Text("Two tilted Gaussians"),
        (_stretched((-1.2, 0.9), (1.6, 1.1)), _stretched((1.2, -0.9), (1.6, 1.1))),
        "gaussian-mixture",
        noise=0.55,
    ),
    "xor": Generator(
        Text("XOR blobs"),
        (_at((-2.4, -2.4), (2.4, 2.4)), _at((-2.4, 2.4), (2.4, -2.4))),
        "mixture-of-experts",
        noise=0.75,
        labeled=6,
    ),
    "stripes": Generator(
        Text("Four stripes"),
        tuple(_stripes(left, left + 5) for left in (-3.75, -1.25)),
        "mixture-of-experts",
        noise=0.4,
        labeled=6,
    ),
    "two-views": Generator(Text("Two independent views"), (_at((-2, -2)), _at((2, 2))), "co-training", 120, 1.15, 1),
    "moons-and-bands": Generator(
        Text("Two views: moons and bands"),
        (_moon_and_band(-1), _moon_and_band(1)),
        "co-training",
        noise=0.3,
        labeled=1,
        features=("moon x", "moon y", "band x", "band y"),
        params={"differ_by": "views", "estimator": "knn"},
    ),
}


def generate(
    name: str, points: int | None = None, noise: float | None = None, seed: int = 0, labeled: int | None = None
) -> Scene:
    """`noise` is the standard deviation added to each coordinate; `labeled` counts labels per class."""
    generator = GENERATORS[name]
    points = generator.points if points is None else points
    noise = generator.noise if noise is None else noise
    labeled = generator.labeled if labeled is None else labeled
    n_classes = len(generator.shapes)
    if not n_classes <= points <= MOST_POINTS:
        raise InputError("{name} needs from {least} to {most} points.", name=name, least=n_classes, most=MOST_POINTS)
    if not 0 <= noise <= 1e6 or seed < 0:
        raise InputError("The noise must lie between 0 and 1e6, and the seed cannot be negative.")

    random = Chance(seed)
    ends = np.round(np.cumsum(generator.shares or [1 / n_classes] * n_classes) * (points - n_classes))
    sizes = 1 + np.diff(ends, prepend=0).astype(int)
    places = np.vstack([shape(random, size) for shape, size in zip(generator.shapes, sizes, strict=True)])
    places += noise * random.normal(places.shape)
    truth = np.repeat(np.arange(n_classes), sizes)
    scene = Scene(
        places,
        truth=truth,
        classes=tuple(ascii_uppercase[:n_classes]),
        features=tuple(map(Feature, generator.features)),
        setups=(Setup(generator.algorithm, dict(generator.params)),),
    ).with_labels_kept(labeled, seed)
    if not generator.label_extremes and not generator.label_evenly:
        return scene
    labels = np.full(points, -1)
    for label, upward in enumerate((1, -1)):
        rows = np.flatnonzero(truth == label)
        if generator.label_evenly:
            count = min(labeled, len(rows))
            labels[rows[((np.arange(count) + 0.5) / count * len(rows)).astype(int)]] = label
        else:
            labels[rows[np.argsort(upward * places[rows, 1])[:labeled]]] = label
    return replace(scene, labels=labels)
