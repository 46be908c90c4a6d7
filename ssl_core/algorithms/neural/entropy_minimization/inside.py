"""Inside entropy minimization: the points on the hill of the entropy."""

import numpy as np

from ssl_core.algorithms.neural import inside as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.algorithms.neural.network import entropy
from ssl_core.inside import Moment
from ssl_core.panes import Axis, Curves, Dots, Line, Pane
from ssl_core.text import Text


def _entropies(moment: Moment, batch: Batch) -> Pane:
    (name, _, p), n_classes = neural.shown_class(batch), batch.guesses.shape[1]
    grid = np.linspace((1e-6, 1 - 1e-6), (1 - 1e-6, 1e-6), 401)
    hill = [Line(grid[:, 0], entropy(grid, grid)[0], ink="muted")] if n_classes == 2 else []
    return Curves(
        Axis(name, -0.03, 1.03, "share"),
        Axis(Text("entropy"), -0.04 * np.log(n_classes), 1.1 * np.log(n_classes)),
        [*hill, Dots(batch.points, p, batch.losses)],
        title=Text("The cost of doubt"),
        note=Text("Training rolls each point downhill."),
    )


VIEWS = neural.views_with(_entropies)
