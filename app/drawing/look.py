"""The viewer's choices."""

from dataclasses import dataclass

from .theme import LIGHT, Theme


@dataclass(frozen=True)
class Look:
    theme: Theme = LIGHT
    truth: bool = False
    numbers: bool = True
    legend: bool = True
    caption: bool = True
    pseudocode: bool = False
    steady: bool = False
    """For editing: a second row of the legend covers the plot's top margin, and moves no point."""
    score: bool = False
    """The step's number and the accuracy under a lone plot. Comparisons and the pseudocode always have them."""
