"""What is said about constrained k-means."""

from ssl_core.algorithms.clustering import kmeans
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Number, Switch

MOST_CLUSTERS = 100
_SHARED = kmeans.shared_steps(place=(5, 9, 12), placed=(4, 21), move=(22, 23, 24), until=(25,))
_DISTANCE = _SHARED["place"].formula

GUIDE = Guide(
    name="constrained-kmeans",
    title="Constrained k-means",
    family=Family.CLUSTERING,
    summary="k-means in which each point joins the nearest cluster that breaks none of its links.",
    assumption="The clusters are round, and every must-link and cannot-link is right.",
    fails="Points are placed in order, so an early choice can drag its partners far away, or lead to a dead end.",
    limits="Up to 100 clusters and 100,000 links. The search out of a dead end takes back at most 30,000 choices.",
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
        "clear": StepKind("begin a pass", (2, 3), "Pass {t}: clear the clusters. The means stay where they are."),
        "allowed": StepKind(
            "place a point",
            (9, 10, 11, 12),
            "{i:point} joins cluster {c:class}: it is the nearest, at distance {distance}, and no link is broken.",
            Level.DETAIL,
            formula=_DISTANCE,
        ),
        "refuse": StepKind(
            "check the links",
            (9, 10, 14, 15),
            "{i:point} cannot join cluster {c:class}, at distance {distance}: {why}.",
            notable=True,
        ),
        "settle": StepKind(
            "try the next cluster",
            (9, 10, 11, 12),
            "{i:point} joins cluster {c:class}, at distance {distance}: the nearest one that breaks no link.",
            formula=_DISTANCE,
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
            "Dead end: every cluster refuses {i:point}, because of where {partners:points} went. "
            "The book's method fails here.",
            Level.ROUND,
            True,
        ),
        "search": StepKind(
            "search",
            (17,),
            "A search over the linked points finds a way out: move {moved:points}, "
            "and {i:point} can join cluster {c:class}.",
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
            "Cluster {c:class} is empty, so it has no average. It starts again with {rows:points}, "
            "served worst by the other means.",
            Level.ROUND,
            True,
        ),
        "cycle": StepKind(
            "the result",
            (25,),
            "Pass {t} gave the same clusters as pass {earlier}: the means would cycle forever. "
            "Stop here, with every link kept.",
            Level.ROUND,
            True,
        ),
    },
    params=(
        Number(
            "n_clusters",
            "Clusters k",
            "Automatic: as many as there are first means, or else known classes, or else 2.",
            slider=(1, 8),
            integer=True,
            auto=True,
            at_least=1,
            at_most=MOST_CLUSTERS,
        ),
        Switch(
            "recover",
            "Search if stuck",
            "When every cluster refuses a point, search for a way to keep all links. Off: fail, as the book does.",
        ),
        kmeans.MAX_ITER,
        RANDOM_STATE,
    ),
    charts=(kmeans.CHART,),
    inputs=("links", "first_means"),
    uses_labels=False,
)
