"""Inside pseudo-labels: which guesses pass the threshold, and which of them are wrong."""

import numpy as np

from ssl_core.algorithms.neural import inside as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.inside import Moment
from ssl_core.panes import Axis, Curves, Dots, Line, Pane
from ssl_core.text import Text


def _confidences(moment: Moment, batch: Batch) -> Pane:
    tau, p, truth = moment.log.params["threshold"], batch.guesses.max(axis=1), moment.truth[batch.points]
    # Not before the step that keeps the sure guesses, so that a class can be asked which those will be.
    wrong = (truth >= 0) & (batch.guesses.argmax(axis=1) != truth) & (moment.frame.key in ("ask", "done"))
    places, ends = np.argsort(np.argsort(-p, kind="stable")) + 1.0, (-0.02 * len(p), 1.02 * len(p) + 1)
    note = Text("Each dot is an unlabeled point.")
    if wrong.any():
        note = Text(
            "Crossed: {n} wrong, of which {kept} {kept:passes|pass} τ.",
            n=int(wrong.sum()),
            kept=int((wrong & batch.targets.any(axis=1)).sum()),
        )
    return Curves(
        Axis(Text("surest first"), *ends, "hidden"),
        Axis(None, min(1 / batch.guesses.shape[1], tau) - 0.02, 1.03, "share"),
        [Line(ends, [tau, tau], Text("threshold τ"), style="dashed"), Dots(batch.points, places, p, crossed=wrong)],
        title=Text("Confidence in each guess"),
        note=note,
    )


VIEWS = neural.views_with(_confidences)
