"""Every data set that has a name: the generated ones, the book's watermelons, and scikit-learn's four."""

from dataclasses import replace

import numpy as np

from ssl_core.guide import Guide
from ssl_core.scenes.curves import CURVES, generate_curve
from ssl_core.scenes.generators import GENERATORS, generate
from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.text import InputError, Text

_REAL = {
    "iris": (Text("Iris"), "load_iris", False),
    "wine": (Text("Wine"), "load_wine", True),
    "digits": (Text("Digits"), "load_digits", False),
    "breast-cancer": (Text("Breast cancer"), "load_breast_cancer", True),
}
_REAL_LABELS_PER_CLASS = 5

GENERATED = GENERATORS | CURVES
"""The sets whose size and noise can be chosen."""

TITLES = (
    {name: generator.title for name, generator in GENERATED.items()}
    | {"watermelon": Text("Watermelon 4.0")}
    | {name: title for name, (title, _, _) in _REAL.items()}
)

# Watermelon data set 4.0 (Zhou Zhihua, Machine Learning, table 9.1): density and sugar content, in thousandths.
_WATERMELONS = """
697 460  774 376  634 264  608 318  556 215  403 237  481 149  437 211  666 091  243 267
245 057  343 099  639 161  657 198  360 370  593 042  719 103  359 188  339 241  282 257
748 232  714 346  483 312  478 437  525 369  751 489  532 472  473 376  725 445  446 459
"""


def builtin(
    name: str, points: int | None = None, noise: float | None = None, seed: int = 0, labeled: int | None = None
) -> Scene:
    if name in GENERATORS:
        return generate(name, points, noise, seed, labeled)
    if name in CURVES:
        return generate_curve(name, points, noise, seed, labeled)
    if points is not None or noise is not None:
        raise InputError("{name} is not generated, so its size and noise cannot be set.", name=name)
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    if name == "watermelon":
        return _watermelon() if labeled is None else _watermelon().with_labels_kept(labeled, seed)
    return _real(name).with_labels_kept(_REAL_LABELS_PER_CLASS if labeled is None else labeled, seed)


def example(guide: Guide) -> Scene:
    """The scene that shows an algorithm well."""
    return replace(builtin(guide.example.dataset, **guide.example.options), setups=(Setup(guide.name),))


def _watermelon() -> Scene:
    seeds = np.array([(4, 25), (12, 20), (14, 17)]) - 1
    labels = np.full(30, -1)
    labels[seeds] = np.arange(3)[:, None]
    return Scene(
        points=np.array(_WATERMELONS.split(), dtype=float).reshape(-1, 2) / 1000,
        labels=labels,
        classes=("A", "B", "C"),
        features=(Feature("density"), Feature("sugar content")),
        must_link=seeds,
        cannot_link=np.array([(2, 21), (13, 23), (19, 23)]) - 1,
        first_means=(5, 11, 26),
        setups=(Setup("constrained-kmeans"),),
    )


def _real(name: str) -> Scene:
    from sklearn import datasets

    _, loader, standardize = _REAL[name]
    loaded = getattr(datasets, loader)()
    return Scene(
        points=loaded.data,
        truth=loaded.target,
        classes=tuple(str(title) for title in loaded.target_names),
        features=tuple(Feature(str(title)) for title in loaded.feature_names),
        setups=(Setup("harmonic"),),
        standardize=standardize,
        picture=loaded.images.shape[1:] if "images" in loaded else None,
    )
