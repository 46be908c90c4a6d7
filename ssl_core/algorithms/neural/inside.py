"""Inside a network: its last hidden layer, and what the unlabeled term asks of each point."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.linalg import orthogonal_procrustes

from ssl_core.algorithms.neural.marks import Batch
from ssl_core.algorithms.neural.network import NetworkField
from ssl_core.arrays import Floats
from ssl_core.fields import LinearField
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Band, Curves, Dots, Line, Pane, SmallPlot, nothing_yet
from ssl_core.text import Text

_NO_NETWORK = Text("The network appears at the next step.")
_MOST_POINTS = 20_000


def hidden_layer(moment: Moment) -> Pane:
    field, title = moment.frame.field, Text("The last hidden layer")
    if not isinstance(field, NetworkField):
        return nothing_yet(_NO_NETWORK, title)
    if len(moment.log.X) > _MOST_POINTS:
        return nothing_yet(Text("The hidden layer is shown for up to {n} points.", n=_MOST_POINTS), title)
    network = field.network
    *_, H, logits = network.forward(field.units.inward(moment.log.X))
    H = H - H.mean(axis=0)
    if logits.shape[1] > 2:
        places = H @ np.linalg.eigh(H.T @ H)[1][:, -2:]
        # Turned to match the plot, so that the picture does not spin from step to step.
        places = places @ orthogonal_procrustes(places, moment.positions - moment.positions.mean(axis=0))[0]
        note = Text("The two widest of its {n} directions.", n=H.shape[1])
        return SmallPlot(places / (np.abs(places).max() or 1), title=title, note=note)
    W, _ = network.layers[-1]
    read = W[:, 1] - W[:, 0]
    rest = H - np.outer(H @ read, read) / (read @ read or 1)
    # Upward is the units' total activity. A principal component would flip and turn from step to step.
    across, up = logits[:, 1] - logits[:, 0], rest.sum(axis=1)
    reach = np.abs(across).max() or 1
    return SmallPlot(
        np.column_stack([across / reach, 0.7 * up / (np.abs(up).max() or 1)]),
        [LinearField(np.array([reach / np.log(19), 0]), 0.0)],
        title=title,
        note=Text("The network bends the plane until a line parts the classes."),
    )


def shown_class(batch: Batch) -> tuple[Text, Floats, Floats]:
    """What is plotted: the name of a probability, with its values in the guesses and in the predictions."""
    is_binary, rows = batch.guesses.shape[1] == 2, np.arange(len(batch.points))
    classes = np.ones(len(rows), int) if is_binary else batch.guesses.argmax(axis=1)
    name = Text("Probability of {c:class}", c=1) if is_binary else Text("Probability of the guess")
    return name, batch.guesses[rows, classes], batch.predictions[rows, classes]


def two_predictions(batch: Batch, first: Text, second: Text, guides: Sequence[Band | Line], note: Text) -> Pane:
    title, q, p = shown_class(batch)
    x, y = (Axis(name, -0.03, 1.03, "share") for name in (first, second))
    return Curves(x, y, [*guides, Dots(batch.points, q, p)], title=title, note=note)


def views_with(term: Callable[[Moment, Batch], Pane]) -> tuple[InsideView, ...]:
    """Each method brings the picture of its own unlabeled term."""

    def unlabeled_term(moment: Moment) -> Pane:
        batch = moment.frame.get(Batch)
        return term(moment, batch) if batch else nothing_yet(Text("There are no predictions for unlabeled points yet."))

    return (
        InsideView(
            "hidden-layer",
            "The last hidden layer",
            hidden_layer,
            "The points in the last hidden layer. With two classes, across is the direction that the output reads,"
            " so the boundary is straight. With more, it shows two principal components.",
        ),
        InsideView(
            "unlabeled-term",
            "The unlabeled term",
            unlabeled_term,
            "What training does to each unlabeled point: its confidence against the threshold, its place on the"
            " hill of entropy, or its two predictions, which are pulled to the diagonal.",
        ),
    )


def agreement_views(first: Text, second: Text) -> tuple[InsideView, ...]:
    """For a method that wants two predictions, of these names, to agree."""
    diagonal, note = (
        Line([0, 1], [0, 1], ink="muted", style="dashed"),
        Text("Training pulls each point to the diagonal."),
    )
    return views_with(lambda moment, batch: two_predictions(batch, first, second, [diagonal], note))
