"""Equations 13.12 to 13.17 leave open what label propagation does, apart from α."""

from collections.abc import Sequence

from ssl_core.algorithms.graph.label_propagation.check import PropagationFigure, degrees
from ssl_core.arrays import Floats


class HarmonicFigure(PropagationFigure):
    spellings = {name: others for name, others in PropagationFigure.spellings.items() if name != "alpha"}

    def _alphas(self) -> Sequence[float]:
        return (1.0,)

    def _update(self, W: Floats, Y: Floats, alpha: float) -> tuple[Floats, Floats]:
        return W / degrees(W) * ~Y.any(axis=1, keepdims=True), Y
