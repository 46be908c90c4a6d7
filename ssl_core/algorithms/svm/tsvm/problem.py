"""Problem (13.9): what each point's slack costs, its solution for given pseudo-labels, and the pairs worth swapping."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.mark import Facts

if TYPE_CHECKING:
    from ssl_core.solvers.svm import AnySvm

NO_SLACK = 1e-6
"""A smaller slack is the solver's rounding."""


@dataclass(frozen=True)
class Costs(Facts):
    """What slack costs from this step on. Each first fit has Cu = 0."""

    Cl: float
    Cu: float = 0.0
    Cu_plus: float = 0.0


@dataclass
class Problem:
    """`y` is ±1 for every point: its label, or in `Du` its pseudo-label."""

    svm: "AnySvm"
    Du: Mask
    Cl: float
    balanced: bool
    went_round: bool = False
    """The last `pairs` came back to a labeling, which only rounding can cause."""

    def costs(self, y: Floats, Cu: float) -> Costs:
        """Equation 13.10, if the costs are balanced."""
        if self.balanced and 0 < (u_plus := np.count_nonzero(y[self.Du] > 0)) < (u := np.count_nonzero(self.Du)):
            return Costs(self.Cl, Cu, min(Cu * (u - u_plus) / u_plus, self.Cl))
        return Costs(self.Cl, Cu, Cu)

    def solve(self, y: Floats, Cu: float) -> Floats:
        """f at every point."""
        unlabeled = np.where(y > 0, self.costs(y, Cu).Cu_plus, Cu) if self.balanced else Cu
        return self.svm.solve(y, np.where(self.Du, unlabeled, self.Cl))

    def pairs(self, y: Floats, most: int) -> Iterator[tuple[Ints, Ints]]:
        """The worst pairs of each new solution, until there are none. The caller swaps them in `y`, and solves."""
        seen, self.went_round = set[int](), False
        while pairs := _worst_pairs(self.svm.slacks(), y * self.Du, most):
            if (labeling := hash(np.packbits(y > 0).tobytes())) in seen:
                self.went_round = True
                return
            seen.add(labeling)
            yield pairs


def _worst_pairs(xi: Floats, sides: Floats, most: int) -> tuple[Ints, Ints] | None:
    """The positive and the negative points of the pairs that meet line 6, worst first. A labeled point's side is 0."""
    signed = xi * sides
    i, j = signed.argmax(0, keepdims=True), signed.argmin(0, keepdims=True)
    if most > 1:
        i, j = _above(signed, 2 - xi[j[0]])[:most], _above(-signed, 2 - xi[i[0]])[:most]
    slacks = zip(signed[i].tolist(), (-signed[j]).tolist(), strict=False)
    count = sum(xi_i > NO_SLACK and xi_j > NO_SLACK and xi_i + xi_j > 2 + NO_SLACK for xi_i, xi_j in slacks)
    return (i[:count], j[:count]) if count else None


def _above(values: Floats, floor: float) -> Ints:
    places = np.flatnonzero(values > max(floor, 0))
    return places[np.argsort(-values[places])]
