"""What the graph methods' inside views share, and the view of one point's sum over its neighbors."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ssl_core.algorithms.graph.replay import MOST_EDGES_REPLAYED, GraphSize, Replay, Round
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Pane, nothing_yet
from ssl_core.steps import Focus, Tie
from ssl_core.text import Text

_MOST_POINTS = 5_000
_MOST_LISTED, _MOST_TIES = 4, 14

Show = Callable[[Moment, Any], Pane]
"""It gets the method's own kind of `Replay`."""


def views(method: type[Replay], matrices: Show) -> tuple[InsideView, ...]:
    return (
        InsideView(
            "neighbors",
            "One point's neighbors",
            lambda moment: _view(method, _neighbors, moment),
            "Each neighbor's share in the new scores of one point, and the class that leads their sum. Select a"
            " point to follow it.",
        ),
        InsideView(
            "matrix",
            "Weights and scores",
            lambda moment: _view(method, matrices, moment),
            "The graph's weights beside the scores, sorted so that each class is a block. With up to 13 points the"
            " cells have numbers, and one row's product is worked out. Both views take up to 5,000 points.",
        ),
    )


def _view(method: type[Replay], show: Show, moment: Moment) -> Pane:
    if moment.frame.get(GraphSize) is None:
        return nothing_yet(Text("This view appears once the graph is built, at the next step."))
    if (replay := small_replay(method, moment)) is None:
        limits = {"points": _MOST_POINTS, "edges": MOST_EDGES_REPLAYED}
        return nothing_yet(Text("This view takes up to {points} points and {edges} edges.", **limits))
    return show(moment, replay)


def small_replay(method: type[Replay], moment: Moment) -> Replay | None:
    return method.of(moment.log, moment.frame) if len(moment.log.given) <= _MOST_POINTS else None


def round_of(moment: Moment) -> int | None:
    """0 until the first round, and None for the limit."""
    latest = moment.frame.get(Round)
    return latest.t if latest else 0


def round_before(t: int | None) -> int | None:
    """The limit is its own round before."""
    return t and t - 1


def focus_on(moment: Moment, replay: Replay, point: int) -> list[Focus]:
    row = replay.graph.weights[[point]]
    heaviest = row.indices[np.argsort(-row.data)[:_MOST_TIES]]
    return [] if moment.frame.new_points else [Focus([point], ties=[Tie(point, int(j)) for j in heaviest])]


def _neighbors(moment: Moment, replay: Replay) -> Pane:
    t = round_of(moment)
    point = replay.subject(1 if t == 0 else t) if moment.point is None else moment.point
    if why := replay.no_sum(t, point):
        return nothing_yet(why)
    if t == 0 or not replay.after(t).reached[point]:
        title, bars = Text("The heaviest edges of {i:point}", i=point), _edges(replay, point)
    else:
        title, bars = Text("What {i:point} gets from its neighbors", i=point), _parts(replay, point, t)
    return Bars(bars, Axis(None, 0, 1, "hidden"), title=title, on_plot=focus_on(moment, replay, point))


def _edges(replay: Replay, point: int) -> list[Bar]:
    row = replay.graph.weights[[point]]
    heaviest = sorted(zip(row.data, row.indices.tolist(), strict=True), reverse=True)[: _MOST_LISTED + 2]
    return [
        Bar(Text("{i:point}", i=j), [w], ["muted"], Text("{value}", value=f"{w:.2f}"), point=j) for w, j in heaviest
    ]


def _parts(replay: Replay, point: int, t: int | None) -> list[Bar]:
    """As shares of the sum, since the scores themselves may be as small as 1e−100."""
    row, total = replay.M[[point]], replay.values(t)[point]
    parts = replay.alpha * row.data[:, None] * replay.values(round_before(t))[row.indices]
    givers = [k for k in np.argsort(-parts.sum(axis=1), kind="stable") if parts[k].any()]
    listed, others = np.split(np.array(givers, dtype=int), [_MOST_LISTED + (len(givers) == _MOST_LISTED + 1)])

    def bar(name: Text, part: Any, point: int | None = None) -> Bar:
        words = Text("{value}", value=f"{part.sum() / total.sum():.0%}")
        return Bar(name, part / total.sum(), range(len(total)), words, point=point)

    bars = [bar(Text("{i:point}", i=j), parts[k], j) for k, j in zip(listed, row.indices[listed].tolist(), strict=True)]
    if len(others):
        bars.append(bar(Text("{n} more", n=len(others)), parts[others].sum(axis=0)))
    if replay.given[point] >= 0:
        bars.append(bar(Text("its label"), replay.source[point]))
    winner = Text("{share:.0%} class {c:class}", share=total.max() / total.sum(), c=int(total.argmax()))
    return [*bars, Bar(Text("sum"), total / total.sum(), range(len(total)), winner, point=point, is_lit=True)]
