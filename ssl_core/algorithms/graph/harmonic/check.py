"""Equations 13.12 to 13.17 leave open what label propagation does, apart from α."""

from collections.abc import Sequence

from ssl_core.algorithms.check import Reading
from ssl_core.algorithms.graph.label_propagation.check import PropagationFigure, degrees
from ssl_core.arrays import Floats
from ssl_core.text import Text


class HarmonicFigure(PropagationFigure):
    spellings = {name: others for name, others in PropagationFigure.spellings.items() if name != "alpha"}
    needed = {}
    mistakes = [mistake for mistake in PropagationFigure.mistakes if "(13.11)" in mistake.says.template]

    def _numbers(self, scores: list[Text]) -> Text:
        return Text("By (13.17), its scores are {scores}.", scores=scores)

    def _alphas(self) -> Sequence[float]:
        return (1.0,)

    def _update(self, W: Floats, Y: Floats, reading: Reading) -> tuple[Floats, Floats]:
        return W / degrees(W) * ~Y.any(axis=1, keepdims=True), Y
