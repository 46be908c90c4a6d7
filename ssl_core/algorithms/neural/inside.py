"""Inside a network: its last hidden layer, what the unlabeled term asks of each point, and the two losses."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import orthogonal_procrustes

from ssl_core.algorithms.neural.marks import Batch, Losses
from ssl_core.algorithms.neural.network import NetworkField, ramp_up
from ssl_core.arrays import Floats
from ssl_core.fields import LinearField
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Band, Curves, Dots, Group, Line, Pane, SmallPlot, Spot, nothing_yet
from ssl_core.text import Text

_NO_NETWORK = Text("The network appears at the next step.")
_MOST_POINTS = 20_000
_LEAST_LOSS = 1e-6
"""The foot of the logarithmic axis, where smaller losses are drawn too."""


def hidden_layer(moment: Moment) -> Pane:
    field, title = moment.frame.field, Text("The points in the last hidden layer")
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
        note = Text(
            "The two widest of its {n} directions. Classes that overlap here may be apart in the others.", n=H.shape[1]
        )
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
        note=Text("Here the boundary is a straight line. The hidden layers bend the plane until the classes part."),
    )


Term = Callable[[Moment, Batch], Pane]


def _shown_class(batch: Batch) -> tuple[Text, Floats, Floats]:
    """The class whose probability is plotted, with that probability in the guesses and in the predictions."""
    is_binary, rows = batch.guesses.shape[1] == 2, np.arange(len(batch.points))
    classes = np.ones(len(rows), int) if is_binary else batch.guesses.argmax(axis=1)
    name = Text("{c:class}", c=1) if is_binary else Text("the guessed class")
    return name, batch.guesses[rows, classes], batch.predictions[rows, classes]


def sure_strips(batch: Batch, threshold: float) -> list[Band]:
    ends = [(threshold, 1), (0, 1 - threshold)][: 2 if batch.guesses.shape[1] == 2 else 1]
    return [Band(low, high, ink="focus") for low, high in ends]


def before_and_after(batch: Batch, guides: Sequence[Band | Line], note: Text) -> Pane:
    of, q, p = _shown_class(batch)
    x = Axis(Text("first prediction for {c}", c=of), -0.03, 1.03, "share")
    y = Axis(Text("prediction after the change"), -0.03, 1.03, "share")
    return Curves(x, y, [*guides, Dots(batch.points, q, p)], note=note)


def costs(
    batch: Batch, cost: Callable[[Floats], Floats], highest: float, note: Text, strips: Sequence[Band] = ()
) -> Pane:
    """`cost` gives the curve from rows of two probabilities. More classes have no such curve."""
    (of, _, p), grid = _shown_class(batch), np.linspace(1e-6, 1 - 1e-6, 401)
    curve = [Line(grid, cost(np.column_stack([grid, 1 - grid])), ink="muted")] if batch.guesses.shape[1] == 2 else []
    x = Axis(Text("prediction for {c}", c=of), -0.03, 1.03, "share")
    y = Axis(Text("cost"), -0.04 * highest, 1.1 * highest)
    return Curves(x, y, [*strips, *curve, Dots(batch.points, p, batch.losses)], note=note)


def _agreement(moment: Moment, batch: Batch) -> Pane:
    note = Text("Training pulls every point toward the diagonal, where its two predictions agree.")
    return before_and_after(batch, [Line([0, 1], [0, 1], ink="muted", style="dashed")], note)


def losses(moment: Moment) -> Pane:
    params, title = moment.log.params, Text("The two loss terms")
    past = [stated for _, stated in moment.log.stated(Losses, moment.frame.index)]
    if not past:
        return nothing_yet(_NO_NETWORK, title)
    ts, T, weight = [each.t for each in past], params["n_updates"], params["weight"]
    updates, all_ts = Axis(Text("updates"), 0, T, "whole"), np.linspace(0, T, 201)
    terms = [
        Line(ts, [max(each.labeled, _LEAST_LOSS) for each in past], Text("labeled term"), "first"),
        Line(
            ts, [max(each.w * each.unlabeled, _LEAST_LOSS) for each in past], Text("unlabeled term, weighted"), "second"
        ),
    ]
    highest = max(10, *(max(line.ys) for line in terms))
    ramp: list[Line | Spot] = [
        Line(all_ts, [weight * ramp_up(t, T, params["ramp"]) for t in all_ts]),
        Spot(ts[-1], past[-1].w),
    ]
    note = Text("The labels lead at first. The network's own guesses count only once they are worth something.")
    return Group(
        [
            Curves(updates, Axis(Text("loss"), _LEAST_LOSS, highest, "log"), terms, title=title),
            Curves(updates, Axis(Text("weight w"), 0, 1.15 * weight or 1), ramp, title=Text("The ramp"), note=note),
        ],
        shares=(3, 2.4),
        stacked=True,
    )


def views_with(term: Term) -> tuple[InsideView, ...]:
    """Each method brings the picture of its own unlabeled term."""

    def unlabeled_term(moment: Moment) -> Pane:
        batch, title = moment.frame.get(Batch), Text("What each unlabeled point is asked")
        if batch is None:
            return nothing_yet(Text("There are no predictions for unlabeled points yet."), title)
        return replace(term(moment, batch), title=title)

    return (
        InsideView("hidden-layer", "The last hidden layer", hidden_layer),
        InsideView("unlabeled-term", "The unlabeled term", unlabeled_term),
        InsideView("losses", "The losses and the ramp", losses),
    )


AGREEMENT_VIEWS = views_with(_agreement)
