"""What the links add to the inside view of k-means, and to "Why?"."""

from functools import partial

from ssl_core.algorithms.clustering import inside as shared
from ssl_core.algorithms.clustering import narration
from ssl_core.algorithms.clustering.constrained_kmeans.links import Refusal
from ssl_core.algorithms.clustering.constrained_kmeans.narration import Detours, reason
from ssl_core.arrays import Floats
from ssl_core.inside import Moment
from ssl_core.recording import Recording
from ssl_core.text import Text


def _detours_of(log: Recording, index: int, point: int) -> tuple[list[Refusal], Text | None]:
    """The point's refusals so far in the pass of that step, and what placed it if that was not its own turn."""
    stated = [detours for _, detours in log.stated(Detours, index)]
    this_pass, c = [detours for detours in stated if detours.t == stated[-1].t], int(log[index].labels[point])
    refusals = [refusal for detours in this_pass for refusal in detours.refusals if refusal.point == point]
    if any(point in detours.reseeded for detours in this_pass):
        return refusals, Text("{i:point} was moved to refill the empty cluster {c:class}.", i=point, c=c)
    if any(point in detours.searched for detours in this_pass):
        return refusals, Text("The search out of a dead end put {i:point} in cluster {c:class}.", i=point, c=c)
    return refusals, None


def explain(log: Recording, index: int, point: int) -> list[Text]:
    refusals, moved = _detours_of(log, index, point)
    refused = [
        Text("{i:point} could not join cluster {c:class}: {why}.", c=refusal.cluster, i=point, why=reason(refusal))
        for refusal in refusals[:2]
    ]
    return narration.explain(log.X, log[index], point, [moved] if moved else refused)


def _link(refusal: Refusal) -> Text:
    i, refused, j, c, a, b = refusal
    if c != refused:
        return Text("must-link to {j:point}", j=j) if (a, b) == (i, j) else Text("must-links to {j:point}", j=j)
    return (
        Text("cannot-link to {j:point}", j=j) if (a, b) == (i, j) else Text("cannot-link {a:point}–{b:point}", a=a, b=b)
    )


def _hindrances(moment: Moment, point: int, distances: Floats) -> tuple[dict[int, Text], Text | None]:
    frame = moment.frame
    if frame.key in ("move", "stopped", "cycle"):  # The means are no longer those that the point chose between.
        return {}, None
    refusals, moved = _detours_of(moment.log, frame.index, point)
    if moved:
        return {}, None if frame.key in ("search", "reseed") else moved  # There the sentence says so.
    return {refusal.cluster: _link(refusal) for refusal in refusals}, None


VIEWS = shared.views(_hindrances)
objective = partial(shared.objective, Text("Minimize, links kept"))
