"""What is said about Constrained Seed k-means."""

from ssl_core.algorithms.clustering import kmeans
from ssl_core.guide import Example, Family, Guide, Level, StepKind

GUIDE = Guide(
    name="seeded-kmeans",
    title="Constrained Seed k-means",
    family=Family.CLUSTERING,
    summary="k-means that starts from the labeled points, the seeds, and never lets them change cluster.",
    assumption="Each class is one round cluster, and all are about equally wide.",
    fails="A class that is curved, stretched or in several pieces is cut by straight borders.",
    limits="No limit of its own: time and memory grow in step with the points.",
    citation="Basu, Banerjee and Mooney 2002, as Constrained-KMeans; figure 13.9",
    baseline="nearest class mean",
    example=Example("watermelon"),
    pseudocode=(
        "for each cluster",
        "  its mean = its seeds' average",
        "end",
        "repeat",
        "  clear every cluster",
        "  for each cluster",
        "    for each seed of its class",
        "      the seed joins it",
        "    end",
        "  end",
        "  for each unlabeled point",
        "    find its distance to every mean",
        "    r = the cluster of the nearest mean",
        "    the point joins r",
        "  end",
        "  for each cluster",
        "    its mean = its points' average",
        "  end",
        "until the means stand still",
    ),
    steps=kmeans.shared_steps(place=(12, 13, 14), placed=(11, 15), move=(16, 17, 18), until=(19,))
    | {
        "start": StepKind(
            "first means",
            (1, 2, 3),
            "The {seeds} labeled points are the seeds. Each of the {k} means starts at the average of its seeds.",
            Level.ROUND,
            formula=r"\mu_j=\frac{1}{|S_j|}\sum_{x\in S_j}x",
        ),
        "clear": StepKind(
            "begin a pass",
            (5, 6, 7, 8),
            "Pass {t}: clear the clusters, and put each seed back in its own, whichever mean is nearest.",
        ),
        "batch": StepKind(
            "place points",
            (11, 12, 13, 14),
            "The next {n} unlabeled points each join the cluster of their nearest mean.",
            Level.DETAIL,
        ),
    },
    params=(kmeans.MAX_ITER,),
    charts=(kmeans.CHART,),
)
