"""Inside a network: its last hidden layer, what the unlabeled term asks of each point, and the two losses."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import orthogonal_procrustes

from ssl_core.algorithms.neural.marks import Batch, Losses
from ssl_core.algorithms.neural.network import NetworkField, entropy, ramp_up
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


def unlabeled_term(moment: Moment) -> Pane:
    batch, title = moment.frame.get(Batch), Text("What each unlabeled point is asked")
    if batch is None:
        return nothing_yet(Text("There are no predictions for unlabeled points yet."), title)
    n_classes, rows = batch.guesses.shape[1], np.arange(len(batch.points))
    classes = np.ones(len(rows), int) if n_classes == 2 else batch.guesses.argmax(axis=1)
    q, p = batch.guesses[rows, classes], batch.predictions[rows, classes]
    of = Text("{c:class}", c=1) if n_classes == 2 else Text("the guessed class")
    params = moment.log.params
    threshold = params.get("threshold")
    ends = [] if threshold is None else [(threshold, 1), (0, 1 - threshold)][: 2 if n_classes == 2 else 1]
    passing = [Band(low, high, ink="focus") for low, high in ends]
    if params.keys() & {"final_noise", "epsilon"}:
        if passing:
            guides: Sequence[Band | Line] = passing
            note = Text("Only the points in the shaded strips pass τ. Training pulls each into its strip's corner.")
        else:
            guides = [Line([0, 1], [0, 1], ink="muted", style="dashed")]
            note = Text("Training pulls every point toward the diagonal, where its two predictions agree.")
        return Curves(
            Axis(Text("first prediction for {c}", c=of), -0.03, 1.03, "share"),
            Axis(Text("prediction after the change"), -0.03, 1.03, "share"),
            [*guides, Dots(batch.points, q, p)],
            title=title,
            note=note,
        )
    grid = np.linspace(1e-6, 1 - 1e-6, 401)
    if threshold is None:
        costs, highest = entropy(np.column_stack([grid, 1 - grid]), grid)[0], np.log(n_classes)
        note = Text("Training rolls each point down the hill, on whichever side it already is.")
    else:
        sureness = np.maximum(grid, 1 - grid)
        costs, highest = np.where(sureness > threshold, -np.log(sureness), 0), -np.log(max(threshold, 1 / n_classes))
        note = Text("Only the points in the shaded strips pass τ. Their cost asks them to be surer, right or wrong.")
    curve = [Line(grid, costs, ink="muted")] if n_classes == 2 else []
    return Curves(
        Axis(Text("prediction for {c}", c=of), -0.03, 1.03, "share"),
        Axis(Text("cost"), -0.04 * highest, 1.1 * highest),
        [*passing, *curve, Dots(batch.points, p, batch.losses)],
        title=title,
        note=note,
    )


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


VIEWS = (
    InsideView("hidden-layer", "The last hidden layer", hidden_layer),
    InsideView("unlabeled-term", "The unlabeled term", unlabeled_term),
    InsideView("losses", "The losses and the ramp", losses),
)
