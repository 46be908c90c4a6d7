"""Scenes with a numeric target: the generated ones, and the blank one to draw on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.scenes.chance import Chance
from ssl_core.scenes.scene import MOST_POINTS, Feature, Scene, Setup
from ssl_core.scenes.target import Target
from ssl_core.text import InputError, Text


@dataclass(frozen=True)
class Curve:
    title: Text
    function: Callable[[Floats], Floats]
    span: tuple[float, float]
    points: int
    noise: float
    labeled: int


CURVES = {
    "sinc": Curve(Text("Regression: sin(x)/x"), lambda x: np.sinc(x / np.pi), (-2 * np.pi, 2 * np.pi), 120, 0, 20)
}


def generate_curve(
    name: str, points: int | None = None, noise: float | None = None, seed: int = 0, labeled: int | None = None
) -> Scene:
    """`noise` is the standard deviation added to the target; `labeled` counts all labels."""
    curve = CURVES[name]
    points, noise = curve.points if points is None else points, curve.noise if noise is None else noise
    if not 2 <= points <= MOST_POINTS:
        raise InputError("{name} needs from {least} to {most} points.", name=name, least=2, most=MOST_POINTS)
    if not 0 <= noise <= 1e6 or seed < 0:
        raise InputError("The noise must lie between 0 and 1e6, and the seed cannot be negative.")
    random, (left, right) = Chance(seed), curve.span
    X = left + (right - left) * random.random((points, 1))
    truth = curve.function(X[:, 0]) + noise * random.normal(points)
    target = Target.framed("y", truth, truth).with_kept(curve.labeled if labeled is None else labeled, seed)
    return Scene(X, classes=(), features=(Feature("x"),), setups=(Setup("coreg"),), target=target)


def blank_curve(setups: tuple[Setup, ...]) -> Scene:
    nothing = Target("y", np.empty(0), np.empty(0))
    return Scene(np.empty((0, 1)), classes=(), features=(Feature("x"),), setups=setups, target=nothing)
