"""What is said about constrained k-means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ssl_core.algorithms.clustering import narration as shared
from ssl_core.algorithms.clustering.constrained_kmeans.links import Links, Refusal
from ssl_core.algorithms.clustering.constrained_kmeans.troubles import MOST_CLUSTERS
from ssl_core.algorithms.clustering.kmeans import rows_at
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.mark import Facts
from ssl_core.params import RANDOM_STATE, Count, Switch
from ssl_core.steps import UNDECIDED, Event, Focus, Step, Tie
from ssl_core.text import Text

_MOST_DEAD_ENDS_TOLD = 3
_SHARED = shared.shared_steps(place=(5, 9, 12), placed=(4, 21), move=(22, 23, 24), until=(25,))
_NEAREST_LEFT = r"r=\arg\min_{j\in K}\|x_{$number}-\mu_j\|"

GUIDE = Guide(
    name="constrained-kmeans",
    title="Constrained k-means",
    family=Family.CLUSTERING,
    summary="k-means in which each point joins the nearest cluster that breaks none of its links.",
    assumption="The clusters are round, and every must-link and cannot-link is right.",
    fails="Points are placed in order, so an early choice can drag its partners far away, or lead to a dead end.",
    limits="Up to 100 clusters and 100,000 links. The search out of a dead end takes back at most 30,000 choices.",
    repeats={
        "move": "Place the points without breaking a link, then move the means.",
        "place": "Points join the nearest allowed mean.",
        "allowed": "Points join the nearest allowed mean.",
        "batch": "Points join the nearest allowed mean.",
        "held batch": "Points join the nearest allowed mean.",
    },
    citation="Wagstaff, Cardie, Rogers and Schrödl 2001; figure 13.7",
    baseline="nearest class mean",
    example=Example("watermelon"),
    pseudocode=(
        "choose k points as the first means",
        "repeat",
        "  clear every cluster",
        "  for each point in turn",
        "    find its distance to every mean",
        "    every cluster is a candidate",
        "    placed = no",
        "    while it is not placed",
        "      r = the closest candidate",
        "      would joining r break a link?",
        "      if not",
        "        the point joins r",
        "        placed = yes",
        "      else",
        "        r is no longer a candidate",
        "        if no candidate remains",
        "          dead end: fail, or search",
        "        end",
        "      end",
        "    end",
        "  end",
        "  for each cluster",
        "    its mean = its points' average",
        "  end",
        "until the means stand still",
    ),
    steps=_SHARED
    | {
        "start": StepKind("first means", (1,), "{what}", Level.ROUND),
        "clear": StepKind("begin a pass", (2, 3), "Pass {t}: clear the clusters, and keep the means."),
        "allowed": StepKind(
            "place a point",
            (9, 10, 11, 12),
            "{i:point} joins cluster {c:class}: it is the nearest, and breaks no link.",
            Level.DETAIL,
            formula=_NEAREST_LEFT,
        ),
        "refuse": StepKind(
            "check the links",
            (9, 10, 14, 15),
            "{i:point} cannot join cluster {c:class}: {why}.",
            notable=True,
        ),
        "settle": StepKind(
            "try the next cluster",
            (9, 10, 11, 12),
            "{i:point} joins cluster {c:class}, the nearest one that breaks no link.",
            formula=_NEAREST_LEFT,
        ),
        "batch": StepKind(
            "place points",
            (4, 5, 9, 12),
            "{first:point} to {last:point} each join the cluster of their nearest mean.",
            Level.DETAIL,
        ),
        "held batch": StepKind(
            "place points",
            (4, 9, 10, 12, 15),
            "{first:point} to {last:point} are placed. Links keep {held} of them from the nearest mean.",
            Level.DETAIL,
        ),
        "dead end": StepKind(
            "dead end",
            (16, 17),
            "Dead end: every cluster refuses {i:point}. The book's method fails here.",
            Level.ROUND,
            True,
        ),
        "search": StepKind(
            "search",
            (17,),
            "A search finds a way out: move {moved:points}, and {i:point} can join cluster {c:class}.",
            Level.ROUND,
            True,
        ),
        "placed held": StepKind(
            "end of the pass",
            (4, 21),
            "Pass {t}: {changes}. Links keep {held} {held:point|points} from the nearest mean.",
            Level.ROUND,
        ),
        "reseed": StepKind(
            "refill a cluster",
            (22, 23),
            "Cluster {c:class} is empty, so it starts again with {rows:points}, which the other means serve worst.",
            Level.ROUND,
            True,
        ),
        "cycle": StepKind(
            "the result",
            (25,),
            "Pass {t} repeats pass {earlier}, so the means would cycle forever. Stop here.",
            Level.ROUND,
            True,
        ),
    },
    params=(
        Count(
            "n_clusters",
            "Clusters k",
            "Automatic: as many as there are first means, or else known classes, or else 2.",
            slider=(1, 8),
            auto=True,
            at_most=MOST_CLUSTERS,
        ),
        Switch(
            "recover",
            "Search if stuck",
            "When every cluster refuses a point, search for a way to keep all links. Off: fail, as the book does.",
        ),
        shared.MAX_ITER,
        RANDOM_STATE,
    ),
    charts=(shared.CHART,),
    hidden_marks=("boundary",),
    inputs=("links", "first_means"),
    uses_labels=False,
)


def reason(refusal: Refusal) -> Text:
    i, refused, j, c, a, b = refusal
    say, direct = {"i": i, "j": j, "c": c, "a": a, "b": b}, (a, b) == (i, j)
    if c != refused:
        if direct:
            return Text("it has a must-link to {j:point}, which is in cluster {c:class}", **say)
        return Text("a chain of must-links ties it to {j:point}, which is in cluster {c:class}", **say)
    if direct:
        return Text("it has a cannot-link to {j:point}, which is already there", **say)
    return Text("{j:point} is there, and must-links extend the cannot-link {a:point}–{b:point} to the two", **say)


@dataclass(frozen=True, eq=False)
class Detours(Facts):
    """What has kept points from their nearest mean in pass `t`, since the last step that told of any."""

    t: int
    refusals: Sequence[Refusal] = ()
    searched: Sequence[int] = ()
    reseeded: Sequence[int] = ()


class Narrator(shared.Narrator):
    """Shows a pass in batches of points. A linked point that is a batch by itself gets a step for each refusal."""

    def __init__(self, X: Floats, links: Links, is_watched: bool) -> None:
        super().__init__(X)
        self.links, self._is_watched = links, is_watched
        self._refusals: list[Refusal] = []
        self._searched: list[int] = []

    def start(self, mu: Floats, drawn: bool) -> Step:
        matches = [rows_at(self.X, mean) for mean in mu]
        rows, k = [int(match[0]) for match in matches if len(match)], len(mu)
        if drawn:
            what = Text("Draw {k} {k:point|points} at random, well spread, as the first means.", k=k)
        elif len(rows) == k:
            what = Text("Start with {rows:points} as the first {k:mean|means}.", k=k, rows=rows)
        else:
            what = Text("Start with the {k} given {k:mean|means}.", k=k)
        return self._means("start", {"what": what}, mu, labels=np.full(self.X.shape[0], UNDECIDED), focus=Focus(rows))

    def clear(self, t: int, d: Floats, nearest: Ints, placed: dict[int, int]) -> Iterator[Event]:
        self.t, self.d, self._nearest, self._so_far, self._dead_ends = t, d, nearest.copy(), placed, 0
        self._batches = shared.batches(len(d), t, self.links.points)[::-1] if self._is_watched else []
        yield lambda: Step("clear", {"t": t}, self._labels(0), facts=Detours(t))

    def turn(self, i: int) -> Iterator[Event]:
        """Tell of the batches that end before point i."""
        while self._batches and self._batches[-1][1] <= i:
            start, stop = self._batches.pop()
            if stop - start != 1:
                detours = self._untold_detours()
                yield lambda: self._batch(start, stop, detours)
            elif start not in self._so_far:
                yield lambda: self._place("place", start, self._labels(stop))
        self._is_alone = self._batches[-1:] == [(i, i + 1)]

    def join(self, i: int, refusals: list[Refusal]) -> list[Event]:
        if self._is_alone:
            return [lambda: self._place("settle" if refusals else "allowed", i, self._labels(i))]
        self._refusals += refusals
        return []

    def refuse(self, refusal: Refusal) -> Iterator[Event]:
        if self._is_alone:
            i, c = refusal.point, refusal.cluster
            say = {"i": i, "c": c, "why": reason(refusal)}
            yield lambda: Step("refuse", say, focus=self._focus(i, [refusal]), facts=Detours(self.t, [refusal]))

    def dead_end(self, i: int, refusals: list[Refusal]) -> Iterator[Event]:
        self._dead_ends += 1
        self._refusals += () if self._is_alone else refusals
        if self._is_alone or self._dead_ends <= _MOST_DEAD_ENDS_TOLD:
            detours = self._untold_detours()
            yield lambda: Step("dead end", {"i": i}, self._labels(i), focus=self._focus(i, refusals), facts=detours)

    def search(self, i: int, way_out: dict[int, int]) -> Iterator[Event]:
        self._searched += way_out
        if self._is_alone or self._dead_ends <= _MOST_DEAD_ENDS_TOLD:
            moved = sorted(j for j, r in way_out.items() if self._so_far.get(j, r) != r)
            say, labels = {"i": i, "c": way_out[i], "moved": moved[:9]}, self._labels(i)
            labels[list(way_out)] = list(way_out.values())
            yield Step("search", say, labels, focus=Focus([i, *moved]), facts=self._untold_detours())

    def end_of_pass(self, C: Ints, previous: Ints | None) -> Iterator[Event]:
        yield from self.turn(len(C))
        if not self._is_watched:  # One batch stands for the whole pass.
            yield lambda: self._batch(0, len(C), self._untold_detours())
        held = np.flatnonzero(self._nearest != C)
        key, focus = ("placed held", Focus(held)) if len(held) else ("placed", None)
        yield lambda: self._placed(key, C, previous, focus, held=len(held))

    def reseed(self, r: int, rows: list[int], C: Ints) -> Step:
        return Step("reseed", {"c": r, "rows": rows[:9]}, C, focus=Focus(rows), facts=Detours(self.t, reseeded=rows))

    def _labels(self, stop: int) -> Ints:
        """The clusters of the points before `stop`, and of those that a search has placed early."""
        labels = self._nearest.copy()
        labels[stop:] = UNDECIDED
        labels[list(self._so_far)] = list(self._so_far.values())
        return labels

    def _batch(self, start: int, stop: int, detours: Detours) -> Step:
        labels = self._labels(stop)
        say = {"first": start, "last": stop - 1, "held": int((labels != self._nearest)[start:stop].sum())}
        return Step("held batch" if say["held"] else "batch", say, labels, facts=detours)

    def _untold_detours(self) -> Detours:
        detours, self._refusals, self._searched = Detours(self.t, self._refusals, self._searched), [], []
        return detours

    def _focus(self, i: int, refusals: list[Refusal]) -> Focus:
        """The way to each refused mean, and each link at work."""
        ties = []
        for refusal in refusals:
            ties.append(Tie(i, refusal.cluster, to_center=True, tone="refused"))
            ties += [Tie(a, b, tone="refused") for a, b in pairwise(self.links.path(refusal))]
        return Focus([i, *(refusal.partner for refusal in refusals)], ties=ties)
